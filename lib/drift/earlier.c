#include "drift/earlier.h"

#include "sequence/sequence.h"

/* The history's first times are rounded, so they are never asked about the boundary of a period.
 * They tell whether an event came before the middle of the previous period. The rest of that period
 * had none if it is a step too, and otherwise its snapshot is asked. */
typedef struct {
    double time;
    const snapshot *skipped; /* or NULL */
} step_start;

static step_start start_of_step(const drift_input *input, const tie_table *ties, int32_t step) {
    const snapshot *graph = ties->graphs[step];
    bool follows_lull =
        graph > input->snapshots && (step == 0 || ties->graphs[step - 1] != graph - 1);
    return (step_start){(double)(input->first_period + (graph - input->snapshots)) - 0.5,
                        follows_lull ? graph - 1 : NULL};
}

static bool began_before(const trace *events, double time) {
    return events->count > 0 && events->last - events->span < time;
}

static bool pair_is_older(const drift_input *input, int32_t node, int32_t partner,
                          step_start start) {
    pair_numbers found = input->directed
                             ? history_find(input->past, node_of_half(node), node_of_half(partner))
                             : history_find(input->past, node, partner);
    bool receives = input->directed && node == receiving_half(node_of_half(node));
    trace events = history_pair_trace(input->past, receives ? found.reverse : found.forward);
    return began_before(&events, start.time) ||
           (start.skipped != NULL && snapshot_weight(start.skipped, node, partner) > 0);
}

static bool node_is_older(const drift_input *input, int32_t node, step_start start) {
    int32_t whole = input->directed ? node_of_half(node) : node;
    node_role role = input->directed && node == receiving_half(whole) ? RECEIVER : SENDER;
    return began_before(&history_role(input->past, whole, role)->events, start.time) ||
           (start.skipped != NULL && snapshot_find_row(start.skipped, node) >= 0);
}

bool earlier_mark(const drift_input *input, const tie_table *ties, bool *met_before,
                  bool *known_before) {
    step_start starts[DRIFT_SNAPSHOTS];
    for (int32_t step = 0; step < ties->steps; step++) {
        starts[step] = start_of_step(input, ties, step);
    }
    bool any = false;
    for (int32_t node = 0; node < ties->nodes; node++) {
        unsigned active = 1U << (ties->steps - 1); /* stands in for a node that never appears */
        for (int64_t link = ties->offsets[node]; link < ties->offsets[node + 1]; link++) {
            int32_t first = __builtin_ctz(ties->linked[link]);
            active |= ties->linked[link];
            /* Step 0 is never judged. */
            met_before[link] =
                first > 0 && pair_is_older(input, node, ties->partners[link], starts[first]);
            any |= met_before[link];
        }
        known_before[node] = node_is_older(input, node, starts[__builtin_ctz(active)]);
    }
    return any;
}
