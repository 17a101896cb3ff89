/* The features that come with rows of input. */
#include "graph/edges.h"

static dynemb_status check_features(const feature_set *set, int32_t width, const float *values) {
    if (width < 1) {
        return fail(DYNEMB_BAD_DATA, "a node's features need at least one number");
    }
    if (width > MAX_FEATURE_WIDTH) {
        return fail(DYNEMB_OVER_LIMIT, "%d features are more than the limit of %d", width,
                    MAX_FEATURE_WIDTH);
    }
    if (set->columns.width != 0 && width != set->columns.width) {
        return fail(DYNEMB_BAD_DATA, "this node has %d features, but earlier ones have %d", width,
                    set->columns.width);
    }
    for (int32_t i = 0; i < width; i++) {
        if (!isfinite(values[i])) {
            return fail(DYNEMB_BAD_DATA,
                        "the feature %g is not allowed: features must be finite and below 3.4e38 "
                        "in size",
                        (double)values[i]);
        }
    }
    return DYNEMB_OK;
}

dynemb_status edges_append_features(dynemb_edges *edges, int32_t side, node_name name,
                                    int32_t width, const float *values) {
    int32_t node = -1;
    feature_set *set = &edges->features[nodes_are_bipartite(edges->nodes) ? side : 0];
    dynemb_status status = check_features(set, width, values);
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
    int64_t start = set->count * width;
    if (memory_reserve(&set->values, &set->capacity, start + width, sizeof(float)) != DYNEMB_OK ||
        memory_reserve(&edges->feature_rows, &edges->feature_row_capacity, node + 1,
                       sizeof(int32_t)) != DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    while (edges->feature_extent <= node) {
        edges->feature_rows[edges->feature_extent++] = -1;
    }
    memcpy(set->values + start, values, (size_t)width * sizeof *values);
    edges->feature_rows[node] = (int32_t)set->count++;
    set->columns.width = width;
    edges->feature_count++;
    return DYNEMB_OK;
}

const float *edges_features(const dynemb_edges *edges, int32_t node) {
    if (node >= edges->feature_extent || edges->feature_rows[node] < 0) {
        return NULL;
    }
    const feature_set *set = &edges->features[nodes_sides(edges->nodes)[node]];
    return set->values + (int64_t)edges->feature_rows[node] * set->columns.width;
}
