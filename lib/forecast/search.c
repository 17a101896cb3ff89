#include "forecast/search.h"

/* These were tuned for lists that hold 99% of the true best, at the least cost. */
enum { BLOCK = 32, LEADS = 32 };
static const double SHORTFALL = 1; /* in log odds, by which a block misses the best so far */
static const int32_t PATIENCE = 2; /* such blocks in a row end a group */

_Static_assert(LEADS *MAX_TIES <= GROUP_CAPACITY, "the ties of all leads fit in a group");

/* ---- Scoring ---- */

static void find_log_odds(const search *job, searcher *own, int64_t count, const int32_t *targets,
                          real *log_odds) {
    matrix rows = {own->rows, count, PERIOD_COLUMNS};
    period_describe(&job->view, &own->scorer.from, targets, rows);
    period_odds_of(&job->f->period.odds, rows, log_odds);
}

double search_log_odds(const search *job, searcher *own, int32_t source, int32_t target) {
    bool leads = period_leads(&job->view, source, target);
    real log_odds = 0;
    period_reach(&job->view, &own->scorer.from, leads ? source : target);
    find_log_odds(job, own, 1, leads ? &target : &source, &log_odds);
    return log_odds;
}

/* Returns the highest logit. */
static double score_block(const search *job, searcher *own, int64_t count, const int32_t *targets) {
    real logits[BLOCK];
    if (job->query.next) {
        next_scorer_logits(&own->scorer, count, targets, logits);
    } else {
        find_log_odds(job, own, count, targets, logits);
    }
    double highest = -INFINITY;
    for (int64_t i = 0; i < count; i++) {
        ranked_pair pair = {logits[i], own->source, targets[i]};
        highest = pair.score > highest ? pair.score : highest;
        top_k_offer(&own->best, pair);
        top_k_offer(&own->finalists, pair);
    }
    return highest;
}

static bool is_candidate(const search *job, const searcher *own, int32_t target) {
    bool takes_loops = job->query.next && job->f->past.directed;
    return !has_bit(own->tried, target) && search_allows(job, target) &&
           search_side(job, target) == own->side && (target != own->source || takes_loops);
}

/* Marks a candidate as tried. False if it is none, or is left out as a partner. */
static bool admit(const search *job, searcher *own, int32_t target) {
    if (!is_candidate(job, own, target)) {
        return false;
    }
    set_bit(own->tried, target);
    own->trail[own->trail_length++] = target;
    return !job->query.only_new || history_find(&job->f->past, own->source, target).forward < 0;
}

static void try_in_order(const search *job, searcher *own, node_list targets) {
    int32_t failures = 0;
    for (int64_t next = 0; next < targets.count && (failures < PATIENCE || job->is_exhaustive);) {
        int32_t block[BLOCK];
        int64_t count = 0;
        for (; count < BLOCK && next < targets.count; next++) {
            block[count] = targets.nodes[next];
            count += admit(job, own, targets.nodes[next]);
        }
        double highest = score_block(job, own, count, block);
        failures = highest + SHORTFALL < fmax(own->floor, top_k_bar(&own->best)) ? failures + 1 : 0;
    }
}

/* Sorts the group, and returns how many of its members there is room to keep. */
static int64_t sort_group(const search *job, searcher *own, int64_t count) {
    sort_by_key(own->group, own->scratch, count);
    return min64(count, job->group_capacity);
}

static void try_group(const search *job, searcher *own, int64_t count) {
    node_list targets = {own->queue, sort_group(job, own, count)};
    for (int64_t i = 0; i < targets.count; i++) {
        targets.nodes[i] = (int32_t)own->group[i].index;
    }
    try_in_order(job, own, targets);
}

/* ---- The groups ---- */

VECTORISED float pair_promise(const history *past, int32_t pair, double time) {
    trace events = history_pair_trace(past, pair);
    float periods = (float)__builtin_popcount(events.periods) + (float)events.periods * 0x1p-30F;
    float age = (float)fmin(fmax(time - events.last, 0), 1e6);
    return periods * sqrtf(sqrtf((float)events.count + 1)) / (0.5F + age);
}

/* Those that the source went to, or in a directed network those that came to it. */
static void try_partners(const search *job, searcher *own, node_role role) {
    const history *past = &job->f->past;
    int64_t count = 0;
    for (int32_t pair = history_role(past, own->source, role)->newest_pair; pair >= 0;
         pair = history_next_pair(past, pair, own->source, role)) {
        int32_t partner = pair_partner(history_pair(past, pair), own->source);
        if (is_candidate(job, own, partner)) {
            count = count == 2 * job->group_capacity ? sort_group(job, own, count) : count;
            own->group[count++] =
                (keyed_item){falling_key(pair_promise(past, pair, job->time)), .index = partner};
        }
    }
    try_group(job, own, count);
}

