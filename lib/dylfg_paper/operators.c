#include "dylfg_paper/operators.h"

snapshot_operators operators_take(memory_pool *pool, const snapshot *graph) {
    int64_t entries = graph->rows + graph->arcs;
    snapshot_operators operators = {.mirror = pool_take(pool, entries, sizeof(int32_t))};
    operators.adjacency = sparse_take(pool, graph);
    operators.mixed = operators.adjacency;
    operators.mixed.values = pool_take(pool, entries, sizeof(real));
    return operators;
}

static void normalise(const sparse_matrix *m, double *scales) {
    for (int32_t row = 0; row < m->rows; row++) {
        double sum = 0;
        for (int32_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            sum += m->values[entry];
        }
        scales[row] = sum > 0 ? 1 / sqrt(sum) : 0;
    }
    for (int32_t row = 0; row < m->rows; row++) {
        for (int32_t entry = m->offsets[row]; entry < m->offsets[row + 1]; entry++) {
            m->values[entry] = (real)(m->values[entry] * (scales[row] * scales[m->columns[entry]]));
        }
    }
}

void operators_fill(const snapshot_operators *operators, const snapshot *graph,
                    const float *curvature, const dynemb_options *options, double *scratch) {
    const double heaviest = 1e36; /* within float32 */
    const sparse_matrix *adjacency = &operators->adjacency;
    const sparse_matrix *mixed = &operators->mixed;
    sparse_lay_out(adjacency, operators->mirror, graph);
    for (int32_t row = 0; row < graph->rows; row++) {
        adjacency->values[adjacency->offsets[row]] = 1;
        mixed->values[mixed->offsets[row]] = 1;
        for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
            adjacency->values[entry_of(row, arc)] = (real)fmin(graph->weights[arc], heaviest);
            mixed->values[entry_of(row, arc)] = real_sigmoid(curvature ? curvature[arc] : 0);
        }
    }
    normalise(adjacency, scratch);
    normalise(mixed, scratch);
    for (int32_t entry = 0; entry < mixed->offsets[graph->rows]; entry++) {
        mixed->values[entry] = (real)(options->lambda1 * adjacency->values[entry] +
                                      options->lambda2 * mixed->values[entry]);
    }
    normalise(mixed, scratch);
}
