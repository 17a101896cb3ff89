/* Making a model from nothing, in one call or epoch by epoch. */
#include "model/fit.h"

#include "embedding/encoders.h"
#include "model/footprint.h"

#include <stdlib.h>

void dynemb_trainer_free(dynemb_trainer *trainer) {
    if (trainer != NULL) {
        trainer_free(trainer->training);
        dynemb_sequence_free(trainer->sequence);
        free(trainer);
    }
}

dynemb_status dynemb_trainer_create(const dynemb_sequence *sequence, const dynemb_options *options,
                                    dynemb_trainer **trainer) {
    if (sequence == NULL || trainer == NULL) {
        return fail_null("sequence and trainer");
    }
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
    dynemb_status status = footprint_check(sequence, &made->options, made->options.memory_limit);
    if (status == DYNEMB_OK) {
        status = sequence_slice(sequence, 0, sequence->count, &made->sequence);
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
                                dynemb_model **model) {
    dynemb_sequence *sequence = NULL;
    dynemb_model *draft = NULL;
    dynemb_status status =
        sequence_slice(trainer->sequence, 0, trainer->sequence->count, &sequence);
    if (status == DYNEMB_OK) {
        status = model_create(sequence, &trainer->options, &draft);
    }
    if (status == DYNEMB_OK) {
        thread_team team;
        team_start(&team, trainer->workers);
        status = model_learn(draft, training, NULL, &team);
        team_stop(&team);
    }
    return model_deliver(draft, status, model);
}

dynemb_status dynemb_trainer_model(dynemb_trainer *trainer, dynemb_model **model) {
    if (trainer == NULL || model == NULL) {
        return fail_null("trainer and model");
    }
    embedding_trainer *copy = NULL;
    dynemb_status status =
        trainer->training != NULL ? trainer_copy(trainer->training, &copy) : DYNEMB_OK;
    if (status == DYNEMB_OK) {
        status = make_model(trainer, copy, model);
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
    dynemb_status status = dynemb_trainer_create(sequence, options, &trainer);
    if (status == DYNEMB_OK) {
        status = dynemb_trainer_run(trainer, progress, context);
    }
    if (status == DYNEMB_OK) {
        status = make_model(trainer, trainer->training, model);
    }
    dynemb_trainer_free(trainer);
    return status;
}
