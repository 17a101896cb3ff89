#include "dylfg/older_ties.h"

#include "dylfg/contacts.h"

#include <stdlib.h>

/* About how the basis lets contacts fade, from 16 steps of age to 100. */
static const double KEPT_PER_STEP = 0.99;

/* A single contact of typical weight falls below the first after some 260 steps. No sum reaches the
 * second. */
static const double FAINTEST = 0.05, HEAVIEST = 1000;

older_ties older_ties_copy(memory_pool *pool, older_ties ties, const int32_t *renumbered) {
    keyed_item *pairs = pool_copy(pool, ties.pairs, ties.count, sizeof *pairs);
    if (pairs == NULL || renumbered == NULL) {
        return (older_ties){pairs, ties.count};
    }
    int64_t kept = 0;
    for (const keyed_item *pair = ties.pairs; pair < ties.pairs + ties.count; pair++) {
        int32_t lower = renumbered[pair_lower(pair->key)];
        int32_t higher = renumbered[pair_higher(pair->key)];
        if (lower >= 0 && higher >= 0) {
            pairs[kept++] = (keyed_item){.key = pair_key(lower, higher), .weight = pair->weight};
        }
    }
    return (older_ties){pairs, kept};
}

static void list_faded(keyed_item *pairs, older_ties ties, const snapshot *snapshots,
                       int32_t count) {
    int32_t steps = 0;
    for (int32_t t = 0; t < count; t++) {
        steps += snapshots[t].arcs > 0;
    }
    keyed_item *next = pairs;
    double kept = pow(KEPT_PER_STEP, steps);
    for (int64_t i = 0; i < ties.count; i++) {
        *next++ = (keyed_item){.key = ties.pairs[i].key, .weight = kept * ties.pairs[i].weight};
    }
    weight_scale scale = {0};
    for (const snapshot *graph = snapshots; graph < snapshots + count; graph++) {
        if (graph->arcs > 0) {
            double typical = typical_weight(&scale, graph);
            kept = pow(KEPT_PER_STEP, --steps);
            snapshot_to_pairs(graph, next);
            for (const keyed_item *end = next + graph->arcs / 2; next < end; next++) {
                next->weight = kept * damped_weight(next->weight, typical);
            }
        }
    }
}

/* Adds up each run of one key, in place. Returns how many sums are strong enough to keep. */
static int64_t sum_runs(keyed_item *pairs, int64_t count) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count;) {
        keyed_item sum = pairs[i];
        while (++i < count && pairs[i].key == sum.key) {
            sum.weight += pairs[i].weight;
        }
        sum.weight = fmin(sum.weight, HEAVIEST);
        pairs[kept] = sum;
        kept += sum.weight >= FAINTEST;
    }
    return kept;
}

dynemb_status older_ties_extend(older_ties *ties, memory_pool *pool, const snapshot *snapshots,
                                int32_t count) {
    int64_t total = ties->count;
    for (int32_t t = 0; t < count; t++) {
        total += snapshots[t].arcs / 2;
    }
    if (total == ties->count) {
        return DYNEMB_OK;
    }
    keyed_item *pairs = memory_zeroed(2 * total, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    list_faded(pairs, *ties, snapshots, count);
    sort_by_key(pairs, pairs + total, total);
    *ties = older_ties_copy(pool, (older_ties){pairs, sum_runs(pairs, total)}, NULL);
    free(pairs);
    return pool_status(pool);
}

dynemb_status older_ties_graph(snapshot *graph, older_ties ties) {
    *graph = (snapshot){0};
    if (ties.count == 0) {
        return DYNEMB_OK;
    }
    memory_pool pool = {0};
    keyed_item *pairs = pool_copy(&pool, ties.pairs, ties.count, sizeof *pairs);
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY : snapshot_from_pairs(graph, pairs, ties.count);
    pool_release(&pool);
    return status;
}

void older_ties_store(older_ties ties, archive *store) {
    archive_put(store, "older_ties", TENSOR_I64, ties.count, 2, ties.pairs);
}

older_ties older_ties_restore(archive *store, int32_t nodes) {
    older_ties ties = {.count = ANY_ROWS};
    ties.pairs = archive_get(store, "older_ties", TENSOR_I64, &ties.count, 2);
    bool is_valid = true;
    for (int64_t i = 0; store->status == DYNEMB_OK && i < ties.count; i++) {
        keyed_item pair = ties.pairs[i];
        uint32_t higher = (uint32_t)pair.key;
        is_valid &= pair.key >> 32 < higher && higher < (uint32_t)nodes &&
                    pair.weight >= FAINTEST && pair.weight <= HEAVIEST;
    }
    return archive_require(store, is_valid, "older_ties") ? ties : (older_ties){0};
}
