/* Consecutive snapshots over one shared numbering of the nodes. */
#ifndef DYNEMB_SEQUENCE_SEQUENCE_H
#define DYNEMB_SEQUENCE_SEQUENCE_H

#include "graph/snapshot.h"
#include "options/options.h"
#include "sequence/ledger.h"
#include "store/archive.h"

#include <jansson.h>

/* Counts of the input, for one snapshot or for several. */
typedef struct {
    int64_t rows, loops;
    int64_t filled; /* snapshots that had a row */
} row_tally;

/* What the option `totals` needs in order to take the next increase. */
typedef struct {
    bool in_use;
    bool lost;       /* later snapshots were cut off, and the totals with them */
    snapshot newest; /* the last snapshot as it was given */
    snapshot before; /* the latest one before it that had an edge */
} running_totals;

struct dynemb_sequence {
    dynemb_nodes *nodes;
    int64_t first;       /* the number of snapshots[0]; above 0 once older ones are dropped */
    int32_t count;       /* at least 1 */
    snapshot *snapshots; /* oldest first */
    int32_t *known;      /* count: nodes 0 .. known[t] - 1 had been named by snapshots[t] */
    double elapsed;      /* the share of the last period that has passed: 1 unless it is open */
    matrix features;     /* nodes x width; the width is 0 if there are none */

    /* How the rows were cut, so that more can follow. */
    timeline time;
    row_ledger ledger;
    running_totals totals;
    row_tally *tallies;    /* count */
    row_tally dropped;     /* of the snapshots before `first` */
    int64_t rows_left_out; /* by `start` and `until`; copies and model files forget them */
    memory_pool pool;
};

static inline int32_t closed_snapshots(const dynemb_sequence *sequence) {
    return sequence->count - (sequence->elapsed < 1);
}

/* The nodes that the snapshots and the features cover. Live rows may have added more since. */
static inline int32_t sequence_built_nodes(const dynemb_sequence *sequence) {
    return (int32_t)sequence->features.rows;
}

/* `count` empty, closed snapshots, with no `nodes` yet; NULL if memory ran out. */
dynemb_sequence *sequence_allocate(int32_t count);

/* A copy of snapshots[begin] .. snapshots[end - 1], followed by empty ones up to `count`, and of
 * the cutting state, but with no nodes or features yet; NULL if memory ran out. */
dynemb_sequence *sequence_copy_snapshots(const dynemb_sequence *sequence, int32_t begin,
                                         int32_t end, int32_t count);

/* Gives each node `width` features: the leading rows of `features`, then zeros. */
dynemb_status sequence_take_features(dynemb_sequence *sequence, matrix features, int32_t width);

/* Hands `made` to the caller if `status` is DYNEMB_OK, and else frees it. Returns `status`. */
dynemb_status sequence_deliver(dynemb_sequence *made, dynemb_status status,
                               dynemb_sequence **sequence);

/* The counts of everything before snapshots[end], dropped snapshots included. */
row_tally sequence_tally(const dynemb_sequence *sequence, int32_t end);

/* A copy that holds only snapshots[begin] .. snapshots[end - 1]. If `end` cuts later snapshots off,
 * nothing of them remains: not even the nodes that they first named. */
dynemb_status sequence_slice(const dynemb_sequence *sequence, int32_t begin, int32_t end,
                             dynemb_sequence **slice);

/* Whether this arc of `row` stands for its edge in dynemb_sequence_edges: the one that leaves the
 * source side if the network is bipartite, and else the lower number. */
static inline bool sequence_lists_arc(const dynemb_sequence *sequence, const snapshot *graph,
                                      int32_t row, int64_t arc) {
    return nodes_are_bipartite(sequence->nodes)
               ? nodes_sides(sequence->nodes)[graph->nodes[row]] == DYNEMB_SOURCE_SIDE
               : graph->neighbours[arc] > row;
}

/* The object that dynemb_sequence_describe prints; NULL if memory ran out. */
json_t *sequence_description(const dynemb_sequence *sequence);

/* Prints `description` for a public _describe function, and releases it. It may be NULL. */
dynemb_status description_deliver(json_t *description, char *json, int64_t capacity, int64_t *size);

/* Restoring checks everything that other code relies on. A failure is left in the archive. */
void sequence_store(const dynemb_sequence *sequence, archive *store);
dynemb_sequence *sequence_restore(archive *store);

#endif
