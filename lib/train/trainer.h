/* Takes a draft of an embedding through the stages of a plan. Fits and updates both do. */
#ifndef DYNEMB_TRAIN_TRAINER_H
#define DYNEMB_TRAIN_TRAINER_H

#include "train/shared_stage.h"

typedef struct {
    embedding *draft;
    training_plan plan;
    matrix records[MAX_RECORDS]; /* the vectors before each of the plan's recorded snapshots */

    int32_t stage;                /* the plan's stage_count once all are done */
    int32_t carried, trained_end; /* the recurrent state has yet to pass the snapshots between */
    stage_progress progress;

    bool is_open;         /* the stage in progress, in one of the next two */
    training_stage open;  /* for a draft with a table */
    shared_stage *shared; /* for one without */
    memory_pool pool;
} embedding_trainer;

/* Both borrow `sequence`. For an update, it continues that of `past`, and differs from
 * snapshots[first_changed] on; `epochs` is the update's own option. */
dynemb_status trainer_for_fit(const dynemb_sequence *sequence, const dynemb_options *options,
                              embedding_trainer **trainer);
dynemb_status trainer_for_update(const dynemb_sequence *sequence, const embedding *past,
                                 int32_t first_changed, int32_t epochs,
                                 embedding_trainer **trainer);
void trainer_free(embedding_trainer *trainer);

/* Frees what the stage in progress works in. The next step opens it again. */
void trainer_close_stage(embedding_trainer *trainer);

/* A trainer that goes on from the same point. */
dynemb_status trainer_copy(const embedding_trainer *original, embedding_trainer **copy);

/* As dynemb_trainer_step and dynemb_trainer_run. Every call needs a team of one size. */
dynemb_status trainer_step(embedding_trainer *trainer, thread_team *team, double *loss,
                           bool *finished);
dynemb_status trainer_run(embedding_trainer *trainer, thread_team *team, progress_sink progress);

/* Vectors that have seen nothing of snapshots[snapshot] or of later ones. */
typedef struct {
    int32_t snapshot;
    matrix vectors;
} recorded_vectors;

/* What training leaves. The records are ascending, and last as long as the trainer. */
typedef struct {
    embedding *draft; /* now the caller's */
    int32_t record_count;
    recorded_vectors records[MAX_RECORDS];
} training_result;

/* Goes through what remains of the stages with no more epochs. Afterwards the trainer can only be
 * freed. */
dynemb_status trainer_finish(embedding_trainer *trainer, thread_team *team,
                             training_result *result);

/* For a checkpoint. Restoring takes a trainer of the same job, and changes nothing if it fails. */
void trainer_store(const embedding_trainer *trainer, archive *store);
dynemb_status trainer_restore(embedding_trainer *trainer, archive *store);

/* Estimated bytes for a fit. */
typedef struct {
    int64_t kept;    /* the embedding and the records */
    int64_t working; /* beside those, while it trains */
} training_bytes;

/* Also checks the options that concern the encoder. */
dynemb_status trainer_memory(const dynemb_sequence *sequence, const dynemb_options *options,
                             training_bytes *bytes);

#endif
