/* A model as an archive. */
#ifndef DYNEMB_MODEL_MODEL_STORE_H
#define DYNEMB_MODEL_MODEL_STORE_H

#include "store/archive.h"

/* The archive borrows from the model. A failure is left in the archive. */
void model_store(const dynemb_model *model, archive *store);

/* The model copies what it needs. */
dynemb_status model_restore(archive *store, dynemb_model **model);

/* Only what training changes, for a draft of the same sequence and options. */
void model_store_learned(const dynemb_model *model, archive *store);
void model_restore_learned(dynemb_model *draft, archive *store);

#endif
