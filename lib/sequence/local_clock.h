/* The clock that rows with UTC offsets were written on, as far as those offsets show it: one zone,
 * which may go back and forth between two offsets. Calendar periods follow it.
 *
 * A wall time is what that clock shows, as Unix seconds. It never runs backwards: when the clock is
 * put back, the wall time waits. Between two rows the clock has the smaller of their offsets, so
 * the wall time of each row is the one that it was written with. */
#ifndef DYNEMB_SEQUENCE_LOCAL_CLOCK_H
#define DYNEMB_SEQUENCE_LOCAL_CLOCK_H

#include "graph/edges.h"

enum { MAX_CLOCK_CHANGES = 256 }; /* older ones are forgotten */

/* {0} is UTC. Holds no pointers, so it is copied by assignment. */
typedef struct {
    int32_t offsets[2]; /* in minutes: after an even and an odd number of changes */
    int32_t count;
    bool is_fixed; /* at UTC for good: the fit's rows were in several zones, or it predates this */
    int32_t changes[MAX_CLOCK_CHANGES]; /* ascending, in Unix minutes */
} local_clock;

static inline bool local_clock_is_utc(const local_clock *clock) {
    return clock->count == 0 && clock->offsets[0] == 0;
}

double local_clock_wall(const local_clock *clock, double seconds);

/* The first time at which the clock shows `wall` or more. */
double local_clock_time(const local_clock *clock, double wall);

/* For a fit. A row with no offset counts as being in UTC. */
dynemb_status local_clock_start(local_clock *clock, const dynemb_edges *edges);

/* Notes the changes that the rows after the time `newest` show, so no earlier wall time moves. Rows
 * from other zones show none. Cost: O(1) if no row has an offset, else O(rows). */
dynemb_status local_clock_follow(local_clock *clock, const dynemb_edges *edges, double newest);

/* A failure is left in the archive. */
void local_clock_store(const local_clock *clock, archive *store);
void local_clock_restore(local_clock *clock, archive *store);

#endif
