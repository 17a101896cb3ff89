#include "graph/edges.h"

#include "base/integers.h"

#include <stdlib.h>

dynemb_edges *edges_create(bool bipartite) {
    dynemb_edges *created = memory_zeroed(1, sizeof *created);
    if (created == NULL || (created->nodes = nodes_create(bipartite)) == NULL) {
        free(created);
        return NULL;
    }
    created->waiting.target_side = bipartite;
    return created;
}

dynemb_status dynemb_edges_create(const dynemb_options *options, dynemb_edges **edges) {
    if (edges == NULL) {
        return fail_null("edges");
    }
    dynemb_edges *created = edges_create(options != NULL && options->bipartite);
    if (created == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    created->form.are_sides_settled = options != NULL && options_given(options, "bipartite");
    input_form_take_options(&created->form, options);
    *edges = created;
    return DYNEMB_OK;
}

void dynemb_edges_free(dynemb_edges *edges) {
    if (edges != NULL) {
        nodes_free(edges->nodes);
        free(edges->rows);
        free(edges->offsets);
        name_queue_clear(&edges->waiting);
        for (int32_t side = 0; side < 2; side++) {
            feature_columns_release(&edges->fitted_features[side]);
            feature_columns_release(&edges->features[side].columns);
            free(edges->features[side].values);
        }
        free(edges->feature_rows);
        free(edges);
    }
}

const char *row_clock_name(row_clock clock) {
    static const char *const names[] = {[ROWS_UNTIMED] = "no times",
                                        [ROWS_NUMBERED] = "snapshot numbers",
                                        [ROWS_TIMED] = "numeric times",
                                        [ROWS_DATED] = "dates"};
    return names[clock];
}

edges_mark edges_begin(const dynemb_edges *edges) {
    return (edges_mark){dynemb_nodes_count(edges->nodes),
                        edges->count,
                        {edges->features[0].count, edges->features[1].count}};
}

dynemb_status edges_refuse_values(double time, double weight) {
    char text[NUMBER_TEXT_SIZE];
    number_format_double(text, isfinite(time) ? weight : time);
    if (!isfinite(time)) {
        return fail(DYNEMB_BAD_DATA,
                    "the time %s is not allowed: times must be finite; correct or remove the row",
                    text);
    }
    return fail(DYNEMB_BAD_DATA,
                "the weight %s is not allowed: weights must be finite and not negative; correct "
                "them, or leave their column out (_ in `columns`)",
                text);
}

dynemb_status edges_check_room(const dynemb_edges *edges, int64_t count) {
    return count <= MAX_ROWS - edges->count
               ? DYNEMB_OK
               : fail(DYNEMB_OVER_LIMIT, "there are more rows than the limit of %d", MAX_ROWS);
}

static dynemb_status number_waiting_names(dynemb_edges *edges) {
    int32_t numbers[MAX_WAITING_NAMES];
    int32_t count = edges->waiting.count / 2;
    dynemb_status status = name_queue_number(&edges->waiting, edges->nodes, numbers);
    for (int32_t i = 0; i < count; i++) {
        edge_row *row = &edges->rows[edges->count - count + i];
        row->source = numbers[2 * i];
        row->target = numbers[2 * i + 1];
    }
    return status;
}

dynemb_status edges_make_room(dynemb_edges *edges) {
    dynemb_status status = edges_check_room(edges, 1);
    if (status == DYNEMB_OK) {
        status = number_waiting_names(edges);
    }
    return status != DYNEMB_OK
               ? status
               : memory_reserve(&edges->rows, &edges->capacity,
                                edges->count + MAX_WAITING_NAMES / 2, sizeof *edges->rows);
}

dynemb_status edges_append(dynemb_edges *edges, node_name source, node_name target, double time,
                           double weight) {
    return edges_append_ends(edges, (edge_end[]){{NO_ID, source}, {NO_ID, target}}, time, weight);
}

dynemb_status edges_note_offset(dynemb_edges *edges, int32_t seconds) {
    if (memory_reserve(&edges->offsets, &edges->offset_capacity, edges->count,
                       sizeof *edges->offsets) != DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    while (edges->offset_count < edges->count) {
        edges->offsets[edges->offset_count++] = NO_OFFSET;
    }
    edges->offsets[edges->count - 1] = (int16_t)(seconds / 60);
    return DYNEMB_OK;
}

/* Closes the gaps that rows with a dropped end leave. */
static void keep_rows(dynemb_edges *edges, int64_t first, const bool *is_dropped) {
    int64_t kept = first;
    int64_t offset_count = min64(edges->offset_count, first);
    for (int64_t i = first; i < edges->count; i++) {
        if (is_dropped[edges->rows[i].source] || is_dropped[edges->rows[i].target]) {
            continue;
        }
        if (i < edges->offset_count) {
            edges->offsets[offset_count++] = edges->offsets[i];
        }
        edges->rows[kept++] = edges->rows[i];
    }
    edges->count = kept;
    edges->offset_count = offset_count;
}

/* Keeps the nodes before `mark`, and then those that later rows name, as they come. */
static dynemb_status renumber_nodes(dynemb_edges *edges, edges_mark mark, memory_pool *work) {
    int32_t *picks = pool_take(work, dynemb_nodes_count(edges->nodes), sizeof *picks);
    int32_t *numbers = pool_take(work, dynemb_nodes_count(edges->nodes), sizeof *numbers);
    dynemb_nodes *kept = work->failed ? NULL : nodes_create(nodes_are_bipartite(edges->nodes));
    if (kept == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    int32_t count = 0; /* `numbers` holds 1 + the new number, or 0 */
    for (; count < mark.nodes; count++) {
        picks[count] = count;
        numbers[count] = count + 1;
    }
    for (int64_t i = 2 * mark.rows; i < 2 * edges->count; i++) {
        int32_t *node = i % 2 == 0 ? &edges->rows[i / 2].source : &edges->rows[i / 2].target;
        if (numbers[*node] == 0) {
            picks[count++] = *node;
            numbers[*node] = count;
        }
        *node = numbers[*node] - 1;
    }
    dynemb_status status = nodes_add_from(kept, edges->nodes, picks, count);
    nodes_free(status == DYNEMB_OK ? edges->nodes : kept);
    edges->nodes = status == DYNEMB_OK ? kept : edges->nodes;
    name_queue_clear(&edges->waiting);
    return status;
}

dynemb_status edges_drop_rows(dynemb_edges *edges, edges_mark mark, name_test is_dropped,
                              const void *context) {
    memory_pool work = {0};
    dynemb_status status = number_waiting_names(edges);
    int32_t count = dynemb_nodes_count(edges->nodes);
    bool *verdicts = pool_take(&work, count, sizeof *verdicts);
    status = status == DYNEMB_OK ? pool_status(&work) : status;
    for (int32_t node = 0; status == DYNEMB_OK && node < count; node++) {
        verdicts[node] = is_dropped(context, nodes_sides(edges->nodes)[node],
                                    nodes_sized_name(edges->nodes, node));
    }
    if (status == DYNEMB_OK) {
        keep_rows(edges, mark.rows, verdicts);
        status = renumber_nodes(edges, mark, &work);
    }
    pool_release(&work);
    return status;
}

dynemb_status edges_snapshot_time(int64_t number, double *time) {
    if (number < -MAX_SNAPSHOT_NUMBER || number > MAX_SNAPSHOT_NUMBER) {
        return fail(DYNEMB_OVER_LIMIT,
                    "the snapshot number %lld is past the limit of %lld; if it is a time, give "
                    "its column the role time",
                    (long long)number, MAX_SNAPSHOT_NUMBER);
    }
    *time = (double)number;
    return DYNEMB_OK;
}

dynemb_status edges_commit(dynemb_edges *edges, edges_mark mark, row_clock clock) {
    if (edges->count == mark.rows && (clock != ROWS_UNTIMED || edges->clock != ROWS_UNTIMED)) {
        return DYNEMB_OK;
    }
    dynemb_status status = number_waiting_names(edges);
    if (status == DYNEMB_OK) {
        status = edges_check_room(edges, 0);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    if (edges->count > mark.rows && mark.rows == 0 && clock != ROWS_UNTIMED) {
        edges->batches = 0; /* earlier batches were empty, and said nothing about the clock */
    }
    if (edges->batches > 0 && clock != edges->clock) {
        return fail(DYNEMB_BAD_DATA,
                    "these rows have %s, but earlier ones have %s; give all of them the same form",
                    row_clock_name(clock), row_clock_name(edges->clock));
    }
    for (int64_t i = mark.rows; clock == ROWS_UNTIMED && i < edges->count; i++) {
        edges->rows[i].time = (double)edges->batches;
    }
    edges->clock = clock;
    edges->batches++;
    return DYNEMB_OK;
}

void edges_roll_back(dynemb_edges *edges, edges_mark mark) {
    const uint8_t *sides = nodes_sides(edges->nodes);
    for (int64_t node = 0; node < edges->feature_extent; node++) {
        if (edges->feature_rows[node] >= mark.features[sides[node]]) {
            edges->feature_rows[node] = -1;
        }
    }
    for (int32_t side = 0; side < 2; side++) {
        edges->features[side].count = mark.features[side];
        if (mark.features[side] == 0) {
            feature_columns_release(&edges->features[side].columns);
        }
    }
    edges->feature_count = mark.features[0] + mark.features[1];
    edges->feature_extent = min64(edges->feature_extent, mark.nodes);
    nodes_truncate(edges->nodes, mark.nodes);
    name_queue_clear(&edges->waiting);
    edges->count = mark.rows;
    edges->offset_count = min64(edges->offset_count, mark.rows);
}

int64_t dynemb_edges_count(const dynemb_edges *edges) {
    return edges != NULL ? edges->count : 0;
}

int64_t dynemb_edges_skipped(const dynemb_edges *edges) {
    return edges != NULL ? edges->skipped : 0;
}

const dynemb_nodes *dynemb_edges_nodes(const dynemb_edges *edges) {
    return edges != NULL ? edges->nodes : NULL;
}

dynemb_status dynemb_edges_pairs(const dynemb_edges *edges, int32_t *sources, int32_t *targets,
                                 int64_t capacity) {
    if (edges == NULL || sources == NULL || targets == NULL) {
        return fail_null("edges, sources and targets");
    }
    dynemb_status status = check_capacity(capacity, edges->count);
    for (int64_t i = 0; status == DYNEMB_OK && i < edges->count; i++) {
        sources[i] = edges->rows[i].source;
        targets[i] = edges->rows[i].target;
    }
    return status;
}
