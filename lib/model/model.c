/* A model's life: from a draft to a finished one, and its end. */
#include "model/model.h"

#include "curvature/curvature.h"
#include "drift/drift.h"
#include "model/encoders.h"

#include <stdlib.h>

static void release_curvature(dynemb_model *model, int32_t end) {
    for (int32_t t = 0; model->curvature != NULL && t < end; t++) {
        free(model->curvature[t]);
        model->curvature[t] = NULL;
    }
}

void dynemb_model_free(dynemb_model *model) {
    if (model == NULL) {
        return;
    }
    trace_forecaster_free(model->forecasts);
    similarity_free(model->similarity);
    release_curvature(model, model->sequence->count);
    parameters_release(&model->learned);
    dynemb_sequence_free(model->sequence);
    pool_release(&model->pool);
    free(model);
}

dynemb_status model_deliver(dynemb_model *made, dynemb_status status, dynemb_model **model) {
    if (status == DYNEMB_OK) {
        *model = made;
    } else {
        dynemb_model_free(made);
    }
    return status;
}

/* ---- Drafts ---- */

/* Everything but the parameters. */
static dynemb_status allocate(dynemb_sequence *sequence, const dynemb_options *options,
                              dynemb_model **draft) {
    dynemb_model *model = memory_zeroed(1, sizeof *model);
    if (model == NULL) {
        dynemb_sequence_free(sequence);
        return DYNEMB_NO_MEMORY;
    }
    model->options = *options;
    model->sequence = sequence;
    int32_t feature_width = sequence->features.width;
    dynemb_status status = encoder_for(options)->shape(options, feature_width, &model->shape);
    if (status == DYNEMB_OK) {
        memory_pool *pool = &model->pool;
        int32_t width = model->shape.vector_width;
        model->curvature = pool_take(pool, sequence->count, sizeof *model->curvature);
        model->feature_statistics = matrix_take(pool, FEATURE_STATISTICS, feature_width);
        model->vectors = matrix_take(pool, dynemb_nodes_count(sequence->nodes), width);
        model->settled = (matrix){model->vectors.data, 0, width};
        status = pool_status(pool);
    }
    return model_deliver(model, status, draft);
}

static void measure_features(matrix statistics, matrix features) {
    for (int32_t column = 0; column < features.width; column++) {
        double mean = 0;
        double squares = 0; /* Welford's running sum */
        for (int64_t node = 0; node < features.rows; node++) {
            double value = matrix_row(features, node)[column];
            double step = value - mean;
            mean += step / (double)(node + 1);
            squares += step * (value - mean);
        }
        double deviation = sqrt(squares / (double)max64(1, features.rows));
        matrix_row(statistics, FEATURE_MEAN)[column] = (real)mean;
        matrix_row(statistics, FEATURE_SCALE)[column] =
            deviation > 1e-36 ? (real)(1 / deviation) : 0;
    }
}

dynemb_status model_create(dynemb_sequence *sequence, const dynemb_options *options,
                           dynemb_model **draft) {
    dynemb_model *model = NULL;
    dynemb_status status = allocate(sequence, options, &model);
    if (status == DYNEMB_OK) {
        measure_features(model->feature_statistics, sequence->features);
        status = parameters_create(&model->learned, model->shape.shared_rows,
                                   dynemb_nodes_count(sequence->nodes), model->shape.table_width);
    }
    return model_deliver(model, status, draft);
}

dynemb_status model_take_settled(dynemb_model *draft) {
    if (draft->settled.rows == 0) {
        draft->settled = matrix_take(&draft->pool, draft->vectors.rows, draft->vectors.width);
    }
    return pool_status(&draft->pool);
}

