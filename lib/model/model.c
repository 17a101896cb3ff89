/* A model's life: from a draft to a finished one, and its end. */
#include "model/model.h"

#include "drift/drift.h"

#include <stdlib.h>

void dynemb_model_free(dynemb_model *model) {
    if (model == NULL) {
        return;
    }
    trace_forecaster_free(model->forecasts);
    embedding_free(model->embedding);
    dynemb_sequence_free(model->sequence);
    pool_release(&model->file);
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

dynemb_status model_create(dynemb_sequence *sequence, const dynemb_options *options,
                           dynemb_model **draft) {
    dynemb_model *model = memory_zeroed(1, sizeof *model);
    if (model == NULL) {
        dynemb_sequence_free(sequence);
        return DYNEMB_NO_MEMORY;
    }
    model->options = *options;
    model->sequence = sequence;
    *draft = model;
    return DYNEMB_OK;
}

dynemb_status model_learn(dynemb_model *draft, embedding_trainer *trainer,
                          const trace_forecaster *past, thread_team *team) {
    training_result trained = {0};
    dynemb_status status = trainer != NULL ? trainer_finish(trainer, team, &trained) : DYNEMB_OK;
    draft->embedding = trained.draft;
    if (status == DYNEMB_OK) {
        draft->forecasts = past != NULL ? trace_forecaster_copy(past)
                                        : trace_forecaster_create(draft->options.seed);
        status = draft->forecasts != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY;
    }
    for (int32_t i = 0; i < trained.record_count && status == DYNEMB_OK; i++) {
        recorded_vectors record = trained.records[i];
        matrix vectors = draft->options.forecast_vectors ? record.vectors : (matrix){0};
        status = trace_forecaster_learn(draft->forecasts, draft->sequence, record.snapshot, vectors,
                                        team);
    }
    return status == DYNEMB_OK ? model_finish(draft, team) : status;
}

dynemb_status model_finish(dynemb_model *draft, thread_team *team) {
    dynemb_sequence *whole = draft->sequence;
    int32_t keep_from = min32(window_begin(&draft->options, whole->count),
                              max32(0, closed_snapshots(whole) - DRIFT_SNAPSHOTS));
    dynemb_status status =
        trace_forecaster_finish(draft->forecasts, whole, keep_from, forecast_vectors(draft), team);
    if (status == DYNEMB_OK) {
        status = sequence_slice(whole, keep_from, whole->count, &draft->sequence);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    if (draft->embedding != NULL) {
        status = embedding_finish(draft->embedding, draft->sequence);
    }
    dynemb_sequence_free(whole);
    return status;
}

void model_replace(dynemb_model *model, dynemb_model *draft) {
    dynemb_model old = *model;
    *model = *draft;
    *draft = old;
    dynemb_model_free(draft);
}
