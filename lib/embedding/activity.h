/* The coordinate that says how active a node is now. It counts the node's recent neighbours,
 * discounted by age, on a logarithmic scale that is the same for every network and update.
 */
#ifndef DYNEMB_EMBEDDING_ACTIVITY_H
#define DYNEMB_EMBEDDING_ACTIVITY_H

#include "sequence/sequence.h"

/* Moves each of the `counts`, which start at 0, past snapshots[t]. */
void activity_advance(double *counts, const dynemb_sequence *sequence, int32_t t);

float activity_coordinate(double count);

#endif
