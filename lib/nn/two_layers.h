/* The smallest network with several outputs:  y = tanh(x W1) W2 + b.  An input that is always 1
 * gives the first layer its bias. */
#ifndef DYNEMB_NN_TWO_LAYERS_H
#define DYNEMB_NN_TWO_LAYERS_H

#include "nn/parameters.h"

typedef struct {
    matrix first, second, bias; /* W1: inputs x hidden,  W2: hidden x outputs,  b: 1 x outputs */
} two_layers;

two_layers two_layers_take(flat_buffer *buffer, int32_t inputs, int32_t hidden, int32_t outputs);

/* Each has the same rows. */
typedef struct {
    matrix x, hidden, y;
} two_layers_rows;

two_layers_rows two_layers_rows_take(memory_pool *pool, const two_layers *shape, int32_t rows);

static inline two_layers_rows two_layers_first(two_layers_rows rows, int64_t count) {
    rows.x.rows = rows.hidden.rows = rows.y.rows = count;
    return rows;
}

void two_layers_forward(const two_layers *weights, two_layers_rows rows);

/* `slopes.y` holds dL/dy. Adds to `gradient`, and writes dL/dx to `slopes.x` unless that has no
 * rows. `slopes.hidden` is scratch. */
void two_layers_backward(const two_layers *gradient, const two_layers *weights,
                         two_layers_rows rows, two_layers_rows slopes);

#endif
