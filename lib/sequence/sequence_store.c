/* A sequence in an archive. */
#include "sequence/sequence.h"

#include "base/integers.h"
#include "base/limits.h"

#include <stdio.h>

enum { TALLY_WIDTH = sizeof(row_tally) / sizeof(int64_t), TOTALS_SNAPSHOTS = 2 };
enum { MOST_MONTHS = 12 * 30000 }; /* more than any cut by the calendar can span */

/* Far more than can occur, and small enough that sums of them cannot overflow. */
#define MAX_COUNTED ((int64_t)1 << 56)

enum { NAME_SIZE = 48, HAS_EDGES = -1 };

/* The snapshots in the order stored: those of the sequence, then the two running totals. */
static const snapshot *stored_snapshot(const dynemb_sequence *sequence, snapshot_view view,
                                       int32_t index) {
    return index < sequence->count    ? &sequence_view(sequence, view)[index]
           : index == sequence->count ? &sequence->totals.newest[view]
                                      : &sequence->totals.before[view];
}

/* That of one of those, or of the list of those that are not empty. */
static const char *stored_name(char name[NAME_SIZE], snapshot_view view, int32_t index) {
    const char *prefix = view == DIRECTED_VIEW ? "directed" : "snapshot";
    if (index == HAS_EDGES) {
        (void)snprintf(name, NAME_SIZE, "%s.has_edges", prefix);
    } else {
        (void)snprintf(name, NAME_SIZE, "%s.%d", prefix, index);
    }
    return name;
}

static void store_view(const dynemb_sequence *sequence, snapshot_view view, archive *store) {
    char name[NAME_SIZE];
    int32_t count = sequence->count + TOTALS_SNAPSHOTS;
    uint8_t *has_edges = pool_take(&store->pool, count, sizeof *has_edges);
    for (int32_t i = 0; has_edges != NULL && i < count; i++) {
        const snapshot *graph = stored_snapshot(sequence, view, i);
        has_edges[i] = graph->arcs > 0;
        if (has_edges[i]) {
            snapshot_store(graph, store, stored_name(name, view, i));
        }
    }
    archive_put(store, stored_name(name, view, HAS_EDGES), TENSOR_U8, count, 1, has_edges);
}

void sequence_store(const dynemb_sequence *sequence, archive *store) {
    nodes_store(sequence->nodes, store);
    timeline_store(&sequence->time, store);
    row_log_store(&sequence->log, store);
    known_batches_store(&sequence->batches, store);
    input_form_store(&sequence->form, store);
    archive_put_integer(store, "sequence.directed", sequence->directed != NULL);
    archive_put_integer(store, "sequence.nodes", sequence_built_nodes(sequence));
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
        archive_put(store, "sequence.has_features", TENSOR_U8, sequence->features.rows, 1,
                    sequence->has_features);
        feature_columns_store(&sequence->feature_names[0], store, "source_features");
        feature_columns_store(&sequence->feature_names[1], store, "target_features");
    }
    for (snapshot_view view = 0; view <= sequence_finest_view(sequence); view++) {
        store_view(sequence, view, store);
    }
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
                            known[t] <= sequence_built_nodes(sequence),
                        "sequence.known");
        archive_require(store, tally_is_valid(tallies[t], MAX_COUNTED / MAX_SNAPSHOTS, 1),
                        "sequence.tallies");
    }
}

/* Whether every edge joins a source to a target, where the view has those. */
static bool crosses_sides(const snapshot *graph, snapshot_view view, const dynemb_nodes *nodes) {
    const uint8_t *sides = nodes_sides(nodes);
    bool has_sides = view == DIRECTED_VIEW || nodes_are_bipartite(nodes);
    bool crosses = true;
    for (int32_t row = 0; has_sides && row < graph->rows; row++) {
        for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
            int32_t a = graph->nodes[row];
            int32_t b = graph->nodes[graph->neighbours[arc]];
            crosses &= view == DIRECTED_VIEW
                           ? (a + b) % 2 == 1 && node_of_half(a) != node_of_half(b)
                           : sides[a] != sides[b];
        }
    }
    return crosses;
}

static void restore_view(dynemb_sequence *sequence, snapshot_view view, archive *store) {
    char name[NAME_SIZE];
    int64_t count = sequence->count + TOTALS_SNAPSHOTS;
    const uint8_t *has_edges =
        archive_get(store, stored_name(name, view, HAS_EDGES), TENSOR_U8, &count, 1);
    for (int32_t i = 0; i < count && store->status == DYNEMB_OK; i++) {
        if (has_edges[i]) {
            int32_t known = sequence->known[min32(i, sequence->count - 1)];
            snapshot *graph = (snapshot *)stored_snapshot(sequence, view, i);
            *graph = snapshot_restore(store, stored_name(name, view, i),
                                      view == DIRECTED_VIEW ? sending_half(known) : known);
            archive_require(store, crosses_sides(graph, view, sequence->nodes), name);
        }
    }
}

static bool share_is_valid(const timeline *line, double elapsed) {
    return elapsed == 1 || (elapsed > 0 && elapsed < 1 && clock_has_times(line->clock));
}

