#include "evaluate/backtest.h"

#include "base/integers.h"
#include "embedding/encoders.h"
#include "evaluate/baselines.h"

#include <stdlib.h>

typedef struct {
    const dynemb_sequence *sequence;
    const dynemb_options *options;
    dynemb_options without_vectors;
    dynemb_report *report;
    progress_sink progress;
    int32_t done, total; /* snapshots */
} backtest;

/* One snapshot that is being judged. */
typedef struct {
    int64_t number;
    dynemb_sequence *history; /* all that a model may see */
    trial test;
    random_stream random;
} fold;

typedef struct {
    const dynemb_model *model;
    const dynemb_options *options;
    const trial *test;
} model_query;

/* The model's rows for `count` nodes of the trial; NULL if the pool has failed. */
static int32_t *model_rows(const trial *test, int64_t count, const int32_t *nodes,
                           memory_pool *pool) {
    int32_t *rows = pool_take(pool, count, sizeof *rows);
    for (int64_t i = 0; rows != NULL && i < count; i++) {
        rows[i] = trial_node(test, nodes[i]);
    }
    return rows;
}

static dynemb_status score_by_model(const void *context, pair_list pairs, double *scores) {
    const model_query *query = context;
    memory_pool pool = {0};
    int32_t *sources = model_rows(query->test, pairs.count, pairs.sources, &pool);
    int32_t *targets = model_rows(query->test, pairs.count, pairs.targets, &pool);
    dynemb_status status = pool.failed ? DYNEMB_NO_MEMORY
                                       : dynemb_model_score(query->model, query->options,
                                                            pairs.count, sources, targets, scores);
    pool_release(&pool);
    return status;
}

static dynemb_status list_by_model(const void *context, int64_t count, const int32_t *sources,
                                   int32_t *lists) {
    const model_query *query = context;
    int64_t room = count * LIST_LENGTH;
    int64_t found = 0;
    memory_pool pool = {0};
    int32_t *asked = model_rows(query->test, count, sources, &pool);
    int32_t *owners = pool_take(&pool, room, sizeof *owners);
    int32_t *targets = pool_take(&pool, room, sizeof *targets);
    double *scores = pool_take(&pool, room, sizeof *scores);
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY
                    : dynemb_model_predict(query->model, query->options, LIST_LENGTH, count, asked,
                                           0, NULL, owners, targets, scores, room, &found);
    bool is_directed = query->test->view == DIRECTED_VIEW;
    for (int64_t place = 0, next = 0; place < room && status == DYNEMB_OK; place++) {
        bool has_more = next < found && owners[next] == asked[place / LIST_LENGTH];
        lists[place] = !has_more ? -1 : is_directed ? receiving_half(targets[next]) : targets[next];
        next += has_more;
    }
    pool_release(&pool);
    return status;
}

/* Every method meets the same pairs. */
static dynemb_status judge_scores(const backtest *run, fold *step, const char *method,
                                  forecast_method forecast) {
    forecast_measures measures = {0};
    trial_draw(&step->test, step->random);
    dynemb_status status =
        measure_forecast(&step->test, forecast.score, forecast.context, &measures);
    if (status == DYNEMB_OK) {
        status = measure_lists(&step->test, forecast, &measures);
    }
    if (status == DYNEMB_OK) {
        dynemb_report *report = run->report;
        report_add(report, step->number, method, "auc", measures.auc);
        report_add(report, step->number, method, "average_precision", measures.average_precision);
        report_add(report, step->number, method, "new_auc", measures.new_auc);
        report_add(report, step->number, method, "historical_auc", measures.historical_auc);
        report_add(report, step->number, method, "mrr", measures.mrr);
        report_add(report, step->number, method, "recall_at_10", measures.recall);
        report_add(report, step->number, method, "ndcg_at_10", measures.ndcg);
    }
    return status;
}

static dynemb_status judge_vectors(const backtest *run, fold *step, const char *method,
                                   const dynemb_model *model) {
    int32_t width = dynemb_model_width(model);
    int64_t size = (int64_t)dynemb_nodes_count(dynemb_model_nodes(model)) * width;
    float *vectors = memory_zeroed(size, sizeof *vectors);
    dynemb_status status =
        vectors != NULL ? dynemb_model_embed(model, vectors, size) : DYNEMB_NO_MEMORY;
    double auc = 0;
    if (status == DYNEMB_OK) {
        status = measure_probe(&step->test, vectors, width, step->random, &auc);
    }
    if (status == DYNEMB_OK) {
        report_add(run->report, step->number, method, "probe_auc", auc);
    }
    free(vectors);
    return status;
}

