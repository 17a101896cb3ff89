#include "train/trainer.h"

#include <stdlib.h>

void trainer_close_stage(embedding_trainer *trainer) {
    stage_close(&trainer->open);
    shared_stage_free(trainer->shared);
    trainer->shared = NULL;
    trainer->is_open = false;
}

void trainer_free(embedding_trainer *trainer) {
    if (trainer != NULL) {
        trainer_close_stage(trainer);
        embedding_free(trainer->draft);
        pool_release(&trainer->pool);
        free(trainer);
    }
}

/* ---- Making one ---- */

/* Takes over `draft`. The records are zeros. */
static dynemb_status allocate(embedding *draft, training_plan plan, embedding_trainer **made) {
    embedding_trainer *trainer = memory_zeroed(1, sizeof *trainer);
    if (trainer == NULL) {
        embedding_free(draft);
        return DYNEMB_NO_MEMORY;
    }
    *trainer = (embedding_trainer){.draft = draft, .plan = plan};
    for (int32_t i = 0; i < plan.record_count; i++) {
        trainer->records[i] =
            matrix_take(&trainer->pool, draft->vectors.rows, draft->vectors.width);
    }
    bool settles = draft->sequence->elapsed < 1 && embedding_has_table(draft);
    if (trainer->pool.failed || (settles && embedding_take_settled(draft) != DYNEMB_OK)) {
        trainer_free(trainer);
        return DYNEMB_NO_MEMORY;
    }
    *made = trainer;
    return DYNEMB_OK;
}

static training_plan plan_for(const embedding *draft, int32_t epochs, prior_training prior) {
    return embedding_has_table(draft)
               ? plan_training(draft->sequence, &draft->options, epochs, prior)
               : plan_shared_training(draft->sequence, &draft->options, epochs, prior);
}

/* Where the vectors from before snapshots[t] are kept; no rows if they are not needed. */
static matrix record_for(const embedding_trainer *trainer, int32_t t) {
    for (int32_t i = 0; i < trainer->plan.record_count; i++) {
        if (trainer->plan.recorded[i] == t) {
            return trainer->records[i];
        }
    }
    return (matrix){0};
}

/* Keeps `vectors`, which have seen all before snapshots[t] and no more, if they will be needed. */
static void record_vectors(embedding_trainer *trainer, int32_t t, matrix vectors) {
    const dynemb_sequence *sequence = trainer->draft->sequence;
    if (vectors.rows == 0) {
        return;
    }
    if (record_for(trainer, t).rows > 0) {
        matrix_copy(record_for(trainer, t), vectors);
    }
    if (t == closed_snapshots(sequence) && trainer->draft->settled.rows > 0) {
        matrix_copy(trainer->draft->settled, vectors);
    }
}

dynemb_status trainer_for_fit(const dynemb_sequence *sequence, const dynemb_options *options,
                              embedding_trainer **trainer) {
    embedding *draft = NULL;
    dynemb_status status = embedding_create(sequence, options, &draft);
    if (status != DYNEMB_OK) {
        return status;
    }
    return allocate(draft, plan_for(draft, options->epochs, (prior_training){0}), trainer);
}

dynemb_status trainer_for_update(const dynemb_sequence *sequence, const embedding *past,
                                 int32_t first_changed, int32_t epochs,
                                 embedding_trainer **trainer) {
    bool was_open = past->sequence->elapsed < 1;
    prior_training prior = {
        true,          closed_snapshots(past->sequence), was_open ? past->sequence->elapsed : 0,
        first_changed, (int32_t)past->vectors.rows,      past->has_old_vectors};
    embedding *draft = NULL;
    dynemb_status status = embedding_derive(sequence, past, NULL, first_changed, &draft);
    if (status == DYNEMB_OK) {
        status = allocate(draft, plan_for(draft, epochs, prior), trainer);
    }
    if (status == DYNEMB_OK) {
        (*trainer)->trained_end = past->snapshots;
        (*trainer)->carried = window_begin(&past->options, past->snapshots);
        record_vectors(*trainer, prior.closed, was_open ? past->settled : past->vectors);
    }
    return status;
}

dynemb_status trainer_copy(const embedding_trainer *original, embedding_trainer **copy) {
    const embedding *past = original->draft;
    embedding *draft = NULL;
    dynemb_status status = embedding_derive(past->sequence, past, NULL, past->snapshots, &draft);
    if (status == DYNEMB_OK) {
        status = allocate(draft, original->plan, copy);
    }
    if (status == DYNEMB_OK) {
        embedding_trainer *trainer = *copy;
        trainer->stage = original->stage;
        trainer->carried = original->carried;
        trainer->trained_end = original->trained_end;
        trainer->progress = original->progress;
        for (int32_t i = 0; i < original->plan.record_count; i++) {
            matrix_copy(trainer->records[i], original->records[i]);
        }
    }
    return status;
}

/* ---- From stage to stage ---- */

static bool is_done(const embedding_trainer *trainer) {
    return trainer->stage == trainer->plan.stage_count;
}

