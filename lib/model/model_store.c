/* A model as an archive. Each part stores and restores itself. */
#include "embedding/encoders.h"
#include "ingest/gaps.h"
#include "model/model.h"

void model_store(const dynemb_model *model, archive *store) {
    options_store(&model->options, store);
    sequence_store(model->sequence, store);
    if (model->embedding != NULL) {
        embedding_store(model->embedding, store);
    }
    forecaster_store(model->forecasts, store);
}

dynemb_status model_restore(archive *store, dynemb_model **model) {
    dynemb_options options;
    options_restore(&options, store);
    dynemb_model *made = store->status == DYNEMB_OK ? model_create(&options) : NULL;
    if (made == NULL) {
        return store->status == DYNEMB_OK ? DYNEMB_NO_MEMORY : store->status;
    }
    made->sequence = sequence_restore(store);
    if (store->status == DYNEMB_OK) {
        dynemb_status status = gaps_allowed(&made->sequence->time, options.max_gap, &(double){0});
        archive_require(store, status == DYNEMB_OK, "option.max_gap");
    }
    if (store->status == DYNEMB_OK && encoder_for(&options) != NULL) {
        made->embedding = embedding_restore(store, made->sequence, &options);
    }
    if (store->status == DYNEMB_OK && store->format == 1) {
        model_migrate_forecaster(made, store);
    } else if (store->status == DYNEMB_OK) {
        forecast_context context = model_context(made);
        made->forecasts = forecaster_restore(store, &context);
    }
    return model_deliver(made, store->status, model);
}
