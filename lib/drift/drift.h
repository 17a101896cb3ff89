/* Which nodes just changed their behaviour, and how (docs/drift.md).
 *
 *     ties          the pairs of the last few snapshots
 *     earlier       which of them, and which nodes, the history knows from before
 *     habits        what to expect of a node's partners
 *     conduct       what it did in a step, beside all that was expected
 *     surprise      the measures of the difference
 *     calibration   how rare a surprise is in this network, from its spread
 *     drift         the replay of the steps, blame, and the verdict
 */
#ifndef DYNEMB_DRIFT_DRIFT_H
#define DYNEMB_DRIFT_DRIFT_H

#include "drift/ties.h"
#include "history/history.h"

typedef struct {
    const snapshot *snapshots; /* consecutive and closed, oldest first; the last is judged */
    int32_t count;
    int32_t nodes;
    bool directed;        /* the snapshots are then a DIRECTED_VIEW */
    const uint8_t *sides; /* by node, if bipartite */

    /* NULL if nothing but the snapshots is known. Events after them change no result. */
    const history *past;
    int64_t first_period; /* of snapshots[0] */
} drift_input;

/* For a node with nothing to judge it by, this is all zeros. */
typedef struct {
    double score;
    double expected, seen; /* of the measure that gave the score */
    /* DYNEMB_DRIFT_* codes. There is no reason unless the node is flagged. */
    int32_t reason, measure, role;
} drift_finding;

/* A node is flagged if its score is above this. */
double drift_threshold(double false_alarms);

/* Gives each node a finding. Of the nodes that behave as usual, at most a share `false_alarms` is
 * flagged. Cost: O(nodes + the edges of the snapshots read). */
dynemb_status drift_judge(const drift_input *input, double false_alarms, drift_finding *findings);

#endif
