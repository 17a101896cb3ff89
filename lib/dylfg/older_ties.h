/* What remains of the snapshots that a model has dropped: one faded weight for each pair. With it,
 * an updated model remembers about as much as a new fit of all the rows would. */
#ifndef DYNEMB_DYLFG_OLDER_TIES_H
#define DYNEMB_DYLFG_OLDER_TIES_H

#include "graph/snapshot.h"
#include "store/archive.h"

/* {0} is none. */
typedef struct {
    const keyed_item *pairs; /* a pair_key, and a sum of damped weights */
    int64_t count;
} older_ties;

/* A copy in which node i is renumbered[i], or is left out if that is -1; NULL keeps the numbers.
 * Check the pool before use. */
older_ties older_ties_copy(memory_pool *pool, older_ties ties, const int32_t *renumbered);

/* Adds the snapshots that are being dropped, and forgets pairs that have faded away. */
dynemb_status older_ties_extend(older_ties *ties, memory_pool *pool, const snapshot *snapshots,
                                int32_t count);

dynemb_status older_ties_graph(snapshot *graph, older_ties ties);

/* Restoring borrows the archive's tensor. */
void older_ties_store(older_ties ties, archive *store);
older_ties older_ties_restore(archive *store, int32_t nodes);

#endif
