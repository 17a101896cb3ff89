/* Plants a change for each reason in the last snapshot of any undirected series. A failure aborts.
 */
#ifndef DYNEMB_TESTS_CHANGES_H
#define DYNEMB_TESTS_CHANGES_H

#include "drift/trades.h"

#include <string.h>

enum { CHANGE_CODES = DYNEMB_DRIFT_NEWCOMER + 1, VICTIMS = 5, STRANGERS = 100, BURST = 50 };

/* By the reason planted. DYNEMB_DRIFT_NONE counts the other active nodes, but for a burst's
 * partners. */
typedef struct {
    double planted[CHANGE_CODES], flagged[CHANGE_CODES], named[CHANGE_CODES];
} change_tally;

typedef struct {
    drift_input input;
    random_stream random;
    int32_t *order;  /* the nodes, shuffled */
    int32_t *change; /* by node, newcomers included */
    keyed_item *pairs;
    int64_t pair_count;
} planting;

static inline int32_t degree_at_age(const drift_input *input, int32_t node, int32_t age) {
    const snapshot *graph = &input->snapshots[input->count - 1 - age];
    int32_t row = snapshot_find_row(graph, node);
    return row >= 0 ? snapshot_degree(graph, row) : 0;
}

static inline bool precedes_last(const drift_input *input, trace events) {
    return events.count > 0 && events.last - events.span < input->count - 1;
}

static inline bool is_known(const drift_input *input, int32_t node) {
    return input->past == NULL ||
           precedes_last(input, history_role(input->past, node, SENDER)->events);
}

static inline bool are_strangers(const drift_input *input, int32_t a, int32_t b) {
    if (input->past != NULL) {
        return !precedes_last(
            input, history_pair_trace(input->past, history_find(input->past, a, b).forward));
    }
    bool met = false;
    for (int32_t t = 0; t < input->count; t++) {
        met |= snapshot_weight(&input->snapshots[t], a, b) > 0;
    }
    return !met;
}

/* A dormant node has been silent in all the snapshots that drift reads. A regular one has 5 to 30
 * partners now, and had at least 4 in each of the four snapshots before. */
static inline bool suits(const drift_input *input, int32_t node, int32_t reason) {
    bool dormant = is_known(input, node);
    bool regular = degree_at_age(input, node, 0) >= 5 && degree_at_age(input, node, 0) <= 30;
    for (int32_t age = 0; age < DRIFT_SNAPSHOTS && (dormant || regular); age++) {
        dormant &= degree_at_age(input, node, age) == 0;
        regular &= age > 4 || degree_at_age(input, node, age) >= 4;
    }
    return reason == DYNEMB_DRIFT_WOKE ? dormant : regular;
}

static inline void shuffle_nodes(planting *job) {
    for (int32_t i = job->input.nodes - 1; i > 0; i--) {
        int32_t other = (int32_t)random_below(&job->random, i + 1);
        int32_t node = job->order[i];
        job->order[i] = job->order[other];
        job->order[other] = node;
    }
}

/* False if there are too few regular nodes. */
static inline bool choose_victims(planting *job) {
    shuffle_nodes(job);
    for (int32_t reason = DYNEMB_DRIFT_REPLACED; reason <= DYNEMB_DRIFT_WOKE; reason++) {
        int32_t left = VICTIMS;
        for (int32_t *node = job->order; node < job->order + job->input.nodes && left > 0; node++) {
            if (job->change[*node] == DYNEMB_DRIFT_NONE && suits(&job->input, *node, reason)) {
                job->change[*node] = reason;
                left--;
            }
        }
        if (left > 0 && reason != DYNEMB_DRIFT_WOKE) {
            return false;
        }
    }
    for (int32_t i = 0; i < VICTIMS; i++) {
        job->change[job->input.nodes + i] = DYNEMB_DRIFT_NEWCOMER;
    }
    return true;
}

