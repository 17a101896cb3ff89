/* The scores of given pairs, for the next period. */
#include "forecast/state.h"

/* A batch is sorted by the end that leads each pair, so that its pairs share their reaches. */
enum { PAIRS_PER_BATCH = 1 << 22, PAIRS_PER_TASK = 1024 };

typedef struct {
    reach from;
    real rows[PERCEPTRON_BLOCK * PERIOD_COLUMNS];
} scoring_scratch;

typedef struct {
    const period_odds *odds;
    period_view view;
    double shift;
    const int32_t *sources, *targets;
    double *scores;
    keyed_item *order; /* of the batch's pairs that can link: the leading end, and the place */
    int64_t count;
    scoring_scratch *scratch; /* by worker */
} period_scoring;

static void score_task(void *context, int64_t task, int32_t worker) {
    const period_scoring *job = context;
    scoring_scratch *own = &job->scratch[worker];
    const keyed_item *end = job->order + min64(job->count, (task + 1) * PAIRS_PER_TASK);
    for (const keyed_item *run = job->order + task * PAIRS_PER_TASK; run < end;) {
        int32_t leader = (int32_t)(uint32_t)run->key;
        int32_t others[PERCEPTRON_BLOCK];
        real log_odds[PERCEPTRON_BLOCK];
        matrix rows = {own->rows, 0, PERIOD_COLUMNS};
        for (; rows.rows < min64(PERCEPTRON_BLOCK, end - run) && run[rows.rows].key == run->key;
             rows.rows++) {
            int64_t place = run[rows.rows].index;
            others[rows.rows] =
                job->sources[place] == leader ? job->targets[place] : job->sources[place];
        }
        period_reach(&job->view, &own->from, leader);
        period_describe(&job->view, &own->from, others, rows);
        period_odds_of(job->odds, rows, log_odds);
        for (int64_t i = 0; i < rows.rows; i++, run++) {
            job->scores[run->index] = period_probability(log_odds[i] + job->shift);
        }
    }
}

static void score_batch(period_scoring *job, int64_t first, int64_t count, thread_team *team) {
    job->count = 0;
    for (int64_t place = first; place < first + count; place++) {
        int32_t source = job->sources[place];
        int32_t target = job->targets[place];
        job->scores[place] = 0;
        if (period_can_link(&job->view, source, target)) {
            int32_t leader = period_leads(&job->view, source, target) ? source : target;
            job->order[job->count++] = (keyed_item){.key = (uint32_t)leader, .index = place};
        }
    }
    sort_by_key(job->order, job->order + count, job->count);
    if (count > PAIRS_PER_TASK) {
        team_for(team, divide_up(job->count, PAIRS_PER_TASK), score_task, job);
    } else {
        score_task(job, 0, 0);
    }
}

dynemb_status forecaster_score(const forecaster *f, const forecast_context *context, int64_t count,
                               const int32_t *sources, const int32_t *targets, double *scores,
                               thread_team *team) {
    memory_pool pool = {0};
    period_scoring job = {&f->period.odds,
                          period_head_view(&f->period, &f->past, context),
                          period_head_shift(&f->period, context),
                          sources,
                          targets,
                          .scores = scores};
    job.order = pool_take(&pool, 2 * min64(count, PAIRS_PER_BATCH), sizeof *job.order);
    job.scratch = pool_take(&pool, count > PAIRS_PER_TASK ? team->size : 1, sizeof *job.scratch);
    for (int64_t first = 0; !pool.failed && first < count; first += PAIRS_PER_BATCH) {
        score_batch(&job, first, min64(PAIRS_PER_BATCH, count - first), team);
    }
    dynemb_status status = pool_status(&pool);
    pool_release(&pool);
    return status;
}
