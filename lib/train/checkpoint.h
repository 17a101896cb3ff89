/* A trainer's progress as an archive. It holds a digest of the sequence and options, not them. */
#ifndef DYNEMB_TRAIN_CHECKPOINT_H
#define DYNEMB_TRAIN_CHECKPOINT_H

#include "store/archive.h"

/* The archive borrows from the trainer. A failure is left in the archive. */
void trainer_store(const dynemb_trainer *trainer, archive *store);

/* After a failure the trainer is as it was. */
dynemb_status trainer_restore(dynemb_trainer *trainer, archive *store);

#endif
