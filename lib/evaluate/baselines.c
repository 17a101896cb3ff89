#include "evaluate/baselines.h"

#include "base/top_k.h"

/* Writes the targets best first, and -1 in the rest of `length` places. Empties the heap. */
static void write_list(top_k *best, int32_t *list, int32_t length) {
    top_k_sort(best);
    for (int32_t i = 0; i < length; i++) {
        list[i] = i < best->count ? best->pairs[i].target : -1;
    }
    best->count = 0;
}

static dynemb_status score_by_memory(const void *context, pair_list pairs, double *scores) {
    const trial *test = context;
    for (int64_t i = 0; i < pairs.count; i++) {
        scores[i] = snapshot_weight(&test->past, pairs.sources[i], pairs.targets[i]) > 0;
    }
    return DYNEMB_OK;
}

/* All earlier partners tie, so a hash picks among them. */
static dynemb_status list_by_memory(const void *context, int64_t count, const int32_t *sources,
                                    int32_t *lists) {
    const snapshot *past = &((const trial *)context)->past;
    ranked_pair room[LIST_LENGTH];
    top_k best = {room, 0, LIST_LENGTH};
    for (int64_t i = 0; i < count; i++) {
        int32_t row = snapshot_find_row(past, sources[i]);
        for (int64_t arc = past->offsets[row]; arc < past->offsets[row + 1]; arc++) {
            int32_t target = past->nodes[past->neighbours[arc]];
            double luck = (double)random_mix(pair_key(sources[i], target));
            top_k_offer(&best, (ranked_pair){luck, sources[i], target});
        }
        write_list(&best, lists + i * LIST_LENGTH, LIST_LENGTH);
    }
    return DYNEMB_OK;
}

forecast_method edgebank_method(const trial *test) {
    return (forecast_method){score_by_memory, list_by_memory, test};
}

popularity popularity_measure(const trial *test, const dynemb_sequence *sequence, int32_t t,
                              memory_pool *pool) {
    popularity popular = {test, pool_take(pool, test->node_count, sizeof(double)), {{0}}};
    if (pool->failed) {
        return popular;
    }
    double share = 1;
    for (const snapshot *graphs = sequence_view(sequence, test->view); t-- > 0;) {
        for (int32_t row = 0; row < graphs[t].rows; row++) {
            popular.levels[graphs[t].nodes[row]] += share * snapshot_degree(&graphs[t], row);
        }
        share = graphs[t].rows > 0 ? fmax(share / 2, 1e-100) : share;
    }
    ranked_pair room[LIST_LENGTH + 1];
    top_k best = {room, 0, LIST_LENGTH + 1};
    for (int32_t side = 0; side < 2; side++) {
        for (int32_t i = 0; i < test->member_count[side]; i++) {
            int32_t node = test->members[side][i];
            top_k_offer(&best, (ranked_pair){popular.levels[node], 0, node});
        }
        write_list(&best, popular.best[side], LIST_LENGTH + 1);
    }
    return popular;
}

static dynemb_status score_by_popularity(const void *context, pair_list pairs, double *scores) {
    const double *levels = ((const popularity *)context)->levels;
    for (int64_t i = 0; i < pairs.count; i++) {
        scores[i] = levels[pairs.sources[i]] * levels[pairs.targets[i]];
    }
    return DYNEMB_OK;
}

static dynemb_status list_by_popularity(const void *context, int64_t count, const int32_t *sources,
                                        int32_t *lists) {
    const popularity *popular = context;
    const int32_t *best = popular->best[popular->test->has_sides];
    for (int64_t i = 0; i < count; i++) {
        for (int32_t place = 0, next = 0; place < LIST_LENGTH; place++) {
            next += best[next] >= 0 && trial_is_loop(popular->test, sources[i], best[next]);
            lists[i * LIST_LENGTH + place] = best[next++];
        }
    }
    return DYNEMB_OK;
}

forecast_method popularity_method(const popularity *popular) {
    return (forecast_method){score_by_popularity, list_by_popularity, popular};
}
