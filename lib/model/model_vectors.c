/* Questions about a model's vectors: their arguments are checked here, and the embedding answers.
 */
#include "model/model.h"

dynemb_status model_check_vectors(const dynemb_model *model) {
    if (model->embedding == NULL) {
        return fail(DYNEMB_BAD_ARGUMENT,
                    "this model has no vectors, as it was fitted with `model=none`; for vectors, "
                    "fit one with `model=dylfg`");
    }
    return DYNEMB_OK;
}

int32_t dynemb_model_width(const dynemb_model *model) {
    return model != NULL && model->embedding != NULL ? embedding_width(model->embedding) : 0;
}

/* NULL `rows` are the first `count`. */
static dynemb_status embed(const dynemb_model *model, int64_t count, const int32_t *rows,
                           float *vectors, int64_t capacity) {
    dynemb_status status = model_check_vectors(model);
    if (status == DYNEMB_OK) {
        status = check_capacity(capacity, count * dynemb_model_width(model));
    }
    if (status == DYNEMB_OK) {
        embedding_write(model->embedding, count, rows, vectors);
    }
    return status;
}

dynemb_status dynemb_model_embed(const dynemb_model *model, float *vectors, int64_t capacity) {
    if (model == NULL || vectors == NULL) {
        return fail_null("model and vectors");
    }
    return embed(model, model_node_count(model), NULL, vectors, capacity);
}

dynemb_status dynemb_model_embed_rows(const dynemb_model *model, int64_t count, const int32_t *rows,
                                      float *vectors, int64_t capacity) {
    if (model == NULL || (count != 0 && (rows == NULL || vectors == NULL))) {
        return fail_null("model, rows and vectors");
    }
    dynemb_status status = model_check_nodes(model, count, rows, 0);
    return status == DYNEMB_OK ? embed(model, count, rows, vectors, capacity) : status;
}

dynemb_status dynemb_model_hindsight(const dynemb_model *model, const dynemb_options *options,
                                     float *vectors, int64_t capacity, int64_t *first,
                                     int32_t *count) {
    if (model == NULL || first == NULL || count == NULL) {
        return fail_null("model, first and count");
    }
    dynemb_status status = model_check_vectors(model);
    if (status != DYNEMB_OK) {
        return status;
    }
    int32_t begin = window_begin(&model->options, model->sequence->count);
    *first = model->sequence->first + begin;
    *count = model->sequence->count - begin;
    if (vectors == NULL) {
        return DYNEMB_OK;
    }
    status = check_capacity(capacity,
                            (int64_t)*count * model_node_count(model) * dynemb_model_width(model));
    if (status == DYNEMB_OK) {
        thread_team team;
        team_start_for(&team, options);
        status = embedding_hindsight(model->embedding, &team, vectors);
        team_stop(&team);
    }
    return status;
}

dynemb_status dynemb_model_similar(const dynemb_model *model, int32_t node, int32_t top,
                                   int32_t *nodes, double *similarities, int32_t *found) {
    if (model == NULL || nodes == NULL || similarities == NULL || found == NULL) {
        return fail_null("model, nodes, similarities and found");
    }
    dynemb_status status = model_check_top(top);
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
    status = embedding_similar(model->embedding, node, &best);
    top_k_sort(&best);
    for (int64_t i = 0; i < best.count; i++) {
        nodes[i] = best.pairs[i].target;
        similarities[i] = best.pairs[i].score;
    }
    if (status == DYNEMB_OK) {
        *found = (int32_t)best.count;
    }
    pool_release(&pool);
    return status;
}
