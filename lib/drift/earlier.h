/* What the history adds to the snapshots: which pairs and nodes are older than they look there.
 * Only the times of first events are read, and later events leave those alone. */
#ifndef DYNEMB_DRIFT_EARLIER_H
#define DYNEMB_DRIFT_EARLIER_H

#include "drift/drift.h"

/* Sets whether each tie, and each node, had an event before the first step that it appears in.
 * Returns whether any tie had. Cost: O(nodes + ties). */
bool earlier_mark(const drift_input *input, const tie_table *ties, bool *met_before,
                  bool *known_before);

#endif
