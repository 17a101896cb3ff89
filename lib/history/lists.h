/* The two bounded lists that a node keeps: its ties, and who came next after it.
 *
 * All lists of a kind share one array. A list lies in a block of 2^k entries, and moves to one of
 * twice the size when that is full. Entries that are not in use are zeros, but for the first of a
 * vacant block, whose second word is 1 + the start of the next vacant block of that size. */
#ifndef DYNEMB_HISTORY_LISTS_H
#define DYNEMB_HISTORY_LISTS_H

#include "base/growing.h"
#include "base/integers.h"
#include "base/real.h"

/* Powers of two, tuned on validation events. */
enum { MAX_TIES = 32, MAX_FOLLOWERS = 64 };

enum { BLOCK_SIZES = 8 };

/* A partner in either direction. A node keeps those of the highest tie_priority, in no order. */
typedef struct {
    int32_t node;
    float strength; /* log(1 + the summed values of the events between the two) */
    float last;     /* the time of the newest of those */
} tie;

/* How often a sender went to `node` at once after the list's owner, or within a few targets. */
typedef struct {
    int32_t node;
    uint16_t at_once, soon;
} follower;

typedef struct {
    int32_t start, count;
} list_place;

/* Start from {0}. */
typedef struct {
    growing_array entries;
    int32_t vacant[BLOCK_SIZES]; /* by k: 1 + the start of a vacant block, or 0 */
} list_store;

/* The entries in the block of a list of `count`. */
INLINED int32_t list_capacity(int32_t count) {
    return count <= 2 ? 2 * (count > 0) : 2 << (31 - __builtin_clz((uint32_t)count - 1));
}

/* Makes room for `added` more entries of `size` bytes, in `lists` lists of at most `longest`. */
dynemb_status lists_reserve(list_store *store, size_t size, int64_t lists, int32_t longest,
                            int64_t added);

/* Lengthens a list by one entry and gives that; or NULL if the array has reached 2^31 entries. */
void *list_append(list_store *store, size_t size, list_place *list);

/* The time of the last event, plus some periods for strength. Since no event lowers it, the ties
 * that a node keeps do not depend on the order in which events arrive. */
INLINED float tie_priority(tie entry) {
    const float periods_for_strength = 1.0F; /* tuned */
    return entry.last + periods_for_strength * entry.strength;
}

/* Among equals, the higher node ranks first. */
INLINED bool tie_ranks_before(tie a, tie b) {
    return tie_priority(a) > tie_priority(b) ||
           (tie_priority(a) == tie_priority(b) && a.node > b.node);
}

/* Sets the tie with `node`, unless MAX_TIES others rank higher.  */
void ties_put(list_store *store, list_place *list, int32_t node, float strength, float last);

/* Counts that `node` came next. A list of `room` entries or more takes no new one. It then takes a
 * count from the entry that `turn` picks, and gives away its place once none is left. So frequent
 * followers stay, and those of the past wear away (after Misra and Gries, 1982). */
void followers_count(list_store *store, list_place *list, int32_t room, int32_t node,
                     bool is_at_once, uint32_t turn);

#endif
