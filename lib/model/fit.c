/* Making a model from nothing, in one call or epoch by epoch. */
#include "model/fit.h"

#include "embedding/encoders.h"
#include "ingest/gaps.h"
#include "model/footprint.h"
#include "model/learning.h"

#include <stdlib.h>

void dynemb_trainer_free(dynemb_trainer *trainer) {
    if (trainer != NULL) {
        trainer_free(trainer->training);
        dynemb_sequence_free(trainer->copy);
        free(trainer);
    }
}

static dynemb_status check_options(const dynemb_sequence *sequence, const dynemb_options *options,
                                   bool has_trainer) {
    if (!sequence_agrees_on_direction(sequence, options)) {
        return fail(DYNEMB_BAD_OPTION, "the sequence was cut with another value of `directed`; "
                                       "give it to dynemb_sequence_create too");
    }
    dynemb_status status = gaps_allowed(&sequence->time, options->max_gap, &(double){0});
    return status == DYNEMB_OK ? footprint_check_fit(sequence, options, has_trainer) : status;
}

static dynemb_status create_trainer(const dynemb_sequence *sequence, const dynemb_options *options,
                                    bool copies, dynemb_trainer **trainer) {
    if (dynemb_sequence_edge_count(sequence) == 0) {
        return fail(DYNEMB_BAD_DATA, "there is no edge to learn from: every row is a loop, has "
                                     "weight 0, or lies outside `start` and `until`");
    }
    dynemb_trainer *made = memory_zeroed(1, sizeof *made);
    if (made == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    options_resolve(&made->options, options);
    made->workers = team_size_for(made->options.threads);
    made->sequence = sequence;
    dynemb_status status = check_options(sequence, &made->options, copies);
    if (status == DYNEMB_OK && copies) {
        status = sequence_slice(sequence, 0, sequence->count, &made->copy);
        made->sequence = made->copy;
    }
    if (status == DYNEMB_OK && encoder_for(&made->options) != NULL) {
        status = trainer_for_fit(made->sequence, &made->options, &made->training);
    }
    if (status == DYNEMB_OK) {
        *trainer = made;
    } else {
        dynemb_trainer_free(made);
    }
    return status;
}

dynemb_status dynemb_trainer_create(const dynemb_sequence *sequence, const dynemb_options *options,
                                    dynemb_trainer **trainer) {
    if (sequence == NULL || trainer == NULL) {
        return fail_null("sequence and trainer");
    }
    return create_trainer(sequence, options, true, trainer);
}

dynemb_status dynemb_trainer_step(dynemb_trainer *trainer, double *loss, int32_t *finished) {
    if (trainer == NULL) {
        return fail_null("trainer");
    }
    double epoch_loss = NAN;
    bool is_finished = true;
    dynemb_status status = DYNEMB_OK;
    if (trainer->training != NULL) {
        thread_team team;
        team_start(&team, trainer->workers);
        status = trainer_step(trainer->training, &team, &epoch_loss, &is_finished);
        team_stop(&team);
    }
    if (status == DYNEMB_OK && loss != NULL) {
        *loss = epoch_loss;
    }
    if (status == DYNEMB_OK && finished != NULL) {
        *finished = is_finished;
    }
    return status;
}

dynemb_status dynemb_trainer_run(dynemb_trainer *trainer, dynemb_progress progress, void *context) {
    if (trainer == NULL) {
        return fail_null("trainer");
    }
    if (trainer->training == NULL) {
        return DYNEMB_OK;
    }
    thread_team team;
    team_start(&team, trainer->workers);
    dynemb_status status =
        trainer_run(trainer->training, &team, (progress_sink){progress, context});
    team_stop(&team);
    return status;
}

/* Uses up `training`, which is the trainer's own or a copy of it. */
static dynemb_status make_model(const dynemb_trainer *trainer, embedding_trainer *training,
                                progress_sink progress, dynemb_model **model) {
    dynemb_model *made = model_create(&trainer->options);
    if (made == NULL || (made->forecasts = forecaster_create(made->options.seed)) == NULL) {
        return model_deliver(made, DYNEMB_NO_MEMORY, model);
    }
    learning_step step = {trainer->sequence, 0, row_log_all(&trainer->sequence->log), training};
    thread_team team;
    team_start(&team, trainer->workers);
    dynemb_status status = model_learn(made, step, &team, progress);
    team_stop(&team);
    return model_deliver(made, status, model);
}

dynemb_status dynemb_trainer_model(dynemb_trainer *trainer, dynemb_model **model) {
    if (trainer == NULL || model == NULL) {
        return fail_null("trainer and model");
    }
    embedding_trainer *copy = NULL;
    dynemb_status status =
        trainer->training != NULL ? trainer_copy(trainer->training, &copy) : DYNEMB_OK;
    if (status == DYNEMB_OK) {
        status = make_model(trainer, copy, (progress_sink){0}, model);
    }
    trainer_free(copy);
    return status;
}

dynemb_status dynemb_fit(const dynemb_sequence *sequence, const dynemb_options *options,
                         dynemb_progress progress, void *context, dynemb_model **model) {
    if (sequence == NULL || model == NULL) {
        return fail_null("sequence and model");
    }
    dynemb_trainer *trainer = NULL;
    dynemb_status status = create_trainer(sequence, options, false, &trainer);
    if (status == DYNEMB_OK) {
        status = dynemb_trainer_run(trainer, progress, context);
    }
    if (status == DYNEMB_OK) {
        status = make_model(trainer, trainer->training, (progress_sink){progress, context}, model);
    }
    dynemb_trainer_free(trainer);
    return status;
}
