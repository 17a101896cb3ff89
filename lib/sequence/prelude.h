/* One snapshot that stands for everything before a window.
 *
 * Most nodes of a real network are silent throughout any window. The prelude holds each such node's
 * edges at its last active time, so that it is trained in the same space as the others, at a cost
 * that follows the number of these nodes and not the length of the history. */
#ifndef DYNEMB_SEQUENCE_PRELUDE_H
#define DYNEMB_SEQUENCE_PRELUDE_H

#include "sequence/sequence.h"

/* For the window snapshots[begin] .. snapshots[end - 1], and the nodes last active from
 * snapshots[since] on. Empty if no node needs it. */
dynemb_status prelude_build(snapshot *prelude, const dynemb_sequence *sequence, int32_t since,
                            int32_t begin, int32_t end);

#endif
