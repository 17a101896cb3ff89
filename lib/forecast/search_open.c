/* What a search works out once for all its sources. */
#include "forecast/search.h"

enum { FEW_TARGETS = 512 };          /* are all scored */
enum { FEW_NODES = 2 * FAVOURITES }; /* are all ranked by appeal */
enum { LONG_LIST = FAVOURITES / 16, APPEALING_PER_RESULT = 16, FINALISTS_PER_RESULT = 3 };

static void offer_appealing(const search *job, top_k best[2], int32_t node) {
    uint64_t *offered = job->searchers[0].tried;
    if (node >= 0 && !has_bit(offered, node)) {
        set_bit(offered, node);
        float appeal = node_appeal(&job->f->past, node, RECEIVER, job->time);
        top_k_offer(&best[search_side(job, node)], (ranked_pair){appeal, 0, node});
    }
}

static void offer_all_appealing(const search *job, top_k best[2]) {
    const forecast_query *query = &job->query;
    if (query->among != NULL) {
        for (int64_t i = 0; i < query->among_count; i++) {
            offer_appealing(job, best, query->among[i]);
        }
    } else if (job->context->nodes <= FEW_NODES || query->top > LONG_LIST) {
        for (int32_t node = 0; node < job->context->nodes; node++) {
            offer_appealing(job, best, node);
        }
    } else {
        for (int32_t side = 0; side < 2; side++) {
            for (int64_t i = 0; i < job->f->favourites.counts[side]; i++) {
                offer_appealing(job, best, job->f->favourites.nodes[side][i]);
            }
        }
        for (int64_t i = 0; i < job->latest.count; i++) {
            offer_appealing(job, best, job->latest.nodes[i]);
        }
    }
}

static void list_latest(search *job) {
    const history *past = &job->f->past;
    job->latest.nodes = pool_take(&job->pool, LATEST_EVENTS, sizeof(int32_t));
    for (int32_t age = 0; !job->pool.failed && age < min64(past->latest_count, LATEST_EVENTS);
         age++) {
        int32_t node = history_latest(past, age);
        if (history_latest_age(past, node) == age && history_holds(past, node)) {
            job->latest.nodes[job->latest.count++] = node;
        }
    }
}

/* They all score alike, so a list takes the lowest. */
static void list_newcomers(search *job) {
    int64_t asked = job->query.among != NULL ? job->query.among_count : 0;
    keyed_item *rows = pool_take(&job->pool, asked, 2 * sizeof *rows);
    int64_t count = 0;
    for (int64_t i = 0; rows != NULL && i < asked; i++) {
        int32_t row = job->query.among[i];
        if (row < 0) {
            rows[count++] = (keyed_item){.key = (uint32_t)row, .index = row};
        }
    }
    for (int32_t side = 0; side < 2; side++) {
        job->newcomers[side].nodes = pool_take(&job->pool, count, sizeof(int32_t));
    }
    if (job->pool.failed) {
        return;
    }
    sort_by_key(rows, rows + count, count);
    for (int64_t i = 0; i < count; i++) {
        node_list *list = &job->newcomers[search_side(job, (int32_t)rows[i].index)];
        if (list->count < job->query.top && (i == 0 || rows[i].key != rows[i - 1].key)) {
            list->nodes[list->count++] = (int32_t)rows[i].index;
        }
    }
}

static void list_appealing(search *job) {
    int32_t nodes = job->context->nodes;
    int64_t most = min64(nodes + 1, FEW_NODES + APPEALING_PER_RESULT * (int64_t)job->query.top);
    top_k best[2];
    for (int32_t side = 0; side < 2; side++) {
        best[side] = top_k_take(&job->pool, most);
        job->appealing[side].nodes = pool_take(&job->pool, most, sizeof(int32_t));
    }
    if (job->pool.failed) {
        return;
    }
    offer_all_appealing(job, best);
    memset(job->searchers[0].tried, 0, (size_t)divide_up(nodes, 64) * sizeof(uint64_t));
    for (int32_t side = 0; side < 2; side++) {
        top_k_sort(&best[side]);
        job->appealing[side].count = best[side].count;
        for (int64_t i = 0; i < best[side].count; i++) {
            job->appealing[side].nodes[i] = best[side].pairs[i].target;
        }
    }
}

search search_open(const forecaster *f, const forecast_context *context, forecast_query query,
                   int32_t workers) {
    search job = {f, context, query, .view = period_head_view(&f->period, &f->past, context)};
    job.time = query.next ? next_event_time(&f->past, context->time, query.at) : job.view.time;
    job.is_exhaustive = (query.among != NULL ? query.among_count : context->nodes) <= FEW_TARGETS;
    job.shift = period_head_shift(&f->period, context);
    int64_t words = divide_up(context->nodes, 64);
    int64_t top =
        max64(1, min64(query.top, query.among != NULL ? query.among_count : context->nodes));
    job.group_capacity = GROUP_CAPACITY + 4 * top;
    job.searchers = pool_take(&job.pool, workers, sizeof *job.searchers);
    for (int32_t i = 0; !job.pool.failed && i < workers; i++) {
        searcher *own = &job.searchers[i];
        own->tried = pool_take(&job.pool, words, sizeof *own->tried);
        own->trail = pool_take(&job.pool, context->nodes, sizeof *own->trail);
        own->group = pool_take(&job.pool, 2 * job.group_capacity, sizeof *own->group);
        own->scratch = pool_take(&job.pool, 2 * job.group_capacity, sizeof *own->scratch);
        own->queue = pool_take(&job.pool, job.group_capacity, sizeof *own->queue);
        own->best = top_k_take(&job.pool, top);
        own->finalists = top_k_take(&job.pool, FINALISTS_PER_RESULT * top + 16);
    }
    job.allowed = query.among != NULL ? pool_take(&job.pool, words, sizeof *job.allowed) : NULL;
    for (int64_t i = 0; job.allowed != NULL && i < query.among_count; i++) {
        if (query.among[i] >= 0) {
            set_bit(job.allowed, query.among[i]);
        }
    }
    list_newcomers(&job);
    list_latest(&job);
    list_appealing(&job);
    return job;
}
