#include "sequence/prelude.h"

typedef struct {
    int64_t count;
    int32_t *sources, *targets;
    double *weights;
} edge_list;

/* Lists the arcs of the nodes last active at `t`, an edge between two of them once. */
static void add_last_edges(edge_list *edges, const snapshot *graph, int32_t t,
                           const int32_t *last_active) {
    for (int32_t row = 0; row < graph->rows; row++) {
        int32_t node = graph->nodes[row];
        for (int64_t arc = graph->offsets[row];
             last_active[node] == t && arc < graph->offsets[row + 1]; arc++) {
            int32_t other = graph->nodes[graph->neighbours[arc]];
            if (last_active[other] != t || node < other) {
                edges->sources[edges->count] = node;
                edges->targets[edges->count] = other;
                edges->weights[edges->count++] = graph->weights[arc];
            }
        }
    }
}

dynemb_status prelude_build(snapshot *prelude, const dynemb_sequence *sequence, int32_t since,
                            int32_t begin, int32_t end) {
    *prelude = (snapshot){0};
    if (since >= begin) {
        return DYNEMB_OK;
    }
    memory_pool pool = {0};
    int32_t *last_active = pool_take(&pool, sequence->known[end - 1], sizeof *last_active);
    int64_t most = 0;
    for (int32_t t = end - 1; t >= since && last_active != NULL; t--) {
        const snapshot *graph = &sequence->snapshots[t];
        for (int32_t row = 0; row < graph->rows; row++) {
            if (last_active[graph->nodes[row]] == 0) {
                last_active[graph->nodes[row]] = t;
                most += t < begin ? snapshot_degree(graph, row) : 0;
            }
        }
    }
    edge_list edges = {0, pool_take(&pool, most, sizeof(int32_t)),
                       pool_take(&pool, most, sizeof(int32_t)),
                       pool_take(&pool, most, sizeof(double))};
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK && most > 0) {
        for (int32_t t = since; t < begin; t++) {
            add_last_edges(&edges, &sequence->snapshots[t], t, last_active);
        }
        status = snapshot_build(prelude, edges.count, edges.sources, edges.targets, edges.weights);
    }
    pool_release(&pool);
    return status;
}
