#include "forecast/period_features.h"

_Static_assert(FEATURE_PAIR == 0, "the columns that a new pair lacks come first");

static const float FEATURE_SCALE = 0.25F; /* of a logarithm, as in the shared features */

static const float HABIT_KEEP = 0.7F; /* tuned */

/* A period's worth, against that of the next. */
static const float PRESENCE_KEEP[PRESENCE_RATES] = {0.1F, 0.5F, 0.8F, 1};
static const float PRESENCE_DECAY[PRESENCE_RATES] = {2.303F, 0.693F, 0.223F, 0}; /* -log of that */

period_view period_view_at(const history *past, const forecast_context *context, double ticks,
                           int64_t cycle, matrix vectors) {
    period_view view = {.past = past, .cycle = cycle, .vectors = vectors};
    view.sides = context->bipartite ? context->sides : NULL;
    /* Ties do not fade further while the whole network is silent. */
    view.time = fmin(history_time(context->time, ticks), past->newest + 1);
    return view;
}

void period_reach(const period_view *view, reach *from, int32_t source) {
    if (from->past != view->past || from->source != source || from->time != view->time) {
        reach_move(from, view->past, source, view->time);
    }
}

/* The links of a pair one, two and more cycles before the period that is forecast. */
INLINED real links_in_like_periods(const period_view *view, const trace *events) {
    double later = floor(view->time + 0.5) - floor(events->last);
    uint32_t periods = periods_shifted(events->periods, later);
    real links = 0;
    for (int64_t back = view->cycle; view->cycle > 1 && back < 32; back += view->cycle) {
        links += (real)(periods >> (31 - back) & 1U);
    }
    return links;
}

/* Periods in which the end did nothing are no sign that the pair has lapsed. */
INLINED void describe_habit(const trace *pair, const trace *end, real *columns) {
    uint32_t linked = periods_shifted(pair->periods, floor(end->last) - floor(pair->last));
    float links = 0;
    float chances = 0;
    for (uint32_t left = end->periods; left != 0; left &= left - 1) { /* from the oldest */
        links = HABIT_KEEP * links + (float)(linked >> __builtin_ctz(left) & 1U);
        chances = HABIT_KEEP * chances + 1;
    }
    uint32_t since = linked != 0 ? ~(UINT32_MAX >> __builtin_clz(linked)) : UINT32_MAX;
    float share = (float)__builtin_popcount(linked) / (float)(1 + __builtin_popcount(end->periods));
    columns[HABIT_RECENT_SHARE] = 4 * links / (1 + chances);
    columns[HABIT_LASTING_SHARE] = 4 * share;
    columns[HABIT_MISSED] = log_of_1_plus((float)__builtin_popcount(end->periods & since));
}

/* Ages run from the pair's last event and not from a boundary, so nothing jumps as a period closes.
 */
INLINED void describe_presence(const period_view *view, const trace *events, real *row) {
    real silence = (real)fmin(fmax(view->time - events->last - fmin(view->past->grain, 1), 0), 1e6);
    real sums[PRESENCE_RATES] = {0};
    for (int32_t bit = __builtin_ctz(events->periods | 1U << 31); bit < 32; bit++) {
        for (int32_t k = 0; k < PRESENCE_RATES; k++) {
            sums[k] = sums[k] * PRESENCE_KEEP[k] + (real)(events->periods >> bit & 1U);
        }
    }
    real *presence = row + COLUMN_PRESENCE;
#pragma omp simd
    for (int32_t k = 0; k < PRESENCE_RATES; k++) {
        presence[k] = log_of_1_plus((float)(10 * sums[k] * real_exp(-silence * PRESENCE_DECAY[k])));
    }
    const real remembered = 31;
    real periods = sums[PRESENCE_RATES - 1];
    real span = real_min(events->span, remembered);
    row[COLUMN_SILENCE] = log_of_1_plus((float)silence);
    row[COLUMN_SENIORITY] = log_of_1_plus((float)(silence + events->span));
    row[COLUMN_SHARE_UNTIL_NOW] = periods / (1 + span + silence);
    row[COLUMN_SHARE_UNTIL_LAST] = periods / (1 + span);
    row[COLUMN_CYCLES] = links_in_like_periods(view, events);
    const real *shared = row + COLUMN_SHARED;
    real activity = shared[FEATURE_SOURCE_SENT + TRACE_SUMS + 4] +
                    shared[FEATURE_TARGET_RECEIVED + TRACE_SUMS + 4];
    row[COLUMN_PRODUCTS] = (real)0.8 * presence[1] * activity;
    row[COLUMN_PRODUCTS + 1] = (real)0.3 * presence[1] * presence[1];
    row[COLUMN_PRODUCTS + 2] = (real)0.3 * presence[0] * presence[3];
    reals_scale(row, FEATURE_SCALE, row, COLUMN_SHARED);
}

