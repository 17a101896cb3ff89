/* Each node's contacts: whom it met, and when. All of DyLFG's inputs are read from this index.
 *
 * A step is a snapshot that has an edge; empty ones tell nothing and take no time. A contact is one
 * arc of one step. A tie is all the contacts of one node with one partner, up to some step. */
#ifndef DYNEMB_DYLFG_CONTACTS_H
#define DYNEMB_DYLFG_CONTACTS_H

#include "graph/snapshot.h"
#include "math/logarithm.h"

typedef struct {
    int32_t partner, step;
    float weight; /* damped: see damped_weight */
    float curvature;
} contact;

/* What the index is built from. It borrows all of this. */
typedef struct {
    int32_t nodes, count;
    const snapshot *snapshots; /* oldest first */
    float *const *curvature; /* for each snapshot and arc; NULL, or a NULL snapshot, counts as 0 */
    const snapshot *older;   /* the damped weights of all before them: see older_ties.h */
    double elapsed;          /* the share of the last snapshot's period that has passed */
} contact_source;

typedef struct {
    int32_t nodes, steps;
    const snapshot **graphs; /* steps */
    int32_t *steps_before;   /* by snapshot, and one more */
    double last_length;      /* of the last step, in periods */
    int64_t *offsets;        /* nodes + 1 */
    contact *contacts;       /* a node's are sorted by partner, and then by step */
    memory_pool pool;
} contact_index;

/* Release the index even if this fails. Cost: O(nodes + arcs). */
dynemb_status contacts_build(contact_index *index, const contact_source *source);
void contacts_release(contact_index *index);

/* Start from {0}. */
typedef struct {
    double logs, samples;
} weight_scale;

/* Takes in the next snapshot, and gives about the geometric mean of the weights so far. */
double typical_weight(weight_scale *scale, const snapshot *graph);

/* ln(1 + weight / typical), within bounds. So the unit of the weights does not matter, and a few
 * heavy edges do not drown the others. */
INLINED float damped_weight(double weight, double typical) {
    double relative = weight / typical;
    return (float)real_log(1 + (real)(relative < 0.01 ? 0.01 : relative > 1e6 ? 1e6 : relative));
}

/* The first contact from `first` on whose partner is at least `partner`, or `end`.
 * Cost: O(log of the distance to it). */
INLINED const contact *contacts_seek(const contact *first, const contact *end, int32_t partner) {
    int64_t reach = 1;
    for (; reach <= end - first && first[reach - 1].partner < partner; reach *= 2) {
        first += reach;
    }
    for (reach /= 2; reach > 0; reach /= 2) {
        first += reach <= end - first && first[reach - 1].partner < partner ? reach : 0;
    }
    return first;
}

#endif
