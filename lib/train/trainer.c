#include "train/trainer.h"

#include <stdlib.h>

void dynemb_trainer_free(dynemb_trainer *trainer) {
    if (trainer != NULL) {
        stage_close(&trainer->open);
        dynemb_model_free(trainer->draft);
        pool_release(&trainer->pool);
        free(trainer);
    }
}

/* ---- Making one ---- */

/* Takes over `draft`. The records are zeros. */
static dynemb_status allocate(dynemb_model *draft, training_plan plan, int32_t workers,
                              dynemb_trainer **made) {
    dynemb_trainer *trainer = memory_zeroed(1, sizeof *trainer);
    if (trainer == NULL) {
        dynemb_model_free(draft);
        return DYNEMB_NO_MEMORY;
    }
    *trainer = (dynemb_trainer){.draft = draft, .plan = plan, .workers = workers};
    for (int32_t i = 0; i < plan.lesson_count; i++) {
        trainer->records[i] =
            matrix_take(&trainer->pool, draft->vectors.rows, draft->vectors.width);
    }
    bool is_open = draft->sequence->elapsed < 1;
    if (trainer->pool.failed || (is_open && model_take_settled(draft) != DYNEMB_OK)) {
        dynemb_trainer_free(trainer);
        return DYNEMB_NO_MEMORY;
    }
    *made = trainer;
    return DYNEMB_OK;
}

/* Keeps `vectors`, which have seen all before snapshots[t] and no more, if they will be needed. */
static void record_vectors(dynemb_trainer *trainer, int32_t t, matrix vectors) {
    const dynemb_sequence *sequence = trainer->draft->sequence;
    for (int32_t i = 0; i < trainer->plan.lesson_count; i++) {
        if (trainer->plan.lessons[i] == t) {
            matrix_copy(trainer->records[i], vectors);
        }
    }
    if (t == closed_snapshots(sequence) && t < sequence->count) {
        matrix_copy(trainer->draft->settled, vectors);
    }
}

dynemb_status trainer_create(dynemb_model *draft, const dynemb_model *past, int32_t first_changed,
                             const dynemb_options *options, dynemb_trainer **trainer) {
    prior_training prior = {0};
    bool was_open = past != NULL && past->sequence->elapsed < 1;
    if (past != NULL) {
        prior = (prior_training){true, closed_snapshots(past->sequence),
                                 was_open ? past->sequence->elapsed : 0, first_changed,
                                 dynemb_nodes_count(past->sequence->nodes)};
    }
    training_plan plan = plan_training(draft->sequence, &draft->options, options->epochs, prior);
    dynemb_status status = allocate(draft, plan, team_size_for(options->threads), trainer);
    if (status == DYNEMB_OK && past != NULL) {
        (*trainer)->trained_end = past->sequence->count;
        (*trainer)->carried = window_begin(&past->options, past->sequence->count);
        record_vectors(*trainer, prior.closed, was_open ? past->settled : past->vectors);
    }
    return status;
}

dynemb_status trainer_copy(const dynemb_trainer *original, dynemb_trainer **copy) {
    int32_t count = original->draft->sequence->count;
    dynemb_sequence *sequence = NULL;
    dynemb_model *draft = NULL;
    dynemb_status status = sequence_slice(original->draft->sequence, 0, count, &sequence);
    if (status == DYNEMB_OK) {
        status = model_derive(sequence, original->draft, NULL, count, &draft);
    }
    if (status == DYNEMB_OK) {
        status = allocate(draft, original->plan, original->workers, copy);
    }
    if (status == DYNEMB_OK) {
        dynemb_trainer *trainer = *copy;
        trainer->stage = original->stage;
        trainer->carried = original->carried;
        trainer->trained_end = original->trained_end;
        trainer->progress = original->progress;
        for (int32_t i = 0; i < original->plan.lesson_count; i++) {
            matrix_copy(trainer->records[i], original->records[i]);
        }
    }
    return status;
}

/* ---- From stage to stage ---- */

static bool is_done(const dynemb_trainer *trainer) {
    return trainer->stage == trainer->plan.stage_count;
}

static int64_t epochs_passed(const dynemb_trainer *trainer) {
    return plan_epochs(&trainer->plan, trainer->stage) + trainer->progress.epoch;
}

static dynemb_status open_stage(dynemb_trainer *trainer, thread_team *team,
                                progress_sink progress) {
    planned_stage plan = trainer->plan.stages[trainer->stage];
    int32_t leaving_end = min32(plan.span.begin, trainer->trained_end);
    bool must_carry = trainer->carried < leaving_end;
    dynemb_status status = model_find_curvature(
        trainer->draft, must_carry ? trainer->carried : plan.span.begin, team, progress);
    if (status == DYNEMB_OK && must_carry) {
        status = stage_carry(trainer->draft, trainer->carried, leaving_end, team);
    }
    if (status == DYNEMB_OK) {
        trainer->carried = plan.span.begin;
        status = stage_open(&trainer->open, trainer->draft, plan, &trainer->progress, team);
    }
    return status;
}

