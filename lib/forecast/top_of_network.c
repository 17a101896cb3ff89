/* The likeliest links of the whole network, in the next period.
 *
 * Old pairs are scored in order of promise, and new ones are sought from the sources of most
 * appeal. Each goes a round at a time, until a round falls short. */
#include "forecast/search.h"

enum { PAIRS_PER_ROUND = 2048, PAIRS_PER_TASK = 64, SHORTLIST = 1 << 16, SHORTLIST_PER_RESULT = 8 };
enum { SOURCES_PER_ROUND = 256, PATIENCE = 3 /* rounds in a row without gain */ };

static const double SHORTFALL = 0.5;   /* in log odds, by which old pairs miss the best so far */
static const double LEAST_GAIN = 0.01; /* in log odds, for which more sources are tried */

typedef struct {
    search job;
    top_k *found;      /* by worker; they are gathered in the first */
    keyed_item *round; /* the ends of old pairs, or sources */
    int64_t round_size;
    double *highest; /* by worker, in this round */
    double bar;      /* after the last round */
    thread_team *team;
    progress_sink progress;
} network_search;

/* An undirected pair runs from the lower node or from side 0, unless only that end may be a target.
 */
static ranked_pair orient(const search *job, ranked_pair pair) {
    bool is_backwards =
        job->view.sides != NULL ? job->view.sides[pair.source] != 0 : pair.source > pair.target;
    if (!job->f->past.directed && pair.target >= 0 &&
        (!search_allows(job, pair.target) || (is_backwards && search_allows(job, pair.source)))) {
        return (ranked_pair){pair.score, pair.target, pair.source};
    }
    return pair;
}

/* Gathers the best pairs, and returns the round's highest log odds. */
static double end_round(network_search *all) {
    double highest = -INFINITY;
    for (int32_t worker = 0; worker < all->team->size; worker++) {
        if (worker > 0) {
            top_k_absorb(&all->found[0], &all->found[worker]);
        }
        highest = fmax(highest, all->highest[worker]);
        all->highest[worker] = -INFINITY;
    }
    all->bar = top_k_bar(&all->found[0]);
    return highest;
}

static void score_old_pairs(void *context, int64_t task, int32_t worker) {
    const network_search *all = context;
    for (int64_t i = task * PAIRS_PER_TASK; i < min64(all->round_size, (task + 1) * PAIRS_PER_TASK);
         i++) {
        ranked_pair pair = {0, (int32_t)all->round[i].key, (int32_t)all->round[i].index};
        pair.score =
            search_log_odds(&all->job, &all->job.searchers[worker], pair.source, pair.target);
        all->highest[worker] = fmax(all->highest[worker], pair.score);
        top_k_offer(&all->found[worker], orient(&all->job, pair));
    }
}

static void shortlist_old_pairs(const search *job, top_k *shortlist) {
    const history *past = &job->f->past;
    for (int32_t pair = 0; pair < past->pairs.count; pair++) {
        int32_t a = history_pair(past, pair)->ends[0];
        int32_t b = history_pair(past, pair)->ends[1];
        if (a != b && (search_allows(job, b) || (!past->directed && search_allows(job, a)))) {
            top_k_offer(shortlist, (ranked_pair){pair_promise(past, pair, job->time), a, b});
        }
    }
    top_k_sort(shortlist);
}

static dynemb_status search_old_pairs(network_search *all) {
    search *job = &all->job;
    int64_t most = SHORTLIST + SHORTLIST_PER_RESULT * (int64_t)job->query.top;
    top_k shortlist = top_k_take(&job->pool, min64(most, job->f->past.pairs.count + 1));
    keyed_item *items = pool_take(&job->pool, PAIRS_PER_ROUND, 2 * sizeof *items);
    dynemb_status status = pool_status(&job->pool);
    if (status == DYNEMB_OK) {
        shortlist_old_pairs(job, &shortlist);
    }
    all->round = items;
    for (int64_t first = 0; status == DYNEMB_OK && first < shortlist.count;
         first += PAIRS_PER_ROUND) {
        all->round_size = min64(PAIRS_PER_ROUND, shortlist.count - first);
        for (int64_t i = 0; i < all->round_size; i++) {
            ranked_pair pair = shortlist.pairs[first + i];
            bool leads = period_leads(&job->view, pair.source, pair.target);
            items[i] = (keyed_item){(uint64_t)(leads ? pair.source : pair.target),
                                    .index = leads ? pair.target : pair.source};
        }
        sort_by_key(items, items + PAIRS_PER_ROUND, all->round_size);
        team_for(all->team, divide_up(all->round_size, PAIRS_PER_TASK), score_old_pairs, all);
        double highest = end_round(all);
        if (highest + SHORTFALL < all->bar) {
            break;
        }
        status = progress_report(all->progress, "predicting", first, shortlist.count);
    }
    return status;
}

