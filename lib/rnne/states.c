#include "rnne/states.h"

#include "base/integers.h"
#include "drift/movers.h"
#include "rnne/grubbs.h"
#include "rnne/proximity.h"

#include <math.h>
#include <string.h>

static const double GRUBBS_LEVEL = 0.05;
static const double FALSE_ALARMS = 0.001;

/* The squared distance between two adjacency rows, with weights in multiples of `unit`. */
static double row_distance(const snapshot *a, int32_t a_row, const snapshot *b, int32_t b_row,
                           double unit) {
    double sum = 0;
    int64_t i = a->offsets[a_row];
    int64_t j = b->offsets[b_row];
    while (i < a->offsets[a_row + 1] || j < b->offsets[b_row + 1]) {
        int32_t a_node = i < a->offsets[a_row + 1] ? a->nodes[a->neighbours[i]] : INT32_MAX;
        int32_t b_node = j < b->offsets[b_row + 1] ? b->nodes[b->neighbours[j]] : INT32_MAX;
        double a_weight = a_node <= b_node ? a->weights[i++] : 0;
        double b_weight = b_node <= a_node ? b->weights[j++] : 0;
        double gap = (a_weight - b_weight) / unit;
        sum += gap * gap;
    }
    return sum;
}

/* `normal` is for the rows of `now`. `scratch` holds three numbers for each. */
static void test_by_grubbs(bool *normal, const snapshot *before, const snapshot *now,
                           double *scratch) {
    double *distances = scratch;
    double *compared = distances + now->rows;
    double unit = fmax(largest_weight(before), largest_weight(now));
    int64_t count = 0;
    for (int32_t row = 0; row < now->rows; row++) {
        int32_t earlier = snapshot_find_row(before, now->nodes[row]);
        distances[row] = 0;
        if (earlier >= 0) {
            distances[row] = row_distance(before, earlier, now, row, unit);
            compared[count++] = distances[row];
        }
    }
    double limit = grubbs_largest_inlier(compared, compared + now->rows, count, GRUBBS_LEVEL);
    for (int32_t row = 0; row < now->rows; row++) {
        normal[row] = distances[row] <= limit;
    }
}

/* A snapshot that is still open would look like a change in every node, so it is not tested. */
static int32_t closed_steps(const window *view) {
    return view->count - (view->elapsed < 1);
}

static dynemb_status find_normal_by_grubbs(bool *normal, const window *view, memory_pool *pool) {
    double *scratch = pool_take(pool, view->most_rows, 3 * sizeof(double));
    for (int32_t step = view->has_prelude + 1; step < closed_steps(view) && !pool->failed; step++) {
        test_by_grubbs(normal + view->first_row[step], &view->steps[step - 1], &view->steps[step],
                       scratch);
    }
    return pool_status(pool);
}

static dynemb_status find_normal_by_drift(bool *normal, const window *view, memory_pool *pool) {
    int32_t nodes = 0;
    for (int32_t member = 0; member < view->members; member++) {
        nodes = max32(nodes, view->member_node[member] + 1);
    }
    int32_t *flagged = pool_take(pool, nodes, sizeof *flagged);
    dynemb_status status = pool_status(pool);
    int32_t first = view->has_prelude;
    for (int32_t step = first + 1; step < closed_steps(view) && status == DYNEMB_OK; step++) {
        const snapshot *graph = &view->steps[step];
        status = movers_flag(&view->steps[first], step - first + 1, nodes, FALSE_ALARMS, flagged);
        for (int32_t row = 0; row < graph->rows; row++) {
            normal[view->first_row[step] + row] = !flagged[graph->nodes[row]];
        }
    }
    return status;
}

/* Whether the member is normal in all `steps` snapshots after the prelude. */
static bool is_steady(const bool *normal, const window *view, int32_t member, int32_t steps) {
    for (int32_t v = view->member_offsets[member]; v < view->member_offsets[member + 1]; v++) {
        steps -= view->visit_step[v] >= view->has_prelude && normal[view->visit_row[v]];
    }
    return steps == 0;
}

/* Keeps the members that are normal in every snapshot with an edge, if there are any. */
static void keep_steady_members(bool *normal, const window *view) {
    int32_t steps = 0;
    for (int32_t step = view->has_prelude; step < view->count; step++) {
        steps += view->steps[step].rows > 0;
    }
    bool any = false;
    for (int32_t member = 0; member < view->members && steps > 0 && !any; member++) {
        any = is_steady(normal, view, member, steps);
    }
    for (int32_t member = 0; member < view->members && any; member++) {
        bool steady = is_steady(normal, view, member, steps);
        for (int32_t v = view->member_offsets[member]; v < view->member_offsets[member + 1]; v++) {
            normal[view->visit_row[v]] = steady && view->visit_step[v] >= view->has_prelude;
        }
    }
}

dynemb_status states_choose_rows(bool *trained, const window *view, bool paper) {
    memset(trained, true, (size_t)view->rows);
    memory_pool pool = {0};
    dynemb_status status = paper ? find_normal_by_grubbs(trained, view, &pool)
                                 : find_normal_by_drift(trained, view, &pool);
    pool_release(&pool);
    if (status == DYNEMB_OK && paper) {
        keep_steady_members(trained, view);
    }
    return status;
}
