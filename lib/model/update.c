/* Advancing a model by a batch of rows (docs/updates.md). */
#include "ingest/intake.h"
#include "model/footprint.h"
#include "model/learning.h"
#include "options/option_table.h"

/* Stored options that an update may give otherwise. It goes on with the model's own seed. */
static bool may_differ(const char *name) {
    return strcmp(name, "epochs") == 0 || strcmp(name, "seed") == 0 || strcmp(name, "max_gap") == 0;
}

/* An option that describes the model cannot change, and ignoring it would mislead. */
static dynemb_status check_kept_options(const dynemb_options *kept, const dynemb_options *given) {
    for (int32_t i = 0; i < option_definition_count; i++) {
        const char *name = option_definitions[i].name;
        if (given->given[i] && option_is_stored(&option_definitions[i]) && !may_differ(name) &&
            strcmp(given->text[i], kept->text[i]) != 0) {
            return fail(DYNEMB_BAD_OPTION,
                        "the model was fitted with `%s=%s`, which an update cannot "
                        "change to %s; fit a new one",
                        name, kept->text[i], given->text[i]);
        }
    }
    return DYNEMB_OK;
}

/* The rows go into the history and the log, in place. Snapshots wait, and so do all vectors
 * but those of newcomers. */
static dynemb_status take_lightly(dynemb_model *model, intake *job, thread_team *team) {
    int32_t nodes_before = model_node_count(model);
    memory_pool pool = {0};
    row_list events = model_events(intake_rows(job), &pool);
    dynemb_status status = pool.failed ? DYNEMB_NO_MEMORY : intake_prepare(job, model->sequence);
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status = embedding_reserve_newcomers(model->embedding, model_node_count(model));
    }
    if (status == DYNEMB_OK) {
        forecast_context context = model_context_at(model, &job->time);
        past_vectors present = {-INFINITY, context.vectors};
        status = forecaster_update(model->forecasts, &context, events.rows, events.count, &present,
                                   present.vectors.rows > 0, team, (progress_sink){0});
    }
    if (status == DYNEMB_OK && model->embedding != NULL) {
        embedding_place_newcomers(model->embedding, events.rows, events.count);
    }
    if (status == DYNEMB_OK) {
        intake_commit(job, model->sequence);
    } else {
        nodes_truncate(model->sequence->nodes, nodes_before);
    }
    pool_release(&pool);
    return status;
}

static const char *pending_notice(const dynemb_model *model) {
    return model->embedding != NULL ? embedding_notice(model->embedding) : NULL;
}

/* Builds the snapshots and trains the encoder, on copies that take the model's place at the end. */
static dynemb_status take_fully(dynemb_model *model, intake *job, thread_team *team,
                                progress_sink progress) {
    dynemb_sequence *next = NULL;
    learning_step step = {0};
    const char *notice = pending_notice(model);
    dynemb_status status = sequence_slice(model->sequence, 0, model->sequence->count, &next);
    if (status == DYNEMB_OK) {
        status = intake_build(job, next, &step.first_changed);
    }
    if (status == DYNEMB_OK) {
        step.sequence = next;
        step.rows = intake_rows(job);
        status = footprint_check_update(model, &step, job->options->memory_limit);
    }
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status = trainer_for_update(next, model->embedding, step.first_changed,
                                    job->options->epochs, &step.trainer);
    }
    if (status == DYNEMB_OK && step.trainer != NULL) {
        status = trainer_run(step.trainer, team, progress);
    }
    if (status == DYNEMB_OK) {
        status = model_learn(model, step, team, (progress_sink){0});
    }
    if (status == DYNEMB_OK && notice != NULL) {
        model->notice = notice;
        model->options = model->embedding->options;
    }
    trainer_free(step.trainer);
    dynemb_sequence_free(next);
    return status;
}

static dynemb_status take_batch(dynemb_model *model, intake *job, progress_sink progress) {
    const dynemb_options *options = job->options;
    bool has_waiting_rows = row_log_waiting(&model->sequence->log).count > 0;
    bool is_behind = job->changes || has_waiting_rows ||
                     model->sequence->elapsed != model->sequence->time.elapsed;
    bool asks_for_vectors =
        options->refresh || options->epochs != OPTION_AUTO || pending_notice(model) != NULL;
    thread_team team;
    team_start_for(&team, options);
    dynemb_status status = DYNEMB_OK;
    if (job->needs_build || (asks_for_vectors && is_behind && !job->is_retry)) {
        status = take_fully(model, job, &team, progress);
    } else if (job->changes ||
               (has_waiting_rows && batch_is_empty(&job->batch) && !job->is_retry)) {
        status = take_lightly(model, job, &team); /* with no rows, it learns from those observed */
    }
    team_stop(&team);
    return status;
}

dynemb_status dynemb_model_update(dynemb_model *model, const dynemb_edges *edges,
                                  const dynemb_options *options, dynemb_progress progress,
                                  void *context, int64_t *taken, int32_t *repeated) {
    if (model == NULL) {
        return fail_null("model");
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    dynemb_status status = check_kept_options(&model->options, &resolved);
    status = status == DYNEMB_OK ? model_check_sides(model, edges, options) : status;
    if (status != DYNEMB_OK) {
        return status;
    }
    intake job;
    status = intake_open(&job, model->sequence, edges, &resolved, model_max_gap(model, &resolved));
    if (status == DYNEMB_OK) {
        model->notice = NULL;
        status = take_batch(model, &job, (progress_sink){progress, context});
    }
    if (status == DYNEMB_OK && taken != NULL) {
        *taken = job.rows.count;
    }
    if (status == DYNEMB_OK && repeated != NULL) {
        *repeated = job.is_retry && !job.changes && !job.needs_build;
    }
    intake_release(&job);
    return status;
}

const char *dynemb_model_notice(const dynemb_model *model) {
    return model != NULL ? model->notice : NULL;
}
