/* Format 1 holds the snapshots as one list of edges. Of the open period's rows, it holds only the
 * distinct ones at the newest time. */
#include "base/integers.h"
#include "sequence/sequence.h"

#include <stdlib.h>

/* From `count` edges, which must be distinct, in order and among the first `known` nodes. */
static void restore_snapshot(snapshot *graph, archive *store, const dynemb_nodes *nodes,
                             int32_t known, int64_t count, const int32_t *ends,
                             const double *weights) {
    keyed_item *pairs = memory_zeroed(count, sizeof *pairs);
    if (pairs == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return;
    }
    const uint8_t *sides = nodes_sides(nodes);
    bool bipartite = nodes_are_bipartite(nodes);
    bool valid = true;
    for (int64_t i = 0; valid && i < count; i++) {
        int32_t lower = ends[2 * i];
        int32_t higher = ends[2 * i + 1];
        pairs[i] = (keyed_item){.key = pair_key(lower, higher), .weight = weights[i]};
        valid = lower >= 0 && lower < higher && higher < known && weights[i] > 0 &&
                isfinite(weights[i]) && (i == 0 || pairs[i - 1].key < pairs[i].key) &&
                (!bipartite || sides[lower] != sides[higher]);
    }
    if (archive_require(store, valid, "sequence.edges")) {
        store->status = snapshot_from_pairs(graph, pairs, count);
    }
    free(pairs);
}

static void restore_edges(dynemb_sequence *sequence, archive *store) {
    int64_t count = sequence->count + 2; /* then the newest running totals, and those before */
    int64_t total = ANY_ROWS;
    const int64_t *sizes = archive_get(store, "sequence.edge_counts", TENSOR_I64, &count, 1);
    const int32_t *ends = archive_get(store, "sequence.edges", TENSOR_I32, &total, 2);
    const double *weights = archive_get(store, "sequence.weights", TENSOR_F64, &total, 1);
    int64_t edge = 0;
    for (int32_t i = 0; store->status == DYNEMB_OK && i < count; i++) {
        if (archive_require(store, sizes[i] >= 0 && sizes[i] <= total - edge,
                            "sequence.edge_counts")) {
            snapshot *graph = i < sequence->count    ? &sequence->snapshots[i]
                              : i == sequence->count ? &sequence->totals.newest[UNDIRECTED_VIEW]
                                                     : &sequence->totals.before[UNDIRECTED_VIEW];
            restore_snapshot(graph, store, sequence->nodes,
                             sequence->known[min32(i, sequence->count - 1)], sizes[i],
                             ends + 2 * edge, weights + edge);
            edge += sizes[i];
        }
    }
    archive_require(store, edge == total, "sequence.edge_counts");
}

static void restore_newest_rows(dynemb_sequence *sequence, archive *store) {
    row_log *log = &sequence->log;
    int64_t count = ANY_ROWS;
    const keyed_item *stored = archive_get(store, "ledger.newest_rows", TENSOR_I64, &count, 2);
    row_list room = {0};
    if (store->status == DYNEMB_OK) {
        store->status = row_log_reserve(log, count, &room);
    }
    for (int64_t i = 0; i < room.count; i++) {
        room.rows[i] = (edge_row){pair_lower(stored[i].key), pair_higher(stored[i].key),
                                  sequence->time.newest, stored[i].weight};
        archive_require(store, row_is_valid(room.rows[i], sequence->nodes, &sequence->time),
                        "ledger.newest_rows");
    }
    row_log_extend(log, room.count, sequence->time.newest);
    log->built = room.count;
    log->complete_from = sequence->time.newest;
    if (sequence->batches.removed_nodes > 0) {
        log->removed_until = sequence->time.newest;
    }
}

void sequence_restore_format1(dynemb_sequence *sequence, archive *store) {
    timeline *line = &sequence->time;
    line->periods = sequence->first + sequence->count;
    line->elapsed = sequence->elapsed;
    double begin = timeline_boundary(line, line->periods - 1);
    double end = timeline_boundary(line, line->periods);
    line->now = fmax(line->newest, line->elapsed < 1 ? begin + line->elapsed * (end - begin) : end);
    restore_edges(sequence, store);
    restore_newest_rows(sequence, store);
}
