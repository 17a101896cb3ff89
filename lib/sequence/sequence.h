/* Consecutive snapshots over one shared numbering of the nodes, and the rows read since.
 *
 * Rows come in two steps. Taking them (lib/ingest) adds their nodes, moves `time` on and puts them
 * in `log`, at a cost that follows their number. Building (sequence_build) then puts the waiting
 * rows into snapshots. A model builds when a period closes, so in between its `nodes`, `time` and
 * `log` are ahead of the rest. A sequence in a user's hands is built, and its log has every row. */
#ifndef DYNEMB_SEQUENCE_SEQUENCE_H
#define DYNEMB_SEQUENCE_SEQUENCE_H

#include "graph/snapshot.h"
#include "sequence/known_batches.h"
#include "sequence/row_log.h"

/* Every sequence has undirected snapshots. A directed one also has a second view of each, in which
 * node i is two nodes: the one that sends, and the one that receives. */
typedef enum { UNDIRECTED_VIEW, DIRECTED_VIEW, VIEWS } snapshot_view;

static inline int32_t sending_half(int32_t node) {
    return 2 * node;
}

static inline int32_t receiving_half(int32_t node) {
    return 2 * node + 1;
}

static inline int32_t node_of_half(int32_t half) {
    return half / 2;
}

/* The pair_key of a row's edge in a view. A loop is one in both. */
static inline uint64_t view_key(snapshot_view view, int32_t source, int32_t target) {
    return view == DIRECTED_VIEW && source != target
               ? pair_key(sending_half(source), receiving_half(target))
               : pair_key(source, target);
}

/* Counts of the input, for one snapshot or for several. */
typedef struct {
    int64_t rows, loops;
    int64_t filled; /* snapshots that had a row */
} row_tally;

/* What the option `totals` needs in order to take the next increase. */
typedef struct {
    bool in_use;
    bool lost;              /* later snapshots were cut off, and the totals with them */
    snapshot newest[VIEWS]; /* the last snapshot as it was given */
    snapshot before[VIEWS]; /* the latest one before it that had an edge */
} running_totals;

struct dynemb_sequence {
    dynemb_nodes *nodes;
    timeline time;
    row_log log;
    known_batches batches;
    input_form form;                  /* how the first rows were read */
    feature_columns feature_names[2]; /* by side; see feature_layout_start */

    /* As last built. */
    int64_t first;         /* the number of snapshots[0]; above 0 once older ones are dropped */
    int32_t count;         /* at least 1 */
    snapshot *snapshots;   /* oldest first */
    snapshot *directed;    /* their DIRECTED_VIEW; NULL unless the sequence is directed */
    int32_t *known;        /* count: nodes 0 .. known[t] - 1 had been named by snapshots[t] */
    double elapsed;        /* the share of the last period that has passed: 1 unless it is open */
    matrix features;       /* nodes x width; the width is 0 if there are none */
    uint8_t *has_features; /* by node, unless that width is 0; a node without any has zeros */
    running_totals totals;
    row_tally *tallies; /* count */
    row_tally dropped;  /* of the snapshots before `first` */

    /* Copies and model files forget these two. */
    int64_t rows_left_out; /* by `start` and `until` */
    int64_t rows_skipped;  /* by `missing` */
    memory_pool pool;
};

static inline int32_t closed_snapshots(const dynemb_sequence *sequence) {
    return sequence->count - (sequence->elapsed < 1);
}

/* The nodes that the snapshots and the features cover. Waiting rows may have added more. */
static inline int32_t sequence_built_nodes(const dynemb_sequence *sequence) {
    return (int32_t)sequence->features.rows;
}

static inline bool sequence_has_features(const dynemb_sequence *sequence, int32_t node) {
    return sequence->features.width > 0 && node < sequence->features.rows &&
           sequence->has_features[node] != 0;
}

