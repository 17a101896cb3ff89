/* Models of release 0.1's default DyLFG, which had a trained row for each node. Such a model opens
 * as one of today's default with untrained weights and its old vectors, which its first update
 * replaces. */
#ifndef DYNEMB_EMBEDDING_OLD_DEFAULT_H
#define DYNEMB_EMBEDDING_OLD_DEFAULT_H

#include "embedding/embedding.h"

/* Whether the archive holds the vectors of such a model, whether or not it was saved again. */
bool old_default_is_stored(archive *store, const dynemb_options *options);

/* Gives today's default to each option that has 0.1's. */
void old_default_upgrade(dynemb_options *options);

/* Fills a bare embedding from a file that 0.1 wrote. */
void old_default_restore(embedding *state, archive *store);

#endif