static int64_t epochs_passed(const embedding_trainer *trainer) {
    return plan_epochs(&trainer->plan, trainer->stage) + trainer->progress.epoch;
}

static dynemb_status open_table_stage(embedding_trainer *trainer, thread_team *team,
                                      progress_sink progress) {
    planned_stage plan = trainer->plan.stages[trainer->stage];
    int32_t leaving_end = min32(plan.span.begin, trainer->trained_end);
    bool must_carry = trainer->carried < leaving_end;
    dynemb_status status = embedding_find_curvature(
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

static dynemb_status open_stage(embedding_trainer *trainer, thread_team *team,
                                progress_sink progress) {
    embedding *draft = trainer->draft;
    if (embedding_has_table(draft)) {
        return open_table_stage(trainer, team, progress);
    }
    dynemb_status status = embedding_find_curvature(
        draft, window_begin(&draft->options, draft->snapshots), team, progress);
    if (status == DYNEMB_OK) {
        status = progress_report(progress, "training", epochs_passed(trainer),
                                 plan_epochs(&trainer->plan, trainer->plan.stage_count));
    }
    return status == DYNEMB_OK
               ? shared_stage_open(&trainer->shared, draft, trainer->plan.stages[trainer->stage],
                                   &trainer->progress, team)
               : status;
}

static dynemb_status run_epoch(embedding_trainer *trainer, thread_team *team, double *loss) {
    return embedding_has_table(trainer->draft)
               ? stage_epoch(&trainer->open, &trainer->progress, team, loss)
               : shared_stage_epoch(trainer->shared, &trainer->progress, team, loss);
}

static dynemb_status leave_stage(embedding_trainer *trainer, thread_team *team) {
    bool has_table = embedding_has_table(trainer->draft);
    int32_t end = trainer->plan.stages[trainer->stage].span.end;
    dynemb_status status =
        has_table ? stage_conclude(&trainer->open, team)
                  : shared_stage_conclude(trainer->shared, record_for(trainer, end), team);
    if (status != DYNEMB_OK) {
        return status;
    }
    if (has_table) {
        trainer->trained_end = end;
        record_vectors(trainer, end, trainer->draft->vectors);
    }
    trainer->progress = (stage_progress){0};
    trainer->stage++;
    trainer->is_open = false;
    if (has_table || is_done(trainer)) {
        trainer_close_stage(trainer);
    }
    return DYNEMB_OK;
}

/* Until an open stage has an epoch to run, or all are done. */
static dynemb_status prepare_epoch(embedding_trainer *trainer, thread_team *team,
                                   progress_sink progress) {
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && !is_done(trainer)) {
        if (!trainer->is_open) {
            status = open_stage(trainer, team, progress);
            trainer->is_open = status == DYNEMB_OK;
        } else if (trainer->progress.epoch < trainer->plan.stages[trainer->stage].epochs) {
            break;
        } else {
            status = leave_stage(trainer, team);
        }
    }
    return status;
}

dynemb_status trainer_step(embedding_trainer *trainer, thread_team *team, double *loss,
                           bool *finished) {
    dynemb_status status = prepare_epoch(trainer, team, (progress_sink){0});
    if (status == DYNEMB_OK && !is_done(trainer)) {
        status = run_epoch(trainer, team, loss);
    }
    *finished = epochs_passed(trainer) == plan_epochs(&trainer->plan, trainer->plan.stage_count);
    return status;
}

dynemb_status trainer_run(embedding_trainer *trainer, thread_team *team, progress_sink progress) {
    int64_t total = plan_epochs(&trainer->plan, trainer->plan.stage_count);
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && !is_done(trainer)) {
        double loss = 0;
        status = prepare_epoch(trainer, team, progress);
        if (status == DYNEMB_OK) {
            status = progress_report(progress, "training", epochs_passed(trainer), total);
        }
        if (status == DYNEMB_OK && !is_done(trainer)) {
            status = run_epoch(trainer, team, &loss);
        }
    }
    return status;
}

dynemb_status trainer_finish(embedding_trainer *trainer, thread_team *team,
                             training_result *result) {
    for (int32_t stage = trainer->stage; stage < trainer->plan.stage_count; stage++) {
        trainer->plan.stages[stage].epochs = 0;
    }
    trainer_close_stage(trainer);
    embedding *draft = trainer->draft;
    dynemb_status status = prepare_epoch(trainer, team, (progress_sink){0});
    if (status == DYNEMB_OK) { /* a resumed trainer may not have it yet */
        status = embedding_find_curvature(draft, window_begin(&draft->options, draft->snapshots),
                                          team, (progress_sink){0});
    }
    if (status == DYNEMB_OK) {
        *result = (training_result){.draft = draft, .record_count = trainer->plan.record_count};
        for (int32_t i = 0; i < result->record_count; i++) {
            result->records[i] = (recorded_vectors){trainer->plan.recorded[i], trainer->records[i]};
        }
        trainer->draft = NULL;
    }
    return status;
}
