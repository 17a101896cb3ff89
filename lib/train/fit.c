/* Training from nothing. */
#include "train/footprint.h"
#include "train/trainer.h"

dynemb_status dynemb_trainer_create(const dynemb_sequence *sequence, const dynemb_options *options,
                                    dynemb_trainer **trainer) {
    if (sequence == NULL || trainer == NULL) {
        return fail_null("sequence and trainer");
    }
    if (dynemb_sequence_edge_count(sequence) == 0) {
        return fail(DYNEMB_BAD_DATA, "there is no edge to learn from: every row is a loop, has "
                                     "weight 0, or lies outside `start` and `until`");
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    dynemb_sequence *copy = NULL;
    dynemb_model *draft = NULL;
    dynemb_status status = footprint_check(sequence, &resolved, resolved.memory_limit);
    if (status == DYNEMB_OK) {
        status = sequence_slice(sequence, 0, sequence->count, &copy);
    }
    if (status == DYNEMB_OK) {
        status = model_create(copy, &resolved, &draft);
    }
    return status == DYNEMB_OK ? trainer_create(draft, NULL, 0, &resolved, trainer) : status;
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
        status = trainer_finish(trainer, NULL, model);
    }
    dynemb_trainer_free(trainer);
    return status;
}