/* Time may be ahead of the snapshots, and its last period is that of the newest row. */
static void check_time_read(const dynemb_sequence *sequence, archive *store) {
    const timeline *line = &sequence->time;
    int64_t count = line->periods - sequence->first;
    archive_require(store, share_is_valid(line, line->elapsed), "time.elapsed");
    archive_require(store,
                    count >= sequence->count && count <= MAX_SNAPSHOTS &&
                        timeline_closed(line) >= sequence->first + closed_snapshots(sequence) &&
                        line->periods ==
                            max64(timeline_period(line, line->newest) + 1, line->parts),
                    "time.periods");
}

static void restore_time(dynemb_sequence *sequence, archive *store) {
    sequence->time = timeline_restore(store);
    sequence->first = archive_get_integer(store, "sequence.first", 0, (int64_t)1 << 40);
    sequence->elapsed = archive_get_double(store, "sequence.elapsed");
    sequence->totals.in_use = archive_get_integer(store, "sequence.totals", 0, 1) != 0;
    sequence->totals.lost = archive_get_integer(store, "sequence.totals_lost", 0, 1) != 0;
    archive_require(store, share_is_valid(&sequence->time, sequence->elapsed), "sequence.elapsed");
    int64_t months = sequence->first * sequence->time.length.months;
    archive_require(store, months <= MOST_MONTHS, "sequence.first");
}

/* Format 1 has its features by position, on both sides, and zeros for a node without any. */
static void infer_feature_layout(dynemb_sequence *sequence, archive *store) {
    matrix features = sequence->features;
    sequence->feature_names[0].width = features.width;
    sequence->feature_names[1].width = nodes_are_bipartite(sequence->nodes) ? features.width : 0;
    sequence->has_features = pool_take(&sequence->pool, features.rows, 1);
    store->status = pool_status(&sequence->pool);
    for (int32_t node = 0; store->status == DYNEMB_OK && node < features.rows; node++) {
        sequence->has_features[node] = !matrix_row_is_zero(features, node);
    }
}

static void restore_feature_layout(dynemb_sequence *sequence, archive *store) {
    int64_t nodes = sequence->features.rows;
    sequence->has_features =
        (uint8_t *)archive_get(store, "sequence.has_features", TENSOR_U8, &nodes, 1);
    sequence->feature_names[0] = feature_columns_restore(store, "source_features");
    sequence->feature_names[1] = feature_columns_restore(store, "target_features");
    archive_require(store,
                    feature_layout_width(sequence->feature_names) == sequence->features.width,
                    "sequence.feature_width");
}

/* Of how its rows were read, format 1 shows only what the names look like. */
static void restore_form(dynemb_sequence *sequence, archive *store) {
    if (store->format != 1) {
        input_form_restore(&sequence->form, store);
    } else if (store->status == DYNEMB_OK) {
        sequence->form.are_sides_settled = true;
        input_form_survey_names(&sequence->form, sequence->nodes);
    }
}

static void restore_features(dynemb_sequence *sequence, archive *store) {
    int64_t nodes = dynemb_nodes_count(sequence->nodes);
    nodes = store->format == 1 ? nodes : archive_get_integer(store, "sequence.nodes", 0, nodes);
    int32_t width =
        (int32_t)archive_get_integer(store, "sequence.feature_width", 0, MAX_FEATURE_WIDTH);
    if (width > 0) {
        sequence->features = archive_borrow_matrix(store, "sequence.features", nodes, width);
    } else if (store->status == DYNEMB_OK) {
        store->status = sequence_take_features(sequence, sequence, (int32_t)nodes);
    }
    if (width > 0 && store->status == DYNEMB_OK) {
        (store->format == 1 ? infer_feature_layout : restore_feature_layout)(sequence, store);
    }
}

dynemb_sequence *sequence_restore(archive *store) {
    int64_t count = ANY_ROWS;
    archive_get(store, "sequence.known", TENSOR_I32, &count, 1);
    bool is_directed = store->format != 1 && archive_get_integer(store, "sequence.directed", 0, 1);
    if (!archive_require(store, count >= 1 && count <= MAX_SNAPSHOTS, "sequence.known")) {
        return NULL;
    }
    dynemb_sequence *sequence = sequence_allocate((int32_t)count, is_directed);
    if (sequence == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return NULL;
    }
    sequence->nodes = nodes_restore(store);
    restore_time(sequence, store);
    known_batches_restore(&sequence->batches, store);
    restore_form(sequence, store);
    restore_features(sequence, store);
    restore_counts(sequence, store);
    if (store->status == DYNEMB_OK && store->format == 1) {
        sequence_restore_format1(sequence, store);
    } else if (store->status == DYNEMB_OK) {
        archive_require(store, !is_directed || !nodes_are_bipartite(sequence->nodes),
                        "sequence.directed");
        sequence->log = row_log_restore(store, sequence->nodes, &sequence->time);
        for (snapshot_view view = 0; view <= sequence_finest_view(sequence); view++) {
            restore_view(sequence, view, store);
        }
    }
    if (store->status == DYNEMB_OK) {
        check_time_read(sequence, store);
    }
    dynemb_sequence *restored = NULL;
    sequence_deliver(sequence, store->status, &restored);
    return restored;
}
