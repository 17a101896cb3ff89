/* The ways of drawing are independent, so a node is missed only if each of them misses it. Most are
 * systematic: they lay the nodes' chances end to end, and take those at evenly spaced points. */
#include "forecast/next_candidates.h"

enum { PARTNERS_WALKED = 128 };
static const float LEAST_MARK = 1e-30F; /* a smaller total could not be divided by */

typedef struct {
    candidates *drawn;
    const reach *from;
    const uint8_t *sides;
    const candidate_plan *plan;
    const growing_array *targets;
    bool is_from_target_side;
    float per_path, per_follow; /* the chance for each unit of those marks */
    float per_last_step;        /* and for each unit of the paths that a last step would continue */
    float of_partner, of_any;   /* the chance of each */
    int32_t oldest_walked;      /* of the source's pairs */

} drawing;

static void take(drawing *state, int32_t node) {
    candidates *drawn = state->drawn;
    if (drawn->count == MAX_CANDIDATES ||
        !is_possible_event(state->from->past, state->sides, state->from->source, node)) {
        return;
    }
    uint32_t slot = candidate_slot(drawn, node);
    if (drawn->slots[slot] == 0) {
        drawn->chances[drawn->count] = 1;
        drawn->nodes[drawn->count++] = node;
        drawn->slots[slot] = (uint16_t)drawn->count;
    }
}

INLINED float path_mark(const reach *from, int32_t entry) {
    return from->paths[entry].two[STEP_RECENT];
}

INLINED float follow_mark(const reach *from, int32_t entry) {
    return from->marks[entry].follows[FOLLOWS_ANY_AT_ONCE] +
           from->marks[entry].follows[FOLLOWS_ANY_SOON];
}

INLINED float chance_in_reach(const drawing *state, int32_t entry) {
    const reach *from = state->from;
    float chance = state->plan->ties * from->marks[entry].tie_rank +
                   state->plan->recent * from->marks[entry].recent_rank +
                   state->per_path * path_mark(from, entry) +
                   state->per_follow * follow_mark(from, entry);
    return chance < 1 ? chance : 1;
}

INLINED void draw_in_reach(drawing *state, random_stream *random) {

    const reach *from = state->from;
    float paths = 0;
    float follows = 0;
    for (int32_t entry = 1; entry <= from->count; entry++) {
        paths += path_mark(from, entry);
        follows += follow_mark(from, entry);
    }
    /* Two steps in a bipartite network end on the wrong side. */
    state->per_path =
        paths > LEAST_MARK && !from->past->bipartite ? state->plan->two_steps / paths : 0;
    state->per_follow = follows > LEAST_MARK ? state->plan->follows / follows : 0;
    double covered = random_unit(random);
    for (int32_t entry = 1; entry <= from->count; entry++) {
        covered += chance_in_reach(state, entry);
        if (covered >= 1) {
            covered -= 1;
            take(state, from->nodes[entry]);
        }
    }
}

/* The chance of each tie of an entry. Only a node with few pairs is sure to keep all its ties, and
 * only there does a path of three steps single out a few targets, which other draws would miss. */
INLINED float chance_of_last_step(const drawing *state, int32_t entry) {
    float damping = history_damping(state->from->past, state->from->nodes[entry]);
    float chance = state->per_last_step * state->from->paths[entry].two[STEP_PLAIN];
    return damping * damping * MAX_TIES > 1 ? (chance < 1 ? chance : 1) : 0;
}

/* At least its ties, and known without a look at its record. */
INLINED float pairs_of(const history *past, int32_t node) {
    float damping = history_damping(past, node);
    return damping > 0 ? rintf(1 / (damping * damping)) : 0;
}

INLINED void draw_beyond_reach(drawing *state, random_stream *random) {
    const reach *from = state->from;
    const history *past = from->past;
    float paths = 0;
    for (int32_t entry = 1; entry <= from->count; entry++) {
        paths += from->paths[entry].two[STEP_PLAIN] * pairs_of(past, from->nodes[entry]);
    }
    state->per_last_step = paths > LEAST_MARK ? state->plan->three_steps / paths : 0;
    for (int32_t entry = 1; entry <= from->count; entry++) {
        float chance = chance_of_last_step(state, entry);
        if (chance == 0) {
            continue;
        }
        int32_t node = from->nodes[entry];
        float before = (float)random_unit(random); /* afresh, since entries share ties */
        float covered = before + chance * pairs_of(past, node);
        for (int32_t point = 1; (float)point <= covered; point++) {
            const node_record *record = history_node(past, node);
            float place = ((float)point - before) / chance;
            if (place < (float)record->ties.count) {
                int32_t beyond = history_ties(past, record)[(int32_t)place].node;
                if (history_keeps_tie(past, history_node(past, beyond), node)) {
                    take(state, beyond);
                }
            }
        }
    }
}

INLINED float missed_beyond_reach(const drawing *state, int32_t node) {
    const node_record *record = history_node(state->from->past, node);
    const tie *ties = history_ties(state->from->past, record);
    float missed = 1;
    for (int32_t i = 0; i < record->ties.count; i++) {
        missed *= 1 - chance_of_last_step(state, reach_entry(state->from, ties[i].node));
    }
    return missed;
}

