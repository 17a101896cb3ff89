/* Every pair that is linked in any of a few snapshots, with the snapshots that link it. */
#ifndef DYNEMB_DRIFT_TIES_H
#define DYNEMB_DRIFT_TIES_H

#include "graph/snapshot.h"

/* The most snapshots that are read: the one judged and those before it. A model keeps this many
 * closed snapshots, whatever its window. */
enum { DRIFT_SNAPSHOTS = 9 };

/* Bit t stands for step t. */
typedef uint16_t step_set;
_Static_assert(DRIFT_SNAPSHOTS <= 16, "a step_set has a bit for each snapshot");

static inline step_set steps_before(int32_t step) {
    return (step_set)((1U << step) - 1);
}

/* The steps are the last DRIFT_SNAPSHOTS snapshots, without those that are empty or a lull. Node u
 * has the ties offsets[u] .. offsets[u + 1] - 1, so each pair is listed at both ends. */
typedef struct {
    int32_t nodes, steps;
    const snapshot *graphs[DRIFT_SNAPSHOTS];
    double units[DRIFT_SNAPSHOTS]; /* each step's typical weight, so that its scale is immaterial */
    int64_t *offsets;              /* nodes + 1 */
    int32_t *partners;             /* ties */
    step_set *linked;              /* ties */
    step_set *strong; /* ties: the linked steps whose weight is not far below the pair's most */
    bool has_weak;    /* whether the two differ anywhere */
    memory_pool pool;
} tie_table;

/* There are no steps if the last snapshot is empty, since no node then stands out. A failure is
 * left in the pool. Cost: O(nodes + arcs). */
void ties_gather(tie_table *ties, const snapshot *snapshots, int32_t count, int32_t nodes);

/* The sum of a row's weights, or the largest finite number. */
double ties_total_weight(const snapshot *graph, int32_t row);

#endif
