#include "ingest/append.h"

#include <stdlib.h>

static dynemb_status renumber_snapshot(snapshot *graph, const int32_t *renumbered) {
    int64_t count = graph->arcs / 2;
    keyed_item *pairs = memory_zeroed(count, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(graph, pairs);
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        int32_t lower = renumbered[pair_lower(pairs[i].key)];
        int32_t higher = renumbered[pair_higher(pairs[i].key)];
        if (lower >= 0 && higher >= 0) {
            pairs[kept++] = (keyed_item){.key = pair_key(lower, higher), .weight = pairs[i].weight};
        }
    }
    snapshot_release(graph);
    dynemb_status status = snapshot_from_pairs(graph, pairs, kept);
    free(pairs);
    return status;
}

static dynemb_status renumber_snapshots(dynemb_sequence *sequence, const int32_t *renumbered) {
    dynemb_status status = renumber_snapshot(&sequence->totals.newest, renumbered);
    if (status == DYNEMB_OK) {
        status = renumber_snapshot(&sequence->totals.before, renumbered);
    }
    int32_t node = 0;
    int32_t kept = 0;
    for (int32_t t = 0; status == DYNEMB_OK && t < sequence->count; t++) {
        for (; node < sequence->known[t]; node++) {
            kept += renumbered[node] >= 0;
        }
        sequence->known[t] = kept;
        status = renumber_snapshot(&sequence->snapshots[t], renumbered);
    }
    return status;
}

static dynemb_status keep_nodes(dynemb_sequence *next, const dynemb_sequence *past,
                                const int32_t *renumbered) {
    int32_t count = dynemb_nodes_count(past->nodes);
    int32_t *staying = memory_zeroed(count, sizeof *staying);
    next->nodes = nodes_create(nodes_are_bipartite(past->nodes));
    if (staying == NULL || next->nodes == NULL) {
        free(staying);
        return DYNEMB_NO_MEMORY;
    }
    int32_t kept = 0;
    for (int32_t node = 0; node < count; node++) {
        if (renumbered[node] >= 0) {
            staying[kept++] = node;
        }
    }
    dynemb_status status = nodes_add_from(next->nodes, past->nodes, staying, kept);
    if (status == DYNEMB_OK) {
        status = sequence_take_features(next, (matrix){0}, past->features.width);
    }
    if (status == DYNEMB_OK) {
        matrix_gather(next->features, past->features, staying);
    }
    free(staying);
    return status;
}

dynemb_status sequence_remove_nodes(const dynemb_sequence *past, const int32_t *renumbered,
                                    dynemb_sequence **next) {
    dynemb_sequence *copy = sequence_copy_snapshots(past, 0, past->count, past->count);
    dynemb_status status = copy == NULL ? DYNEMB_NO_MEMORY : keep_nodes(copy, past, renumbered);
    int32_t removed =
        status == DYNEMB_OK ? dynemb_nodes_count(past->nodes) - dynemb_nodes_count(copy->nodes) : 0;
    if (removed > 0) {
        ledger_renumber(&copy->ledger, renumbered, removed);
        status = renumber_snapshots(copy, renumbered);
    }
    return sequence_deliver(copy, status, next);
}
