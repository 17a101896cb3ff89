/* The nodes that moved to other neighbours, or lost nearly all, from the snapshots alone. This is
 * the narrow test by which RNNE picks the rows that it does not train on. */
#ifndef DYNEMB_DRIFT_MOVERS_H
#define DYNEMB_DRIFT_MOVERS_H

#include "graph/snapshot.h"

/* Judges the last of `count` consecutive closed snapshots, oldest first, against the others. Node
 * numbers are below `nodes`. Each node gets a flag of 0 or 1. Of those that behave as usual, at
 * most a share `false_alarms` is flagged. Cost: O(nodes + the edges of the snapshots read). */
dynemb_status movers_flag(const snapshot *snapshots, int32_t count, int32_t nodes,
                          double false_alarms, int32_t *flagged);

#endif
