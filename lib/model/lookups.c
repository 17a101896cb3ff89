/* The steps around a query that every interface needs: from names to rows, sizing a list, and
 * showing what comes back. */
#include "base/sort.h"
#include "graph/node_lookup.h"
#include "model/model.h"

#include <stdlib.h>

/* Each unknown name gets a negative row of its own, so that a list can be told which one it was.
 * `refused` counts those that are errors, and the first leaves its message. */
static int32_t find_row(const dynemb_nodes *nodes, const dynemb_options *options, int32_t side,
                        node_name name, int64_t position, int64_t *refused) {
    int32_t row = nodes_find(nodes, side, name);
    if (row >= 0) {
        return row;
    }
    if (refuses_unknown_nodes(options) && (*refused)++ == 0) {
        (void)refuse_unknown_node(nodes, side, name);
    }
    return (int32_t)(-1 - 2 * min64(position, INT32_MAX / 2) -
                     (nodes_are_bipartite(nodes) ? side : 0));
}

static dynemb_status find_names(const dynemb_nodes *nodes, const dynemb_options *options,
                                int32_t side, int64_t count, name_list list, int32_t *rows) {
    node_lookup lookup = {.nodes = nodes};
    char digits[NUMBER_TEXT_SIZE];
    int64_t refused = 0;
    for (int64_t i = 0; i < count; i++) {
        node_name name = name_list_get(list, i, digits);
        rows[i] = find_row(nodes, options, lookup_side(&lookup, side, name), name, i, &refused);
    }
    return refused > 0 ? refuse_unknown_nodes(options, refused) : DYNEMB_OK;
}

dynemb_status dynemb_model_find(const dynemb_model *model, const dynemb_options *options,
                                int32_t side, int64_t count, int32_t type, const void *names,
                                int32_t *rows) {
    if (model == NULL || (count > 0 && (names == NULL || rows == NULL))) {
        return fail_null("model, names and rows");
    }
    if (type != DYNEMB_TEXT && type != DYNEMB_INT64) {
        return fail(DYNEMB_BAD_ARGUMENT, "names cannot have the type %d", type);
    }
    name_list list = type == DYNEMB_TEXT ? (name_list){.texts = names} : (name_list){.ids = names};
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    dynemb_status status = name_list_check(list, count);
    if (status == DYNEMB_OK) {
        status = lookup_check_side(nodes, side);
    }
    return status == DYNEMB_OK ? find_names(nodes, options, side, count, list, rows) : status;
}

/* rows[i] receives the row in `nodes` of node i of `asked`. */
static dynemb_status match_nodes(const dynemb_nodes *nodes, const dynemb_options *options,
                                 const dynemb_nodes *asked, int32_t *rows) {
    int64_t refused = 0;
    for (int32_t node = 0, count = dynemb_nodes_count(asked); node < count; node++) {
        int32_t side = nodes_sides(asked)[node];
        node_name name = nodes_sized_name(asked, node);
        rows[node] = find_row(nodes, options, side, name, node, &refused);
    }
    return refused > 0 ? refuse_unknown_nodes(options, refused) : DYNEMB_OK;
}

dynemb_status dynemb_model_find_pairs(const dynemb_model *model, const dynemb_options *options,
                                      const dynemb_edges *pairs, int32_t *sources, int32_t *targets,
                                      int64_t capacity) {
    if (model == NULL || pairs == NULL || sources == NULL || targets == NULL) {
        return fail_null("model, pairs, sources and targets");
    }
    const dynemb_nodes *nodes = dynemb_model_nodes(model);
    const dynemb_nodes *asked = dynemb_edges_nodes(pairs);
    if (nodes_are_bipartite(asked) != nodes_are_bipartite(nodes)) {
        return fail(DYNEMB_BAD_OPTION, "the pairs and the model differ in `bipartite`");
    }
    int32_t *rows = memory_zeroed(dynemb_nodes_count(asked), sizeof *rows);
    if (rows == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    dynemb_status status = match_nodes(nodes, options, asked, rows);
    if (status == DYNEMB_OK) {
        status = dynemb_edges_pairs(pairs, sources, targets, capacity);
    }
    for (int64_t i = 0, count = dynemb_edges_count(pairs); status == DYNEMB_OK && i < count; i++) {
        sources[i] = rows[sources[i]];
        targets[i] = rows[targets[i]];
    }
    free(rows);
    return status;
}

int32_t dynemb_model_limit_top(const dynemb_model *model, int64_t top, int32_t for_network,
                               int64_t among_count) {
    int64_t nodes = model != NULL ? dynemb_nodes_count(dynemb_model_nodes(model)) : 0;
    int64_t targets = among_count > 0 ? min64(among_count, INT32_MAX) : nodes;
    int64_t most = min64(max64(for_network ? nodes * targets : targets, 1), INT32_MAX);
    return (int32_t)max64(min64(top, most), INT32_MIN);
}

double dynemb_model_date_scale(const dynemb_model *model) {
    return model != NULL && model->sequence->time.clock == ROWS_DATED
               ? timeline_units_per_second(&model->sequence->time)
               : 0;
}

dynemb_status dynemb_edges_times(const dynemb_edges *edges, double *times, int64_t capacity,
                                 int32_t *type) {
    if (edges == NULL || times == NULL || type == NULL) {
        return fail_null("edges, times and type");
    }
    dynemb_status status = check_capacity(capacity, edges->count);
    for (int64_t i = 0; status == DYNEMB_OK && i < edges->count; i++) {
        times[i] = edges->rows[i].time;
    }
    *type = edges->clock == ROWS_DATED ? DYNEMB_DATE : DYNEMB_DOUBLE;
    return status;
}

dynemb_status dynemb_rank(int32_t count, const double *scores, int32_t *order) {
    if (count > 0 && (scores == NULL || order == NULL)) {
        return fail_null("scores and order");
    }
    if (count < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "the count %d is negative", count);
    }
    keyed_item *items = memory_zeroed(2 * (int64_t)count, sizeof *items);
    if (items == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t i = 0; i < count; i++) {
        items[i] = (keyed_item){~number_key(scores[i]), .index = i};
    }
    sort_by_key(items, items + count, count);
    for (int32_t i = 0; i < count; i++) {
        order[i] = (int32_t)items[i].index;
    }
    free(items);
    return DYNEMB_OK;
}
