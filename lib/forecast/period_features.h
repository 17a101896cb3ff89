/* A pair as the period head sees it: the shared features, after a few that count in periods. */
#ifndef DYNEMB_FORECAST_PERIOD_FEATURES_H
#define DYNEMB_FORECAST_PERIOD_FEATURES_H

#include "forecast/features.h"
#include "forecast/forecaster.h"

/* A pair that was never linked is new, and any other is old. */
typedef enum { NEW_PAIR, OLD_PAIR, PAIR_KINDS } pair_kind;

enum { PRESENCE_RATES = 4 };

/* A pair's links, counted in the periods in which one of its ends was active at all. */
enum { HABIT_RECENT_SHARE, HABIT_LASTING_SHARE, HABIT_MISSED, HABIT_COLUMNS };

/* A node's circle of partners. */
enum {
    CIRCLE_RATES = 3,
    CIRCLE_FRESH = 0,                  /* its ties, faded at each rate */
    CIRCLE_EXCLUSIVITY = CIRCLE_RATES, /* how few partners they have */
    CIRCLE_RETURNS, /* its events with earlier partners, at each of the NOVELTY_RATES */
    CIRCLE_COLUMNS = CIRCLE_RETURNS + NOVELTY_RATES
};

/* Where each column, or each group, is in a row. */
enum {
    COLUMN_PRESENCE = 0, /* the periods in which the pair linked, faded at each rate */
    COLUMN_SILENCE = PRESENCE_RATES,
    COLUMN_SENIORITY,
    COLUMN_SHARE_UNTIL_NOW, /* of the periods since its first link */
    COLUMN_SHARE_UNTIL_LAST,
    COLUMN_CYCLES, /* its links at this place in earlier cycles */
    COLUMN_SOURCE_HABIT,
    COLUMN_TARGET_HABIT = COLUMN_SOURCE_HABIT + HABIT_COLUMNS,
    COLUMN_PRODUCTS = COLUMN_TARGET_HABIT + HABIT_COLUMNS,
    COLUMN_SHARED = COLUMN_PRODUCTS + 3, /* the FEATURES */
    /* Those before this one are 0 for a new pair. */
    COLUMN_FIRST_OF_NEW = COLUMN_SHARED + FEATURE_PAIR + TRACE_FEATURES,
    COLUMN_SOURCE_CIRCLE = COLUMN_SHARED + FEATURES,
    COLUMN_TARGET_CIRCLE = COLUMN_SOURCE_CIRCLE + CIRCLE_COLUMNS,
    HISTORY_COLUMNS = COLUMN_TARGET_CIRCLE + CIRCLE_COLUMNS,
    /* The rest come from the vectors, and are 0 unless both nodes have one. */
    COLUMN_HAS_VECTORS = HISTORY_COLUMNS,
    COLUMN_COSINE,
    COLUMN_CLOSENESS, /* the square of a positive cosine */
    PERIOD_COLUMNS,
    VECTOR_COLUMNS = PERIOD_COLUMNS - HISTORY_COLUMNS
};

/* The network at the start of the period that is forecast. */
typedef struct {
    const history *past;
    const uint8_t *sides; /* NULL unless it is bipartite */
    double time;          /* a history_time */
    int64_t cycle;        /* in periods */
    matrix vectors;
} period_view;

period_view period_view_at(const history *past, const forecast_context *context, double ticks,
                           int64_t cycle, matrix vectors);

/* Whether a pair's two ends are alike: neither is its source. */
INLINED bool period_is_symmetric(const period_view *view) {
    return view->sides == NULL && !view->past->directed;
}

/* A node with no history is on whichever side its partner needs. */
INLINED bool period_can_link(const period_view *view, int32_t a, int32_t b) {
    return a < 0 || b < 0 || (view->sides != NULL ? view->sides[a] != view->sides[b] : a != b);
}

/* Paths look different from a pair's two ends. So that an undirected pair has one score, it is
 * always described from the end that leads: the one on side 0, or else the one with fewer partners.
 */
INLINED bool period_leads(const period_view *view, int32_t a, int32_t b) {
    if (view->sides != NULL) {
        return a >= 0 ? view->sides[a] == 0 : b < 0 || view->sides[b] != 0;
    }
    if (view->past->directed) {
        return true;
    }
    int32_t of_a = history_role(view->past, a, SENDER)->partners;
    int32_t of_b = history_role(view->past, b, SENDER)->partners;
    return of_a != of_b ? of_a < of_b : a < b;
}

INLINED pair_kind period_kind(const real *row) {
    return row[COLUMN_SHARED + FEATURE_LINKED] > 0 ? OLD_PAIR : NEW_PAIR;
}

/* Moves a reach to a source, unless it is there already. */
void period_reach(const period_view *view, reach *from, int32_t source);

/* Writes a row of PERIOD_COLUMNS for each target. Where the source does not lead, the row is only
 * an estimate of the pair's own: its longer paths differ. */
void period_describe(const period_view *view, const reach *from, const int32_t *targets,
                     matrix rows);

#endif
