/* Replays the snapshots, measuring each node's surprise at each step. The earlier steps show how
 * widely surprises spread in this network, and the last step's are judged on that scale. */
#include "drift/movers.h"

#include "drift/spread.h"

#include <math.h>
#include <string.h>

enum { MOVE, SILENCE, MEASURES };

typedef struct {
    float latest[MEASURES];
    float highest[MEASURES], second[MEASURES]; /* of the steps before the last */
} node_surprise;

typedef struct {
    habit_book book;
    surprise_histogram all_steps[MEASURES], last_silence;
    double spread[MEASURES][PEER_CLASSES]; /* by group */
} replay;

typedef struct {
    tie_table ties;
    replay *run;
    node_habit *habits; /* nodes, as are the rest */
    node_surprise *surprises;
    float *blame;
    double *scores;
} detector;

/* `counts` are from habits_count. A lighter week is no silence, so strong links only show moves. */
static void measure(detector *state, int32_t node, contact_counts counts) {
    const habit_book *book = &state->run->book;
    const node_habit *habit = &state->habits[node];
    float *latest = state->surprises[node].latest;
    bool can_fall_silent = book->links == state->ties.linked && habits_regular(book, node);
    counts = habits_personalise(habit, counts);
    latest[MOVE] = (float)surprise_of_move(counts);
    latest[SILENCE] =
        (float)(can_fall_silent ? surprise_of_shortfall(counts, habit->least_degree) : NO_SURPRISE);
}

static void note_surprise(replay *run, node_surprise *own, int32_t band, bool last) {
    for (int32_t kind = 0; kind < MEASURES; kind++) {
        float latest = own->latest[kind];
        spread_add(&run->all_steps[kind], band, latest);
        if (!last && latest > own->second[kind]) {
            own->second[kind] = fminf(latest, own->highest[kind]);
            own->highest[kind] = fmaxf(latest, own->highest[kind]);
        }
    }
    if (last) {
        spread_add(&run->last_silence, band, own->latest[SILENCE]);
    }
}

/* The last step stays out of the nodes' records, since it is judged against them. */
static void replay_step(detector *state) {
    habit_book *book = &state->run->book;
    bool last = book->step == state->ties.steps - 1;
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        contact_counts counts = habits_count(book, node, NULL);
        if (habits_established(book, node)) {
            measure(state, node, counts);
            note_surprise(state->run, &state->surprises[node], habits_band(&state->habits[node]),
                          last);
        }
        if (!last) {
            habits_record(book, node, counts);
        }
    }
}

/* Silence is also scaled by the last step alone: on a holiday many nodes are away at once. */
static void find_spreads(replay *run) {
    const int32_t *group_of = run->book.group_of;
    for (int32_t group = 0; group < BANDS; group++) {
        if (group_of[group] == group) {
            run->spread[MOVE][group] = spread_of(&run->all_steps[MOVE], 1, group_of, group, TENTH);
            run->spread[SILENCE][group] =
                fmax(spread_of(&run->all_steps[SILENCE], 1, group_of, group, TENTH),
                     spread_of(&run->last_silence, 1, group_of, group, TENTH));
        }
    }
}

/* The larger measure, in units of its group's spread or of what the node has shown twice before. */
static double scaled_surprise(const detector *state, int32_t node) {
    const node_surprise *own = &state->surprises[node];
    int32_t group = state->run->book.group_of[habits_band(&state->habits[node])];
    double largest = NO_SURPRISE;
    for (int32_t kind = 0; kind < MEASURES; kind++) {
        double scale = fmax(state->run->spread[kind][group], own->second[kind]);
        largest =
            fmax(largest, own->latest[kind] > NO_SURPRISE ? own->latest[kind] / scale : largest);
    }
    return largest;
}

/* A node's score is the lower of two: with all its ties, and without those that others explain. */
static void raise_scores(detector *state) {
    const habit_book *book = &state->run->book;
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        const float *latest = state->surprises[node].latest;
        bool suspect = habits_established(book, node) && scaled_surprise(state, node) > SUSPECT;
        state->blame[node] = suspect ? fmaxf(latest[MOVE], latest[SILENCE]) : 0;
    }
    for (int32_t node = 0; node < state->ties.nodes; node++) {
        if (habits_established(book, node)) {
            double whole = scaled_surprise(state, node);
            measure(state, node, habits_count(book, node, state->blame));
            double score = normal_tail_score(fmin(whole, scaled_surprise(state, node)));
            state->scores[node] = fmax(state->scores[node], score);
        }
    }
}

static void judge_links(detector *state, const step_set *links) {
    habit_book *book = &state->run->book;
    memset(state->run, 0, sizeof *state->run);
    memset(state->surprises, 0, (size_t)state->ties.nodes * sizeof *state->surprises);
    habits_open(book, &state->ties, links, NULL, state->habits);
    replay_step(state);
    while (book->step < state->ties.steps - 1) {
        habits_advance(book);
        replay_step(state);
    }
    find_spreads(state->run);
    raise_scores(state);
}

dynemb_status movers_flag(const snapshot *snapshots, int32_t count, int32_t nodes,
                          double false_alarms, int32_t *flagged) {
    detector state;
    ties_gather(&state.ties, snapshots, count, nodes);
    memory_pool *pool = &state.ties.pool;
    state.run = pool_take(pool, 1, sizeof *state.run);
    state.habits = pool_take(pool, nodes, sizeof *state.habits);
    state.surprises = pool_take(pool, nodes, sizeof *state.surprises);
    state.blame = pool_take(pool, nodes, sizeof *state.blame);
    state.scores = pool_take(pool, nodes, sizeof *state.scores);
    if (pool->failed) {
        pool_release(pool);
        return DYNEMB_NO_MEMORY;
    }

    judge_links(&state, state.ties.linked);
    if (state.ties.has_weak) {
        judge_links(&state, state.ties.strong);
    }
    double threshold = log10(MEASURES) - log10(false_alarms);
    for (int32_t node = 0; node < nodes; node++) {
        flagged[node] = state.scores[node] > threshold;
    }
    pool_release(pool);
    return DYNEMB_OK;
}