static void search_one_source(void *context, int64_t item, int32_t worker) {
    const network_search *all = context;
    searcher *own = &all->job.searchers[worker];
    search_from(&all->job, own, (int32_t)all->round[item].index, all->bar);
    for (int64_t i = 0; i < own->best.count; i++) {
        top_k_offer(&all->found[worker], orient(&all->job, own->best.pairs[i]));
    }
}

static dynemb_status search_new_pairs(network_search *all) {
    search *job = &all->job;
    int32_t nodes = job->context->nodes;
    keyed_item *sources = pool_take(&job->pool, nodes, 2 * sizeof *sources);
    if (sources == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t node = 0; node < nodes; node++) {
        float appeal = node_appeal(&job->f->past, node, SENDER, job->time);
        sources[node] = (keyed_item){falling_key(appeal), .index = node};
    }
    sort_by_key(sources, sources + nodes, nodes);
    job->query.only_new = true;
    int32_t failures = 0;
    dynemb_status status = DYNEMB_OK;
    for (int64_t first = 0; status == DYNEMB_OK && first < nodes; first += SOURCES_PER_ROUND) {
        double before = all->bar;
        all->round = sources + first;
        team_for(all->team, min64(SOURCES_PER_ROUND, nodes - first), search_one_source, all);
        end_round(all);
        failures = all->bar < before + LEAST_GAIN ? failures + 1 : 0;
        if (failures == PATIENCE) {
            break;
        }
        status = progress_report(all->progress, "predicting", first, nodes);
    }
    return status;
}

static void write_list(network_search *all, forecast_list *list) {
    top_k *best = &all->found[0];
    top_k_sort(best);
    for (int64_t i = 0; i < best->count && list->count < all->job.query.top; i++) {
        ranked_pair pair = best->pairs[i];
        if (i == 0 || pair.source != best->pairs[i - 1].source ||
            pair.target != best->pairs[i - 1].target) {
            list->sources[list->count] = pair.source;
            list->targets[list->count] = pair.target;
            list->scores[list->count++] = period_probability(pair.score + all->job.shift);
        }
    }
}

dynemb_status forecaster_top_of_network(const forecaster *f, const forecast_context *context,
                                        forecast_query query, forecast_list *list,
                                        thread_team *team, progress_sink progress) {
    list->count = 0;
    if (query.among != NULL && query.among_count == 0) {
        return DYNEMB_OK;
    }
    query.next = false;
    network_search all = {search_open(f, context, query, team->size), .bar = -INFINITY,
                          .team = team, .progress = progress};
    memory_pool *pool = &all.job.pool;
    /* An undirected new pair may be found from both of its ends. */
    int64_t kept = min64((f->past.directed ? 1 : 2) * (int64_t)query.top,
                         context->nodes * (context->nodes + query.among_count) + 1);
    all.found = pool_take(pool, team->size, sizeof *all.found);
    all.highest = pool_take(pool, team->size, sizeof *all.highest);
    for (int32_t worker = 0; !pool->failed && worker < team->size; worker++) {
        all.found[worker] = top_k_take(pool, kept);
        all.highest[worker] = -INFINITY;
    }
    dynemb_status status = pool_status(pool);
    if (status == DYNEMB_OK && !query.only_new) {
        status = search_old_pairs(&all);
    }
    if (status == DYNEMB_OK) {
        status = search_new_pairs(&all);
    }
    if (status == DYNEMB_OK) {
        write_list(&all, list);
    }
    pool_release(pool);
    return status;
}
