/* Series with known drift: a network whose edges move a little at each step, and in which some
 * nodes then trade places. A failure aborts. */
#ifndef DYNEMB_TESTS_TRADES_H
#define DYNEMB_TESTS_TRADES_H

#include "base/random.h"
#include "drift/drift.h"

#include <stdlib.h>

enum { TRADER_DEGREE = 5 };

typedef struct {
    int32_t snapshots; /* at most DRIFT_SNAPSHOTS */
    bool cumulative;   /* moves add up, rather than each snapshot starting from the network */
    bool one_end;      /* a moved edge keeps one of its ends */
    double traders;    /* the share of the nodes of degree TRADER_DEGREE or more */
    int32_t since;     /* the snapshots that follow the trade's */
    int64_t seed;
} trade_plan;

/* Among the nodes of degree TRADER_DEGREE or more. */
typedef struct {
    double nodes, traders, flagged, caught;
} trade_tally;

static inline void *must_have(void *memory) {
    if (memory == NULL) {
        abort();
    }
    return memory;
}

static inline void must_succeed(dynemb_status status) {
    if (status != DYNEMB_OK) {
        abort();
    }
}

/* Sets each node's flag to 0 or 1. */
static inline void flag_drift(drift_input input, double false_alarms, int32_t *flagged) {
    drift_finding *findings = must_have(memory_zeroed(input.nodes, sizeof *findings));
    must_succeed(drift_judge(&input, false_alarms, findings));
    for (int32_t node = 0; node < input.nodes; node++) {
        flagged[node] = findings[node].reason != DYNEMB_DRIFT_NONE;
    }
    free(findings);
}

/* A copy in which node u takes the place of place[u], which must be its own inverse. */
static inline snapshot with_places(const keyed_item *pairs, int64_t count, const int32_t *place) {
    keyed_item *placed = must_have(memory_zeroed(count, sizeof *placed));
    for (int64_t i = 0; i < count; i++) {
        placed[i] = pairs[i];
        placed[i].key = pair_key(place[pair_lower(pairs[i].key)], place[pair_higher(pairs[i].key)]);
    }
    snapshot graph;
    must_succeed(snapshot_from_pairs(&graph, placed, count));
    free(placed);
    return graph;
}

/* Swaps `count` / 2 pairs of places, among the nodes whose degree is TRADER_DEGREE or more. */
static inline void trade_places(int32_t *place, const snapshot *graph, int32_t count,
                                random_stream *random) {
    int32_t waiting = -1;
    for (int32_t left = count / 2 * 2; left > 0;) {
        int32_t row = (int32_t)random_below(random, graph->rows);
        int32_t node = graph->nodes[row];
        if (snapshot_degree(graph, row) >= TRADER_DEGREE && place[node] == node &&
            node != waiting) {
            if (waiting >= 0) {
                place[node] = waiting;
                place[waiting] = node;
            }
            waiting = waiting >= 0 ? -1 : node;
            left--;
        }
    }
}

static inline int32_t possible_traders(const snapshot *graph) {
    int32_t count = 0;
    for (int32_t row = 0; row < graph->rows; row++) {
        count += snapshot_degree(graph, row) >= TRADER_DEGREE;
    }
    return count;
}

static inline int32_t *own_places(int32_t nodes) {
    int32_t *place = must_have(memory_zeroed(nodes, sizeof *place));
    for (int32_t node = 0; node < nodes; node++) {
        place[node] = node;
    }
    return place;
}

/* Moves each edge with a chance of 3%. */
static inline void move_edges(keyed_item *pairs, const snapshot *base, bool one_end,
                              random_stream *random) {
    for (int64_t i = 0; i < base->arcs / 2; i++) {
        if (random_unit(random) < 0.03) {
            int32_t kept =
                random_below(random, 2) ? pair_lower(pairs[i].key) : pair_higher(pairs[i].key);
            int32_t source = one_end ? kept : base->nodes[random_below(random, base->rows)];
            pairs[i].key = pair_key(source, base->nodes[random_below(random, base->rows)]);
        }
    }
}

static inline void tally_trades(trade_tally *tally, const snapshot *graph, const int32_t *place,
                                const int32_t *flagged) {
    for (int32_t row = 0; row < graph->rows; row++) {
        int32_t node = graph->nodes[row];
        if (snapshot_degree(graph, row) >= TRADER_DEGREE) {
            tally->nodes++;
            tally->traders += place[node] != node;
            tally->flagged += flagged[node];
            tally->caught += flagged[node] && place[node] != node;
        }
    }
}

/* Adds to `tally` the flags for the last snapshot of one such series. */
static inline void run_trade(trade_tally *tally, const snapshot *base, int32_t nodes,
                             trade_plan plan, double false_alarms) {
    random_stream random = random_seeded(plan.seed);
    keyed_item *pairs = must_have(memory_zeroed(base->arcs / 2, sizeof *pairs));
    int32_t *flagged = must_have(memory_zeroed(nodes, sizeof *flagged));
    int32_t *place = own_places(nodes);
    snapshot series[DRIFT_SNAPSHOTS];
    for (int32_t t = 0; t < plan.snapshots; t++) {
        if (t == 0 || !plan.cumulative) {
            snapshot_to_pairs(base, pairs);
        }
        move_edges(pairs, base, plan.one_end, &random);
        if (t == plan.snapshots - 1 - plan.since) {
            trade_places(place, base, (int32_t)(plan.traders * possible_traders(base)), &random);
        }
        series[t] = with_places(pairs, base->arcs / 2, place);
    }
    flag_drift((drift_input){.snapshots = series, .count = plan.snapshots, .nodes = nodes},
               false_alarms, flagged);
    tally_trades(tally, base, place, flagged);
    for (int32_t t = 0; t < plan.snapshots; t++) {
        snapshot_release(&series[t]);
    }
    free(place);
    free(flagged);
    free(pairs);
}

#endif
