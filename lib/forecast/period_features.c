#include "forecast/period_features.h"

_Static_assert(FEATURE_PAIR == 0, "the columns that a new pair lacks come first");

/* A period's worth, against that of the next. */
static const float PRESENCE_KEEP[PRESENCE_RATES] = {0.1F, 0.5F, 0.8F, 1};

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

/* Ages run from the pair's last event and not from a boundary, so nothing jumps as a period closes.
 */
INLINED void describe_presence(const period_view *view, const trace *events, real *row) {
    real silence = (real)fmax(0, view->time - events->last - fmin(view->past->grain, 1));
    real sums[PRESENCE_RATES] = {0};
    for (int32_t bit = __builtin_ctz(events->periods | 1U << 31); bit < 32; bit++) {
        for (int32_t k = 0; k < PRESENCE_RATES; k++) {
            sums[k] = sums[k] * PRESENCE_KEEP[k] + (real)(events->periods >> bit & 1U);
        }
    }
    real *presence = row + COLUMN_PRESENCE;
    for (int32_t k = 0; k < PRESENCE_RATES; k++) {
        presence[k] =
            (real)logf(1 + 10 * (float)(sums[k] * real_exp(silence * logf(PRESENCE_KEEP[k]))));
    }
    const real remembered = 31;
    real periods = sums[PRESENCE_RATES - 1];
    real span = real_min(events->span, remembered);
    row[COLUMN_SILENCE] = (real)logf(1 + (float)real_min(silence, 1000));
    row[COLUMN_SENIORITY] = (real)logf(1 + (float)real_min(silence + events->span, 1000));
    row[COLUMN_SHARE_UNTIL_NOW] = periods / (1 + span + silence);
    row[COLUMN_SHARE_UNTIL_LAST] = periods / (1 + span);
    row[COLUMN_CYCLES] = links_in_like_periods(view, events);
    const real *shared = row + COLUMN_SHARED;
    real activity = shared[FEATURE_SOURCE_SENT + TRACE_SUMS + 4] +
                    shared[FEATURE_TARGET_RECEIVED + TRACE_SUMS + 4];
    row[COLUMN_PRODUCTS] = (real)0.8 * presence[1] * activity;
    row[COLUMN_PRODUCTS + 1] = (real)0.3 * presence[1] * presence[1];
    row[COLUMN_PRODUCTS + 2] = (real)0.3 * presence[0] * presence[3];
    reals_scale(row, (real)0.25, row, COLUMN_SHARED); /* as the shared features are */
}

/* Runs of features that say the same of the source and of the target. */
static const struct {
    int32_t of_source, of_target, count;
} COUNTERPARTS[] = {{FEATURE_SOURCE_SENT, FEATURE_TARGET_RECEIVED, TRACE_FEATURES},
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
INLINED void describe_vectors(const period_view *view, int32_t source, int32_t target, real *row) {
    real *shared = row + COLUMN_SHARED;
    real cosine = shared[FEATURE_COSINE];
    row[COLUMN_HAS_VECTORS] = shared[FEATURE_HAS_VECTORS];
    row[COLUMN_COSINE] = cosine;
    row[COLUMN_CLOSENESS] = cosine * real_max(cosine, 0);
    row[COLUMN_DOT] = 0;
    (void)view, (void)source, (void)target;
    shared[FEATURE_HAS_VECTORS] = shared[FEATURE_COSINE] = 0;
}

VECTORISED void period_describe(const period_view *view, const reach *from, const int32_t *targets,
                                matrix rows) {
    features_describe(from, view->vectors, rows.rows, targets, rows.data + COLUMN_SHARED,
                      rows.width);
    for (int64_t i = 0; i < rows.rows; i++) {
        real *row = matrix_row(rows, i);
        if (view->sides == NULL && !view->past->directed) {
            make_symmetric(row + COLUMN_SHARED);
        } else if (!period_leads(view, from->source, targets[i])) {
            swap_ends(row + COLUMN_SHARED);
        }
        memset(row, 0, COLUMN_SHARED * sizeof(real));
        if (period_kind(row) == OLD_PAIR) {
            int32_t pair = history_find(view->past, from->source, targets[i]).forward;
            trace events = history_pair_trace(view->past, pair);
            describe_presence(view, &events, row);
        }
        describe_vectors(view, from->source, targets[i], row);
    }
}
