/* How a fit or an update is cut into stages, each of which trains on one window.
 *
 * The forecaster must learn from vectors that have not seen the snapshot they predict. So training
 * pauses before each of the last closed snapshots, and before an open one, while the vectors are
 * recorded. A fit's first stage starts from nothing, and every later stage is a brief update. */
#ifndef DYNEMB_TRAIN_PLAN_H
#define DYNEMB_TRAIN_PLAN_H

#include "embedding/session.h"

enum { MAX_RECORDS = 2, MAX_PAUSES = MAX_RECORDS + 1 };

typedef struct {
    snapshot_span span;
    int32_t epochs;      /* at most */
    bool is_fresh;       /* nothing was learned before it */
    bool stops_early;    /* by how well it predicts snapshots[span.end] */
    int32_t transitions; /* without a table: the fewest that the whole plan should learn from */
} planned_stage;

typedef struct {
    int32_t stage_count, record_count;
    planned_stage stages[MAX_PAUSES + 1];
    int32_t recorded[MAX_RECORDS]; /* ascending snapshots */
} training_plan;

/* What a model has seen of the sequence already; {0} for a fit. */
typedef struct {
    bool exists;
    int32_t closed;        /* whole snapshots */
    double share_of_next;  /* of the one after them */
    int32_t first_changed; /* late rows may have changed some of those */
    int32_t nodes;
    bool is_untrained; /* it has vectors, but its weights have learned nothing */
} prior_training;

/* `epochs` is the option of that name, which an update need not share with its model. */
training_plan plan_training(const dynemb_sequence *sequence, const dynemb_options *options,
                            int32_t epochs, prior_training prior);

/* The same for a draft with no table. Each stage but the last ends at a recorded snapshot. */
training_plan plan_shared_training(const dynemb_sequence *sequence, const dynemb_options *options,
                                   int32_t epochs, prior_training prior);

/* The most epochs in the stages before `end`. */
int64_t plan_epochs(const training_plan *plan, int32_t end);

#endif
