/* A model's parts, and what they need to know of each other. */
#include "model/model.h"

#include <stdlib.h>

dynemb_model *model_create(const dynemb_options *options) {
    dynemb_model *model = memory_zeroed(1, sizeof *model);
    if (model != NULL) {
        model->options = *options;
    }
    return model;
}

void model_swap_parts(dynemb_model *model, dynemb_model *other) {
    dynemb_sequence *sequence = model->sequence;
    embedding *vectors = model->embedding;
    forecaster *forecasts = model->forecasts;
    model->sequence = other->sequence;
    model->embedding = other->embedding;
    other->sequence = sequence;
    other->embedding = vectors;
    if (other->forecasts != NULL) {
        model->forecasts = other->forecasts;
        other->forecasts = forecasts;
    }
}

void model_release_parts(dynemb_model *model) {
    forecaster_free(model->forecasts);
    embedding_free(model->embedding);
    dynemb_sequence_free(model->sequence);
    pool_release(&model->file);
}

void dynemb_model_free(dynemb_model *model) {
    if (model != NULL) {
        model_release_parts(model);
        free(model);
    }
}

dynemb_status model_deliver(dynemb_model *made, dynemb_status status, dynemb_model **model) {
    if (status == DYNEMB_OK) {
        *model = made;
    } else {
        dynemb_model_free(made);
    }
    return status;
}

matrix model_forecast_vectors(const dynemb_model *model) {
    bool in_use = model->embedding != NULL && model->options.forecast_vectors;
    return in_use && model->embedding->vectors.rows > 0 ? model->embedding->vectors : (matrix){0};
}

forecast_context model_context_at(const dynemb_model *model, const timeline *time) {
    const dynemb_nodes *nodes = model->sequence->nodes;
    return (forecast_context){.time = time,
                              .sides = nodes_sides(nodes),
                              .nodes = dynemb_nodes_count(nodes),
                              .directed = model->sequence->directed != NULL,
                              .bipartite = nodes_are_bipartite(nodes),
                              .now = time->now,
                              .closed = timeline_closed(time),
                              .vectors = model_forecast_vectors(model)};
}

row_list model_events(row_list rows, memory_pool *pool) {
    int64_t weighted = 0;
    for (int64_t i = 0; i < rows.count; i++) {
        weighted += rows.rows[i].weight > 0;
    }
    if (weighted == rows.count) {
        return rows;
    }
    row_list events = {pool_take(pool, weighted, sizeof(edge_row)), 0};
    for (int64_t i = 0; i < rows.count && events.rows != NULL; i++) {
        if (rows.rows[i].weight > 0) {
            events.rows[events.count++] = rows.rows[i];
        }
    }
    return events;
}

const char *model_max_gap(const dynemb_model *model, const dynemb_options *options) {
    return options != NULL && options_given(options, "max_gap") ? options->max_gap
                                                                : model->options.max_gap;
}
