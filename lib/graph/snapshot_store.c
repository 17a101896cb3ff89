/* A snapshot is stored as it lies in memory, so restoring has only to check it. */
#include "graph/snapshot.h"

#include "base/integers.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME_SIZE = 64 };

static const char *part_name(char name[NAME_SIZE], const char *prefix, const char *part) {
    (void)snprintf(name, NAME_SIZE, "%s.%s", prefix, part);
    return name;
}

void snapshot_store(const snapshot *graph, archive *store, const char *prefix) {
    char name[NAME_SIZE];
    archive_put(store, part_name(name, prefix, "nodes"), TENSOR_I32, graph->rows, 1, graph->nodes);
    archive_put(store, part_name(name, prefix, "offsets"), TENSOR_I64, graph->rows + 1, 1,
                graph->offsets);
    archive_put(store, part_name(name, prefix, "neighbours"), TENSOR_I32, graph->arcs, 1,
                graph->neighbours);
    archive_put(store, part_name(name, prefix, "weights"), TENSOR_F64, graph->arcs, 1,
                graph->weights);
}

/* Nodes ascend below `node_count`, and so do offsets: every row has an arc. */
VECTORISED static bool rows_are_valid(const snapshot *graph, int32_t node_count) {
    int32_t faults = graph->nodes[0] < 0 || graph->nodes[graph->rows - 1] >= node_count ||
                     graph->offsets[0] != 0 || graph->offsets[graph->rows] != graph->arcs;
    for (int32_t row = 1; row < graph->rows; row++) {
        faults |= graph->nodes[row - 1] >= graph->nodes[row];
    }
    for (int32_t row = 0; row < graph->rows; row++) {
        faults |= graph->offsets[row] >= graph->offsets[row + 1];
    }
    for (int64_t arc = 0; arc < graph->arcs; arc++) {
        faults |= (uint32_t)graph->neighbours[arc] >= (uint32_t)graph->rows;
        faults |= !(graph->weights[arc] > 0) | !(graph->weights[arc] <= DBL_MAX);
    }
    return faults == 0;
}

/* Taken row by row, the arcs that go up into a row come in the order of that row's own first arcs,
 * if and only if those ascend and each has its twin. `next` holds each row's first unmatched arc.
 */
static bool arcs_are_paired(const snapshot *graph, int64_t *next) {
    enum { ARCS_AHEAD = 24 };
    const int32_t *neighbours = graph->neighbours;
    memcpy(next, graph->offsets, (size_t)graph->rows * sizeof *next);
    for (int32_t row = 0; row < graph->rows; row++) {
        if (next[row] > graph->offsets[row + 1]) {
            return false;
        }
        int32_t previous = row;
        for (int64_t arc = next[row]; arc < graph->offsets[row + 1]; arc++) {
            __builtin_prefetch(&next[neighbours[min64(arc + ARCS_AHEAD, graph->arcs - 1)]]);
            int32_t other = neighbours[arc];
            int64_t twin = next[other]++;
            if (other <= previous || twin >= graph->arcs || neighbours[twin] != row) {
                return false;
            }
            previous = other;
        }
    }
    return true;
}

snapshot snapshot_restore(archive *store, const char *prefix, int32_t node_count) {
    char name[NAME_SIZE];
    int64_t rows = ANY_ROWS;
    snapshot graph = {.arcs = ANY_ROWS};
    graph.nodes =
        (int32_t *)archive_get(store, part_name(name, prefix, "nodes"), TENSOR_I32, &rows, 1);
    graph.offsets = (int64_t *)archive_get(store, part_name(name, prefix, "offsets"), TENSOR_I64,
                                           &(int64_t){rows + 1}, 1);
    graph.neighbours = (int32_t *)archive_get(store, part_name(name, prefix, "neighbours"),
                                              TENSOR_I32, &graph.arcs, 1);
    graph.weights = (double *)archive_get(store, part_name(name, prefix, "weights"), TENSOR_F64,
                                          &graph.arcs, 1);
    if (!archive_require(store, rows > 0 && rows <= node_count, prefix)) {
        return (snapshot){0};
    }
    graph.rows = (int32_t)rows;
    int64_t *next = memory_zeroed(rows, sizeof *next);
    if (next == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return (snapshot){0};
    }
    bool valid = rows_are_valid(&graph, node_count) && arcs_are_paired(&graph, next);
    free(next);
    return archive_require(store, valid, prefix) ? graph : (snapshot){0};
}
