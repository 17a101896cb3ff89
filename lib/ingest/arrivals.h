/* Events that are taken as they arrive: none is late, and none is a retry. As with an intake, there
 * is a step that may fail and one that cannot, so that a caller can do other work between them. */
#ifndef DYNEMB_INGEST_ARRIVALS_H
#define DYNEMB_INGEST_ARRIVALS_H

#include "sequence/sequence.h"

/* Events as a caller gave them: `edges`, or else `count` entries of the arrays. */
typedef struct {
    const dynemb_edges *edges;
    int64_t count;
    name_list sources, targets;
    const double *times, *weights; /* NULL for one new snapshot, and for weights of 1 */
} given_events;

typedef struct {
    row_list rows; /* in the sequence's terms and in the order given; they lie past its log's end */
    timeline time; /* after them */
    int32_t nodes_before;
} arrivals;

/* Checks the events and adds their nodes, or changes nothing. Cost: O(1) for each event. */
dynemb_status arrivals_prepare(arrivals *coming, dynemb_sequence *sequence, given_events given,
                               const char *max_gap);

/* One of these must follow a success. */
void arrivals_commit(const arrivals *coming, dynemb_sequence *sequence);
void arrivals_abandon(const arrivals *coming, dynemb_sequence *sequence);

#endif
