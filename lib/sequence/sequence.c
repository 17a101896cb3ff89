#include "sequence/sequence.h"

#include "base/integers.h"

#include <stdlib.h>

dynemb_sequence *sequence_allocate(int32_t count, bool is_directed) {
    dynemb_sequence *sequence = memory_zeroed(1, sizeof *sequence);
    if (sequence == NULL) {
        return NULL;
    }
    sequence->snapshots = pool_take(&sequence->pool, count, sizeof *sequence->snapshots);
    if (is_directed) {
        sequence->directed = pool_take(&sequence->pool, count, sizeof *sequence->directed);
    }
    sequence->known = pool_take(&sequence->pool, count, sizeof *sequence->known);
    sequence->tallies = pool_take(&sequence->pool, count, sizeof *sequence->tallies);
    if (sequence->pool.failed) {
        dynemb_sequence_free(sequence);
        return NULL;
    }
    sequence->count = count;
    sequence->elapsed = 1;
    sequence->log = row_log_empty();
    return sequence;
}

void dynemb_sequence_free(dynemb_sequence *sequence) {
    if (sequence == NULL) {
        return;
    }
    for (snapshot_view view = 0; view <= sequence_finest_view(sequence); view++) {
        for (int32_t t = 0; t < sequence->count; t++) {
            snapshot_release(&sequence_view(sequence, view)[t]);
        }
        snapshot_release(&sequence->totals.newest[view]);
        snapshot_release(&sequence->totals.before[view]);
    }
    growing_release(&sequence->log.rows);
    growing_release(&sequence->batches.ids);
    feature_columns_release(&sequence->feature_names[0]);
    feature_columns_release(&sequence->feature_names[1]);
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

bool sequence_agrees_on_direction(const dynemb_sequence *sequence, const dynemb_options *options) {
    return !options_given(options, "directed") || nodes_are_bipartite(sequence->nodes) ||
           options->directed == (sequence->directed != NULL);
}

dynemb_status sequence_take_features(dynemb_sequence *sequence, const dynemb_sequence *from,
                                     int32_t nodes) {
    matrix features = from->features;
    matrix taken = matrix_take(&sequence->pool, nodes, features.width);
    uint8_t *has_features = pool_take(&sequence->pool, features.width > 0 ? nodes : 0, 1);
    features.rows = min64(features.rows, nodes);
    if (!sequence->pool.failed && matrix_size(features) > 0) {
        matrix_copy(taken, features);
        memcpy(has_features, from->has_features, (size_t)features.rows);
    }
    sequence->has_features = has_features;
    sequence->features = taken;
    return pool_status(&sequence->pool);
}

/* Copies what concerns the last snapshot of `sequence`. */
static dynemb_status copy_front(dynemb_sequence *copy, const dynemb_sequence *sequence) {
    copy->elapsed = sequence->elapsed;
    copy->totals.lost = sequence->totals.lost;
    for (snapshot_view view = 0; view < VIEWS; view++) {
        copy->totals.newest[view] = snapshot_share(&sequence->totals.newest[view]);
        copy->totals.before[view] = snapshot_share(&sequence->totals.before[view]);
    }
    return known_batches_copy(&copy->batches, &sequence->batches);
}

/* As sequence_slice, with only the built rows of the snapshots from `rows_from` on. */
static dynemb_status copy_part(const dynemb_sequence *sequence, int32_t begin, int32_t end,
                               int32_t rows_from, dynemb_sequence **part) {
    dynemb_sequence *copy = sequence_allocate(end - begin, sequence->directed != NULL);
    if (copy == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    copy->first = sequence->first + begin;
    copy->time = sequence->time;
    copy->form = sequence->form;
    copy->dropped = sequence_tally(sequence, begin);
    copy->totals.in_use = copy->totals.lost = sequence->totals.in_use;
    for (int32_t t = begin; t < end; t++) {
        copy->known[t - begin] = sequence->known[t];
        copy->tallies[t - begin] = sequence->tallies[t];
        for (snapshot_view view = 0; view <= sequence_finest_view(sequence); view++) {
            sequence_view(copy, view)[t - begin] =
                snapshot_share(&sequence_view(sequence, view)[t]);
        }
    }
    const timeline *line = &sequence->time;
    row_list built = row_list_part(row_log_all(&sequence->log), 0, sequence->log.built);
    int64_t first_row = rows_before(built, line, sequence->first + rows_from);
    int64_t end_row = sequence->log.rows.count;
    int32_t nodes = dynemb_nodes_count(sequence->nodes);
    dynemb_status status = DYNEMB_OK;
    if (end == sequence->count) {
        status = copy_front(copy, sequence);
    } else {
        timeline_rewind(&copy->time, sequence->first + end);
        end_row = rows_before(built, line, sequence->first + end);
        nodes = sequence->known[end - 1];
    }
    for (int32_t side = 0; status == DYNEMB_OK && side < 2; side++) {
        status = feature_columns_copy(&copy->feature_names[side], &sequence->feature_names[side]);
    }
    if (status == DYNEMB_OK) {
        status = row_log_copy(&copy->log, &sequence->log, first_row, end_row);
    }
    if (status == DYNEMB_OK) {
        copy->nodes = nodes_copy(sequence->nodes, nodes);
        status = copy->nodes == NULL
                     ? DYNEMB_NO_MEMORY
                     : sequence_take_features(copy, sequence,
                                              min32(nodes, sequence_built_nodes(sequence)));
    }
    return sequence_deliver(copy, status, part);
}

dynemb_status sequence_slice(const dynemb_sequence *sequence, int32_t begin, int32_t end,
                             dynemb_sequence **slice) {
    if (begin < 0 || begin >= end || end > sequence->count) {
        return fail(DYNEMB_BAD_ARGUMENT, "the snapshots from %d up to %d are not among the %d held",
                    begin, end, sequence->count);
    }
    return copy_part(sequence, begin, end, begin, slice);
}

dynemb_status sequence_recent(const dynemb_sequence *sequence, int32_t begin,
                              dynemb_sequence **recent) {
    return copy_part(sequence, begin, sequence->count, closed_snapshots(sequence), recent);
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
