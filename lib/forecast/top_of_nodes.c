/* The likeliest targets of each of some nodes. */
#include "forecast/search.h"

enum { NODES_PER_REPORT = 256 };

typedef struct {
    search job;
    const int32_t *sources;
    forecast_list *list; /* `top` places for each source; a score of -1 ends them early */
    int64_t first;       /* source of this round */
} node_search;

static void search_one_node(void *context, int64_t item, int32_t worker) {
    const node_search *all = context;
    const search *job = &all->job;
    searcher *own = &job->searchers[worker];
    int64_t start = (all->first + item) * job->query.top;
    search_from(job, own, all->sources[all->first + item], -INFINITY);
    top_k_sort(&own->best);
    for (int64_t i = 0; i < own->best.count; i++) {
        ranked_pair pair = own->best.pairs[i];
        all->list->targets[start + i] = pair.target;
        all->list->scores[start + i] = job->query.next
                                           ? next_scorer_probability(&own->scorer, (real)pair.score)
                                           : period_probability(pair.score + job->shift);
    }
    if (own->best.count < job->query.top) {
        all->list->scores[start + own->best.count] = -1;
    }
}

static void close_gaps(forecast_list *list, int64_t count, const int32_t *nodes, int32_t top) {
    for (int64_t node = 0; node < count; node++) {
        int32_t source = nodes[node];
        for (int64_t i = node * top; i < (node + 1) * top && list->scores[i] >= 0; i++) {
            list->sources[list->count] = source;
            list->targets[list->count] = list->targets[i];
            list->scores[list->count++] = list->scores[i];
        }
    }
}

dynemb_status forecaster_top_of_nodes(const forecaster *f, const forecast_context *context,
                                      forecast_query query, int64_t count, const int32_t *nodes,
                                      forecast_list *list, thread_team *team,
                                      progress_sink progress) {
    list->count = 0;
    node_search all = {search_open(f, context, query, count > 1 ? team->size : 1), nodes, list, 0};
    dynemb_status status = pool_status(&all.job.pool);
    int64_t round = (int64_t)NODES_PER_REPORT * team->size;
    for (; status == DYNEMB_OK && all.first < count; all.first += round) {
        if (count > 1) {
            team_for(team, min64(round, count - all.first), search_one_node, &all);
        } else {
            search_one_node(&all, 0, 0);
        }
        status = progress_report(progress, "predicting", min64(all.first + round, count), count);
    }
    if (status == DYNEMB_OK) {
        close_gaps(list, count, nodes, query.top);
    }
    pool_release(&all.job.pool);
    return status;
}