/* Lets the caller cancel inside a fit, while it sees one stage for the whole backtest. */
static int32_t relay_progress(void *context, const char *stage, int64_t done, int64_t total) {
    (void)stage, (void)done, (void)total;
    const backtest *run = context;
    return progress_report(run->progress, "backtest", run->done, run->total) != DYNEMB_OK;
}

static dynemb_status judge_fit(backtest *run, fold *step, const char *method,
                               const dynemb_options *options) {
    dynemb_model *model = NULL;
    dynemb_status status = dynemb_fit(step->history, options, relay_progress, run, &model);
    if (status == DYNEMB_OK) {
        model_query query = {model, options, &step->test};
        status = judge_scores(run, step, method,
                              (forecast_method){score_by_model, list_by_model, &query});
    }
    if (status == DYNEMB_OK && dynemb_model_width(model) > 0) {
        status = judge_vectors(run, step, method, model);
    }
    dynemb_model_free(model);
    return status;
}

static dynemb_status judge_methods(backtest *run, fold *step, int32_t t) {
    const char *model = encoder_name(run->options);
    dynemb_status status = judge_fit(run, step, model, run->options);
    if (status == DYNEMB_OK && run->options->model != MODEL_NONE) {
        status = judge_fit(run, step, "no_vectors", &run->without_vectors);
    }
    if (status == DYNEMB_OK) {
        status = judge_scores(run, step, "edgebank", edgebank_method(&step->test));
    }
    if (status == DYNEMB_OK) {
        memory_pool pool = {0};
        popularity popular = popularity_measure(&step->test, run->sequence, t, &pool);
        status = pool.failed ? DYNEMB_NO_MEMORY
                             : judge_scores(run, step, "popular", popularity_method(&popular));
        pool_release(&pool);
    }
    return status;
}

static dynemb_status judge_snapshot(backtest *run, int32_t t) {
    fold step = {.number = run->sequence->first + t};
    step.random = random_branch(random_seeded(run->options->seed), step.number);
    dynemb_status status = trial_prepare(&step.test, run->sequence, t);
    if (status == DYNEMB_OK && step.test.future.arcs > 0) {
        status = sequence_slice(run->sequence, 0, t, &step.history);
        if (status == DYNEMB_OK) {
            status = judge_methods(run, &step, t);
        }
    }
    dynemb_sequence_free(step.history);
    trial_release(&step.test);
    return status;
}

/* Of `filled` closed snapshots with edges, how many at the end are judged. */
static int32_t count_targets(const dynemb_options *options, int32_t filled) {
    return options->last == OPTION_AUTO ? max32(filled - 2, 1) : min32(options->last, filled - 1);
}

dynemb_status backtest_run(const dynemb_sequence *sequence, const dynemb_options *options,
                           progress_sink progress, dynemb_report *report) {
    if (options->part >= options->parts) {
        return fail(DYNEMB_BAD_OPTION, "`part` is %d, but must be below `parts`, which is %d",
                    options->part, options->parts);
    }
    int32_t closed = closed_snapshots(sequence);
    int32_t filled = 0;
    for (int32_t t = 0; t < closed; t++) {
        filled += sequence->snapshots[t].arcs > 0;
    }
    if (filled < 2) {
        return fail(DYNEMB_BAD_DATA,
                    "a backtest needs two closed snapshots with edges, and there %s; cut time more "
                    "finely, or choose another task for a single network",
                    filled == 1 ? "is one" : "are none");
    }
    int32_t targets = count_targets(options, filled);
    backtest run = {sequence, options, *options, report, progress, 0, 0};
    run.total = (int32_t)divide_up(max32(targets - options->part, 0), options->parts);
    dynemb_status status = dynemb_options_set(&run.without_vectors, "model", "none");
    int32_t target = targets - filled; /* counts the filled snapshots, from 0 at the first target */
    for (int32_t t = 0; t < closed && status == DYNEMB_OK; t++) {
        bool is_filled = sequence->snapshots[t].arcs > 0;
        if (is_filled && target >= 0 && target % options->parts == options->part) {
            status = judge_snapshot(&run, t);
            if (status == DYNEMB_OK) {
                status = progress_report(progress, "backtest", ++run.done, run.total);
            }
        }
        target += is_filled;
    }
    if (status == DYNEMB_OK && report->status == DYNEMB_OK && report->count == 0 &&
        options->parts == 1) {
        return fail(DYNEMB_BAD_DATA, "nothing can be judged: the snapshots link too few of the "
                                     "nodes seen before them, or all of them to each other");
    }
    return status;
}
