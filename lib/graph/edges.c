#include "graph/edges.h"

#include "options/options.h"

#include <stdlib.h>

dynemb_status dynemb_edges_create(const dynemb_options *options, dynemb_edges **edges) {
    if (edges == NULL) {
        return fail_null("edges");
    }
    dynemb_edges *created = memory_zeroed(1, sizeof *created);
    if (created == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    created->nodes = nodes_create(options != NULL && options->bipartite);
    if (created->nodes == NULL) {
        dynemb_edges_free(created);
        return DYNEMB_NO_MEMORY;
    }
    *edges = created;
    return DYNEMB_OK;
}

void dynemb_edges_free(dynemb_edges *edges) {
    if (edges != NULL) {
        nodes_free(edges->nodes);
        free(edges->rows);
        free(edges->features);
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
    return (edges_mark){dynemb_nodes_count(edges->nodes), edges->count, edges->feature_count};
}

static dynemb_status refuse_number(const char *role, double value, const char *rule) {
    char text[NUMBER_TEXT_SIZE];
    number_format_double(text, value);
    return fail(DYNEMB_BAD_DATA, "the %s %s is not allowed: %s", role, text, rule);
}

dynemb_status edges_check_room(const dynemb_edges *edges, int64_t count) {
    return count <= MAX_ROWS - edges->count
               ? DYNEMB_OK
               : fail(DYNEMB_OVER_LIMIT, "there are more rows than the limit of %d", MAX_ROWS);
}

static dynemb_status reserve_row(dynemb_edges *edges) {
    if (edges_check_room(edges, 1) != DYNEMB_OK) {
        return DYNEMB_OVER_LIMIT;
    }
    return memory_reserve(&edges->rows, &edges->capacity, edges->count + 1, sizeof *edges->rows);
}

static dynemb_status number_waiting_names(dynemb_edges *edges) {
    name_queue *queue = &edges->waiting;
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; status == DYNEMB_OK && i < queue->count; i++) {
        edge_row *row = &edges->rows[edges->count - queue->count / 2 + i / 2];
        node_name name = {queue->text + queue->starts[i], queue->starts[i + 1] - queue->starts[i]};
        status = nodes_add(edges->nodes, i % 2, name, i % 2 == 0 ? &row->source : &row->target);
    }
    queue->count = 0;
    return status;
}

static void queue_name(dynemb_edges *edges, int32_t side, node_name name) {
    name_queue *queue = &edges->waiting;
    int32_t start = queue->starts[queue->count];
    nodes_prefetch(edges->nodes, side, name);
    memcpy(queue->text + start, name.bytes, (size_t)name.length);
    queue->starts[++queue->count] = start + (int32_t)name.length;
}

static dynemb_status queue_names(dynemb_edges *edges, node_name source, node_name target) {
    const name_queue *queue = &edges->waiting;
    dynemb_status status = nodes_check_name(source);
    if (status == DYNEMB_OK) {
        status = nodes_check_name(target);
    }
    int64_t room = (int64_t)sizeof queue->text - queue->starts[queue->count];
    if (status == DYNEMB_OK &&
        (queue->count == MAX_WAITING_NAMES || source.length + target.length > room)) {
        status = number_waiting_names(edges);
    }
    if (status == DYNEMB_OK) {
        queue_name(edges, DYNEMB_SOURCE_SIDE, source);
        queue_name(edges, DYNEMB_TARGET_SIDE, target);
    }
    return status;
}

dynemb_status edges_append(dynemb_edges *edges, node_name source, node_name target, double time,
                           double weight) {
    if (!isfinite(time)) {
        return refuse_number("time", time, "times must be finite; correct or remove the row");
    }
    if (!isfinite(weight) || weight < 0) {
        return refuse_number("weight", weight,
                             "weights must be finite and not negative; correct them, or leave "
                             "their column out (_ in `columns`)");
    }
    dynemb_status status = reserve_row(edges);
    if (status == DYNEMB_OK) {
        status = queue_names(edges, source, target);
    }
    if (status == DYNEMB_OK) {
        /* Adding 0 turns -0 into 0, so that equal numbers have equal bits. */
        edges->rows[edges->count++] = (edge_row){.time = time + 0.0, .weight = weight + 0.0};
    }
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

static dynemb_status check_features(const dynemb_edges *edges, int32_t width, const float *values) {
    if (width < 1) {
        return fail(DYNEMB_BAD_DATA, "a node's features need at least one number");
    }
    if (width > MAX_FEATURE_WIDTH) {
        return fail(DYNEMB_OVER_LIMIT, "%d features are more than the limit of %d", width,
                    MAX_FEATURE_WIDTH);
    }
    if (edges->feature_width != 0 && width != edges->feature_width) {
        return fail(DYNEMB_BAD_DATA, "this node has %d features, but earlier ones have %d", width,
                    edges->feature_width);
    }
    for (int32_t i = 0; i < width; i++) {
        if (!isfinite(values[i])) {
            return refuse_number("feature", (double)values[i],
                                 "features must be finite and below 3.4e38 in size");
        }
    }
    return DYNEMB_OK;
}

dynemb_status edges_append_features(dynemb_edges *edges, int32_t side, node_name name,
                                    int32_t width, const float *values) {
    int32_t node = -1;
    dynemb_status status = check_features(edges, width, values);
    if (status == DYNEMB_OK) {
        status = nodes_add(edges->nodes, side, name, &node);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    if (edges_features(edges, node) != NULL) {
        return fail(DYNEMB_BAD_DATA, "the node '%.100s' has features already; keep one row for it",
                    nodes_name(edges->nodes, node));
    }
    int64_t start = edges->feature_count * width;
    if (memory_reserve(&edges->features, &edges->feature_capacity, start + width, sizeof(float)) !=
            DYNEMB_OK ||
        memory_reserve(&edges->feature_rows, &edges->feature_row_capacity, node + 1,
                       sizeof(int32_t)) != DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    while (edges->feature_extent <= node) {
        edges->feature_rows[edges->feature_extent++] = -1;
    }
    memcpy(edges->features + start, values, (size_t)width * sizeof *values);
    edges->feature_rows[node] = (int32_t)edges->feature_count++;
    edges->feature_width = width;
    return DYNEMB_OK;
}

const float *edges_features(const dynemb_edges *edges, int32_t node) {
    if (node >= edges->feature_extent || edges->feature_rows[node] < 0) {
        return NULL;
    }
    return edges->features + (int64_t)edges->feature_rows[node] * edges->feature_width;
}

void edges_roll_back(dynemb_edges *edges, edges_mark mark) {
    nodes_truncate(edges->nodes, mark.nodes);
    edges->waiting.count = 0;
    edges->count = mark.rows;
    edges->feature_count = mark.features;
    if (mark.features == 0) {
        edges->feature_width = 0;
    }
    for (int64_t node = 0; node < edges->feature_extent; node++) {
        if (edges->feature_rows[node] >= mark.features) {
            edges->feature_rows[node] = -1;
        }
    }
}

/* Adds the place to the message of a failure, and forgets the batch. */
static dynemb_status abandon(dynemb_edges *edges, edges_mark mark, int64_t index,
                             dynemb_status status) {
    edges_roll_back(edges, mark);
    return fail(status, "at index %lld: %s", (long long)index, dynemb_last_error());
}

static dynemb_status add_listed(dynemb_edges *edges, int64_t count, name_list sources,
                                name_list targets, const double *times, const int64_t *snapshots,
                                const double *weights) {
    if (times != NULL && snapshots != NULL) {
        return fail(DYNEMB_BAD_ARGUMENT, "give times or snapshots, not both");
    }
    if (edges_check_room(edges, count) != DYNEMB_OK) {
        return DYNEMB_OVER_LIMIT;
    }
    if (name_list_check(sources, count) != DYNEMB_OK ||
        name_list_check(targets, count) != DYNEMB_OK) {
        return DYNEMB_BAD_ARGUMENT;
    }
    edges_mark mark = edges_begin(edges);
    for (int64_t i = 0; i < count; i++) {
        char digits[2][NUMBER_TEXT_SIZE];
        double time = times != NULL ? times[i] : 0;
        dynemb_status status =
            snapshots != NULL ? edges_snapshot_time(snapshots[i], &time) : DYNEMB_OK;
        if (status == DYNEMB_OK) {
            status = edges_append(edges, name_list_get(sources, i, digits[0]),
                                  name_list_get(targets, i, digits[1]), time,
                                  weights != NULL ? weights[i] : 1);
        }
        if (status != DYNEMB_OK) {
            return abandon(edges, mark, i, status);
        }
    }
    row_clock clock = times != NULL ? ROWS_TIMED : snapshots != NULL ? ROWS_NUMBERED : ROWS_UNTIMED;
    dynemb_status status = edges_commit(edges, mark, clock);
    if (status != DYNEMB_OK) {
        edges_roll_back(edges, mark);
    }
    return status;
}

dynemb_status dynemb_edges_add(dynemb_edges *edges, int64_t count, const char *const *sources,
                               const char *const *targets, const double *times,
                               const int64_t *snapshots, const double *weights) {
    if (edges == NULL || (count > 0 && (sources == NULL || targets == NULL))) {
        return fail_null("edges, sources and targets");
    }
    return add_listed(edges, count, (name_list){.texts = sources}, (name_list){.texts = targets},
                      times, snapshots, weights);
}

dynemb_status dynemb_edges_add_ids(dynemb_edges *edges, int64_t count, const int64_t *sources,
                                   const int64_t *targets, const double *times,
                                   const int64_t *snapshots, const double *weights) {
    if (edges == NULL || (count > 0 && (sources == NULL || targets == NULL))) {
        return fail_null("edges, sources and targets");
    }
    return add_listed(edges, count, (name_list){.ids = sources}, (name_list){.ids = targets}, times,
                      snapshots, weights);
}

dynemb_status dynemb_edges_add_features(dynemb_edges *edges, int32_t side, int64_t count,
                                        const char *const *names, int32_t width,
                                        const float *values) {
    if (edges == NULL || (count > 0 && (names == NULL || values == NULL))) {
        return fail_null("edges, names and values");
    }
    if (width < 1) {
        return fail(DYNEMB_BAD_ARGUMENT, "the width %d is not positive", width);
    }
    if (name_list_check((name_list){.texts = names}, count) != DYNEMB_OK ||
        nodes_check_side(edges->nodes, side) != DYNEMB_OK) {
        return DYNEMB_BAD_ARGUMENT;
    }
    edges_mark mark = edges_begin(edges);
    for (int64_t i = 0; i < count; i++) {
        dynemb_status status =
            edges_append_features(edges, side, node_name_of(names[i]), width, values + i * width);
        if (status != DYNEMB_OK) {
            return abandon(edges, mark, i, status);
        }
    }
    return DYNEMB_OK;
}

int64_t dynemb_edges_count(const dynemb_edges *edges) {
    return edges != NULL ? edges->count : 0;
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
