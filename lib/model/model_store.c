/* A model as an archive. Each part stores and restores itself. */
#include "embedding/encoders.h"
#include "model/model.h"

void model_store(const dynemb_model *model, archive *store) {
    options_store(&model->options, store);
    sequence_store(model->sequence, store);
    if (model->embedding != NULL) {
        embedding_store(model->embedding, store);
    }
    trace_forecaster_store(model->forecasts, store);
}

dynemb_status model_restore(archive *store, dynemb_model **model) {
    dynemb_options options;
    options_restore(&options, store);
    dynemb_sequence *sequence = sequence_restore(store);
    dynemb_model *made = NULL;
    if (store->status == DYNEMB_OK) {
        store->status = model_create(sequence, &options, &made);
    }
    if (store->status == DYNEMB_OK && encoder_for(&options) != NULL) {
        made->embedding = embedding_restore(store, sequence, &options);
    }
    if (store->status == DYNEMB_OK) {
        made->forecasts = trace_forecaster_restore(store, sequence, forecast_vectors(made));
    }
    return model_deliver(made, store->status, model);
}
