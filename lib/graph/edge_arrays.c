/* Rows and features from a caller's arrays, taken exactly as they are. */
#include "graph/edges.h"

static edge_end end_at(name_list list, int64_t index, char digits[NUMBER_TEXT_SIZE]) {
    return list.ids != NULL && list.ids[index] >= 0
               ? (edge_end){.id = list.ids[index]}
               : (edge_end){NO_ID, name_list_get(list, index, digits)};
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
            edge_end ends[2] = {end_at(sources, i, digits[0]), end_at(targets, i, digits[1])};
            status = edges_append_ends(edges, ends, time, weights != NULL ? weights[i] : 1);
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