dynemb_status model_keep_curvature(dynemb_model *draft, int32_t t, const float *values) {
    int64_t arcs = draft->sequence->snapshots[t].arcs;
    free(draft->curvature[t]);
    draft->curvature[t] = memory_zeroed(arcs, sizeof(float));
    if (draft->curvature[t] == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    if (values != NULL) {
        memcpy(draft->curvature[t], values, (size_t)arcs * sizeof(float));
    }
    return DYNEMB_OK;
}

dynemb_status model_derive(dynemb_sequence *sequence, const dynemb_model *past,
                           const int32_t *renumbered, int32_t unchanged, dynemb_model **draft) {
    dynemb_model *model = NULL;
    dynemb_status status = allocate(sequence, &past->options, &model);
    if (status == DYNEMB_OK) {
        status = parameters_copy(&model->learned, &past->learned,
                                 dynemb_nodes_count(sequence->nodes), renumbered);
    }
    if (status == DYNEMB_OK && past->settled.rows > 0 && sequence->elapsed < 1) {
        status = model_take_settled(model);
        if (status == DYNEMB_OK) {
            matrix_scatter(model->settled, past->settled, renumbered);
        }
    }
    if (status == DYNEMB_OK) {
        model->epochs_run = past->epochs_run;
        matrix_copy(model->feature_statistics, past->feature_statistics);
        matrix_scatter(model->vectors, past->vectors, renumbered);
    }
    for (int32_t t = 0; status == DYNEMB_OK && t < min32(unchanged, past->sequence->count); t++) {
        if (past->curvature[t] != NULL) {
            status = model_keep_curvature(model, t, past->curvature[t]);
        }
    }
    return model_deliver(model, status, draft);
}

dynemb_status model_find_curvature(dynemb_model *draft, int32_t begin, thread_team *team,
                                   progress_sink progress) {
    const dynemb_options *options = &draft->options;
    const dynemb_sequence *sequence = draft->sequence;
    while (begin < sequence->count && draft->curvature[begin] != NULL) {
        begin++;
    }
    int32_t count = sequence->count - begin;
    if (count == 0 || !model_uses_curvature(draft)) {
        return DYNEMB_OK;
    }
    const snapshot *graphs = sequence->snapshots + begin;
    memory_pool pool = {0};
    double **values = pool_take(&pool, count, sizeof *values);
    for (int32_t i = 0; i < count && !pool.failed; i++) {
        values[i] = pool_take(&pool, graphs[i].arcs, sizeof(double));
    }
    curvature_method method = {options->curvature == CURVATURE_AUTO, options->idleness};
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY
                    : curvature_of_snapshots(graphs, count, method, team, progress, values);
    for (int32_t i = 0; i < count && status == DYNEMB_OK; i++) {
        status = model_keep_curvature(draft, begin + i, NULL);
        for (int64_t arc = 0; status == DYNEMB_OK && arc < graphs[i].arcs; arc++) {
            draft->curvature[begin + i][arc] = (float)values[i][arc];
        }
    }
    pool_release(&pool);
    return status;
}

/* ---- Finishing ---- */

static dynemb_status drop_snapshots(dynemb_model *draft, int32_t count) {
    dynemb_sequence *kept = NULL;
    dynemb_status status = sequence_slice(draft->sequence, count, draft->sequence->count, &kept);
    if (status == DYNEMB_OK) {
        release_curvature(draft, window_begin(&draft->options, draft->sequence->count));
        draft->curvature += count;
        dynemb_sequence_free(draft->sequence);
        draft->sequence = kept;
    }
    return status;
}

dynemb_status model_finish(dynemb_model *draft, thread_team *team) {
    const dynemb_sequence *sequence = draft->sequence;
    int32_t keep_from = min32(window_begin(&draft->options, sequence->count),
                              max32(0, closed_snapshots(sequence) - DRIFT_SNAPSHOTS));
    dynemb_status status = trace_forecaster_finish(draft->forecasts, sequence, keep_from,
                                                   forecast_vectors(draft, draft->vectors), team);
    if (status == DYNEMB_OK) {
        status = drop_snapshots(draft, keep_from);
    }
    if (status == DYNEMB_OK) {
        status = similarity_create(draft->vectors, &draft->similarity);
    }
    return status;
}

void model_replace(dynemb_model *model, dynemb_model *draft) {
    dynemb_model old = *model;
    *model = *draft;
    *draft = old;
    dynemb_model_free(draft);
}
