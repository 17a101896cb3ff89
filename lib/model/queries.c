/* Questions about pairs of nodes: their arguments are checked here, and the forecaster answers. */
#include "model/model.h"

/* Fewer pairs take less time than finding out how many threads to start. */
enum { PAIRS_WORTH_THREADS = 4096 };

static int32_t unknown_rule(const dynemb_options *options) {
    return options != NULL ? options->unknown : UNKNOWN_ERROR;
}

dynemb_status model_next_time(const dynemb_model *model, const dynemb_options *options, double at,
                              double *ticks) {
    const timeline *line = &model->sequence->time;
    /* A numbered snapshot is closed, so the next event is in the next one. */
    *ticks = clock_has_times(line->clock) ? line->newest : line->now;
    dynemb_status status = DYNEMB_OK;
    if (!isnan(at)) {
        *ticks = timeline_ticks_of(line, ROWS_TIMED, at);
    } else if (options != NULL) {
        status = timeline_parse_time(line, "at", options->at, ticks);
    }
    if (status == DYNEMB_OK && !(*ticks >= line->newest && isfinite(*ticks))) {
        char newest[DATE_TEXT_SIZE];
        return fail(DYNEMB_BAD_OPTION,
                    "`at` must be a finite time, and not before the newest one read, %s",
                    timeline_format(line, newest, line->newest));
    }
    return status;
}

/* ---- Scores ---- */

/* `at` is in ticks, or NULL to ask about the next period. */
static dynemb_status score(const dynemb_model *model, const dynemb_options *options,
                           const double *at, int64_t count, const int32_t *sources,
                           const int32_t *targets, double *scores) {
    dynemb_status status = model_check_nodes(model, count, sources, INT32_MIN);
    if (status == DYNEMB_OK) {
        status = model_check_nodes(model, count, targets, INT32_MIN);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    forecast_context context = model_context(model);
    thread_team team;
    if (count < PAIRS_WORTH_THREADS) {
        team_start(&team, 1);
    } else {
        team_start_for(&team, options);
    }
    status = at != NULL ? forecaster_score_next(model->forecasts, &context, *at, count, sources,
                                                targets, scores, &team)
                        : forecaster_score(model->forecasts, &context, count, sources, targets,
                                           scores, &team);
    team_stop(&team);
    for (int64_t i = 0; status == DYNEMB_OK && unknown_rule(options) != UNKNOWN_NEW && i < count;
         i++) {
        scores[i] = sources[i] < 0 || targets[i] < 0 ? NAN : scores[i];
    }
    return status;
}

dynemb_status dynemb_model_score(const dynemb_model *model, const dynemb_options *options,
                                 int64_t count, const int32_t *sources, const int32_t *targets,
                                 double *scores) {
    if (model == NULL || (count != 0 && (sources == NULL || targets == NULL || scores == NULL))) {
        return fail_null("model, sources, targets and scores");
    }
    return score(model, options, NULL, count, sources, targets, scores);
}

dynemb_status dynemb_model_score_next(const dynemb_model *model, const dynemb_options *options,
                                      double at, int64_t count, const int32_t *sources,
                                      const int32_t *targets, double *scores) {
    if (model == NULL || (count != 0 && (sources == NULL || targets == NULL || scores == NULL))) {
        return fail_null("model, sources, targets and scores");
    }
    double ticks = 0;
    dynemb_status status = model_next_time(model, options, at, &ticks);
    return status == DYNEMB_OK ? score(model, options, &ticks, count, sources, targets, scores)
                               : status;
}

/* ---- Lists ---- */

/* Some rows, or with NULL all of them. */
typedef struct {
    const int32_t *rows;
    int64_t count;
} row_choice;

/* Applies the option `unknown`: refuses unknown nodes, leaves them out, or keeps them. */
static dynemb_status choose_rows(const dynemb_model *model, int32_t unknown, row_choice *choice,
                                 memory_pool *pool) {
    if (choice->rows == NULL) {
        choice->count = 0;
        return DYNEMB_OK;
    }
    dynemb_status status = model_check_nodes(model, choice->count, choice->rows,
                                             unknown == UNKNOWN_ERROR ? 0 : INT32_MIN);
    if (status != DYNEMB_OK || unknown != UNKNOWN_NAN) {
        return status;
    }
    int32_t *known = pool_take(pool, choice->count, sizeof *known);
    int64_t count = 0;
    for (int64_t i = 0; known != NULL && i < choice->count; i++) {
        if (choice->rows[i] >= 0) {
            known[count++] = choice->rows[i];
        }
    }
    *choice = (row_choice){known, count};
    return pool_status(pool);
}

static dynemb_status predict(const dynemb_model *model, const dynemb_options *options,
                             forecast_query query, row_choice asked, forecast_list list,
                             int64_t capacity, int64_t *found) {
    memory_pool pool = {0};
    row_choice among = {query.among, query.among_count};
    dynemb_status status = model_check_top(query.top);
    if (status == DYNEMB_OK) {
        status = choose_rows(model, unknown_rule(options), &asked, &pool);
    }
    if (status == DYNEMB_OK) {
        status = choose_rows(model, unknown_rule(options), &among, &pool);
    }
    if (status == DYNEMB_OK) {
        int64_t lists = asked.rows != NULL ? min64(asked.count, INT64_MAX / query.top) : 1;
        status = check_capacity(capacity, lists * query.top);
    }
    if (status == DYNEMB_OK) {
        query.only_new = options != NULL && options->only_new;
        query.among = among.rows;
        query.among_count = among.count;
        forecast_context context = model_context(model);
        progress_sink progress = options != NULL ? options->progress : (progress_sink){0};
        thread_team team;
        team_start_for(&team, options);
        status = asked.rows != NULL
                     ? forecaster_top_of_nodes(model->forecasts, &context, query, asked.count,
                                               asked.rows, &list, &team, progress)
                     : forecaster_top_of_network(model->forecasts, &context, query, &list, &team,
                                                 progress);
        team_stop(&team);
    }
    if (status == DYNEMB_OK) {
        *found = list.count;
    }
    pool_release(&pool);
    return status;
}

dynemb_status dynemb_model_predict(const dynemb_model *model, const dynemb_options *options,
                                   int32_t top, int64_t count, const int32_t *nodes,
                                   int64_t among_count, const int32_t *among, int32_t *sources,
                                   int32_t *targets, double *scores, int64_t capacity,
                                   int64_t *found) {
    if (model == NULL || sources == NULL || targets == NULL || scores == NULL || found == NULL) {
        return fail_null("model, sources, targets, scores and found");
    }
    forecast_query query = {.top = top, .among = among, .among_count = among_count};
    return predict(model, options, query, (row_choice){nodes, count},
                   (forecast_list){sources, targets, scores, 0}, capacity, found);
}

dynemb_status dynemb_model_predict_next(const dynemb_model *model, const dynemb_options *options,
                                        double at, int32_t top, int64_t count, const int32_t *nodes,
                                        int64_t among_count, const int32_t *among, int32_t *sources,
                                        int32_t *targets, double *scores, int64_t capacity,
                                        int64_t *found) {
    if (model == NULL || nodes == NULL || sources == NULL || targets == NULL || scores == NULL ||
        found == NULL) {
        return fail_null("model, nodes, sources, targets, scores and found");
    }
    forecast_query query = {.top = top, .next = true, .among = among, .among_count = among_count};
    dynemb_status status = model_next_time(model, options, at, &query.at);
    return status == DYNEMB_OK
               ? predict(model, options, query, (row_choice){nodes, count},
                         (forecast_list){sources, targets, scores, 0}, capacity, found)
               : status;
}
