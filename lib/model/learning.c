#include "model/learning.h"

#include "drift/drift.h"

/* A model keeps its window, and what drift needs before that. */
static int32_t first_kept(const dynemb_options *options, const dynemb_sequence *sequence) {
    return min32(window_begin(options, sequence->count),
                 max32(0, closed_snapshots(sequence) - DRIFT_SNAPSHOTS));
}

/* The vectors that the heads may learn from, since they have not seen what they forecast: the
 * model's present ones, and then those that training recorded. Returns how many there are. */
static int32_t list_past_vectors(const dynemb_model *model, const dynemb_sequence *sequence,
                                 const training_result *trained, past_vectors *list) {
    int32_t count = 0;
    double seen_until = -INFINITY;
    if (model_forecast_vectors(model).rows > 0) {
        list[count++] = (past_vectors){-INFINITY, model_forecast_vectors(model)};
        seen_until = model->sequence->time.newest;
    }
    for (int32_t i = 0; i < trained->record_count && model->options.forecast_vectors; i++) {
        recorded_vectors record = trained->records[i];
        double time = timeline_boundary(&sequence->time, sequence->first + record.snapshot);
        if (time > seen_until) {
            list[count++] = (past_vectors){time, record.vectors};
        }
    }
    return count;
}

/* `next` holds the parts that the model is about to get. */
static dynemb_status teach(dynemb_model *model, const dynemb_model *next, learning_step step,
                           const training_result *trained, thread_team *team,
                           progress_sink progress) {
    memory_pool pool = {0};
    growing_array increases = {0};
    row_list events = model_events(step.rows, &pool);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK && step.sequence->totals.in_use) {
        status = sequence_increases(step.sequence, model->sequence, step.first_changed, &increases);
        events = (row_list){increases.data, increases.count};
    }
    if (status == DYNEMB_OK) {
        past_vectors earlier[MAX_RECORDS + 1];
        int32_t earlier_count = list_past_vectors(model, step.sequence, trained, earlier);
        forecast_context context = model_context(next);
        status = forecaster_update(model->forecasts, &context, events.rows, events.count, earlier,
                                   earlier_count, team, progress);
    }
    growing_release(&increases);
    pool_release(&pool);
    return status;
}

dynemb_status model_learn(dynemb_model *model, learning_step step, thread_team *team,
                          progress_sink progress) {
    training_result trained = {0};
    dynemb_status status =
        step.trainer != NULL ? trainer_finish(step.trainer, team, &trained) : DYNEMB_OK;
    dynemb_model next = {.options = model->options, .embedding = trained.draft};
    if (status == DYNEMB_OK) {
        status = sequence_recent(step.sequence, first_kept(&model->options, step.sequence),
                                 &next.sequence);
    }
    if (status == DYNEMB_OK && next.embedding != NULL) {
        status = embedding_finish(next.embedding, next.sequence);
    }
    if (status == DYNEMB_OK) {
        status = teach(model, &next, step, &trained, team, progress);
    }
    if (status == DYNEMB_OK) {
        model_swap_parts(model, &next);
    }
    model_release_parts(&next);
    return status;
}
