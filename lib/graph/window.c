#include "graph/window.h"

#include "base/error.h"
#include "base/integers.h"

#include <stdlib.h>

/* Sets the sizes, and gives one more than the highest node number. */
static dynemb_status measure(window *view, int32_t *node_bound) {
    int64_t entries = 0;
    for (int32_t step = 0; step < view->count; step++) {
        const snapshot *graph = &view->steps[step];
        entries += graph->rows + graph->arcs;
        if (entries > INT32_MAX) {
            return fail(DYNEMB_OVER_LIMIT, "the window holds more than about a billion edges; "
                                           "lower `window`");
        }
        view->rows += graph->rows;
        view->arcs += graph->arcs;
        view->most_rows = max32(view->most_rows, graph->rows);
        view->most_arcs = max32(view->most_arcs, (int32_t)graph->arcs);
        if (graph->rows > 0) {
            *node_bound = max32(*node_bound, graph->nodes[graph->rows - 1] + 1);
        }
    }
    return DYNEMB_OK;
}

/* `numbers` is zeroed scratch for each node. Leaves each member's visit count in member_offsets. */
static void number_members(window *view, int32_t *numbers) {
    int32_t row = 0;
    for (int32_t step = 0; step < view->count; step++) {
        const snapshot *graph = &view->steps[step];
        for (int32_t i = 0; i < graph->rows; i++, row++) {
            int32_t node = graph->nodes[i];
            if (numbers[node] == 0) {
                view->member_node[view->members] = node;
                numbers[node] = ++view->members;
            }
            view->row_member[row] = numbers[node] - 1;
            view->member_offsets[numbers[node] - 1]++;
        }
        view->first_row[step + 1] = row;
        view->members_by[step] = view->members;
    }
}

/* A counting sort that fills each member's visits from the end. */
static void list_visits(window *view) {
    for (int32_t member = 1; member <= view->members; member++) {
        view->member_offsets[member] += view->member_offsets[member - 1];
    }
    for (int32_t step = view->count - 1; step >= 0; step--) {
        for (int32_t row = view->first_row[step]; row < view->first_row[step + 1]; row++) {
            int32_t visit = --view->member_offsets[view->row_member[row]];
            view->visit_row[visit] = row;
            view->visit_step[visit] = step;
        }
    }
}

dynemb_status window_open(window *view, const snapshot *prelude, const snapshot *snapshots,
                          int32_t count, double elapsed) {
    bool has_prelude = prelude != NULL && prelude->rows > 0;
    *view = (window){.count = count + has_prelude, .has_prelude = has_prelude, .elapsed = elapsed};
    memory_pool *pool = &view->pool;
    snapshot *steps = pool_take(pool, view->count, sizeof *steps);
    if (steps == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t step = 0; step < view->count; step++) {
        steps[step] = step < has_prelude ? *prelude : snapshots[step - has_prelude];
    }
    view->steps = steps;
    int32_t node_bound = 0;
    dynemb_status status = measure(view, &node_bound);
    if (status != DYNEMB_OK) {
        return status;
    }
    view->first_row = pool_take(pool, view->count + 1, sizeof(int32_t));
    view->row_member = pool_take(pool, view->rows, sizeof(int32_t));
    view->members_by = pool_take(pool, view->count, sizeof(int32_t));
    view->member_node = pool_take(pool, node_bound, sizeof(int32_t));
    view->member_offsets = pool_take(pool, node_bound + 1, sizeof(int32_t));
    view->visit_row = pool_take(pool, view->rows, sizeof(int32_t));
    view->visit_step = pool_take(pool, view->rows, sizeof(int32_t));
    int32_t *numbers = pool->failed ? NULL : memory_zeroed(node_bound, sizeof *numbers);
    if (numbers == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    number_members(view, numbers);
    list_visits(view);
    free(numbers);
    return DYNEMB_OK;
}

void window_release(window *view) {
    pool_release(&view->pool);
    *view = (window){0};
}

int32_t window_last_visit(const window *view, int32_t member, int32_t step) {
    int32_t visit = view->member_offsets[member + 1] - 1;
    while (view->visit_step[visit] > step) {
        visit--;
    }
    return visit;
}
