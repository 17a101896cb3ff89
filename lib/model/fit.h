/* A fit in progress. */
#ifndef DYNEMB_MODEL_FIT_H
#define DYNEMB_MODEL_FIT_H

#include "model/model.h"

struct dynemb_trainer {
    dynemb_options options;
    int32_t workers;
    const dynemb_sequence *sequence;
    dynemb_sequence *copy;       /* that sequence, if the trainer may outlive the caller's */
    embedding_trainer *training; /* NULL for `model=none`, which has no epochs */
};

/* A checkpoint holds the training so far, and a digest of the job in place of its data. Restoring
 * refuses that of another job, and changes nothing if it fails. */
void checkpoint_store(const dynemb_trainer *trainer, archive *store);
dynemb_status checkpoint_restore(dynemb_trainer *trainer, archive *store);

#endif
