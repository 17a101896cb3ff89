#include "traces/outlook.h"

#include "base/integers.h"

/* A profile's columns. Each starts as a sum over the node's pairs, and ends as a logarithm. */
enum {
    TRACE_SUMS = 0,             /* TRACES */
    NEW_PARTNERS = TRACES,      /* RATES: first links alone */
    SILENCE = ACTIVITY_COLUMNS, /* the age of the last link */
    SENIORITY,                  /* the age of the first */
    PARTNER_ACTIVITY,           /* the mean over partners of their recent links */
    PARTNER_DEGREE              /* and of their partners */
};

_Static_assert(PARTNER_DEGREE + 1 == PROFILE, "every column has a name");

/* Added before a logarithm or a division. */
static const real FLOOR = 0.2F;

void outlook_release(outlook *view) {
    pool_release(&view->pool);
    *view = (outlook){0};
}

static void count_pairs(const outlook *view) {
    const pair_traces *history = view->history;
    for (int64_t pair = 0; pair < history->count; pair++) {
        view->first_pair[pair_lower(history->keys[pair]) + 1]++;
        view->first_tie[pair_lower(history->keys[pair]) + 1]++;
        view->first_tie[pair_higher(history->keys[pair]) + 1]++;
    }
    for (int32_t node = 0; node < view->nodes; node++) {
        view->first_pair[node + 1] += view->first_pair[node];
        view->first_tie[node + 1] += view->first_tie[node];
    }
}

/* Sums each node's traces, and gives each pair a key that sorts the strongest first. */
VECTORISED static void sum_traces(const outlook *view, keyed_item *order) {
    const pair_traces *history = view->history;
    for (int32_t node = 0; node < view->nodes; node++) {
        matrix_row(view->profiles, node)[SILENCE] = traces_age(history, 0);
    }
    for (int64_t pair = 0; pair < history->count; pair++) {
        real traces[TRACES];
        real novelty[TRACES];
        uint64_t coming = history->keys[min64(pair + 16, history->count - 1)];
        __builtin_prefetch(matrix_row(view->profiles, pair_higher(coming)));
        real since_first = traces_age(history, history->spans[pair].first);
        real since_last = traces_age(history, history->spans[pair].last);
        traces_recall(history, pair, traces);
        trace_decay(novelty, since_first);
        int32_t ends[] = {pair_lower(history->keys[pair]), pair_higher(history->keys[pair])};
        for (int32_t end = 0; end < 2; end++) {
            real *profile = matrix_row(view->profiles, ends[end]);
            reals_add_scaled(profile + TRACE_SUMS, 1, traces, TRACES);
            reals_add_scaled(profile + NEW_PARTNERS, 1, novelty, RATES);
            profile[SILENCE] = real_min(profile[SILENCE], since_last);
            profile[SENIORITY] = real_max(profile[SENIORITY], since_first);
        }
        real strength = traces[SHORT] + traces[LONG] + traces[LASTING] / 64;
        uint64_t weakness = (uint64_t)(1024 * (32 - quick_log(strength)));
        order[pair] = (keyed_item){.key = weakness, .index = pair};
    }
    for (int32_t node = 0; node < view->nodes; node++) {
        for (int32_t k = 0; k < RATES; k++) {
            matrix_row(view->roots, node)[k] =
                real_sqrt(matrix_row(view->profiles, node)[TRACE_SUMS + k] + FLOOR);
        }
    }
}

/* Asks the cache for the pair that comes a little after the i-th, and for the ends of a nearer one.
 */
INLINED void prefetch_pair(const outlook *view, const keyed_item *order, int64_t i,
                           const int32_t *placed) {
    const pair_traces *history = view->history;
    int64_t far = order[min64(i + 16, history->count - 1)].index;
    __builtin_prefetch(&history->keys[far]);
    __builtin_prefetch(&history->spans[far]);
    __builtin_prefetch(matrix_row(history->traces, far));
    int32_t node = pair_higher(history->keys[order[min64(i + 8, history->count - 1)].index]);
    __builtin_prefetch(&placed[node]);
    __builtin_prefetch(&view->first_tie[node]);
    __builtin_prefetch(matrix_row(view->roots, node));
}

