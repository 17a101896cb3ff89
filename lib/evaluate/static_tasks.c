#include "evaluate/static_tasks.h"

#include "base/integers.h"
#include "embedding/encoders.h"
#include "evaluate/static_classify.h"
#include "evaluate/static_ranking.h"
#include "evaluate/static_series.h"

#include <stdlib.h>

/* The fewest random splits of the labels behind a mean over the series. */
enum { LEAST_SPLITS = 3 };

static const char *const precision_names[CUTOFFS] = {"precision_at_10", "precision_at_100",
                                                     "precision_at_1000", "precision_at_10000",
                                                     "precision_at_100000"};
static const char *const micro_names[SHARES] = {"micro_f1_10", "micro_f1_20", "micro_f1_30",
                                                "micro_f1_40", "micro_f1_50", "micro_f1_60",
                                                "micro_f1_70", "micro_f1_80", "micro_f1_90"};
static const char *const macro_names[SHARES] = {"macro_f1_10", "macro_f1_20", "macro_f1_30",
                                                "macro_f1_40", "macro_f1_50", "macro_f1_60",
                                                "macro_f1_70", "macro_f1_80", "macro_f1_90"};

typedef struct {
    const dynemb_sequence *sequence;
    const dynemb_edges *labels;
    const dynemb_options *options;
    progress_sink progress;
    dynemb_report *report;
    const char *method;
    static_series series;
    int32_t done, judged; /* steps: so far, and at the end of the series */
    dynemb_model *model;
    int64_t taken; /* snapshots that the model has had */
    thread_team team;
} static_run;

/* Lets the caller cancel anywhere, while it sees one stage for the whole series. */
static int32_t relay_progress(void *context, const char *stage, int64_t done, int64_t total) {
    (void)stage, (void)done, (void)total;
    const static_run *run = context;
    return progress_report(run->progress, "series", run->done, run->series.length) != DYNEMB_OK;
}

/* The rows are undirected and numbered, whatever the caller's were. */
static dynemb_status fit_rows(static_run *run, const dynemb_edges *rows) {
    dynemb_options options = *run->options;
    dynemb_sequence *first = NULL;
    dynemb_status status = dynemb_options_set(&options, "directed", "false");
    if (status == DYNEMB_OK) {
        status = dynemb_options_set(&options, "max_gap", "auto");
    }
    if (status == DYNEMB_OK) {
        status = dynemb_sequence_create(rows, NULL, &first);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_fit(first, &options, relay_progress, run, &run->model);
    }
    dynemb_sequence_free(first);
    return status;
}

/* The caller's options for cutting time do not apply to rows that are cut already. */
static dynemb_status update_with_rows(static_run *run, const dynemb_edges *rows) {
    static const char *const passed_on[] = {"threads", "memory_limit", "epochs"};
    dynemb_options options;
    options_resolve(&options, NULL);
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; i < COUNT_OF(passed_on) && status == DYNEMB_OK; i++) {
        const char *value = NULL;
        status = dynemb_options_get(run->options, passed_on[i], &value);
        if (status == DYNEMB_OK) {
            status = dynemb_options_set(&options, passed_on[i], value);
        }
    }
    return status == DYNEMB_OK
               ? dynemb_model_update(run->model, rows, &options, relay_progress, run, NULL, NULL)
               : status;
}

static dynemb_status advance_model(static_run *run, const snapshot *graph) {
    dynemb_edges *rows = NULL;
    dynemb_status status = series_rows(run->sequence, graph, run->taken++, &rows);
    if (status == DYNEMB_OK) {
        status = run->model == NULL ? fit_rows(run, rows) : update_with_rows(run, rows);
    }
    dynemb_edges_free(rows);
    return status;
}

/* The model numbers nodes as it meets them, so they are matched by name. */
static dynemb_status gather_vectors(matrix vectors, const static_run *run, const snapshot *graph) {
    const dynemb_nodes *ours = run->sequence->nodes;
    const dynemb_nodes *models = dynemb_model_nodes(run->model);
    int64_t size = (int64_t)dynemb_nodes_count(models) * vectors.width;
    float *all = memory_zeroed(size, sizeof *all);
    dynemb_status status =
        all != NULL ? dynemb_model_embed(run->model, all, size) : DYNEMB_NO_MEMORY;
    for (int32_t row = 0; row < graph->rows && status == DYNEMB_OK; row++) {
        int32_t node = graph->nodes[row];
        int64_t found = nodes_find(models, nodes_sides(ours)[node], nodes_sized_name(ours, node));
        for (int32_t j = 0; j < vectors.width; j++) {
            matrix_row(vectors, row)[j] = all[found * vectors.width + j];
        }
    }
    free(all);
    return status;
}

static void report_precisions(const static_run *run, int64_t number, const char *method,
                              const double precisions[CUTOFFS]) {
    for (int32_t cutoff = 0; cutoff < CUTOFFS; cutoff++) {
        report_add(run->report, number, method, precision_names[cutoff], precisions[cutoff]);
    }
}