static inline void add_strangers(planting *job, int32_t victim, int32_t count) {
    shuffle_nodes(job);
    for (int32_t *node = job->order; node < job->order + job->input.nodes && count > 0; node++) {
        if (job->change[*node] == DYNEMB_DRIFT_NONE && is_known(&job->input, *node) &&
            are_strangers(&job->input, victim, *node)) {
            job->pairs[job->pair_count++] = (keyed_item){pair_key(victim, *node), {1}};
            count--;
        }
    }
}

static inline bool touches(const planting *job, uint64_t key, int32_t reason) {
    return job->change[pair_lower(key)] == reason || job->change[pair_higher(key)] == reason;
}

/* `excused` receives the ends of the bursts. */
static inline snapshot with_changes(planting *job, const snapshot *graph, bool *excused) {
    snapshot_to_pairs(graph, job->pairs);
    job->pair_count = graph->arcs / 2;
    for (keyed_item *pair = job->pairs; pair < job->pairs + job->pair_count; pair++) {
        if (touches(job, pair->key, DYNEMB_DRIFT_VOLUME)) {
            pair->weight *= BURST;
            excused[pair_lower(pair->key)] = excused[pair_higher(pair->key)] = true;
        }
        if (touches(job, pair->key, DYNEMB_DRIFT_REPLACED) ||
            touches(job, pair->key, DYNEMB_DRIFT_SILENT)) {
            pair->weight = 0;
        }
    }
    for (int32_t node = 0; node < job->input.nodes + VICTIMS; node++) {
        int32_t reason = job->change[node];
        if (reason == DYNEMB_DRIFT_REPLACED) {
            add_strangers(job, node, degree_at_age(&job->input, node, 0));
        } else if (reason == DYNEMB_DRIFT_FAN_OUT || reason >= DYNEMB_DRIFT_WOKE) {
            add_strangers(job, node, STRANGERS);
        }
    }
    snapshot changed;
    must_succeed(snapshot_from_pairs(&changed, job->pairs, job->pair_count));
    return changed;
}

static inline void judge_changes(change_tally *tally, planting *job, double false_alarms) {
    drift_input input = job->input;
    snapshot series[DRIFT_SNAPSHOTS];
    input.first_period = input.count - DRIFT_SNAPSHOTS;
    memcpy(series, input.snapshots + input.first_period, sizeof series);
    input.snapshots = series;
    input.count = DRIFT_SNAPSHOTS;
    input.nodes += VICTIMS;
    bool *excused = must_have(memory_zeroed(input.nodes, sizeof *excused));
    drift_finding *found = must_have(memory_zeroed(input.nodes, sizeof *found));
    snapshot *last = &series[DRIFT_SNAPSHOTS - 1];
    *last = with_changes(job, last, excused);
    must_succeed(drift_judge(&input, false_alarms, found));
    for (int32_t node = 0; node < input.nodes; node++) {
        int32_t reason = job->change[node];
        if (reason != DYNEMB_DRIFT_NONE ||
            (degree_at_age(&job->input, node, 0) > 0 && !excused[node])) {
            tally->planted[reason]++;
            tally->flagged[reason] += found[node].reason != DYNEMB_DRIFT_NONE;
            tally->named[reason] += found[node].reason == reason;
        }
    }
    snapshot_release(last);
    free(found);
    free(excused);
}

/* The series starts at period 0, and has at least DRIFT_SNAPSHOTS snapshots. */
static inline void run_changes(change_tally *tally, drift_input input, double false_alarms,
                               int64_t seed) {
    int64_t room =
        input.snapshots[input.count - 1].arcs / 2 + (int64_t)CHANGE_CODES * VICTIMS * STRANGERS;
    planting job = {.input = input,
                    .random = random_seeded(seed),
                    .order = own_places(input.nodes),
                    .change = must_have(memory_zeroed(input.nodes + VICTIMS, sizeof(int32_t))),
                    .pairs = must_have(memory_zeroed(room, sizeof(keyed_item)))};
    if (choose_victims(&job)) {
        judge_changes(tally, &job, false_alarms);
    }
    free(job.pairs);
    free(job.change);
    free(job.order);
}

#endif
