#include "drift/ties.h"

#include "base/integers.h"

#include <float.h>
#include <math.h>

/* A link is weak if the pair has been this many times heavier. */
static const double WEAK_FACTOR = 8;

/* Walks through one snapshot's arcs in order, a node at a time. */
typedef struct {
    const snapshot *graph;
    int64_t arc, end;
    int32_t row;
    int32_t partner; /* at the far end of `arc`; INT32_MAX after the node's last */
} arc_cursor;

static double geometric_mean_weight(const snapshot *graph) {
    double sum = 0;
    for (int64_t arc = 0; arc < graph->arcs; arc++) {
        sum += log(graph->weights[arc]);
    }
    return exp(sum / (double)graph->arcs);
}

static void cursor_look(arc_cursor *cursor) {
    const snapshot *graph = cursor->graph;
    cursor->partner =
        cursor->arc < cursor->end ? graph->nodes[graph->neighbours[cursor->arc]] : INT32_MAX;
}

/* Opens the node's row in each snapshot that has one. Nodes must come in ascending order. */
static void open_node(arc_cursor *cursors, int32_t count, int32_t node) {
    for (int32_t step = 0; step < count; step++) {
        arc_cursor *cursor = &cursors[step];
        if (cursor->row < cursor->graph->rows && cursor->graph->nodes[cursor->row] == node) {
            cursor->end = cursor->graph->offsets[++cursor->row];
        }
        cursor_look(cursor);
    }
}

static int32_t next_partner(const arc_cursor *cursors, int32_t count) {
    int32_t lowest = INT32_MAX;
    for (int32_t step = 0; step < count; step++) {
        lowest = min32(lowest, cursors[step].partner);
    }
    return lowest;
}

static void take_tie(tie_table *ties, int64_t tie, arc_cursor *cursors, int32_t partner) {
    double weights[DRIFT_SNAPSHOTS] = {0};
    double heaviest = 0;
    unsigned linked = 0;
    unsigned heavy = 0;
    for (int32_t step = 0; step < ties->steps; step++) {
        arc_cursor *cursor = &cursors[step];
        if (cursor->partner == partner) {
            linked |= 1U << step;
            weights[step] = cursor->graph->weights[cursor->arc++] / ties->units[step];
            heaviest = weights[step] > heaviest ? weights[step] : heaviest;
            cursor_look(cursor);
        }
    }
    for (int32_t step = 0; step < ties->steps; step++) {
        heavy |= (unsigned)(weights[step] * WEAK_FACTOR >= heaviest) << step;
    }
    ties->partners[tie] = partner;
    ties->linked[tie] = (step_set)linked;
    ties->strong[tie] = (step_set)(linked & heavy);
    ties->has_weak |= (linked & heavy) != linked;
}

/* A snapshot with under half the edges of the last one, and of most others, shows no habits. */
static bool is_lull(const snapshot *snapshots, int32_t count, int32_t t) {
    int32_t busier = 0;
    for (int32_t other = 0; other < count; other++) {
        busier += snapshots[other].arcs > 2 * snapshots[t].arcs;
    }
    return snapshots[t].arcs == 0 ||
           (2 * busier > count && snapshots[count - 1].arcs > 2 * snapshots[t].arcs);
}

static void choose_steps(tie_table *ties, const snapshot *snapshots, int32_t count) {
    for (int32_t t = 0; t < count && snapshots[count - 1].arcs > 0; t++) {
        if (!is_lull(snapshots, count, t)) {
            ties->units[ties->steps] = geometric_mean_weight(&snapshots[t]);
            ties->graphs[ties->steps++] = &snapshots[t];
        }
    }
}

void ties_gather(tie_table *ties, const snapshot *snapshots, int32_t count, int32_t nodes) {
    int32_t kept = min32(count, DRIFT_SNAPSHOTS);
    *ties = (tie_table){.nodes = nodes};
    choose_steps(ties, snapshots + count - kept, kept);
    int32_t steps = ties->steps;
    arc_cursor cursors[DRIFT_SNAPSHOTS];
    int64_t arcs = 0;
    for (int32_t step = 0; step < steps; step++) {
        cursors[step] = (arc_cursor){.graph = ties->graphs[step]};
        arcs += ties->graphs[step]->arcs;
    }
    ties->offsets = pool_take(&ties->pool, (int64_t)nodes + 1, sizeof(int64_t));
    ties->partners = pool_take(&ties->pool, arcs, sizeof(int32_t));
    ties->linked = pool_take(&ties->pool, arcs, sizeof(step_set));
    ties->strong = pool_take(&ties->pool, arcs, sizeof(step_set));
    if (ties->pool.failed) {
        return;
    }

    int64_t tie = 0;
    for (int32_t node = 0; node < nodes; node++) {
        open_node(cursors, steps, node);
        for (int32_t partner; (partner = next_partner(cursors, steps)) != INT32_MAX;) {
            take_tie(ties, tie++, cursors, partner);
        }
        ties->offsets[node + 1] = tie;
    }
}

double ties_total_weight(const snapshot *graph, int32_t row) {
    double sum = 0;
    for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
        sum += graph->weights[arc];
    }
    return fmin(sum, DBL_MAX);
}
