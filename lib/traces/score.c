/* Scores of given pairs. They are grouped by one end, whose paths are then walked once. */
#include "traces/state.h"

#include "base/integers.h"

enum { PAIRS_PER_TASK = 2048, PAIRS_PER_ROUND = 1 << 22 };

typedef struct {
    const trace_forecaster *f;
    keyed_item *pairs; /* keyed by one end; the index is (place << 32) + the other end */
    int64_t count;
    uint8_t *uses; /* by node: how many of the pairs have it, up to 255 */
    reach *reaches;
    double *scores;
} scoring;

static int32_t other_end(keyed_item pair) {
    return (int32_t)(pair.index & INT32_MAX);
}

/* Asks the cache for the memory of a pair that will be scored soon. */
static void prefetch_memory(const outlook *view, keyed_item pair) {
    int64_t place = outlook_find_pair(view, (int32_t)pair.key, other_end(pair));
    if (place >= 0) {
        __builtin_prefetch(matrix_row(view->history->traces, place));
        __builtin_prefetch(&view->history->spans[place]);
    }
}

static void score_pairs(void *context, int64_t task, int32_t worker) {
    const scoring *job = context;
    int64_t end = min64(job->count, (task + 1) * PAIRS_PER_TASK);
    for (int64_t i = task * PAIRS_PER_TASK; i < end; i++) {
        outlook_prefetch_node(&job->f->view, other_end(job->pairs[min64(i + 6, end - 1)]));
        outlook_prefetch_ties(&job->f->view, other_end(job->pairs[min64(i + 2, end - 1)]));
        prefetch_memory(&job->f->view, job->pairs[min64(i + 2, end - 1)]);
        keyed_item pair = job->pairs[i];
        pair_features features;
        trace_describe_pair(&job->reaches[worker], (int32_t)pair.key, other_end(pair), &features);
        job->scores[pair.index >> 32] =
            trace_margin_probability(forecast_margin(job->f, &features));
    }
}

static void count_uses(const scoring *job, int64_t count, const int32_t *nodes) {
    for (int64_t i = 0; i < count; i++) {
        if (nodes[i] >= 0 && job->uses[nodes[i]] < UINT8_MAX) {
            job->uses[nodes[i]]++;
        }
    }
}

/* In ties read. The walk from `source` is shared with its other pairs. */
static int32_t walking_cost(const scoring *job, int32_t source, int32_t target) {
    const outlook *view = &job->f->view;
    return STRONG * outlook_strong_ties(view, source) / job->uses[source] +
           outlook_strong_ties(view, target);
}

/* Lists the pairs that can link, and scores the others. */
static void list_pairs(scoring *job, int64_t count, const int32_t *sources,
                       const int32_t *targets) {
    const outlook *view = &job->f->view;
    count_uses(job, count, sources);
    count_uses(job, count, targets);
    job->count = 0;
    for (int64_t i = 0; i < count; i++) {
        int32_t a = sources[i];
        int32_t b = targets[i];
        if (a < 0 || b < 0) {
            job->scores[i] = NAN;
        } else if (!outlook_can_link(view, a, b)) {
            job->scores[i] = 0;
        } else {
            int32_t first = walking_cost(job, a, b) <= walking_cost(job, b, a) ? a : b;
            job->pairs[job->count++] =
                (keyed_item){.key = (uint64_t)first, .index = i << 32 | (a + b - first)};
        }
    }
}

dynemb_status trace_forecaster_score(const trace_forecaster *f, int64_t count,
                                     const int32_t *sources, const int32_t *targets, double *scores,
                                     thread_team *team) {
    memory_pool pool = {0};
    int64_t most = min64(count, PAIRS_PER_ROUND);
    scoring job = {.f = f, .reaches = trace_reaches_take(&pool, &f->view, team->size)};
    job.pairs = pool_take(&pool, most, sizeof *job.pairs);
    job.uses = pool_take(&pool, f->view.nodes, sizeof *job.uses);
    keyed_item *scratch = pool_take(&pool, most, sizeof *scratch);
    for (int64_t first = 0; !pool.failed && first < count; first += most) {
        job.scores = scores + first;
        list_pairs(&job, min64(most, count - first), sources + first, targets + first);
        sort_by_key(job.pairs, scratch, job.count);
        team_for(team, divide_up(job.count, PAIRS_PER_TASK), score_pairs, &job);
    }
    dynemb_status status = pool_status(&pool);
    pool_release(&pool);
    return status;
}
