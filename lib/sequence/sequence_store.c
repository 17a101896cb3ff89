/* Snapshots are stored as one list of edges, from which restoring builds them again. So no file can
 * give a snapshot that is out of order or not symmetric. */
#include "sequence/sequence.h"

#include "base/integers.h"
#include "base/limits.h"

#include <stdlib.h>

enum { TALLY_WIDTH = sizeof(row_tally) / sizeof(int64_t), TOTALS_SNAPSHOTS = 2 };
enum { MOST_MONTHS = 12 * 30000 }; /* more than any cut by the calendar can span */

/* Far more than can occur, and small enough that sums of them cannot overflow. */
#define MAX_COUNTED ((int64_t)1 << 56)

/* The snapshots in the order stored: those of the sequence, then the two running totals. */
static const snapshot *stored_snapshot(const dynemb_sequence *sequence, int32_t index) {
    return index < sequence->count    ? &sequence->snapshots[index]
           : index == sequence->count ? &sequence->totals.newest
                                      : &sequence->totals.before;
}

static void store_edges(const dynemb_sequence *sequence, archive *store) {
    int32_t count = sequence->count + TOTALS_SNAPSHOTS;
    int64_t total = 0;
    int64_t largest = 0;
    for (int32_t i = 0; i < count; i++) {
        total += stored_snapshot(sequence, i)->arcs / 2;
        largest = max64(largest, stored_snapshot(sequence, i)->arcs / 2);
    }
    int64_t *sizes = pool_take(&store->pool, count, sizeof *sizes);
    int32_t *ends = pool_take(&store->pool, total, 2 * sizeof *ends);
    double *weights = pool_take(&store->pool, total, sizeof *weights);
    keyed_item *pairs = pool_take(&store->pool, largest, sizeof *pairs);
    int64_t edge = 0;
    for (int32_t i = 0; !store->pool.failed && i < count; i++) {
        sizes[i] = stored_snapshot(sequence, i)->arcs / 2;
        snapshot_to_pairs(stored_snapshot(sequence, i), pairs);
        for (int64_t j = 0; j < sizes[i]; j++, edge++) {
            ends[2 * edge] = pair_lower(pairs[j].key);
            ends[2 * edge + 1] = pair_higher(pairs[j].key);
            weights[edge] = pairs[j].weight;
        }
    }
    archive_put(store, "sequence.edge_counts", TENSOR_I64, count, 1, sizes);
    archive_put(store, "sequence.edges", TENSOR_I32, total, 2, ends);
    archive_put(store, "sequence.weights", TENSOR_F64, total, 1, weights);
}

void sequence_store(const dynemb_sequence *sequence, archive *store) {
    nodes_store(sequence->nodes, store);
    timeline_store(&sequence->time, store);
    ledger_store(&sequence->ledger, store);
    archive_put_integer(store, "sequence.first", sequence->first);
    archive_put_double(store, "sequence.elapsed", sequence->elapsed);
    archive_put_integer(store, "sequence.totals", sequence->totals.in_use);
    archive_put_integer(store, "sequence.totals_lost", sequence->totals.lost);
    archive_put(store, "sequence.known", TENSOR_I32, sequence->count, 1, sequence->known);
    archive_put(store, "sequence.tallies", TENSOR_I64, sequence->count, TALLY_WIDTH,
                sequence->tallies);
    archive_put(store, "sequence.dropped", TENSOR_I64, 1, TALLY_WIDTH, &sequence->dropped);
    archive_put_integer(store, "sequence.feature_width", sequence->features.width);
    if (sequence->features.width > 0) {
        archive_put_matrix(store, "sequence.features", sequence->features);
    }
    store_edges(sequence, store);
}

static bool tally_is_valid(row_tally tally, int64_t most_rows, int64_t most_filled) {
    return tally.loops >= 0 && tally.loops <= tally.rows && tally.rows <= most_rows &&
           tally.filled >= 0 && tally.filled <= most_filled;
}

