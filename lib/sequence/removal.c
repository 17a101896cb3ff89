/* A sequence without some of its nodes. */
#include "sequence/sequence.h"

#include <stdlib.h>

static int32_t renumber_end(snapshot_view view, const int32_t *renumbered, int32_t end) {
    if (view == UNDIRECTED_VIEW) {
        return renumbered[end];
    }
    int32_t node = renumbered[node_of_half(end)];
    return node < 0 ? -1 : sending_half(node) + (end - sending_half(node_of_half(end)));
}

static dynemb_status renumber_snapshot(snapshot *graph, snapshot_view view,
                                       const int32_t *renumbered) {
    int64_t count = graph->arcs / 2;
    keyed_item *pairs = memory_zeroed(count, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(graph, pairs);
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        int32_t lower = renumber_end(view, renumbered, pair_lower(pairs[i].key));
        int32_t higher = renumber_end(view, renumbered, pair_higher(pairs[i].key));
        if (lower >= 0 && higher >= 0) {
            pairs[kept++] = (keyed_item){.key = pair_key(lower, higher), .weight = pairs[i].weight};
        }
    }
    snapshot_release(graph);
    dynemb_status status = snapshot_from_pairs(graph, pairs, kept);
    free(pairs);
    return status;
}

static dynemb_status renumber_view(dynemb_sequence *sequence, snapshot_view view,
                                   const int32_t *renumbered) {
    dynemb_status status = renumber_snapshot(&sequence->totals.newest[view], view, renumbered);
    if (status == DYNEMB_OK) {
        status = renumber_snapshot(&sequence->totals.before[view], view, renumbered);
    }
    for (int32_t t = 0; status == DYNEMB_OK && t < sequence->count; t++) {
        status = renumber_snapshot(&sequence_view(sequence, view)[t], view, renumbered);
    }
    return status;
}

static void renumber_known(dynemb_sequence *sequence, const int32_t *renumbered) {
    for (int32_t t = 0, node = 0, kept = 0; t < sequence->count; t++) {
        for (; node < sequence->known[t]; node++) {
            kept += renumbered[node] >= 0;
        }
        sequence->known[t] = kept;
    }
}

/* Gives `next`, which is a copy of `past`, the names and features of the nodes that stay. */
static dynemb_status keep_nodes(dynemb_sequence *next, const dynemb_sequence *past,
                                const int32_t *renumbered) {
    int32_t count = dynemb_nodes_count(past->nodes);
    int32_t *staying = memory_zeroed(count, sizeof *staying);
    if (staying == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    int32_t kept = 0;
    next->features.rows = 0;
    for (int32_t node = 0; node < count; node++) {
        if (renumbered[node] >= 0) {
            staying[kept++] = node;
            next->features.rows += node < sequence_built_nodes(past);
        }
    }
    if (past->features.width > 0) {
        matrix_gather(next->features, past->features, staying);
        for (int32_t node = 0; node < sequence_built_nodes(next); node++) {
            next->has_features[node] = past->has_features[staying[node]];
        }
    }
    nodes_truncate(next->nodes, 0);
    dynemb_status status = nodes_add_from(next->nodes, past->nodes, staying, kept);
    free(staying);
    return status;
}

dynemb_status sequence_remove_nodes(const dynemb_sequence *past, const int32_t *renumbered,
                                    dynemb_sequence **next) {
    dynemb_sequence *copy = NULL;
    dynemb_status status = sequence_slice(past, 0, past->count, &copy);
    if (status == DYNEMB_OK) {
        status = keep_nodes(copy, past, renumbered);
    }
    int32_t removed =
        status == DYNEMB_OK ? dynemb_nodes_count(past->nodes) - dynemb_nodes_count(copy->nodes) : 0;
    if (removed > 0) {
        known_batches_forget_names(&copy->batches, removed);
        row_log_renumber(&copy->log, renumbered, copy->time.newest);
        renumber_known(copy, renumbered);
        for (snapshot_view view = 0; view <= sequence_finest_view(copy) && status == DYNEMB_OK;
             view++) {
            status = renumber_view(copy, view, renumbered);
        }
    }
    return sequence_deliver(copy, status, next);
}
