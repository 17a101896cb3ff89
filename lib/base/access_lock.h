/* A readers-writer lock that is safe across a fork. Start from {0}; there is nothing to release.
 *
 * A change has two parts. While it prepares, it only reads, so readers go on and only other changes
 * wait. While it commits, it is alone. A fork waits for every commit under way, and the child finds
 * every lock free, so it sees each object either before or after a change.
 *
 * A commit must not call the host, which may be forking and hold a lock of its own, as Python does.
 * Reads do not nest. Neither readers nor changes can starve the other. */
#ifndef DYNEMB_BASE_ACCESS_LOCK_H
#define DYNEMB_BASE_ACCESS_LOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t generation; /* the process in which the rest holds, counted in forks */
    int64_t commits;    /* how many have ended */
    int32_t readers, waiting_readers;
    bool is_changing, is_closed_to_readers;
} access_lock;

void access_begin_read(access_lock *lock);
void access_end_read(access_lock *lock);

void access_begin_change(access_lock *lock);
void access_end_change(access_lock *lock);

/* Within a change. */
void access_begin_commit(access_lock *lock);
void access_end_commit(access_lock *lock);

#endif
