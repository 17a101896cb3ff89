#include "evaluate/backtest.h"

#include "base/integers.h"
#include "embedding/encoders.h"
#include "evaluate/measures.h"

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
} model_query;

static dynemb_status score_by_model(const void *context, pair_list pairs, double *scores) {
    const model_query *query = context;
    return dynemb_model_score(query->model, query->options, pairs.count, pairs.sources,
                              pairs.targets, scores);
}

/* EdgeBank (Poursafaei et al., NeurIPS 2022): 1 for a pair that was ever linked, else 0. */
static dynemb_status score_by_memory(const void *past, pair_list pairs, double *scores) {
    for (int64_t i = 0; i < pairs.count; i++) {
        scores[i] = snapshot_weight(past, pairs.sources[i], pairs.targets[i]) > 0;
    }
    return DYNEMB_OK;
}

/* Every method meets the same pairs. */
static dynemb_status judge_scores(const backtest *run, fold *step, const char *method,
                                  pair_scorer scorer, const void *context) {
    forecast_measures measures = {0};
    trial_draw(&step->test, step->random);
    dynemb_status status = measure_forecast(&step->test, scorer, context, &measures);
    if (status == DYNEMB_OK) {
        dynemb_report *report = run->report;
        report_add(report, step->number, method, "auc", measures.auc);
        report_add(report, step->number, method, "average_precision", measures.average_precision);
        report_add(report, step->number, method, "new_auc", measures.new_auc);
        report_add(report, step->number, method, "historical_auc", measures.historical_auc);
        report_add(report, step->number, method, "mrr", measures.mrr);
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
        status = judge_scores(run, step, method, score_by_model, &(model_query){model, options});
    }
    if (status == DYNEMB_OK && dynemb_model_width(model) > 0) {
        status = judge_vectors(run, step, method, model);
    }
    dynemb_model_free(model);
    return status;
}

static dynemb_status judge_methods(backtest *run, fold *step) {
    const char *model = encoder_name(run->options);
    dynemb_status status = judge_fit(run, step, model, run->options);
    if (status == DYNEMB_OK && run->options->model != MODEL_NONE) {
        status = judge_fit(run, step, "no_vectors", &run->without_vectors);
    }
    if (status == DYNEMB_OK) {
        status = judge_scores(run, step, "edgebank", score_by_memory, &step->test.past);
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
            status = judge_methods(run, &step);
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
