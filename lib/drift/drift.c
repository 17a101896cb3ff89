/* Replays the steps, measuring each node's surprises at each. The earlier steps show how rare a
 * surprise is in this network, and the last step's are judged by that. */
#include "drift/drift.h"

#include "drift/calibration.h"
#include "sequence/sequence.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A flood of strangers misleads the first round about what the peers did. */
enum { BLAME_ROUNDS = 2 };

/* Strangers replaced a node's partners, rather than adding to them, if its degree is under this
 * many times the expected: where most earlier partners stayed away, and where fewer did. */
static const double GROWTH_IF_MOST_LEFT = 3, GROWTH_IF_SOME_LEFT = 1.5;

typedef struct {
    float latest[MEASURES];
    float highest[MEASURES], second[MEASURES]; /* of the steps before the last */
} node_surprise;

/* Its nodes are those of the snapshots, and so halves in a directed network. */
typedef struct {
    tie_table ties;
    bool directed;
    conduct_book *book;
    calibration *scales;
    node_surprise *surprises; /* nodes */
    float *blame;             /* nodes */
} detector;

static void replay_step(detector *state, int32_t step) {
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        if (!conduct_is_judged(state->book, node)) {
            continue;
        }
        conduct done = conduct_of(state->book, node, NULL);
        node_surprise *own = &state->surprises[node];
        for (int32_t kind = 0; step > 0 && kind < MEASURES; kind++) {
            if (done.surprises[kind] > own->second[kind]) {
                own->second[kind] = fminf(done.surprises[kind], own->highest[kind]);
                own->highest[kind] = fmaxf(done.surprises[kind], own->highest[kind]);
            }
        }
        calibration_add(state->scales, step, conduct_class(state->book, node), done.surprises);
        /* Two halves share one node's allowance of false alarms. */
        int32_t sender = state->directed ? sending_half(node_of_half(node)) : node;
        state->scales->judged[step] += sender == node || !conduct_is_judged(state->book, sender);
        conduct_record(state->book, node, &done);
    }
    conduct_advance(state->book);
}

static double scaled_surprise(const detector *state, int32_t node, measure kind) {
    const node_surprise *own = &state->surprises[node];
    int32_t group = state->book->all.group_of[conduct_class(state->book, node)];
    return calibration_scale(state->scales, kind, group, own->latest[kind], own->second[kind]);
}

/* Each surprise is the lower of two: with all the node's ties, and without those that others
 * explain. */
static void measure_last_step(detector *state, const float *blame) {
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        if (conduct_is_judged(state->book, node)) {
            conduct whole = conduct_of(state->book, node, NULL);
            conduct own = blame != NULL ? conduct_of(state->book, node, blame) : whole;
            for (int32_t kind = 0; kind < MEASURES; kind++) {
                state->surprises[node].latest[kind] =
                    fminf(whole.surprises[kind], own.surprises[kind]);
            }
        }
    }
}

/* Volume takes no blame: a burst does not show which of its ends caused it. */
static void assign_blame(detector *state) {
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        state->blame[node] = 0;
        for (measure kind = 0; conduct_is_judged(state->book, node) && kind < MEASURES; kind++) {
            float latest = state->surprises[node].latest[kind];
            if (kind != VOLUME && latest > state->blame[node] &&
                scaled_surprise(state, node, kind) > SUSPECT) {
                state->blame[node] = latest;
            }
        }
    }
}

static void replay(detector *state) {
    int32_t last = state->ties.steps - 1;
    for (int32_t step = 0; step < last; step++) {
        replay_step(state, step);
    }
    const int32_t *group_of = state->book->all.group_of;
    calibration_learn(state->scales, group_of, last);
    measure_last_step(state, NULL);
    for (int32_t round = 0; round < BLAME_ROUNDS; round++) {
        assign_blame(state);
        conduct_tally_peers(state->book, state->blame);
        measure_last_step(state, state->blame);
    }
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        if (conduct_is_judged(state->book, node)) {
            calibration_add(state->scales, last, conduct_class(state->book, node),
                            state->surprises[node].latest);
        }
    }
    calibration_allow_for_waves(state->scales, group_of, last);
}

/* MOVE and FAN_OUT both rise with strangers, so the counts tell which of them happened. */
static measure tell_move_from_fan_out(contact_counts contacts) {
    double growth =
        contact_degree(contacts) / (contacts.expected_returned + contacts.expected_strangers);
    double most = 2 * contacts.returned < contacts.expected_returned ? GROWTH_IF_MOST_LEFT
                                                                     : GROWTH_IF_SOME_LEFT;
    return contacts.returned < contacts.expected_returned && growth < most ? MOVE : FAN_OUT;
}