INLINED void describe_circle(const period_view *view, int32_t node, node_role role, real *columns) {
    const node_record *record = history_node(view->past, node);
    const tie *ties = history_ties(view->past, record);
    const float *damping = view->past->damping.data;
    float now = (float)(view->time - fmin(view->past->grain, 1));
    float fast = 0;
    float middle = 0;
    float slow = 0;
    float exclusivity = 0;
    /* Powers of one fading, which keep about 0.8, 0.5 and 0.1 for each period of age. */
#pragma omp simd simdlen(8) reduction(+ : fast, middle, slow, exclusivity)
    for (int32_t i = 0; i < record->ties.count; i++) {
        float slowly =
            (float)real_exp(real_max(real_min((real)0.24 * (ties[i].last - now), 0), -8));
        float cubed = slowly * slowly * slowly;
        slow += slowly;
        middle += cubed;
        fast += cubed * cubed * cubed;
        float partner = history_holds(view->past, ties[i].node) ? damping[ties[i].node] : 0;
        exclusivity += partner * partner;
    }
    float amounts[CIRCLE_COLUMNS] = {fast, middle, slow,
                                     10 * exclusivity / (float)max32(record->ties.count, 1)};
    const role_record *own = history_role(view->past, node, role);
    float age = (float)(view->time > own->events.last ? view->time - own->events.last : 0);
    for (int32_t k = 0; k < NOVELTY_RATES; k++) {
        int32_t rate = novelty_rate(k);
        amounts[CIRCLE_RETURNS + k] = 2 * (own->events.sums[rate] - own->novelty[k]) *
                                      (float)real_exp(-age * view->past->rates[rate]);
    }
#pragma omp simd
    for (int32_t k = 0; k < CIRCLE_COLUMNS; k++) {
        columns[k] = FEATURE_SCALE * log_of_1_plus(5 * amounts[k]);
    }
}

/* Runs of features that say the same of the source and of the target. */
static const struct {
    int32_t of_source, of_target, count;
} COUNTERPARTS[] = {
    {COLUMN_SOURCE_HABIT - COLUMN_SHARED, COLUMN_TARGET_HABIT - COLUMN_SHARED, HABIT_COLUMNS},
    {FEATURES, FEATURES + CIRCLE_COLUMNS, CIRCLE_COLUMNS},
    {FEATURE_SOURCE_SENT, FEATURE_TARGET_RECEIVED, TRACE_FEATURES},
    {FEATURE_SOURCE_RECEIVED, FEATURE_TARGET_SENT, BRIEF_FEATURES},
    {FEATURE_SOURCE_PARTNERS, FEATURE_TARGET_PARTNERS, 1 + NOVELTY_RATES},
    {FEATURE_SHARE_OF_SOURCE, FEATURE_SHARE_OF_TARGET, 1},
    {FEATURE_SOURCE_LOYALTY, FEATURE_TARGET_LOYALTY, 1}};

INLINED void swap_ends(real *shared) {
    for (int32_t run = 0; run < COUNT_OF(COUNTERPARTS); run++) {
        for (int32_t k = 0; k < COUNTERPARTS[run].count; k++) {
            real kept = shared[COUNTERPARTS[run].of_source + k];
            shared[COUNTERPARTS[run].of_source + k] = shared[COUNTERPARTS[run].of_target + k];
            shared[COUNTERPARTS[run].of_target + k] = kept;
        }
    }
}

/* Keeps the lesser and the greater of the two ends, and drops what only one end can see. */
INLINED void make_symmetric(real *shared) {
#pragma GCC unroll 8
    for (int32_t run = 0; run < COUNT_OF(COUNTERPARTS); run++) {
        real *lesser = shared + COUNTERPARTS[run].of_source;
        real *greater = shared + COUNTERPARTS[run].of_target;
#pragma omp simd
        for (int32_t k = 0; k < COUNTERPARTS[run].count; k++) {
            real least = real_min(lesser[k], greater[k]);
            greater[k] = real_max(lesser[k], greater[k]);
            lesser[k] = least;
        }
    }
    memset(shared + FEATURE_FOLLOWS, 0, FOLLOW_KINDS * sizeof(real));
    shared[FEATURE_FOLLOWS_FOR_TARGET] = shared[FEATURE_RECENT_RANK] = 0;
    shared[FEATURE_TIE_RANK] = shared[FEATURE_REPLY_DUE] = 0;
}

/* Moves the vectors' features to their own columns, which are learned apart. */
INLINED void move_vector_features(real *row) {
    real *shared = row + COLUMN_SHARED;
    real cosine = shared[FEATURE_COSINE];
    row[COLUMN_HAS_VECTORS] = shared[FEATURE_HAS_VECTORS];
    row[COLUMN_COSINE] = cosine;
    row[COLUMN_CLOSENESS] = cosine * real_max(cosine, 0);
    shared[FEATURE_HAS_VECTORS] = shared[FEATURE_COSINE] = 0;
}

VECTORISED void period_describe(const period_view *view, const reach *from, const int32_t *targets,
                                matrix rows) {
    features_describe(from, view->vectors, rows.rows, targets, rows.data + COLUMN_SHARED,
                      rows.width);
    real source_circle[CIRCLE_COLUMNS];
    describe_circle(view, from->source, SENDER, source_circle);
    for (int64_t i = 0; i < rows.rows; i++) {
        real *row = matrix_row(rows, i);
        memcpy(row + COLUMN_SOURCE_CIRCLE, source_circle, sizeof source_circle);
        describe_circle(view, targets[i], RECEIVER, row + COLUMN_TARGET_CIRCLE);
        memset(row, 0, COLUMN_SHARED * sizeof(real));
        if (period_kind(row) == OLD_PAIR) {
            int32_t pair = history_find(view->past, from->source, targets[i]).forward;
            trace events = history_pair_trace(view->past, pair);
            describe_habit(&events, &history_role(view->past, from->source, SENDER)->events,
                           row + COLUMN_SOURCE_HABIT);
            describe_habit(&events, &history_role(view->past, targets[i], RECEIVER)->events,
                           row + COLUMN_TARGET_HABIT);
            describe_presence(view, &events, row);
        }
        if (period_is_symmetric(view)) {
            make_symmetric(row + COLUMN_SHARED);
        } else if (!period_leads(view, from->source, targets[i])) {
            swap_ends(row + COLUMN_SHARED);
        }
        move_vector_features(row);
    }
}