/* `placed` counts each node's ties so far. */
VECTORISED static void place_ties(const outlook *view, const keyed_item *order, int32_t *placed) {
    const pair_traces *history = view->history;
    for (int64_t i = 0; i < history->count; i++) {
        int64_t pair = order[i].index;
        prefetch_pair(view, order, i, placed);
        int32_t ends[] = {pair_lower(history->keys[pair]), pair_higher(history->keys[pair])};
        real traces[TRACES];
        traces_recall(history, pair, traces);
        tie made = {.mutual = placed[ends[0]] < STRONG && placed[ends[1]] < STRONG};
        for (int32_t k = 0; k < RATES; k++) {
            made.step[k] = traces[k] / (matrix_row(view->roots, ends[0])[k] *
                                        matrix_row(view->roots, ends[1])[k]);
        }
        for (int32_t end = 0; end < 2; end++) {
            made.node = ends[1 - end];
            view->ties[view->first_tie[ends[end]] + placed[ends[end]]++] = made;
        }
    }
}

VECTORISED static void finish_profiles(const outlook *view) {
    for (int32_t node = 0; node < view->nodes; node++) {
        real *profile = matrix_row(view->profiles, node);
        const tie *ties = outlook_ties(view, node);
        int32_t count = outlook_strong_ties(view, node);
        for (int32_t i = 0; i < count; i++) {
            const real *roots = matrix_row(view->roots, ties[i].node);
            profile[PARTNER_ACTIVITY] += roots[BRIEF] / (real)count;
            profile[PARTNER_DEGREE] += roots[LASTING] / (real)count;
        }
        profile[SILENCE] += 1;
        profile[SENIORITY] += 1;
#pragma omp simd
        for (int32_t k = 0; k < PROFILE; k++) {
            profile[k] = quick_log(profile[k] + FLOOR);
        }
    }
}

VECTORISED static void normalise_rows(matrix directions, matrix vectors) {
    for (int64_t row = 0; row < directions.rows; row++) {
        const real *vector = matrix_row(vectors, row);
        real length = real_sqrt(reals_dot(vector, vector, vectors.width));
        if (length > 0 && isfinite(length)) {
            reals_scale(matrix_row(directions, row), 1 / length, vector, vectors.width);
        }
    }
}

dynemb_status outlook_open(outlook *view, const pair_traces *history, const dynemb_nodes *nodes,
                           int32_t count, matrix vectors) {
    *view = (outlook){.history = history, .nodes = count};
    memory_pool *pool = &view->pool;
    if (nodes_are_bipartite(nodes)) {
        view->sides = pool_copy(pool, nodes_sides(nodes), count, sizeof *view->sides);
    }
    view->first_pair = pool_take(pool, count + 1, sizeof *view->first_pair);
    view->first_tie = pool_take(pool, count + 1, sizeof *view->first_tie);
    view->ties = pool_take(pool, 2 * history->count, sizeof *view->ties);
    view->roots = matrix_take(pool, count, RATES);
    view->profiles = matrix_take(pool, count, PROFILE);
    view->directions = matrix_take(pool, min64(count, vectors.rows), vectors.width);
    memory_pool work = {0};
    keyed_item *order = pool_take(&work, history->count, sizeof *order);
    keyed_item *scratch = pool_take(&work, history->count, sizeof *scratch);
    int32_t *placed = pool_take(&work, count, sizeof *placed);
    bool failed = pool->failed || work.failed;
    if (!failed) {
        count_pairs(view);
        sum_traces(view, order);
        sort_by_key(order, scratch, history->count);
        place_ties(view, order, placed);
        finish_profiles(view);
        normalise_rows(view->directions, vectors);
    }
    pool_release(&work);
    return failed ? DYNEMB_NO_MEMORY : DYNEMB_OK;
}

int64_t outlook_find_pair(const outlook *view, int32_t a, int32_t b) {
    const uint64_t *keys = view->history->keys;
    uint64_t key = pair_key(a, b);
    int64_t place = view->first_pair[pair_lower(key)];
    int64_t size = view->first_pair[pair_lower(key) + 1] - place;
    if (size == 0) {
        return -1;
    }
    for (; size > 1; size -= size / 2) {
        place += keys[place + size / 2] <= key ? size / 2 : 0;
    }
    return keys[place] == key ? place : -1;
}