static drift_finding describe(const detector *state, const conduct *done, measure kind) {
    double unit = state->ties.units[state->ties.steps - 1];
    const contact_counts *counts = kind == SHIFT ? &done->strong : &done->contacts;
    switch (kind) {
    case FAN_OUT:
        return (drift_finding){.reason = DYNEMB_DRIFT_FAN_OUT,
                               .measure = DYNEMB_DRIFT_NEW_PARTNERS,
                               .expected = counts->expected_strangers,
                               .seen = counts->strangers};
    case VOLUME:
        return (drift_finding){.reason = DYNEMB_DRIFT_VOLUME,
                               .measure = DYNEMB_DRIFT_WEIGHT,
                               .expected = fmin(done->expected_weight * unit, DBL_MAX)};
    case SILENCE:
        return (drift_finding){.reason = DYNEMB_DRIFT_SILENT,
                               .measure = DYNEMB_DRIFT_PARTNERS,
                               .expected = done->expected_degree,
                               .seen = contact_degree(*counts)};
    default:
        return (drift_finding){.reason = DYNEMB_DRIFT_REPLACED,
                               .measure = kind == SHIFT ? DYNEMB_DRIFT_KEPT_STRONG_PARTNERS
                                                        : DYNEMB_DRIFT_KEPT_PARTNERS,
                               .expected = counts->expected_returned,
                               .seen = counts->returned};
    }
}

/* IDLE_CLASS, NEW_CLASS, or a band. */
static int32_t standing(const detector *state, int32_t node) {
    return conduct_class(state->book, node) % SIDE_CLASSES;
}

/* For a node of the snapshots. Any of the other changes may look like a SHIFT as well, so that is
 * named only if it alone passes the threshold. */
static drift_finding find(const detector *state, int32_t node, double threshold) {
    if (!conduct_is_judged(state->book, node)) {
        return (drift_finding){0};
    }
    double scores[MEASURES];
    measure best = MOVE;
    for (measure kind = 0; kind < MEASURES; kind++) {
        scores[kind] = calibration_score(state->scales, kind, conduct_class(state->book, node),
                                         scaled_surprise(state, node, kind));
        best = kind != SHIFT && scores[kind] > scores[best] ? kind : best;
    }
    double score = fmax(scores[best], scores[SHIFT]);
    if (score == 0) {
        return (drift_finding){0};
    }
    conduct done = conduct_of(state->book, node, NULL);
    if (scores[best] <= threshold && scores[SHIFT] > scores[best]) {
        best = SHIFT;
    } else if ((best == MOVE || best == FAN_OUT) && done.surprises[MOVE] > 0) {
        best = tell_move_from_fan_out(done.contacts);
    }
    drift_finding found = describe(state, &done, best);
    if (best == VOLUME) {
        found.seen = ties_total_weight(state->ties.graphs[state->ties.steps - 1],
                                       state->book->activity[node].row);
    }
    found.score = score;
    found.reason = standing(state, node) == NEW_CLASS    ? DYNEMB_DRIFT_NEWCOMER
                   : standing(state, node) == IDLE_CLASS ? DYNEMB_DRIFT_WOKE
                                                         : found.reason;
    return found;
}

/* The more surprising half. One that is new to its role is no newcomer if the other half is known:
 * the node woke if that half was idle, and else it only grew. */
static drift_finding find_in_halves(const detector *state, int32_t node, double threshold) {
    drift_finding sent = find(state, sending_half(node), threshold);
    drift_finding received = find(state, receiving_half(node), threshold);
    bool sends = sent.score >= received.score;
    drift_finding found = sends ? sent : received;
    found.role = found.score == 0 ? DYNEMB_DRIFT_NONE
                 : sends          ? DYNEMB_DRIFT_SENDING
                                  : DYNEMB_DRIFT_RECEIVING;
    int32_t other = standing(state, sends ? receiving_half(node) : sending_half(node));
    if (found.reason == DYNEMB_DRIFT_NEWCOMER && other != NEW_CLASS) {
        found.reason = other == IDLE_CLASS                    ? DYNEMB_DRIFT_WOKE
                       : found.measure == DYNEMB_DRIFT_WEIGHT ? DYNEMB_DRIFT_VOLUME
                                                              : DYNEMB_DRIFT_FAN_OUT;
    }
    return found;
}

double drift_threshold(double false_alarms) {
    return log10(2) - log10(false_alarms);
}

static void deliver(const detector *state, const drift_input *input, double threshold,
                    drift_finding *findings) {
    for (int32_t node = 0; node < input->nodes; node++) {
        findings[node] =
            input->directed ? find_in_halves(state, node, threshold) : find(state, node, threshold);
        if (findings[node].score <= threshold) {
            findings[node].reason = DYNEMB_DRIFT_NONE;
        }
    }
}

dynemb_status drift_judge(const drift_input *input, double false_alarms, drift_finding *findings) {
    detector state = {.directed = input->directed};
    ties_gather(&state.ties, input->snapshots, input->count,
                input->directed ? 2 * input->nodes : input->nodes);
    memory_pool *pool = &state.ties.pool;
    state.book = pool_take(pool, 1, sizeof *state.book);
    state.scales = pool_take(pool, 1, sizeof *state.scales);
    state.surprises = pool_take(pool, state.ties.nodes, sizeof *state.surprises);
    state.blame = pool_take(pool, state.ties.nodes, sizeof *state.blame);
    bool can_judge = state.ties.steps >= 2;
    if (!pool->failed && can_judge) {
        conduct_open(state.book, input, &state.ties);
    }
    dynemb_status status = pool_status(pool);
    if (status == DYNEMB_OK && can_judge) {
        replay(&state);
        deliver(&state, input, drift_threshold(false_alarms), findings);
    } else if (status == DYNEMB_OK) {
        memset(findings, 0, (size_t)input->nodes * sizeof *findings);
    }
    pool_release(pool);
    return status;
}
