/* Training a draft that has a table, on one window. */
#ifndef DYNEMB_TRAIN_STAGE_H
#define DYNEMB_TRAIN_STAGE_H

#include "train/plan.h"
#include "train/stopping.h"

/* How far a stage has come: with the draft, all that a checkpoint needs. It starts from {0}. */
typedef struct {
    bool is_started; /* the weights and the members' rows have their starting values */
    int32_t epoch, best_epoch;
    double best_auc;
} stage_progress;

/* Each step's gradient is clipped to this. */
enum { MAX_GRADIENT_NORM = 5 };

#define fail_diverged()                                                                       \
    fail(DYNEMB_DIVERGED, "training diverged: it reached a number that is not finite; lower " \
                          "`learning_rate`")

/* The stream of the draft's next epoch. */
random_stream stage_epoch_random(const embedding *draft);

/* The memory that a stage works in. {0} is closed, and it must stay in place while it is open. */
typedef struct {
    embedding *draft;
    planned_stage plan;
    embedding_session session;
    gradients gradient;
    matrix vectors, rotation; /* as the encoder gives them, and what aligns them with the draft's */
    held_back_links held_back;
    memory_pool pool, gradient_pool; /* the gradient goes before the last vectors come */
} training_stage;

/* Moves the draft's recurrent state past snapshots[begin] .. snapshots[end - 1], or changes
 * nothing. */
dynemb_status stage_carry(embedding *draft, int32_t begin, int32_t end, thread_team *team);

/* After a failure the stage is closed, and may be opened again. */
dynemb_status stage_open(training_stage *stage, embedding *draft, planned_stage plan,
                         stage_progress *progress, thread_team *team);

/* One pass over the window, which allocates nothing. Once it is time to stop early,
 * progress->epoch jumps to the stage's last. Errors: DYNEMB_DIVERGED. */
dynemb_status stage_epoch(training_stage *stage, stage_progress *progress, thread_team *team,
                          double *loss);

/* Gives the draft the members' new vectors, turned to match its old ones, or changes nothing.
 * No epoch may follow. */
dynemb_status stage_conclude(training_stage *stage, thread_team *team);

void stage_close(training_stage *stage);

#endif
