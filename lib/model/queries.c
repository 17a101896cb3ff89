/* Questions about pairs of nodes: their arguments are checked here, and answered elsewhere. */
#include "model/model.h"

static dynemb_status check_top(int32_t top) {
    return top >= 1 ? DYNEMB_OK : fail(DYNEMB_BAD_ARGUMENT, "top must be at least 1, not %d", top);
}

dynemb_status dynemb_model_score(const dynemb_model *model, const dynemb_options *options,
                                 int64_t count, const int32_t *sources, const int32_t *targets,
                                 double *scores) {
    if (model == NULL || (count != 0 && (sources == NULL || targets == NULL || scores == NULL))) {
        return fail_null("model, sources, targets and scores");
    }
    dynemb_status status = model_check_nodes(model, count, sources, INT32_MIN);
    if (status == DYNEMB_OK) {
        status = model_check_nodes(model, count, targets, INT32_MIN);
    }
    if (status == DYNEMB_OK) {
        thread_team team;
        team_start_for(&team, options);
        status = trace_forecaster_score(model->forecasts, count, sources, targets, scores, &team);
        team_stop(&team);
    }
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
    dynemb_status status = check_top(top);
    if (status == DYNEMB_OK && nodes != NULL) {
        status = model_check_nodes(model, count, nodes, 0);
    }
    if (status == DYNEMB_OK && among != NULL) {
        status = model_check_nodes(model, among_count, among, 0);
    }
    if (status == DYNEMB_OK) {
        status =
            check_capacity(capacity, nodes != NULL ? min64(count, INT64_MAX / top) * top : top);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    forecast_query query = {top, options != NULL && options->only_new, among,
                            among != NULL ? among_count : 0};
    forecast_list list = {sources, targets, scores, 0};
    thread_team team;
    team_start_for(&team, options);
    status = nodes != NULL ? trace_forecaster_top_of_nodes(model->forecasts, query, count, nodes,
                                                           &list, &team)
                           : trace_forecaster_top_of_network(model->forecasts, query, &list, &team);
    team_stop(&team);
    if (status == DYNEMB_OK) {
        *found = list.count;
    }
    return status;
}

dynemb_status dynemb_model_similar(const dynemb_model *model, int32_t node, int32_t top,
                                   int32_t *nodes, double *similarities, int32_t *found) {
    if (model == NULL || nodes == NULL || similarities == NULL || found == NULL) {
        return fail_null("model, nodes, similarities and found");
    }
    dynemb_status status = check_top(top);
    if (status == DYNEMB_OK) {
        status = model_check_nodes(model, 1, &node, 0);
    }
    if (status == DYNEMB_OK) {
        status = model_check_vectors(model);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    memory_pool pool = {0};
    top_k best = top_k_take(&pool, min32(top, model_node_count(model)));
    if (pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    embedding_similar(model->embedding, node, &best);
    top_k_sort(&best);
    for (int64_t i = 0; i < best.count; i++) {
        nodes[i] = best.pairs[i].target;
        similarities[i] = best.pairs[i].score;
    }
    *found = (int32_t)best.count;
    pool_release(&pool);
    return DYNEMB_OK;
}
