#include "forecast/next_scorer.h"

#include "base/sort.h"
#include "forecast/state.h"

/* Tuned on validation events, for sums near 1 at the least cost. */
static const candidate_plan NORMALISER = {.ties = MAX_TIES,
                                          .recent = RECENT_TARGETS,
                                          .two_steps = 32,
                                          .follows = 24,
                                          .three_steps = 48,
                                          .partners = 32,
                                          .latest = 32,
                                          .popular = 24,
                                          .any = 48,
                                          .all = 256};

double next_event_time(const history *past, const timeline *line, double at) {
    return fmax(history_time(line, at), past->newest + past->grain);
}

static void find_logits(next_scorer *scorer, int64_t count, const int32_t *targets, real *logits) {
    for (int64_t done = 0; done < count; done += PERCEPTRON_BLOCK) {
        matrix rows = {scorer->rows, min64(PERCEPTRON_BLOCK, count - done), EVENT_FEATURES};
        features_describe_events(&scorer->from, scorer->vectors, rows.rows, targets + done,
                                 rows.data);
        perceptron_forward(scorer->network, rows, logits + done);
    }
}

void next_scorer_logits(next_scorer *scorer, int64_t count, const int32_t *targets, real *logits) {
    enum { AT_ONCE = 4 * PERCEPTRON_BLOCK };
    for (int64_t next = 0; next < count;) {
        int32_t others[AT_ONCE];
        int64_t places[AT_ONCE];
        real found[AT_ONCE];
        int32_t waiting = 0;
        for (; next < count && waiting < AT_ONCE; next++) {
            int32_t place = candidate_place(&scorer->drawn, targets[next]);
            if (place >= 0) {
                logits[next] = scorer->drawn_logits[place];
            } else {
                places[waiting] = next;
                others[waiting++] = targets[next];
            }
        }
        find_logits(scorer, waiting, others, found);
        for (int32_t i = 0; i < waiting; i++) {
            logits[places[i]] = found[i];
        }
    }
}

void next_scorer_move(next_scorer *scorer, const forecaster *f, const forecast_context *context,
                      int32_t source, double at) {
    const candidates *drawn = &scorer->drawn;
    scorer->network = &f->next.network;
    scorer->vectors = context->vectors;
    reach_move(&scorer->from, &f->past, source, next_event_time(&f->past, context->time, at));
    candidates_draw(&scorer->drawn, &scorer->from, context->sides, &NORMALISER,
                    forecaster_random(f, FOR_NORMALISER, 0));
    real *logits = scorer->drawn_logits;
    find_logits(scorer, drawn->count, drawn->nodes, logits);
    real highest = drawn->count > 0 ? logits[0] : 0;
    for (int32_t i = 1; i < drawn->count; i++) {
        highest = real_max(highest, logits[i]);
    }
    double total = drawn->count > 0 ? 0 : 1;
    for (int32_t i = 0; i < drawn->count; i++) {
        total += real_exp(logits[i] - highest) / drawn->chances[i];
    }
    scorer->log_normaliser = highest + log(total);
}

double next_scorer_probability(const next_scorer *scorer, real logit) {
    /* A target that the sample missed may outweigh it. Past the knee, scores bend towards 1 and
     * keep their order. */
    const double knee = 0.99;
    double share = exp(fmin(fmax(logit - scorer->log_normaliser, -700), 700));
    return share <= knee ? share : 1 - (1 - knee) * (1 - knee) / (1 + share - 2 * knee);
}

enum { PAIRS_PER_TASK = 1024 };

typedef struct {
    const forecaster *f;
    const forecast_context *context;
    double at;
    int64_t count;
    const int32_t *sources, *targets;
    double *scores;
    const keyed_item *order; /* of the pairs by source, or NULL if they have one source */
    next_scorer *scorers;    /* by worker */
} scoring;

static int64_t pair_at(const scoring *job, int64_t place) {
    return job->order != NULL ? job->order[place].index : place;
}

static void score_pairs(void *context, int64_t task, int32_t worker) {
    const scoring *job = context;
    next_scorer *scorer = &job->scorers[worker];
    int64_t end = min64(job->count, (task + 1) * PAIRS_PER_TASK);
    for (int64_t first = task * PAIRS_PER_TASK; first < end;) {
        int32_t source = job->sources[pair_at(job, first)];
        int32_t targets[PAIRS_PER_TASK];
        real logits[PAIRS_PER_TASK];
        int64_t run = 0;
        for (; first + run < end && job->sources[pair_at(job, first + run)] == source; run++) {
            targets[run] = job->targets[pair_at(job, first + run)];
        }
        if (scorer->network == NULL || scorer->from.source != source) {
            next_scorer_move(scorer, job->f, job->context, source, job->at);
        }
        next_scorer_logits(scorer, run, targets, logits);
        for (int64_t i = 0; i < run; i++) {
            bool is_possible =
                is_possible_event(&job->f->past, job->context->sides, source, targets[i]);
            job->scores[pair_at(job, first + i)] =
                is_possible ? next_scorer_probability(scorer, logits[i]) : 0;
        }
        first += run;
    }
}

static const keyed_item *order_by_source(memory_pool *pool, int64_t count, const int32_t *sources) {
    int64_t same = 1;
    while (same < count && sources[same] == sources[0]) {
        same++;
    }
    keyed_item *order = same < count ? pool_take(pool, count, 2 * sizeof *order) : NULL;
    if (order != NULL) {
        for (int64_t i = 0; i < count; i++) {
            order[i] = (keyed_item){.key = (uint32_t)sources[i], .index = i};
        }
        sort_by_key(order, order + count, count);
    }
    return order;
}

dynemb_status forecaster_score_next(const forecaster *f, const forecast_context *context, double at,
                                    int64_t count, const int32_t *sources, const int32_t *targets,
                                    double *scores, thread_team *team) {
    memory_pool pool = {0};
    int64_t tasks = divide_up(count, PAIRS_PER_TASK);
    scoring job = {f, context, at, count, sources, targets, .scores = scores};
    job.order = order_by_source(&pool, count, sources);
    job.scorers = pool_take(&pool, tasks > 1 ? team->size : 1, sizeof *job.scorers);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK && tasks > 1) {
        team_for(team, tasks, score_pairs, &job);
    } else if (status == DYNEMB_OK) {
        score_pairs(&job, 0, 0);
    }
    pool_release(&pool);
    return status;
}