/* The last of the sequence's views, which tells the most. A bipartite network needs no second. */
static inline snapshot_view sequence_finest_view(const dynemb_sequence *sequence) {
    return sequence->directed != NULL ? DIRECTED_VIEW : UNDIRECTED_VIEW;
}

static inline snapshot *sequence_view(const dynemb_sequence *sequence, snapshot_view view) {
    return view == DIRECTED_VIEW ? sequence->directed : sequence->snapshots;
}

/* False if the options give `directed` another value than the sequence was cut with. */
bool sequence_agrees_on_direction(const dynemb_sequence *sequence, const dynemb_options *options);

/* `count` empty, closed snapshots, with no `nodes` yet; NULL if memory ran out. */
dynemb_sequence *sequence_allocate(int32_t count, bool is_directed);

/* Hands `made` to the caller if `status` is DYNEMB_OK, and else frees it. Returns `status`. */
dynemb_status sequence_deliver(dynemb_sequence *made, dynemb_status status,
                               dynemb_sequence **sequence);

/* Gives `nodes` nodes their features: those that they have in `from`, which may be the same
 * sequence. */
dynemb_status sequence_take_features(dynemb_sequence *sequence, const dynemb_sequence *from,
                                     int32_t nodes);

/* The counts of everything before snapshots[end], dropped snapshots included. */
row_tally sequence_tally(const dynemb_sequence *sequence, int32_t end);

/* A copy that holds only snapshots[begin] .. snapshots[end - 1], and their rows. If `end` cuts
 * later snapshots off, nothing of them remains: not even the nodes that they first named. */
dynemb_status sequence_slice(const dynemb_sequence *sequence, int32_t begin, int32_t end,
                             dynemb_sequence **slice);

/* What a model keeps: the snapshots from `begin` on, but no rows of closed ones. */
dynemb_status sequence_recent(const dynemb_sequence *sequence, int32_t begin,
                              dynemb_sequence **recent);

/* A copy without some nodes and their names, rows, edges and features. `renumbered` gives each node
 * its new number, in the same order, or -1. */
dynemb_status sequence_remove_nodes(const dynemb_sequence *past, const int32_t *renumbered,
                                    dynemb_sequence **next);

/* Puts the waiting rows into their snapshots, or into the oldest if theirs was dropped.
 * `first_changed` receives the first snapshot that took rows or is new; the count if none.
 * After a failure the sequence can only be freed. Cost: O(nodes + the edges of those snapshots). */
dynemb_status sequence_build(dynemb_sequence *sequence, int32_t *first_changed);

/* Appends to `rows`, sorted, an edge_row at the start of its period for each weight that the
 * snapshots from `begin` on have gained since `past`, which has the same `first` or is NULL. */
dynemb_status sequence_increases(const dynemb_sequence *sequence, const dynemb_sequence *past,
                                 int32_t begin, growing_array *rows);

/* The row for an edge of the undirected view: it leaves the source side, if there are sides. */
edge_row sequence_edge_row(const dynemb_sequence *sequence, uint64_t key, double time,
                           double weight);

/* Whether this arc of `row` stands for its edge in dynemb_sequence_edges: the one that leaves the
 * source side if the network is bipartite, and else the lower number. */
static inline bool sequence_lists_arc(const dynemb_sequence *sequence, const snapshot *graph,
                                      int32_t row, int64_t arc) {
    return nodes_are_bipartite(sequence->nodes)
               ? nodes_sides(sequence->nodes)[graph->nodes[row]] == DYNEMB_SOURCE_SIDE
               : graph->neighbours[arc] > row;
}

/* Restoring checks everything that other code relies on, and borrows the archive's large tensors.
 * A failure is left in the archive. */
void sequence_store(const dynemb_sequence *sequence, archive *store);
dynemb_sequence *sequence_restore(archive *store);

/* The part of that for the snapshots and the log of a file in format 1. */
void sequence_restore_format1(dynemb_sequence *sequence, archive *store);

#endif