static dynemb_status leave_stage(dynemb_trainer *trainer, thread_team *team) {
    dynemb_status status = stage_conclude(&trainer->open, team);
    if (status == DYNEMB_OK) {
        trainer->trained_end = trainer->open.plan.span.end;
        record_vectors(trainer, trainer->trained_end, trainer->draft->vectors);
        stage_close(&trainer->open);
        trainer->progress = (stage_progress){0};
        trainer->stage++;
    }
    return status;
}

/* Until an open stage has an epoch to run, or all are done. */
static dynemb_status prepare_epoch(dynemb_trainer *trainer, thread_team *team,
                                   progress_sink progress) {
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && !is_done(trainer)) {
        if (trainer->open.draft == NULL) {
            status = open_stage(trainer, team, progress);
        } else if (trainer->progress.epoch < trainer->open.plan.epochs) {
            break;
        } else {
            status = leave_stage(trainer, team);
        }
    }
    return status;
}

dynemb_status dynemb_trainer_step(dynemb_trainer *trainer, double *loss, int32_t *finished) {
    if (trainer == NULL) {
        return fail_null("trainer");
    }
    double epoch_loss = NAN;
    thread_team team;
    team_start(&team, trainer->workers);
    dynemb_status status = prepare_epoch(trainer, &team, (progress_sink){0});
    if (status == DYNEMB_OK && !is_done(trainer)) {
        status = stage_epoch(&trainer->open, &trainer->progress, &team, &epoch_loss);
    }
    team_stop(&team);
    if (status == DYNEMB_OK && loss != NULL) {
        *loss = epoch_loss;
    }
    if (status == DYNEMB_OK && finished != NULL) {
        *finished =
            epochs_passed(trainer) == plan_epochs(&trainer->plan, trainer->plan.stage_count);
    }
    return status;
}

dynemb_status dynemb_trainer_run(dynemb_trainer *trainer, dynemb_progress progress, void *context) {
    if (trainer == NULL) {
        return fail_null("trainer");
    }
    progress_sink sink = {progress, context};
    int64_t total = plan_epochs(&trainer->plan, trainer->plan.stage_count);
    thread_team team;
    team_start(&team, trainer->workers);
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && !is_done(trainer)) {
        double loss = 0;
        status = prepare_epoch(trainer, &team, sink);
        if (status == DYNEMB_OK) {
            status = progress_report(sink, "training", epochs_passed(trainer), total);
        }
        if (status == DYNEMB_OK && !is_done(trainer)) {
            status = stage_epoch(&trainer->open, &trainer->progress, &team, &loss);
        }
    }
    team_stop(&team);
    return status;
}

/* ---- The model ---- */

static dynemb_status teach(trace_forecaster *forecasts, const dynemb_trainer *trainer,
                           thread_team *team) {
    const dynemb_model *draft = trainer->draft;
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; i < trainer->plan.lesson_count && status == DYNEMB_OK; i++) {
        status = trace_forecaster_learn(forecasts, draft->sequence, trainer->plan.lessons[i],
                                        forecast_vectors(draft, trainer->records[i]), team);
    }
    return status;
}

dynemb_status trainer_finish(dynemb_trainer *trainer, const trace_forecaster *past,
                             dynemb_model **model) {
    for (int32_t stage = trainer->stage; stage < trainer->plan.stage_count; stage++) {
        trainer->plan.stages[stage].epochs = 0;
    }
    stage_close(&trainer->open);
    dynemb_model *draft = trainer->draft;
    thread_team team;
    team_start(&team, trainer->workers);
    dynemb_status status = prepare_epoch(trainer, &team, (progress_sink){0});
    if (status == DYNEMB_OK) { /* a resumed trainer may not have it yet */
        status = model_find_curvature(draft, window_begin(&draft->options, draft->sequence->count),
                                      &team, (progress_sink){0});
    }
    if (status == DYNEMB_OK) {
        draft->forecasts = past != NULL ? trace_forecaster_copy(past)
                                        : trace_forecaster_create(draft->options.seed);
        status =
            draft->forecasts != NULL ? teach(draft->forecasts, trainer, &team) : DYNEMB_NO_MEMORY;
    }
    pool_release(&trainer->pool);
    if (status == DYNEMB_OK) {
        status = model_finish(draft, &team);
    }
    team_stop(&team);
    if (status == DYNEMB_OK) {
        *model = draft;
        trainer->draft = NULL;
    }
    return status;
}

dynemb_status dynemb_trainer_model(dynemb_trainer *trainer, dynemb_model **model) {
    if (trainer == NULL || model == NULL) {
        return fail_null("trainer and model");
    }
    dynemb_trainer *copy = NULL;
    dynemb_status status = trainer_copy(trainer, &copy);
    if (status == DYNEMB_OK) {
        status = trainer_finish(copy, NULL, model);
    }
    dynemb_trainer_free(copy);
    return status;
}
