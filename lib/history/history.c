/* A history's life: its time scales, its memory and the removal of nodes. */
#include "history/history.h"

#include "base/error.h"

double history_time(const timeline *line, double ticks) {
    int64_t period = timeline_period(line, ticks);
    double start = timeline_boundary(line, period);
    double length =
        line->length.months > 0 ? timeline_boundary(line, period + 1) - start : line->length.ticks;
    double share = ticks > start ? (ticks - start) / length : 0;
    const double almost_all = 1 - 0x1p-30;
    return (double)period + (share < almost_all ? share : almost_all);
}

/* The step of a clock at whose ticks events come in batches, as with snapshots or plain dates. */
static double grain_of(const timeline *line, const edge_row *events, int64_t count) {
    enum { FEWEST_STEPS = 3, FEWEST_IN_A_BATCH = 4 };
    if (!clock_has_times(line->clock)) {
        return 1;
    }
    int64_t steps = 0;
    int64_t shortest = 0;
    for (int64_t i = 1; i < count; i++) {
        double step = events[i].time - events[i - 1].time;
        if (step > 0 &&
            (steps++ == 0 || step < events[shortest].time - events[shortest - 1].time)) {
            shortest = i;
        }
    }
    if (steps < FEWEST_STEPS || count < FEWEST_IN_A_BATCH * steps) {
        return 0;
    }
    return fmin(1, history_time(line, events[shortest].time) -
                       history_time(line, events[shortest - 1].time));
}

/* The geometric mean, so that the scale of the weights is immaterial. */
static double typical_weight(const edge_row *events, int64_t count) {
    double logs = 0;
    for (int64_t i = 0; i < count; i++) {
        logs += events[i].weight == 1 ? 0 : log(events[i].weight);
    }
    return count > 0 ? fmin(fmax(exp(logs / (double)count), 1e-300), 1e300) : 1;
}

void history_begin(history *past, bool directed, bool bipartite, const timeline *line,
                   const edge_row *events, int64_t count) {
    /* The scales of decay, in periods, and where each lies between the two in logarithm: tuned. */
    const double shortest_scale = 0x1p-12;
    const double longest_scale = 16;
    static const double places[LASTING] = {0, 0.24, 0.46, 0.64, 0.78, 0.9, 1};
    *past = (history){.directed = directed && !bipartite,
                      .bipartite = bipartite,
                      .grain = grain_of(line, events, count),
                      .unit = typical_weight(events, count)};
    double shortest = fmax(shortest_scale, past->grain / 4);
    for (int32_t k = 0; k < LASTING; k++) {
        past->rates[k] = (float)(1 / (shortest * pow(longest_scale / shortest, places[k])));
    }
}

void history_release(history *past) {
    growing_array *arrays[] = {
        &past->nodes, &past->roles,  &past->damping, &past->members[0],   &past->members[1],
        &past->pairs, &past->traces, &past->buckets, &past->ties.entries, &past->followers.entries};
    for (int32_t i = 0; i < COUNT_OF(arrays); i++) {
        growing_release(arrays[i]);
    }
}

dynemb_status history_reserve(history *past, int32_t nodes, int64_t events) {
    if (events == 0) {
        return DYNEMB_OK;
    }
    if (past->pairs.count + events > INT32_MAX || past->traces.count + events > INT32_MAX) {
        return fail(DYNEMB_OVER_LIMIT, "the history would hold more than %d pairs", INT32_MAX);
    }
    const struct {
        growing_array *array;
        int64_t needed;
        size_t size;
    } needs[] = {
        {&past->nodes, nodes, sizeof(node_record)},
        {&past->roles, (past->directed ? 2 : 1) * (int64_t)nodes, sizeof(role_record)},
        {&past->damping, nodes, sizeof(float)},

        {&past->members[0], past->members[0].count + min64(nodes, 2 * events), sizeof(int32_t)},
        {&past->members[1], past->bipartite ? past->members[1].count + min64(nodes, events) : 0,
         sizeof(int32_t)},
        {&past->pairs, past->pairs.count + events, sizeof(pair_record)},
        {&past->buckets, past->pairs.count + events + 1, sizeof(int32_t)},
        {&past->traces, past->traces.count + events, sizeof(trace)}};
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; status == DYNEMB_OK && i < COUNT_OF(needs); i++) {
        status = growing_reserve(needs[i].array, needs[i].needed, needs[i].size);
    }
    if (status == DYNEMB_OK) {
        status = lists_reserve(&past->ties, sizeof(tie), nodes, MAX_TIES, 2 * events);
    }
    if (status == DYNEMB_OK) {
        status = lists_reserve(&past->followers, sizeof(follower), nodes, MAX_FOLLOWERS,
                               2 * events * FOLLOWED_TARGETS);
    }
    return status;
}

