/* The last step of a fit, and of an update that builds snapshots. */
#ifndef DYNEMB_MODEL_LEARNING_H
#define DYNEMB_MODEL_LEARNING_H

#include "model/model.h"

typedef struct {
    const dynemb_sequence *sequence; /* built, and going on from the model's if it has one */
    int32_t first_changed;           /* its first snapshot that differs from the model's */
    row_list rows;                   /* those that the history has yet to take */
    embedding_trainer *trainer;      /* on that sequence, and used up here; NULL for `model=none` */
} learning_step;

/* Teaches the forecaster, and gives the model the recent part of the sequence and the trainer's
 * embedding. A model that had a sequence is as it was after a failure; a new one can only be freed.
 */
dynemb_status model_learn(dynemb_model *model, learning_step step, thread_team *team,
                          progress_sink progress);

#endif
