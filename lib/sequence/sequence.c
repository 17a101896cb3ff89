#include "sequence/sequence.h"

#include "base/integers.h"

#include <stdlib.h>

dynemb_sequence *sequence_allocate(int32_t count) {
    dynemb_sequence *sequence = memory_zeroed(1, sizeof *sequence);
    if (sequence == NULL) {
        return NULL;
    }
    sequence->snapshots = pool_take(&sequence->pool, count, sizeof *sequence->snapshots);
    sequence->known = pool_take(&sequence->pool, count, sizeof *sequence->known);
    sequence->tallies = pool_take(&sequence->pool, count, sizeof *sequence->tallies);
    if (sequence->pool.failed) {
        dynemb_sequence_free(sequence);
        return NULL;
    }
    sequence->count = count;
    sequence->elapsed = 1;
    return sequence;
}

void dynemb_sequence_free(dynemb_sequence *sequence) {
    if (sequence == NULL) {
        return;
    }
    for (int32_t t = 0; t < sequence->count; t++) {
        snapshot_release(&sequence->snapshots[t]);
    }
    snapshot_release(&sequence->totals.newest);
    snapshot_release(&sequence->totals.before);
    ledger_release(&sequence->ledger);
    nodes_free(sequence->nodes);
    pool_release(&sequence->pool);
    free(sequence);
}

dynemb_status sequence_deliver(dynemb_sequence *made, dynemb_status status,
                               dynemb_sequence **sequence) {
    if (status == DYNEMB_OK) {
        *sequence = made;
    } else {
        dynemb_sequence_free(made);
    }
    return status;
}

row_tally sequence_tally(const dynemb_sequence *sequence, int32_t end) {
    row_tally sum = sequence->dropped;
    for (int32_t t = 0; t < end; t++) {
        sum.rows += sequence->tallies[t].rows;
        sum.loops += sequence->tallies[t].loops;
        sum.filled += sequence->tallies[t].filled;
    }
    return sum;
}

/* Copies what concerns the last snapshot of `sequence`. */
static bool copy_front(dynemb_sequence *copy, const dynemb_sequence *sequence) {
    copy->elapsed = sequence->elapsed;
    copy->totals.lost = sequence->totals.lost;
    copy->totals.newest = snapshot_share(&sequence->totals.newest);
    copy->totals.before = snapshot_share(&sequence->totals.before);
    return ledger_copy(&copy->ledger, &sequence->ledger) == DYNEMB_OK;
}

dynemb_sequence *sequence_copy_snapshots(const dynemb_sequence *sequence, int32_t begin,
                                         int32_t end, int32_t count) {
    dynemb_sequence *copy = sequence_allocate(count);
    if (copy == NULL) {
        return NULL;
    }
    copy->first = sequence->first + begin;
    copy->time = sequence->time;
    copy->dropped = sequence_tally(sequence, begin);
    copy->totals.in_use = sequence->totals.in_use;
    bool copied = true;
    if (end == sequence->count) {
        copied = copy_front(copy, sequence);
    } else {
        copy->totals.lost = sequence->totals.in_use;
        timeline_rewind(&copy->time, sequence->first + end);
    }
    for (int32_t t = begin; copied && t < end; t++) {
        copy->known[t - begin] = sequence->known[t];
        copy->tallies[t - begin] = sequence->tallies[t];
        copy->snapshots[t - begin] = snapshot_share(&sequence->snapshots[t]);
    }
    if (!copied) {
        dynemb_sequence_free(copy);
        return NULL;
    }
    return copy;
}

dynemb_status sequence_take_features(dynemb_sequence *sequence, matrix features, int32_t width) {
    sequence->features = matrix_take(&sequence->pool, dynemb_nodes_count(sequence->nodes), width);
    features.rows = min64(features.rows, sequence->features.rows);
    if (!sequence->pool.failed && matrix_size(features) > 0) {
        matrix_copy(sequence->features, features);
    }
    return pool_status(&sequence->pool);
}

dynemb_status sequence_slice(const dynemb_sequence *sequence, int32_t begin, int32_t end,
                             dynemb_sequence **slice) {
    if (begin < 0 || begin >= end || end > sequence->count) {
        return fail(DYNEMB_BAD_ARGUMENT, "the snapshots from %d up to %d are not among the %d held",
                    begin, end, sequence->count);
    }
    dynemb_sequence *copy = sequence_copy_snapshots(sequence, begin, end, end - begin);
    if (copy == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    bool whole = end == sequence->count;
    copy->nodes = nodes_copy(sequence->nodes, whole ? dynemb_nodes_count(sequence->nodes)
                                                    : sequence->known[end - 1]);
    dynemb_status status = copy->nodes == NULL ? DYNEMB_NO_MEMORY
                                               : sequence_take_features(copy, sequence->features,
                                                                        sequence->features.width);
    return sequence_deliver(copy, status, slice);
}

const dynemb_nodes *dynemb_sequence_nodes(const dynemb_sequence *sequence) {
    return sequence != NULL ? sequence->nodes : NULL;
}

int64_t dynemb_sequence_edge_count(const dynemb_sequence *sequence) {
    int64_t count = 0;
    for (int32_t t = 0; sequence != NULL && t < sequence->count; t++) {
        count += sequence->snapshots[t].arcs / 2;
    }
    return count;
}

dynemb_status dynemb_sequence_edges(const dynemb_sequence *sequence, int32_t *sources,
                                    int32_t *targets, int64_t *snapshots, double *weights,
                                    int64_t capacity) {
    if (sequence == NULL) {
        return fail_null("sequence");
    }
    dynemb_status status = check_capacity(capacity, dynemb_sequence_edge_count(sequence));
    int64_t edge = 0;
    for (int32_t t = 0; status == DYNEMB_OK && t < sequence->count; t++) {
        const snapshot *graph = &sequence->snapshots[t];
        for (int32_t row = 0; row < graph->rows; row++) {
            for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
                if (!sequence_lists_arc(sequence, graph, row, arc)) {
                    continue;
                }
                if (sources != NULL) {
                    sources[edge] = graph->nodes[row];
                }
                if (targets != NULL) {
                    targets[edge] = graph->nodes[graph->neighbours[arc]];
                }
                if (snapshots != NULL) {
                    snapshots[edge] = sequence->first + t;
                }
                if (weights != NULL) {
                    weights[edge] = graph->weights[arc];
                }
                edge++;
            }
        }
    }
    return status;
}
