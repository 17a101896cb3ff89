/* A bounded sample of the nodes that a source may go to next, each with the chance that it was
 * drawn. Dividing by those chances turns a sum over the sample into an estimate of the sum over all
 * known targets (Horvitz and Thompson, JASA 1952). Training and the normaliser both rest on that.
 */
#ifndef DYNEMB_FORECAST_NEXT_CANDIDATES_H
#define DYNEMB_FORECAST_NEXT_CANDIDATES_H

#include "forecast/reach.h"

enum { MAX_CANDIDATES = 512, CANDIDATE_SLOTS = 4 * MAX_CANDIDATES };

/* How much is drawn in each way. */
typedef struct {
    float ties, recent;       /* the one of rank r is drawn with a chance of this / r */
    float two_steps, follows; /* draws in proportion to those marks of the reach */
    float three_steps; /* draws in proportion to plain paths whose last step is from a small node */
    float partners;    /* draws among the source's newest pairs */
    float latest; /* the entry of the ring that is r ago is drawn with a chance of about this / r */
    int32_t popular; /* draws in proportion to a target's pairs */
    float any;       /* draws among all targets */
    int32_t all;     /* if there are no more targets than this, they are all taken instead */
} candidate_plan;

typedef struct {
    int32_t count;
    int32_t nodes[MAX_CANDIDATES]; /* each once */
    float chances[MAX_CANDIDATES];
    uint16_t slots[CANDIDATE_SLOTS]; /* a hash table of 1 + a node's place, with linear probing */
} candidates;

/* The slot that holds a node, or the empty one where it belongs. */
INLINED uint32_t candidate_slot(const candidates *drawn, int32_t node) {
    uint32_t slot = ((uint32_t)node * 0x9e3779b1U >> 16) % CANDIDATE_SLOTS;
    while (drawn->slots[slot] != 0 && drawn->nodes[drawn->slots[slot] - 1] != node) {
        slot = (slot + 1) % CANDIDATE_SLOTS;
    }
    return slot;
}

/* A node's place among the candidates, or -1. */
INLINED int32_t candidate_place(const candidates *drawn, int32_t node) {
    return drawn->slots[candidate_slot(drawn, node)] - 1;
}

/* In a bipartite network. A node with no history is on side 0 if its number is odd: -1, -3... */
INLINED int32_t side_of_source(const uint8_t *sides, int32_t source) {
    return source >= 0 ? sides[source] : ~source & 1;
}

/* Whether an event could go from the source to the target. `sides` is read only if the history is
 * bipartite. A negative target is then on the side that fits. */
INLINED bool is_possible_event(const history *past, const uint8_t *sides, int32_t source,
                               int32_t target) {
    if (target < 0) {
        return true;
    }
    if (past->bipartite) {
        return sides[target] != side_of_source(sides, source);
    }
    return past->directed || source != target;
}

/* The nodes with events among which a source's targets are. */
INLINED const growing_array *known_targets(const history *past, const uint8_t *sides,
                                           int32_t source) {
    return &past->members[past->bipartite && side_of_source(sides, source) == 0];
}

/* For the source that `from` was moved to. Cost: O(MAX_REACH + the plan's draws). */
void candidates_draw(candidates *drawn, const reach *from, const uint8_t *sides,
                     const candidate_plan *plan, random_stream random);

#endif