/* The ties hold all partners unless they are full. */
static void draw_partners(drawing *state, random_stream *random) {
    const history *past = state->from->past;
    int32_t source = state->from->source;
    const role_record *role = history_role(past, source, SENDER);
    if (history_node(past, source)->ties.count < MAX_TIES || role->partners == 0) {
        return;
    }
    int32_t walked = min32(role->partners, PARTNERS_WALKED);
    state->of_partner = fminf(1, state->plan->partners / (float)walked);
    double covered = random_unit(random);
    for (int32_t pair = role->newest_pair; pair >= 0 && walked-- > 0;
         pair = history_next_pair(past, pair, source, SENDER)) {
        state->oldest_walked = pair;
        covered += state->of_partner;
        if (covered >= 1) {
            covered -= 1;
            take(state, pair_partner(history_pair(past, pair), source));
        }
    }
}

/* The first entries are certain. Points then follow at even steps in the logarithm of the age. */
static void draw_latest(drawing *state, random_stream *random) {
    const history *past = state->from->past;
    double held = (double)min64(past->latest_count, LATEST_EVENTS);
    double certain = ceilf(state->plan->latest);
    double growth = exp(1.0 / state->plan->latest);
    double first_point = certain * pow(growth, random_unit(random));
    for (double age = 0; age < held;) {
        int32_t node = history_latest(past, (int32_t)age);
        if (history_latest_age(past, node) == (int32_t)age) {
            take(state, node);
        }
        age = age + 1 < certain ? age + 1 : age < certain ? first_point : age * growth;
    }
}

INLINED float chance_in_latest(const drawing *state, int32_t node) {
    int32_t age = history_latest_age(state->from->past, node);
    if (age < 0 || (float)age < state->plan->latest) {
        return age >= 0 ? 1.0F : 0.0F;
    }
    return state->plan->latest * log_of_1_plus(1 / (float)age);
}

static void draw_in_network(drawing *state, random_stream *random) {
    const history *past = state->from->past;
    bool has_either_end = !past->directed && !past->bipartite;
    for (int32_t i = 0; i < state->plan->popular; i++) {
        const pair_record *pair =
            history_pair(past, (int32_t)random_below(random, past->pairs.count));
        take(state,
             pair->ends[has_either_end ? random_below(random, 2) : !state->is_from_target_side]);
    }
    const int32_t *targets = state->targets->data;
    double stride = fmax(1, (double)state->targets->count / state->plan->any);
    state->of_any = (float)(1 / stride);
    double first = stride > 1 ? stride * random_unit(random) : 0;
    for (int32_t i = 0; first + i * stride < (double)state->targets->count; i++) {
        take(state, targets[(int64_t)(first + i * stride)]);
    }
}

/* log(1 - share), for a share that is drawn again and again. */
INLINED float log_of_missing(float share) {
    return -log_of_1_plus(share / (1.000001F - (share < 1 ? share : 1)));
}

INLINED float chance_of(const drawing *state, int32_t node) {
    const history *past = state->from->past;
    float missed = (1 - chance_in_reach(state, reach_entry(state->from, node))) *
                   (1 - chance_in_latest(state, node)) * (1 - state->of_any);
    if (missed <= 0) {
        return 1;
    }
    missed *= missed_beyond_reach(state, node);
    if (state->of_partner > 0 &&
        history_find(past, state->from->source, node).forward >= state->oldest_walked) {
        missed *= 1 - state->of_partner;
    }
    float ends = (float)past->pairs.count * (past->directed || past->bipartite ? 1.0F : 2.0F);
    float of_pairs = (float)history_role(past, node, RECEIVER)->partners / ends;
    missed *= (float)real_exp((float)state->plan->popular * log_of_missing(of_pairs));
    return 1 - missed > state->of_any ? 1 - missed : state->of_any;
}

VECTORISED void candidates_draw(candidates *drawn, const reach *from, const uint8_t *sides,
                                const candidate_plan *plan, random_stream random) {
    const history *past = from->past;
    drawing state = {drawn, from, sides, plan, .targets = known_targets(past, sides, from->source)};
    drawn->count = 0;
    memset(drawn->slots, 0, sizeof drawn->slots);
    if (state.targets->count <= plan->all || past->pairs.count == 0) {
        for (int64_t i = 0; i < state.targets->count; i++) {
            take(&state, ((const int32_t *)state.targets->data)[i]);
        }
        return;
    }
    state.is_from_target_side = past->bipartite && state.targets == &past->members[0];

    draw_in_reach(&state, &random);
    draw_beyond_reach(&state, &random);
    draw_partners(&state, &random);
    draw_latest(&state, &random);
    draw_in_network(&state, &random);
    for (int32_t i = 0; history_is_large(past) && i < drawn->count; i++) {
        history_prefetch_node(past, drawn->nodes[i]);
    }
    for (int32_t i = 0; history_is_large(past) && i < drawn->count; i++) {
        history_prefetch_ties(past, history_node(past, drawn->nodes[i]));
    }
    for (int32_t i = 0; i < drawn->count; i++) {
        drawn->chances[i] = chance_of(&state, drawn->nodes[i]);
    }
}
