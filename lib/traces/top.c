/* The likeliest links of some nodes, or of the whole network. */
#include "traces/search.h"

#include "base/integers.h"

enum { SHORTLIST = 4096 };        /* the fewest old pairs that are scored in full */
enum { SOURCES_PER_ROUND = 256 }; /* in the search for the network's new pairs */
enum { PAIRS_PER_TASK = 1024 };

static const double LEAST_GAIN = 0.01; /* in log odds, for which another round is tried */

static void write_pair(const forecast_list *list, int64_t place, ranked_pair pair) {
    list->sources[place] = pair.source;
    list->targets[place] = pair.target;
    list->scores[place] = trace_margin_probability(pair.score);
}

/* ---- Of each node ---- */

typedef struct {
    search job;
    const int32_t *sources;
    int32_t top;
    forecast_list *list; /* `top` places for each source; a source of -1 ends them early */
} node_search;

static void search_one_node(void *context, int64_t item, int32_t worker) {
    const node_search *all = context;
    searcher *own = &all->job.searchers[worker];
    own->best.count = 0;
    trace_search_from(&all->job, own, all->sources[item]);
    top_k_sort(&own->best);
    for (int64_t i = 0; i < own->best.count; i++) {
        write_pair(all->list, item * all->top + i, own->best.pairs[i]);
    }
    if (own->best.count < all->top) {
        all->list->sources[item * all->top + own->best.count] = -1;
    }
}

dynemb_status trace_forecaster_top_of_nodes(const trace_forecaster *f, forecast_query query,
                                            int64_t count, const int32_t *nodes,
                                            forecast_list *list, thread_team *team) {
    list->count = 0;
    node_search all = {trace_search_open(f, query, min32(query.top, f->view.nodes), team->size),
                       nodes, query.top, list};
    if (all.job.pool.failed) {
        return trace_search_close(&all.job);
    }
    all.job.breadth = BREADTH + BREADTH_PER_RESULT * (int64_t)query.top;
    team_for(team, count, search_one_node, &all);
    for (int64_t first = 0; first < count * query.top; first += query.top) {
        for (int64_t i = first; i < first + query.top && list->sources[i] >= 0; i++) {
            list->sources[list->count] = list->sources[i];
            list->targets[list->count] = list->targets[i];
            list->scores[list->count++] = list->scores[i];
        }
    }
    return trace_search_close(&all.job);
}

/* ---- Of the network ---- */

typedef struct {
    search job;
    top_k *shortlists;      /* by worker; they are gathered in the first, as are the best pairs */
    const int32_t *sources; /* of this round */
} network_search;

static void shortlist_old_pairs(void *context, int64_t task, int32_t worker) {
    const network_search *all = context;
    const outlook *view = &all->job.f->view;
    int64_t end = min64(view->history->count, (task + 1) * PAIRS_PER_TASK);
    for (int64_t pair = task * PAIRS_PER_TASK; pair < end; pair++) {
        int32_t lower = pair_lower(view->history->keys[pair]);
        int32_t higher = pair_higher(view->history->keys[pair]);
        if (trace_search_allows(&all->job, lower) || trace_search_allows(&all->job, higher)) {
            pair_features features;
            describe_roughly(view, lower, higher, pair, &features);
            top_k_offer(&all->shortlists[worker],
                        (ranked_pair){forecast_margin(all->job.f, &features), lower, higher});
        }
    }
}

static void offer_old_pair(void *context, int64_t item, int32_t worker) {
    const network_search *all = context;
    ranked_pair pair = all->shortlists[0].pairs[item];
    trace_search_offer(&all->job, &all->job.searchers[worker], pair.source, pair.target);
}

/* Paths cost the most, and say little about a pair that has a history of its own. */
static void search_old_pairs(network_search *all, thread_team *team) {
    int64_t pairs = all->job.f->view.history->count;
    team_for(team, divide_up(pairs, PAIRS_PER_TASK), shortlist_old_pairs, all);
    for (int32_t worker = 1; worker < team->size; worker++) {
        top_k_absorb(&all->shortlists[0], &all->shortlists[worker]);
    }
    team_for(team, all->shortlists[0].count, offer_old_pair, all);
}

static void offer_new_pairs(void *context, int64_t item, int32_t worker) {
    const network_search *all = context;
    trace_search_from(&all->job, &all->job.searchers[worker], all->sources[item]);
}

/* Gathers the best pairs, and gives the margin that another must beat to join them. */
static double gather_best(const search *job, int32_t workers) {
    top_k *best = &job->searchers[0].best;
    for (int32_t worker = 1; worker < workers; worker++) {
        top_k_absorb(best, &job->searchers[worker].best);
    }
    return best->count == best->capacity ? best->pairs[0].score : -INFINITY;
}

/* Takes sources in order of appeal, until a whole round of them has hardly raised the bar. */
static void search_new_pairs(network_search *all, thread_team *team) {
    int32_t nodes = all->job.f->view.nodes;
    double bar = -INFINITY;
    for (int32_t first = 0; first < nodes; first += SOURCES_PER_ROUND) {
        all->sources = all->job.f->by_appeal + first;
        team_for(team, min32(SOURCES_PER_ROUND, nodes - first), offer_new_pairs, all);
        double raised = gather_best(&all->job, team->size);
        if (raised < bar + LEAST_GAIN) {
            break;
        }
        bar = raised;
    }
}

dynemb_status trace_forecaster_top_of_network(const trace_forecaster *f, forecast_query query,
                                              forecast_list *list, thread_team *team) {
    int64_t nodes = f->view.nodes;
    int64_t extra = BREADTH_PER_RESULT * (int64_t)query.top;
    list->count = 0;
    /* A new pair may be found from both of its ends. */
    network_search all = {.job = trace_search_open(
                              f, query, min64(2 * (int64_t)query.top, nodes * nodes), team->size)};
    search *job = &all.job;
    all.shortlists = pool_take(&job->pool, team->size, sizeof *all.shortlists);
    for (int32_t worker = 0; !job->pool.failed && worker < team->size; worker++) {
        all.shortlists[worker] =
            top_k_take(&job->pool, min64(SHORTLIST + extra, f->view.history->count + 1));
    }
    if (job->pool.failed || (query.among != NULL && query.among_count == 0)) {
        return trace_search_close(job);
    }
    job->whole_network = true;
    if (!query.only_new) {
        search_old_pairs(&all, team);
    }
    job->only_new = true;
    job->breadth = BREADTH + extra / max64(1, min64(nodes, SOURCES_PER_ROUND));
    search_new_pairs(&all, team);

    top_k *best = &job->searchers[0].best;
    top_k_sort(best);
    for (int64_t i = 0; i < best->count && list->count < query.top; i++) {
        ranked_pair pair = best->pairs[i];
        if (i == 0 || pair.source != best->pairs[i - 1].source ||
            pair.target != best->pairs[i - 1].target) {
            write_pair(list, list->count++, pair);
        }
    }
    return trace_search_close(job);
}
