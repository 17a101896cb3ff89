/* The nodes near one source at one moment: its ties, their ties, and those who came next after its
 * last targets. Pairs that share a source share this work, which is bounded whatever the degrees.
 *
 * A step along a tie has WEIGHTINGS weights. A path is worth the product of its steps, divided by
 * the pairs of each node within it and by the root of the pairs of each end. */
#ifndef DYNEMB_FORECAST_REACH_H
#define DYNEMB_FORECAST_REACH_H

#include "history/history.h"

/* A step counts as 1, as its strength, or as that faded quickly or slowly with its age. */
enum { STEP_PLAIN, STEP_STRONG, STEP_FRESH, STEP_RECENT, WEIGHTINGS };

/* How often a node came next, as a share of the events of the target before it. */
enum {
    FOLLOWS_LAST_AT_ONCE, /* after the source's last target */
    FOLLOWS_LAST_SOON,
    FOLLOWS_ANY_AT_ONCE, /* summed over its recent targets, the older counting less */
    FOLLOWS_ANY_SOON,
    FOLLOW_KINDS
};

enum {
    MAX_REACH = MAX_TIES * (MAX_TIES + 1) + RECENT_TARGETS * (MAX_FOLLOWERS + 1),
    REACH_SLOTS = 1 << 14
};

/* Paths that go on through a node, so they are divided by its pairs already. */
typedef struct {
    float one[WEIGHTINGS], two[WEIGHTINGS]; /* of that many steps from the source */
} path_sums;

typedef struct {
    float follows[FOLLOW_KINDS];
    float tie_rank, recent_rank; /* 1 / its place in the source's list, or 0 */
} reach_marks;

/* Start from zeroed memory. One thread uses it. Entries 1 .. count are in use, the source's ties
 * first, and entry 0 is all zeros. */
typedef struct {
    const history *past;
    int32_t source, count;
    double time;
    _Alignas(32) path_sums paths[MAX_REACH + 2];
    reach_marks marks[MAX_REACH + 2];
    int32_t nodes[MAX_REACH + 2];
    uint16_t slot_of[MAX_REACH + 2];
    uint16_t slots[REACH_SLOTS]; /* a hash table of entries, with linear probing */
} reach;

/* `time` is a history_time. The history must not change while the result is in use.
 * Cost: O(MAX_REACH). */
void reach_move(reach *from, const history *past, int32_t source, double time);

/* The slot that holds a node, or the empty one where it belongs. Nodes below REACH_SLOTS never
 * collide. */
INLINED uint32_t reach_slot(const reach *from, int32_t node) {
    uint32_t bits = (uint32_t)node;
    uint32_t slot = (bits * 0x278dU + bits / REACH_SLOTS * 0x1a85U) % REACH_SLOTS;
    /* A product is 0 if the slot is empty or holds the node: one branch, which is seldom taken. */
    while ((uint64_t)from->slots[slot] * ((uint32_t)from->nodes[from->slots[slot]] ^ bits) != 0) {
        slot = (slot + 1) % REACH_SLOTS;
    }
    return slot;
}

/* A node's entry, or 0 if it is out of reach. */
INLINED int32_t reach_entry(const reach *from, int32_t node) {
    return from->slots[reach_slot(from, node)];
}

typedef float step_weights __attribute__((vector_size(WEIGHTINGS * sizeof(float))));

INLINED step_weights tie_step(tie entry, float now) {
    const step_weights fading = {0, 0, 8, 0.5F}; /* for each period of age; tuned */
    float age = now > entry.last ? now - entry.last : 0;
    return ((step_weights){1, 0, 0, 0} + (step_weights){0, 1, 1, 1} * entry.strength) /
           (1 + fading * age);
}

#endif
