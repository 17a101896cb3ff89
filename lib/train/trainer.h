/* Takes a draft through the stages of a plan, and then finishes it. Fits and updates both do. */
#ifndef DYNEMB_TRAIN_TRAINER_H
#define DYNEMB_TRAIN_TRAINER_H

#include "train/stage.h"

struct dynemb_trainer {
    dynemb_model *draft;
    training_plan plan;
    int32_t workers;
    matrix records[FORECAST_VECTOR_LESSONS]; /* the vectors before each of the plan's lessons */

    int32_t stage;                /* the plan's stage_count once all are done */
    int32_t carried, trained_end; /* the recurrent state has yet to pass the snapshots between */
    stage_progress progress;

    training_stage open;
    memory_pool pool;
};

/* It takes over `draft`, even if it fails. `past` is the model that the draft derives from, with
 * `first_changed` from its continuation; or NULL. Options: threads, epochs. */
dynemb_status trainer_create(dynemb_model *draft, const dynemb_model *past, int32_t first_changed,
                             const dynemb_options *options, dynemb_trainer **trainer);

/* A trainer that goes on from the same point. */
dynemb_status trainer_copy(const dynemb_trainer *original, dynemb_trainer **copy);

/* Goes through what remains of the stages with no more epochs, and gives up the draft as a model.
 * `past` may be NULL. Afterwards the trainer can only be freed. */
dynemb_status trainer_finish(dynemb_trainer *trainer, const trace_forecaster *past,
                             dynemb_model **model);

#endif
