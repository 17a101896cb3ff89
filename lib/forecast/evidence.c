#include "forecast/evidence.h"

#include "base/top_k.h"

/* The inverse of history_time. A whole number of ticks comes back whole. */
static double ticks_of(const timeline *line, double time) {
    int64_t period = (int64_t)floor(time);
    double start = timeline_boundary(line, period);
    double length = timeline_boundary(line, period + 1) - start;
    double ticks = start + (time - floor(time)) * length;
    double rounding = fmin(0x1p-28 * length, 0.01);
    return fabs(ticks - round(ticks)) <= rounding ? round(ticks) : ticks;
}

/* The decayed sum whose scale is nearest to a period. */
static double recent_sum(const history *past, const trace *events, double time) {
    int32_t nearest = 0;
    for (int32_t k = 1; k < LASTING; k++) {
        nearest = fabsf(logf(past->rates[k])) < fabsf(logf(past->rates[nearest])) ? k : nearest;
    }
    float sums[RATES];
    trace_sums_at(events, past->rates, time, sums);
    return sums[nearest] > 1e-20F ? sums[nearest] : 0;
}

/* The paths of one or two steps from a node to the target, whose reach is `around`. */
static float paths_to_target(const reach *around, int32_t node, int32_t steps, int32_t source) {
    if (steps == 1) {
        return around->paths[reach_entry(around, node)].one[STEP_RECENT];
    }
    const node_record *record = history_node(around->past, node);
    const tie *ties = history_ties(around->past, record);
    float sum = 0;
    for (int32_t i = 0; i < record->ties.count; i++) {
        if (ties[i].node != source) {
            sum += tie_step(ties[i], (float)around->time)[STEP_RECENT] *
                   around->paths[reach_entry(around, ties[i].node)].one[STEP_RECENT];
        }
    }
    float damping = history_damping(around->past, node);
    return sum * damping * damping;
}

/* Splits the paths that the features sum by their first step, and keeps the largest parts. */
static void find_via(const reach *around, int32_t source, dynemb_evidence *evidence) {
    const node_record *record = history_node(around->past, source);
    const tie *ties = history_ties(around->past, record);
    ranked_pair heap[DYNEMB_MAX_VIA];
    top_k best = {heap, 0, DYNEMB_MAX_VIA};
    for (int32_t steps = 2; steps <= 3 && best.count == 0; steps++) {
        for (int32_t i = 0; i < record->ties.count; i++) {
            float paths = tie_step(ties[i], (float)around->time)[STEP_RECENT] *
                          paths_to_target(around, ties[i].node, steps - 1, source);
            if (paths > 0 && ties[i].node != around->source) {
                top_k_offer(&best, (ranked_pair){paths, source, ties[i].node});
                evidence->steps = steps;
            }
        }
    }
    top_k_sort(&best);
    for (int32_t i = 0; i < DYNEMB_MAX_VIA; i++) {
        evidence->via[i] = i < best.count ? heap[i].target : -1;
    }
}

dynemb_evidence evidence_of_pair(const history *past, const timeline *line, double time,
                                 int32_t source, int32_t target, reach *scratch) {
    pair_numbers found = history_find(past, source, target);
    trace pair = history_pair_trace(past, found.forward);
    dynemb_evidence evidence = {
        .events = pair.count,
        .reverse_events = history_pair_trace(past, found.reverse).count,
        .last_time = pair.count > 0 ? ticks_of(line, pair.last) : NAN,
        .target_popularity = recent_sum(past, &history_role(past, target, RECEIVER)->events, time)};
    reach_move(scratch, past, target, time);
    find_via(scratch, source, &evidence);
    return evidence;
}