static dynemb_status judge_ranking(static_run *run, const series_step *step, matrix vectors) {
    if (run->series.hides && step->hidden.arcs == 0) {
        return DYNEMB_OK;
    }
    bool bipartite = nodes_are_bipartite(run->sequence->nodes);
    ranking_problem problem = {.shown = &step->shown,
                               .hidden = run->series.hides ? &step->hidden : NULL,
                               .sides = bipartite ? nodes_sides(run->sequence->nodes) : NULL,
                               .team = &run->team,
                               .progress = {relay_progress, run}};
    double precisions[CUTOFFS];
    dynemb_status status = precision_by_cosine(&problem, vectors, precisions);
    if (status == DYNEMB_OK) {
        report_precisions(run, step->number, run->method, precisions);
        status = precision_by_neighbours(&problem, precisions);
    }
    if (status == DYNEMB_OK) {
        report_precisions(run, step->number, bipartite ? "degree_product" : "adamic_adar",
                          precisions);
    }
    return status;
}

static void report_f1(const static_run *run, int64_t number, const char *method,
                      const f1_scores scores[SHARES]) {
    for (int32_t share = 0; share < SHARES; share++) {
        report_add(run->report, number, method, micro_names[share], scores[share].micro);
    }
    for (int32_t share = 0; share < SHARES; share++) {
        report_add(run->report, number, method, macro_names[share], scores[share].macro);
    }
}

static dynemb_status judge_labels(static_run *run, const series_step *step, matrix vectors) {
    label_table table;
    dynemb_status status = labels_match(&table, run->labels, run->sequence->nodes, &step->shown);
    if (status == DYNEMB_OK && table.labels > 1 && table.examples > 1) {
        classify_problem problem = {
            .graph = &step->shown,
            .table = &table,
            .vectors = vectors,
            .splits = (int32_t)divide_up(LEAST_SPLITS, run->judged),
            .random = random_branch(random_seeded(~run->options->seed), step->number),
            .team = &run->team,
            .progress = {relay_progress, run}};
        classify_result result;
        status = classify_nodes(&problem, &result);
        if (status == DYNEMB_OK) {
            report_f1(run, step->number, run->method, result.by_vectors);
            report_f1(run, step->number, "neighbour_vote", result.by_vote);
        }
    }
    labels_release(&table);
    return status;
}

static dynemb_status judge_step(static_run *run, const series_step *step) {
    memory_pool pool = {0};
    matrix vectors = matrix_take(&pool, step->shown.rows, dynemb_model_width(run->model));
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY : gather_vectors(vectors, run, &step->shown);
    if (status == DYNEMB_OK) {
        team_start(&run->team, team_size_for(run->options->threads));
        status = run->options->task == TASK_CLASSIFY ? judge_labels(run, step, vectors)
                                                     : judge_ranking(run, step, vectors);
        team_stop(&run->team);
    }
    pool_release(&pool);
    return status;
}

static dynemb_status take_step(static_run *run) {
    series_step step;
    dynemb_status status = series_next(&run->series, &step);
    if (status == DYNEMB_OK && step.shown.arcs > 0) {
        status = advance_model(run, &step.shown);
        if (status == DYNEMB_OK && run->series.length - run->done <= run->judged) {
            status = judge_step(run, &step);
        }
    }
    series_step_release(&step);
    return status;
}

/* So that labels for another network are refused before any training. */
static dynemb_status check_labels(const dynemb_edges *labels, const dynemb_nodes *nodes) {
    if (labels == NULL || !nodes_are_bipartite(labels->nodes)) {
        return fail(DYNEMB_BAD_ARGUMENT,
                    "the task classify needs labels, as bipartite rows from a node to a label");
    }
    for (int64_t i = 0; i < labels->count; i++) {
        if (labels_find_node(nodes, labels, i) >= 0) {
            return DYNEMB_OK;
        }
    }
    return fail(DYNEMB_BAD_DATA, "the labels name no node of the network; each row must be a node "
                                 "and then its labels");
}

dynemb_status evaluate_static(const dynemb_sequence *sequence, const dynemb_edges *labels,
                              const dynemb_options *options, progress_sink progress,
                              dynemb_report *report) {
    if (options->model == MODEL_NONE) {
        return fail(DYNEMB_BAD_OPTION, "`task=%s` judges vectors, and `model=none` has none",
                    options_text(options, "task"));
    }
    static_run run = {.sequence = sequence,
                      .labels = labels,
                      .options = options,
                      .progress = progress,
                      .report = report,
                      .method = encoder_name(options)};
    bool classifies = options->task == TASK_CLASSIFY;
    dynemb_status status = series_open(&run.series, sequence, options);
    if (status == DYNEMB_OK && classifies) {
        status = check_labels(labels, sequence->nodes);
    }
    int32_t length = run.series.length;
    run.judged = options->last == OPTION_AUTO ? length : min32(options->last, length);
    while (status == DYNEMB_OK && run.done < length) {
        status = take_step(&run);
        if (status == DYNEMB_OK) {
            status = progress_report(progress, "series", ++run.done, length);
        }
    }
    dynemb_model_free(run.model);
    if (status == DYNEMB_OK && report->status == DYNEMB_OK && report->count == 0) {
        return fail(DYNEMB_BAD_DATA, "nothing can be judged: no snapshot has %s",
                    classifies         ? "two labelled nodes and two different labels"
                    : run.series.hides ? "a link to hide and ten pairs to rank"
                                       : "ten pairs to rank");
    }
    return status;
}
