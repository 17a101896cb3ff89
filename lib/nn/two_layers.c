#include "nn/two_layers.h"

#include "math/blas.h"
#include "nn/elementwise.h"

two_layers two_layers_take(flat_buffer *buffer, int32_t inputs, int32_t hidden, int32_t outputs) {
    two_layers weights = {.first = flat_take(buffer, inputs, hidden)};
    weights.second = flat_take(buffer, hidden, outputs);
    weights.bias = flat_take(buffer, 1, outputs);
    return weights;
}

two_layers_rows two_layers_rows_take(memory_pool *pool, const two_layers *shape, int32_t rows) {
    two_layers_rows taken = {.x = matrix_take(pool, rows, (int32_t)shape->first.rows)};
    taken.hidden = matrix_take(pool, rows, shape->first.width);
    taken.y = matrix_take(pool, rows, shape->second.width);
    return taken;
}

void two_layers_forward(const two_layers *weights, two_layers_rows rows) {
    multiply(rows.hidden, OVERWRITE, rows.x, weights->first);
    tanh_forward(rows.hidden, rows.hidden);
    for (int32_t output = 0; output < rows.y.width; output++) {
        for (int64_t row = 0; row < rows.y.rows; row++) {
            matrix_row(rows.y, row)[output] = weights->bias.data[output];
        }
    }
    multiply(rows.y, ACCUMULATE, rows.hidden, weights->second);
}

void two_layers_backward(const two_layers *gradient, const two_layers *weights,
                         two_layers_rows rows, two_layers_rows slopes) {
    for (int64_t row = 0; row < rows.y.rows; row++) {
        reals_add_scaled(gradient->bias.data, 1, matrix_row(slopes.y, row), rows.y.width);
    }
    multiply_transposed(gradient->second, ACCUMULATE, rows.hidden, slopes.y);
    multiply_by_transposed(slopes.hidden, OVERWRITE, slopes.y, weights->second);
    tanh_backward(slopes.hidden, rows.hidden);
    multiply_transposed(gradient->first, ACCUMULATE, rows.x, slopes.hidden);
    if (slopes.x.rows > 0) {
        multiply_by_transposed(slopes.x, OVERWRITE, slopes.hidden, weights->first);
    }
}