static void restore_counts(dynemb_sequence *sequence, archive *store) {
    int64_t count = sequence->count;
    int64_t one = 1;
    const int32_t *known = archive_get(store, "sequence.known", TENSOR_I32, &count, 1);
    const row_tally *tallies =
        archive_get(store, "sequence.tallies", TENSOR_I64, &count, TALLY_WIDTH);
    const row_tally *dropped =
        archive_get(store, "sequence.dropped", TENSOR_I64, &one, TALLY_WIDTH);
    if (store->status != DYNEMB_OK) {
        return;
    }
    sequence->dropped = *dropped;
    archive_require(store, tally_is_valid(*dropped, MAX_COUNTED, sequence->first),
                    "sequence.dropped");
    for (int32_t t = 0; t < sequence->count; t++) {
        sequence->known[t] = known[t];
        sequence->tallies[t] = tallies[t];
        archive_require(store,
                        known[t] >= (t > 0 ? known[t - 1] : 0) &&
                            known[t] <= dynemb_nodes_count(sequence->nodes),
                        "sequence.known");
        archive_require(store, tally_is_valid(tallies[t], MAX_COUNTED / MAX_SNAPSHOTS, 1),
                        "sequence.tallies");
    }
}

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
    int64_t count = sequence->count + TOTALS_SNAPSHOTS;
    int64_t total = ANY_ROWS;
    const int64_t *sizes = archive_get(store, "sequence.edge_counts", TENSOR_I64, &count, 1);
    const int32_t *ends = archive_get(store, "sequence.edges", TENSOR_I32, &total, 2);
    const double *weights = archive_get(store, "sequence.weights", TENSOR_F64, &total, 1);
    int64_t edge = 0;
    for (int32_t i = 0; store->status == DYNEMB_OK && i < count; i++) {
        if (archive_require(store, sizes[i] >= 0 && sizes[i] <= total - edge,
                            "sequence.edge_counts")) {
            restore_snapshot((snapshot *)stored_snapshot(sequence, i), store, sequence->nodes,
                             sequence->known[min32(i, sequence->count - 1)], sizes[i],
                             ends + 2 * edge, weights + edge);
            edge += sizes[i];
        }
    }
    archive_require(store, edge == total, "sequence.edge_counts");
}

static void restore_time(dynemb_sequence *sequence, archive *store) {
    sequence->time = timeline_restore(store);
    sequence->first = archive_get_integer(store, "sequence.first", 0, (int64_t)1 << 40);
    sequence->elapsed = archive_get_double(store, "sequence.elapsed");
    sequence->totals.in_use = archive_get_integer(store, "sequence.totals", 0, 1) != 0;
    sequence->totals.lost = archive_get_integer(store, "sequence.totals_lost", 0, 1) != 0;
    archive_require(store,
                    sequence->elapsed == 1 || (sequence->elapsed > 0 && sequence->elapsed < 1 &&
                                               clock_has_times(sequence->time.clock)),
                    "sequence.elapsed");
    int64_t months = sequence->first * sequence->time.length.months;
    archive_require(store, months <= MOST_MONTHS, "sequence.first");
}

static void restore_features(dynemb_sequence *sequence, archive *store) {
    int32_t node_count = dynemb_nodes_count(sequence->nodes);
    int32_t width =
        (int32_t)archive_get_integer(store, "sequence.feature_width", 0, MAX_FEATURE_WIDTH);
    if (width > 0) {
        sequence->features =
            archive_get_matrix(store, "sequence.features", &sequence->pool, node_count, width);
    } else if (store->status == DYNEMB_OK) {
        store->status = sequence_take_features(sequence, (matrix){0}, 0);
    }
}

dynemb_sequence *sequence_restore(archive *store) {
    int64_t count = ANY_ROWS;
    archive_get(store, "sequence.known", TENSOR_I32, &count, 1);
    if (!archive_require(store, count >= 1 && count <= MAX_SNAPSHOTS, "sequence.known")) {
        return NULL;
    }
    dynemb_sequence *sequence = sequence_allocate((int32_t)count);
    if (sequence == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return NULL;
    }
    sequence->nodes = nodes_restore(store);
    restore_time(sequence, store);
    ledger_restore(&sequence->ledger, store, dynemb_nodes_count(sequence->nodes));
    restore_counts(sequence, store);
    restore_edges(sequence, store);
    restore_features(sequence, store);
    dynemb_sequence *restored = NULL;
    sequence_deliver(sequence, store->status, &restored);
    return restored;
}
