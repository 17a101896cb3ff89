#include "traces/search.h"

#include "base/integers.h"

enum { LEADS = 32 }; /* the nearest nodes, whose own ties are tried */

/* A key that sorts higher margins first. */
static uint64_t descending_key(double margin) {
    return (uint64_t)(16384 * (128 - fmax(-127, fmin(127, margin))));
}

dynemb_status rank_by_appeal(trace_forecaster *f) {
    outlook *view = &f->view;
    memory_pool work = {0};
    keyed_item *order = pool_take(&work, view->nodes, sizeof *order);
    keyed_item *scratch = pool_take(&work, view->nodes, sizeof *scratch);
    f->by_appeal = pool_take(&view->pool, view->nodes, sizeof *f->by_appeal);
    bool failed = work.failed || view->pool.failed;
    if (!failed) {
        /* The stranger is the end of the middle tie: a node of typical activity. */
        int32_t strangers[2] = {0};
        if (view->history->count > 0) {
            uint64_t key = view->history->keys[view->history->count / 2];
            strangers[outlook_side(view, pair_lower(key))] = pair_higher(key);
            strangers[outlook_side(view, pair_higher(key))] = pair_lower(key);
        }
        for (int32_t node = 0; node < view->nodes; node++) {
            pair_features features;
            describe_roughly(view, node, strangers[outlook_side(view, node)], -1, &features);
            order[node] =
                (keyed_item){.key = descending_key(forecast_margin(f, &features)), .index = node};
        }
        sort_by_key(order, scratch, view->nodes);
        for (int32_t i = 0; i < view->nodes; i++) {
            f->by_appeal[i] = (int32_t)order[i].index;
        }
    }
    pool_release(&work);
    return failed ? DYNEMB_NO_MEMORY : DYNEMB_OK;
}

/* The network's pairs run from the lower node or from the source side, unless only that end may be
 * a target. */
static ranked_pair orient(const search *job, ranked_pair pair) {
    const outlook *view = &job->f->view;
    bool backwards =
        view->sides != NULL ? view->sides[pair.source] != 0 : pair.source > pair.target;
    if (!trace_search_allows(job, pair.target) ||
        (backwards && trace_search_allows(job, pair.source))) {
        return (ranked_pair){pair.score, pair.target, pair.source};
    }
    return pair;
}

void trace_search_offer(const search *job, searcher *own, int32_t source, int32_t target) {
    pair_features features;
    trace_describe_pair(own->from, source, target, &features);
    ranked_pair pair = {forecast_margin(job->f, &features), source, target};
    top_k_offer(&own->best, job->whole_network ? orient(job, pair) : pair);
}

/* True if the target may be in the answer, whether or not it was tried before. */
static bool try_target(const search *job, searcher *own, int32_t source, int32_t target) {
    const outlook *view = &job->f->view;
    if (!trace_search_allows(job, target) || !outlook_can_link(view, source, target) ||
        (job->only_new && outlook_find_pair(view, source, target) >= 0)) {
        return false;
    }
    if (own->tried[target] == 0) {
        own->tried[target] = 1;
        own->trail[own->trail_length++] = target;
        trace_search_offer(job, own, source, target);
    }
    return true;
}

static void try_ties(const search *job, searcher *own, int32_t source, int32_t of, int64_t most) {
    const tie *ties = outlook_ties(&job->f->view, of);
    int64_t count = min64(most, outlook_degree(&job->f->view, of));
    for (int64_t i = 0; i < count; i++) {
        try_target(job, own, source, ties[i].node);
    }
}

void trace_search_from(const search *job, searcher *own, int32_t source) {
    const outlook *view = &job->f->view;
    reach *from = own->from;
    trace_reach_move(from, source);
    if (!job->only_new) {
        try_ties(job, own, source, source, job->allowed != NULL ? INT64_MAX : job->breadth);
    }
    own->leads.count = 0;
    for (int32_t entry = 1; entry <= from->count; entry++) {
        outlook_prefetch_node(view, from->nodes[min32(entry + 6, from->count)]);
        outlook_prefetch_ties(view, from->nodes[min32(entry + 2, from->count)]);
        const path_sums *sums = &from->sums[entry];
        double strength = sums->one[LONG] + sums->two[LONG];
        if (outlook_side(view, from->nodes[entry]) == outlook_side(view, source)) {
            top_k_offer(&own->leads, (ranked_pair){strength, source, from->nodes[entry]});
        }
        try_target(job, own, source, from->nodes[entry]);
    }
    for (int64_t i = 0; i < own->leads.count; i++) {
        try_ties(job, own, source, own->leads.pairs[i].target, STRONG);
    }
    for (int64_t i = 0, found = 0; i < job->target_count && found < job->breadth; i++) {
        found += try_target(job, own, source, job->targets[i]);
    }
    while (own->trail_length > 0) {
        own->tried[own->trail[--own->trail_length]] = 0;
    }
}

static void restrict_targets(search *job, forecast_query query) {
    int32_t nodes = job->f->view.nodes;
    job->allowed = pool_take(&job->pool, nodes, sizeof *job->allowed);
    int32_t *targets = pool_take(&job->pool, nodes, sizeof *targets);
    if (job->pool.failed) {
        return;
    }
    for (int64_t i = 0; i < query.among_count; i++) {
        job->allowed[query.among[i]] = 1;
    }
    job->targets = targets;
    job->target_count = 0;
    for (int32_t i = 0; i < nodes; i++) {
        if (job->allowed[job->f->by_appeal[i]] != 0) {
            targets[job->target_count++] = job->f->by_appeal[i];
        }
    }
}

search trace_search_open(const trace_forecaster *f, forecast_query query, int64_t kept,
                         int32_t workers) {
    int32_t nodes = f->view.nodes;
    search job = {.f = f, .only_new = query.only_new};
    job.targets = f->by_appeal;
    job.target_count = nodes;
    if (query.among != NULL) {
        restrict_targets(&job, query);
    }
    reach *reaches = trace_reaches_take(&job.pool, &f->view, workers);
    job.searchers = pool_take(&job.pool, workers, sizeof *job.searchers);
    for (int32_t i = 0; !job.pool.failed && i < workers; i++) {
        searcher *own = &job.searchers[i];
        own->from = &reaches[i];
        own->tried = pool_take(&job.pool, nodes, sizeof *own->tried);
        own->trail = pool_take(&job.pool, nodes, sizeof *own->trail);
        own->best = top_k_take(&job.pool, max64(1, kept));
        own->leads = top_k_take(&job.pool, LEADS);
    }
    return job;
}

dynemb_status trace_search_close(search *job) {
    dynemb_status status = pool_status(&job->pool);
    pool_release(&job->pool);
    return status;
}
