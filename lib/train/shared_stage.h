/* Training a draft that has only shared weights, as the default DyLFG has. Its stages share one
 * index and one set of examples, and each ends by computing every node's vector. */
#ifndef DYNEMB_TRAIN_SHARED_STAGE_H
#define DYNEMB_TRAIN_SHARED_STAGE_H

#include "train/stage.h"

typedef struct shared_stage shared_stage;

/* Opens the first stage if `*opened` is NULL, and else moves on to a later one. After a failure it
 * may be called again. */
dynemb_status shared_stage_open(shared_stage **opened, embedding *draft, planned_stage plan,
                                stage_progress *progress, thread_team *team);

/* A fixed number of mini-batches, which allocate nothing. Errors: DYNEMB_DIVERGED. */
dynemb_status shared_stage_epoch(shared_stage *stage, stage_progress *progress, thread_team *team,
                                 double *loss);

/* Writes the vectors before the stage's end to `record`. If that has no rows they become the
 * draft's, continuing any that it has. After a failure it may be called again. */
dynemb_status shared_stage_conclude(shared_stage *stage, matrix record, thread_team *team);

void shared_stage_free(shared_stage *stage);

/* About the most bytes that the stages of a fit work in. */
int64_t shared_stage_memory(const dynemb_sequence *sequence, const dynemb_options *options);

#endif
