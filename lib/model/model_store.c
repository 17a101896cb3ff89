#include "model/model_store.h"

#include "model/encoders.h"
#include "model/model.h"

#include <stdio.h>

enum { NAME_SIZE = 32 };

static const char *curvature_name(char name[NAME_SIZE], int32_t step) {
    (void)snprintf(name, NAME_SIZE, "curvature.%d", step);
    return name;
}

void model_store_learned(const dynemb_model *model, archive *store) {
    parameters_store(&model->learned, store);
    archive_put_integer(store, "epochs_run", model->epochs_run);
    archive_put_matrix(store, "vectors", model->vectors);
    archive_put_integer(store, "has_settled_vectors", model->settled.rows > 0);
    if (model->settled.rows > 0) {
        archive_put_matrix(store, "settled_vectors", model->settled);
    }
}

void model_restore_learned(dynemb_model *draft, archive *store) {
    parameters_restore(&draft->learned, store);
    draft->epochs_run = archive_get_integer(store, "epochs_run", 0, INT64_MAX / 2);
    archive_read_matrix(store, "vectors", draft->vectors);
    if (archive_get_integer(store, "has_settled_vectors", 0, draft->sequence->elapsed < 1) == 1) {
        store->status = model_take_settled(draft);
        archive_read_matrix(store, "settled_vectors", draft->settled);
    }
}

void model_store(const dynemb_model *model, archive *store) {
    const dynemb_sequence *sequence = model->sequence;
    options_store(&model->options, store);
    sequence_store(sequence, store);
    model_store_learned(model, store);
    if (sequence->features.width > 0) {
        archive_put_matrix(store, "feature_statistics", model->feature_statistics);
    }
    char name[NAME_SIZE];
    int32_t begin = window_begin(&model->options, sequence->count);
    for (int32_t t = begin; t < sequence->count && model_uses_curvature(model); t++) {
        archive_put(store, curvature_name(name, t - begin), TENSOR_F32, sequence->snapshots[t].arcs,
                    1, model->curvature[t]);
    }
    trace_forecaster_store(model->forecasts, store);
}

static void restore_curvature(dynemb_model *model, archive *store) {
    const dynemb_sequence *sequence = model->sequence;
    char name[NAME_SIZE];
    int32_t begin = window_begin(&model->options, sequence->count);
    for (int32_t t = begin; t < sequence->count && store->status == DYNEMB_OK; t++) {
        int64_t arcs = sequence->snapshots[t].arcs;
        const float *values =
            archive_get(store, curvature_name(name, t - begin), TENSOR_F32, &arcs, 1);
        bool in_range = true;
        for (int64_t arc = 0; store->status == DYNEMB_OK && arc < arcs; arc++) {
            in_range &= fabsf(values[arc]) <= 3;
        }
        if (archive_require(store, in_range, name)) {
            store->status = model_keep_curvature(model, t, values);
        }
    }
}

/* Options must not size an allocation until the file has shown tensors of that size. */
static bool shapes_agree(archive *store, const dynemb_options *options,
                         const dynemb_sequence *sequence) {
    encoder_shape shape = {0};
    bool fits = encoder_for(options)->shape(options, sequence->features.width, &shape) == DYNEMB_OK;
    int64_t nodes = dynemb_nodes_count(sequence->nodes);
    archive_require(store, fits, "option.dims");
    archive_get(store, "shared.values", TENSOR_REAL, &shape.shared_rows, FLAT_WIDTH);
    archive_get(store, "table.values", TENSOR_REAL, &nodes, shape.table_width);
    archive_get(store, "vectors", TENSOR_REAL, &nodes, shape.vector_width);
    return store->status == DYNEMB_OK;
}

static void restore_contents(dynemb_model *model, archive *store) {
    model_restore_learned(model, store);
    if (model->sequence->features.width > 0) {
        archive_read_matrix(store, "feature_statistics", model->feature_statistics);
    }
    if (model_uses_curvature(model)) {
        restore_curvature(model, store);
    }
    if (store->status == DYNEMB_OK) {
        model->forecasts = trace_forecaster_restore(store, model->sequence,
                                                    forecast_vectors(model, model->vectors));
    }
    if (store->status == DYNEMB_OK) {
        store->status = similarity_create(model->vectors, &model->similarity);
    }
}

dynemb_status model_restore(archive *store, dynemb_model **model) {
    dynemb_options options;
    options_restore(&options, store);
    dynemb_sequence *sequence = sequence_restore(store);
    if (store->status != DYNEMB_OK || !shapes_agree(store, &options, sequence)) {
        dynemb_sequence_free(sequence);
        return store->status;
    }
    dynemb_model *made = NULL;
    store->status = model_create(sequence, &options, &made);
    if (store->status == DYNEMB_OK) {
        restore_contents(made, store);
    }
    return model_deliver(made, store->status, model);
}