static float path_strength(const path_sums *paths) {
    return paths->two[STEP_PLAIN] + 4 * paths->two[STEP_RECENT];
}

static void try_reach(const search *job, searcher *own) {
    const history *past = &job->f->past;
    const reach *from = &own->scorer.from;
    int64_t count = 0;
    for (int32_t entry = 1; entry <= from->count; entry++) {
        int32_t node = from->nodes[entry];
        if (is_candidate(job, own, node)) {
            const reach_marks *marks = &from->marks[entry];
            float damping = history_damping(past, node); /* which the paths hold squared */
            float strength =
                path_strength(&from->paths[entry]) / (damping * damping * damping + 1e-15F);
            strength += marks->tie_rank + marks->follows[FOLLOWS_ANY_AT_ONCE] +
                        marks->follows[FOLLOWS_ANY_SOON];
            own->group[count++] = (keyed_item){falling_key(strength), .index = node};
        }
    }
    try_group(job, own, count);
}

/* The ties of the nodes that are most like the source. */
static void try_three_steps(const search *job, searcher *own) {
    const history *past = &job->f->past;
    const reach *from = &own->scorer.from;
    ranked_pair heap[LEADS];
    top_k leads = {heap, 0, LEADS};
    for (int32_t entry = 1; entry <= from->count; entry++) {
        float strength = path_strength(&from->paths[entry]);
        if (strength > 0 && strength >= top_k_bar(&leads)) {
            top_k_offer(&leads, (ranked_pair){strength, 0, from->nodes[entry]});
        }
    }
    int64_t count = 0;
    for (int64_t i = 0; i < leads.count; i++) {
        const node_record *lead = history_node(past, heap[i].target);
        const tie *ties = history_ties(past, lead);
        for (int32_t j = 0; j < lead->ties.count; j++) {
            if (is_candidate(job, own, ties[j].node)) {
                step_weights step = tie_step(ties[j], (float)job->time);
                float strength = (float)heap[i].score * (step[STEP_PLAIN] + 4 * step[STEP_RECENT]);
                strength /= history_damping(past, ties[j].node) + 1e-6F;
                own->group[count++] = (keyed_item){falling_key(strength), .index = ties[j].node};
            }
        }
    }
    try_group(job, own, count);
}

/* For a list that the groups could not fill. */
static void try_the_rest(const search *job, searcher *own) {
    int64_t count = job->query.among != NULL ? job->query.among_count : job->context->nodes;
    for (int64_t i = 0; i < count && own->best.count < own->best.capacity; i++) {
        int32_t target = job->query.among != NULL ? job->query.among[i] : (int32_t)i;
        if (target >= 0 && admit(job, own, target)) {
            score_block(job, own, 1, &target);
        }
    }
}

static void try_groups(const search *job, searcher *own) {
    if (job->is_exhaustive) {
        try_in_order(job, own, job->appealing[own->side]);
        return;
    }
    if (!job->query.only_new) {
        try_partners(job, own, SENDER);
    }
    if (job->f->past.directed) {
        try_partners(job, own, RECEIVER);
    }
    try_reach(job, own);
    try_in_order(job, own, job->appealing[own->side]);
    try_in_order(job, own, job->latest);
    try_three_steps(job, own);
    if (own->floor == -INFINITY) {
        try_the_rest(job, own);
    }
}

/* Where the source does not lead, the log odds so far were estimates. */
static void rescore_finalists(const search *job, searcher *own) {
    top_k_sort(&own->finalists);
    own->best.count = 0;
    for (int64_t i = 0; i < own->finalists.count; i++) {
        ranked_pair pair = own->finalists.pairs[i];
        if (pair.score + SHORTFALL < fmax(own->floor, top_k_bar(&own->best))) {
            break;
        }
        if (!period_leads(&job->view, pair.source, pair.target)) {
            pair.score = search_log_odds(job, own, pair.source, pair.target);
        }
        top_k_offer(&own->best, pair);
    }
}

void search_from(const search *job, searcher *own, int32_t source, double floor) {
    own->source = source;
    own->side = job->view.sides != NULL ? 1 - search_side(job, source) : 0;
    own->floor = floor;
    own->best.count = own->finalists.count = 0;
    if (job->query.next) {
        next_scorer_move(&own->scorer, job->f, job->context, source, job->query.at);
    } else {
        period_reach(&job->view, &own->scorer.from, source);
    }
    for (int64_t i = 0; i < job->newcomers[own->side].count; i++) {
        score_block(job, own, 1, &job->newcomers[own->side].nodes[i]);
    }
    try_groups(job, own);
    if (!job->query.next) {
        rescore_finalists(job, own);
    }
    while (own->trail_length > 0) {
        own->tried[own->trail[--own->trail_length] / 64] = 0;
    }
}
