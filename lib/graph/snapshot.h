/* One undirected weighted network, in compressed sparse rows over its active nodes. */
#ifndef DYNEMB_GRAPH_SNAPSHOT_H
#define DYNEMB_GRAPH_SNAPSHOT_H

#include "base/memory.h"
#include "base/sort.h"
#include "store/archive.h"

/* Only nodes with an edge take a row, so a snapshot's size does not depend on the shared node set.
 * Each edge is two arcs. Row r has the arcs offsets[r] .. offsets[r + 1] - 1. There are no loops.
 * {0} is an empty snapshot, whose arrays must not be read. The arrays never change, so copies
 * share them. */
typedef struct {
    int32_t rows;
    int64_t arcs;
    int32_t *nodes;      /* rows: the shared number of each row's node, ascending */
    int64_t *offsets;    /* rows + 1 */
    int32_t *neighbours; /* arcs: the row at the arc's far end, ascending within a row */
    double *weights;     /* arcs: positive and finite */
    struct snapshot_storage *storage; /* NULL if the arrays lie in a loaded file */
} snapshot;

/* From `count` edges between shared node numbers. Repeated pairs add their weights, to a sum that
 * does not depend on their order; loops and zero weights add nothing. NULL weights are all 1.
 * Cost: O(count), whatever the node numbers. */
dynemb_status snapshot_build(snapshot *graph, int64_t count, const int32_t *sources,
                             const int32_t *targets, const double *weights);

/* An undirected pair of shared node numbers, as a key that sorts by the lower, then the higher. */
static inline uint64_t pair_key(int32_t a, int32_t b) {
    return a < b ? (uint64_t)a << 32 | (uint64_t)b : (uint64_t)b << 32 | (uint64_t)a;
}

static inline int32_t pair_lower(uint64_t key) {
    return (int32_t)(key >> 32);
}

static inline int32_t pair_higher(uint64_t key) {
    return (int32_t)(key & UINT32_MAX);
}

/* As snapshot_build, from items of a pair_key and a weight, which it overwrites. */
dynemb_status snapshot_from_pairs(snapshot *graph, keyed_item *pairs, int64_t count);

/* Writes each of the arcs / 2 edges as such an item, by ascending key. */
void snapshot_to_pairs(const snapshot *graph, keyed_item *pairs);

/* A copy, in constant time. It and the original may be released in any order, on any threads. */
snapshot snapshot_share(const snapshot *graph);
void snapshot_release(snapshot *graph);

static inline int32_t snapshot_degree(const snapshot *graph, int32_t row) {
    return (int32_t)(graph->offsets[row + 1] - graph->offsets[row]);
}

/* The row of a shared node number, or -1 if the node is silent. Cost: O(log rows). */
int32_t snapshot_find_row(const snapshot *graph, int32_t node);

/* The arc from one row to another, or -1. Cost: O(log degree). */
int64_t snapshot_find_arc(const snapshot *graph, int32_t from, int32_t to);

/* The weight between two shared node numbers; 0 if they are not linked. */
double snapshot_weight(const snapshot *graph, int32_t source, int32_t target);

/* For a snapshot that is not empty, under names that start with `prefix`. The restored one borrows
 * from the archive's tensors, and its nodes are below `node_count`. */
void snapshot_store(const snapshot *graph, archive *store, const char *prefix);
snapshot snapshot_restore(archive *store, const char *prefix, int32_t node_count);

#endif
