#include "traces/features.h"

#include "base/integers.h"

_Static_assert(MAX_REACH < UINT16_MAX, "an entry's number fits in 16 bits");

reach *trace_reaches_take(memory_pool *pool, const outlook *view, int32_t count) {
    reach *made = pool_take(pool, count, sizeof *made);
    int32_t entries = min32(MAX_REACH, view->nodes) + 2;
    for (int32_t i = 0; !pool->failed && i < count; i++) {
        made[i] = (reach){.view = view, .source = -1};
        made[i].entry = pool_take(pool, view->nodes, sizeof *made->entry);
        made[i].nodes = pool_take(pool, entries, sizeof *made->nodes);
        made[i].sums = pool_take(pool, entries, sizeof *made->sums);
    }
    return pool->failed ? NULL : made;
}

/* A node's sums, which are made if it has none; without a branch, since it could not be guessed. */
INLINED path_sums *sums_of(const reach *from, int32_t *count, int32_t node) {
    int32_t entry = from->entry[node];
    int32_t is_fresh = entry == 0;
    from->nodes[*count + 1] = node;
    *count += is_fresh;
    entry += *count & -is_fresh;
    from->entry[node] = (uint16_t)entry;
    return &from->sums[entry];
}

VECTORISED void trace_reach_move(reach *from, int32_t source) {
    if (from->source == source) {
        return;
    }
    for (int32_t entry = 1; entry <= from->count; entry++) {
        from->entry[from->nodes[entry]] = 0;
    }
    memset(from->sums + 1, 0, (size_t)from->count * sizeof *from->sums);
    const outlook *view = from->view;
    int32_t count = 0;
    const tie *first = outlook_ties(view, source);
    for (int32_t i = 0; i < outlook_strong_ties(view, source); i++) {
        __builtin_prefetch(outlook_ties(view, first[i].node));
    }
    for (const tie *end = first + outlook_strong_ties(view, source); first < end; first++) {
        if (end - first > 1) {
            outlook_prefetch_ties(view, first[1].node);
        }
        double step[RATES];
        path_sums *near = sums_of(from, &count, first->node);
        for (int32_t k = 0; k < RATES; k++) {
            near->one[k] = step[k] = first->step[k];
        }
        const tie *second = outlook_ties(view, first->node);
        for (const tie *last = second + outlook_strong_ties(view, first->node); second < last;
             second++) {
            if (second->mutual) {
                path_sums *far = sums_of(from, &count, second->node);
#pragma omp simd
                for (int32_t k = 0; k < RATES; k++) {
                    far->two[k] += step[k] * second->step[k];
                }
            }
        }
    }
    from->source = source;
    from->count = count;
}

INLINED void describe_paths(const reach *from, int32_t target, real *values) {
    const outlook *view = from->view;
    double two[RATES] = {0};
    double three[RATES] = {0};
    const tie *last = outlook_ties(view, target);
    for (const tie *end = last + outlook_strong_ties(view, target); last < end; last++) {
        const path_sums *sums = &from->sums[from->entry[last->node]];
#pragma omp simd
        for (int32_t k = 0; k < RATES; k++) {
            two[k] += sums->one[k] * last->step[k];
            three[k] += sums->two[k] * last->step[k];
        }
    }
    for (int32_t k = 0; k < RATES; k++) {
        real roots = matrix_row(view->roots, from->source)[k] * matrix_row(view->roots, target)[k];
        values[k] = 100 * (real)two[k] * roots;
        values[RATES + k] = 10000 * (real)three[k];
    }
#pragma omp simd
    for (int32_t k = 0; k < 2 * RATES; k++) {
        values[k] = quick_log(1 + values[k]);
    }
}

/* The two sides in turn or, where there are none, the lesser and the greater of each column. */
INLINED void describe_nodes(const outlook *view, int32_t a, int32_t b, real *values) {
    bool swapped = outlook_side(view, a) != 0;
    const real *first = matrix_row(view->profiles, swapped ? b : a);
    const real *second = matrix_row(view->profiles, swapped ? a : b);
    if (view->sides != NULL) {
        memcpy(values, first, PROFILE * sizeof(real));
        memcpy(values + PROFILE, second, PROFILE * sizeof(real));
        return;
    }
#pragma omp simd
    for (int32_t k = 0; k < PROFILE; k++) {
        values[k] = real_min(first[k], second[k]);
        values[PROFILE + k] = real_max(first[k], second[k]);
    }
}

/* Needs the nodes' features. */
INLINED void describe_memory(const pair_traces *history, int64_t pair, pair_features *features) {
    real traces[TRACES];
    traces_recall(history, pair, traces);
    real since_last = traces_age(history, history->spans[pair].last);
    real since_first = traces_age(history, history->spans[pair].first);
    real *logs = features->values + MEMORY_FEATURES;
#pragma omp simd
    for (int32_t k = 0; k < TRACES; k++) {
        logs[k] = quick_log(1 + 10 * traces[k]);
    }
    const real *ends = features->values + NODE_FEATURES;
    real *derived = logs + TRACES;
    derived[0] = quick_log(1 + since_last);
    derived[1] = quick_log(1 + since_first);
    derived[2] = traces[RATES + SHORT];
    /* The share of ticks with a link: from the first one until now, and until the last. */
    derived[3] = traces[RATES + LASTING] / (1 + since_first);
    derived[4] = traces[RATES + LASTING] / (1 + since_first - since_last);
    /* Products, scaled so that one penalty suits them too. */
    derived[5] = 0.2F * logs[SHORT] * (ends[RATES + SHORT] + ends[PROFILE + RATES + SHORT]);
    derived[6] = 0.3F * logs[SHORT] * logs[SHORT];
    derived[7] = 0.3F * logs[BRIEF] * logs[LASTING];
}

INLINED real cosine_between(matrix directions, int32_t a, int32_t b) {
    if (max32(a, b) >= directions.rows) {
        return NO_COSINE;
    }
    real cosine = reals_dot(matrix_row(directions, a), matrix_row(directions, b), directions.width);
    return cosine != 0 ? cosine : NO_COSINE; /* a row of zeros is no vector */
}

VECTORISED void describe_roughly(const outlook *view, int32_t a, int32_t b, int64_t pair,
                                 pair_features *features) {
    features->kind = pair < 0 ? NEW_PAIR : OLD_PAIR;
    features->cosine = NO_COSINE;
    memset(features->values + PATH_FEATURES, 0, NODE_FEATURES * sizeof(real));
    describe_nodes(view, a, b, features->values + NODE_FEATURES);
    if (pair >= 0) {
        describe_memory(view->history, pair, features);
    }
}

VECTORISED void trace_describe_pair(reach *from, int32_t source, int32_t target,
                                    pair_features *features) {
    const outlook *view = from->view;
    describe_roughly(view, source, target, outlook_find_pair(view, source, target), features);
    features->cosine = cosine_between(view->directions, source, target);
    trace_reach_move(from, source);
    describe_paths(from, target, features->values + PATH_FEATURES);
}