int64_t history_memory(int64_t nodes, int64_t pairs) {
    int64_t of_node = sizeof(node_record) + 2 * sizeof(role_record) + 2 * sizeof(int32_t);
    int64_t of_pair = sizeof(pair_record) + sizeof(int32_t) + sizeof(trace) / 2;
    int64_t ties = min64(3 * pairs, 2 * nodes * MAX_TIES);
    int64_t followers = min64(pairs, 2 * nodes * MAX_FOLLOWERS);
    return nodes * of_node + pairs * of_pair + ties * (int64_t)sizeof(tie) +
           followers * (int64_t)sizeof(follower);
}

/* Whether a removed node ever went to `node`, and so had a say in who came next after it. */
static bool was_visited_by_removed(const history *past, int32_t node, const int32_t *renumbered) {
    for (int32_t pair = history_role(past, node, RECEIVER)->newest_pair; pair >= 0;
         pair = history_next_pair(past, pair, node, RECEIVER)) {
        if (renumbered[pair_partner(history_pair(past, pair), node)] < 0) {
            return true;
        }
    }
    return false;
}

static bool has_events_in(const history *copy, int32_t node) {
    return history_damping(copy, node) > 0;
}

/* What depends on the order of events cannot be derived from the pairs, so it is filtered. */
static dynemb_status copy_order(const history *past, int32_t node, const int32_t *renumbered,
                                history *copy) {
    const node_record *from = history_node(past, node);
    node_record *to = (node_record *)copy->nodes.data + renumbered[node];
    for (int32_t i = 0, kept = 0; i < RECENT_TARGETS && from->recent[i] >= 0; i++) {
        if (has_events_in(copy, renumbered[from->recent[i]])) {
            to->recent[kept++] = renumbered[from->recent[i]];
        }
    }
    if (from->followers.count == 0 || was_visited_by_removed(past, node, renumbered)) {
        return DYNEMB_OK;
    }
    dynemb_status status =
        lists_reserve(&copy->followers, sizeof(follower), 1, MAX_FOLLOWERS, MAX_FOLLOWERS);
    for (int32_t i = 0; status == DYNEMB_OK && i < from->followers.count; i++) {
        follower entry = history_followers(past, from)[i];
        entry.node = renumbered[entry.node];
        follower *added = has_events_in(copy, entry.node)
                              ? list_append(&copy->followers, sizeof entry, &to->followers)
                              : NULL;
        if (added != NULL) {
            *added = entry;
        }
    }
    return status;
}

dynemb_status history_without(const history *past, const int32_t *renumbered, history *copy) {
    enum { PAIRS_AT_ONCE = 4096 };
    *copy = (history){.directed = past->directed,
                      .bipartite = past->bipartite,
                      .grain = past->grain,
                      .unit = past->unit};
    memcpy(copy->rates, past->rates, sizeof past->rates);
    dynemb_status status = DYNEMB_OK;
    for (int32_t pair = 0; status == DYNEMB_OK && pair < past->pairs.count; pair++) {
        if (pair % PAIRS_AT_ONCE == 0) {
            status = history_reserve(copy, (int32_t)past->nodes.count, PAIRS_AT_ONCE);
        }
        int32_t source = renumbered[history_pair(past, pair)->ends[SENDER]];
        int32_t target = renumbered[history_pair(past, pair)->ends[RECEIVER]];
        if (status == DYNEMB_OK && source >= 0 && target >= 0) {
            trace events = history_pair_trace(past, pair);
            history_absorb(copy, source, target, &events);
        }
    }
    for (int32_t node = 0; status == DYNEMB_OK && node < past->nodes.count; node++) {
        if (has_events_in(copy, renumbered[node])) {
            status = copy_order(past, node, renumbered, copy);
        }
    }
    /* The ring does not say who sent to its targets, so it is filled anew from the newest pairs. */
    for (int64_t pair = max64(0, copy->pairs.count - LATEST_EVENTS);
         status == DYNEMB_OK && pair < copy->pairs.count; pair++) {
        history_note_latest(copy, history_pair(copy, (int32_t)pair)->ends[RECEIVER]);
    }
    return status;
}
