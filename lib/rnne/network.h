/* What RNNE's parts share while they work on one window.
 *
 *     x --W--> z --+--> encoder --> y --> decoder --> g --+--V--> x again
 *                  h, the node's previous y               +-----> h again
 *
 * projection.h gives z = X W, and cell.h takes z to y and g. The loss on x is in sparse_loss.h by
 * default and in dense_loss.h for the paper; the losses on y are in closeness.h. */
#ifndef DYNEMB_RNNE_NETWORK_H
#define DYNEMB_RNNE_NETWORK_H

#include "math/blocks.h"
#include "nn/encoder.h"
#include "rnne/proximity.h"
#include "rnne/weights.h"

enum { SCRATCH_SLOTS = 5 };

typedef struct {
    encoder_task task;
    bool paper;
    int32_t outer_width, vector_width; /* D and d */
    rnne_weights weights;
    proximity *features; /* for each step */
    int32_t *previous;   /* rows: the same node's row before this one, or -1 */
    const bool *trained; /* rows: whether it counts in this batch's loss */

    /* For the window's rows. */
    matrix activations[MAX_CELL_LAYERS]; /* of each layer but the last; the first starts as z */
    matrix vectors, decoded;             /* y and g, among those */

    /* For the rows of one step, of width D. */
    matrix operand, halfway; /* X multiplies the first, by way of the second */
    matrix slope;            /* dL/dg, and then dL/dz */

    /* For the entries of one step's A, in training. */
    real *edge_errors, *edge_factors;

    block_scratch scratch;
    double losses[MAX_SHARDS];
    partial_sums sums; /* each shard's gradient for the shared weights */
    rnne_weights shard_gradients[MAX_SHARDS];
} rnne_network;

/* The context of a pass over the rows of one step, which are numbered from 0. */
typedef struct {
    rnne_network *network;
    const proximity *features;
    int32_t first_row, rows; /* in the window */
    const int32_t *nodes, *members;
    const bool *trained; /* NULL outside training */
} rnne_step;

static inline rnne_step step_of(rnne_network *network, int32_t step) {
    const window *view = network->task.view;
    int32_t first = view->first_row[step];
    return (rnne_step){.network = network,
                       .features = &network->features[step],
                       .first_row = first,
                       .rows = view->steps[step].rows,
                       .nodes = view->steps[step].nodes,
                       .members = view->row_member + first,
                       .trained = network->trained != NULL ? network->trained + first : NULL};
}

/* The step's part of a matrix with the window's rows. */
INLINED matrix step_rows(const rnne_step *step, matrix m) {
    return matrix_rows(m, step->first_row, step->rows);
}

/* A matrix with the entries of the step's A, but other values. */
static inline sparse_matrix step_pattern(const rnne_step *step, real *values) {
    sparse_matrix pattern = step->features->adjacency;
    pattern.values = values;
    return pattern;
}

/* Row i of `to` becomes the table's row nodes[i], from column `first` on. */
static inline void table_gather(matrix to, matrix table, const int32_t *nodes, int32_t first) {
    for (int64_t i = 0; i < to.rows; i++) {
        memcpy(matrix_row(to, i), matrix_row(table, nodes[i]) + first,
               (size_t)to.width * sizeof(real));
    }
}

#endif
