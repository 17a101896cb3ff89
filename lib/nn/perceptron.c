#include "nn/perceptron.h"

/* Products go by tiles of TILE rows and one strip of columns, whose sums stay in registers. */
enum { TILE = 4, STRIP = PERCEPTRON_STRIP };

static const real LARGEST_WEIGHT = 1000;

perceptron perceptron_take(memory_pool *pool, perceptron_shape shape) {
    int32_t size = (shape.inputs + 1) * shape.first + (shape.first + 1) * shape.second +
                   shape.second + shape.inputs + 1;
    perceptron network = {.shape = shape, .all = matrix_take(pool, 1, size)};
    if (network.all.data != NULL) {
        network.first = network.all.data;
        network.first_bias = network.first + shape.inputs * shape.first;
        network.second = network.first_bias + shape.first;
        network.second_bias = network.second + shape.first * shape.second;
        network.output = network.second_bias + shape.second;
        network.direct = network.output + shape.second;
        network.last_bias = network.direct + shape.inputs;
    }
    return network;
}

static void randomise_layer(real *weights, int32_t inputs, int32_t outputs, random_stream *random) {
    for (int32_t i = 0; i < inputs * outputs; i++) {
        weights[i] = (real)((2 * random_unit(random) - 1) / sqrt(inputs));
    }
}

void perceptron_randomise(perceptron *network, random_stream random) {
    matrix_clear(network->all);
    randomise_layer(network->first, network->shape.inputs, network->shape.first, &random);
    randomise_layer(network->second, network->shape.first, network->shape.second, &random);
}

/* The left factor of a product, or its transpose: entry (i, k) is data[i * down + k * across]. */
typedef struct {
    const real *data;
    int64_t rows, depth, down, across;
} left_factor;

INLINED left_factor first_columns(matrix m, int32_t columns) {
    return (left_factor){m.data, m.rows, columns, m.width, 1};
}

INLINED left_factor transposed(matrix m) {
    return (left_factor){m.data, m.width, m.rows, 1, m.width};
}

/* sums = rows first .. first + TILE - 1 of a, times a strip of b, whose rows are `width` apart. A
 * tile past the end repeats the last row, so every row meets the same instructions. */
INLINED void multiply_tile(real sums[TILE][STRIP], left_factor a, int64_t first, const real *b,
                           int32_t width) {
    const real *rows[TILE];
    for (int32_t i = 0; i < TILE; i++) {
        rows[i] = a.data + (first + i < a.rows ? first + i : a.rows - 1) * a.down;
        for (int32_t j = 0; j < STRIP; j++) {
            sums[i][j] = 0;
        }
    }
    for (int64_t k = 0; k < a.depth; k++, b += width) {
#pragma GCC unroll 4
        for (int32_t i = 0; i < TILE; i++) {
            real factor = rows[i][k * a.across];
#pragma omp simd
            for (int32_t j = 0; j < STRIP; j++) {
                sums[i][j] += factor * b[j];
            }
        }
    }
}

/* y = relu(x weights + bias). Writes whole tiles, for which the activations have room. */
INLINED void layer_forward(left_factor x, const real *weights, const real *bias, matrix y) {
    for (int64_t first = 0; first < x.rows; first += TILE) {
        for (int32_t column = 0; column < y.width; column += STRIP) {
            real sums[TILE][STRIP];
            multiply_tile(sums, x, first, weights + column, y.width);
#pragma GCC unroll 4
            for (int32_t i = 0; i < TILE; i++) {
                real *out = matrix_row(y, first + i) + column;
#pragma omp simd
                for (int32_t j = 0; j < STRIP; j++) {
                    out[j] = real_max(sums[i][j] + bias[column + j], 0);
                }
            }
        }
    }
}

/* dweights += x^T dy and dbias += the rows of dy, where dy is taken before the relu. */
INLINED void layer_backward(matrix x, matrix dy, real *dweights, real *dbias) {
    for (int64_t first = 0; first < x.width; first += TILE) {
        for (int32_t column = 0; column < dy.width; column += STRIP) {
            real sums[TILE][STRIP];
            multiply_tile(sums, transposed(x), first, dy.data + column, dy.width);
#pragma GCC unroll 4
            for (int32_t i = 0; i < TILE; i++) {
                if (first + i < x.width) {
                    reals_add_scaled(dweights + (first + i) * dy.width + column, 1, sums[i], STRIP);
                }
            }
        }
    }
    for (int64_t row = 0; row < dy.rows; row++) {
        reals_add_scaled(dbias, 1, matrix_row(dy, row), dy.width);
    }
}

/* Replaces x, the output of a relu, with the gradient before that relu: dy weights^T where x > 0.
 */
INLINED void layer_backward_to_input(matrix x, const real *weights, matrix dy) {
    _Alignas(64) real flipped[PERCEPTRON_WIDEST * PERCEPTRON_WIDEST];
    for (int32_t i = 0; i < x.width; i++) {
        for (int32_t j = 0; j < dy.width; j++) {
            flipped[j * x.width + i] = weights[i * dy.width + j];
        }
    }
    for (int64_t first = 0; first < x.rows; first += TILE) {
        for (int32_t column = 0; column < x.width; column += STRIP) {
            real sums[TILE][STRIP];
            multiply_tile(sums, first_columns(dy, dy.width), first, flipped + column, x.width);
#pragma GCC unroll 4
            for (int32_t i = 0; i < TILE; i++) {
                real *out = matrix_row(x, first + i) + column;
#pragma omp simd
                for (int32_t j = 0; j < STRIP; j++) {
                    out[j] = out[j] > 0 ? sums[i][j] : 0;
                }
            }
        }
    }
}

/* a . b, by halving a strip of partial sums: a plain reduction would add its lanes one by one. */
enum { DOT_LANES = 16 };

INLINED void add_products(real sums[DOT_LANES], const real *a, const real *b, int32_t count) {
    int32_t i = 0;
    for (; i + DOT_LANES <= count; i += DOT_LANES) {
#pragma omp simd
        for (int32_t j = 0; j < DOT_LANES; j++) {
            sums[j] += a[i + j] * b[i + j];
        }
    }
    for (int32_t j = 0; i + j < count; j++) {
        sums[j] += a[i + j] * b[i + j];
    }
}

INLINED real add_lanes(real sums[DOT_LANES]) {
#pragma GCC unroll 4
    for (int32_t half = DOT_LANES / 2; half > 0; half /= 2) {
#pragma omp simd
        for (int32_t j = 0; j < half; j++) {
            sums[j] += sums[half + j];
        }
    }
    return sums[0];
}

VECTORISED void perceptron_block_forward(const perceptron *network, matrix inputs,
                                         perceptron_activations *hidden, real *logits) {
    matrix first = {hidden->first, inputs.rows, network->shape.first};
    matrix second = {hidden->second, inputs.rows, network->shape.second};
    layer_forward(first_columns(inputs, network->shape.inputs), network->first, network->first_bias,
                  first);
    layer_forward(first_columns(first, first.width), network->second, network->second_bias, second);
    for (int64_t row = 0; row < inputs.rows; row++) {
        real sums[DOT_LANES] = {0};
        add_products(sums, matrix_row(second, row), network->output, second.width);
        add_products(sums, matrix_row(inputs, row), network->direct, network->shape.inputs);
        logits[row] = add_lanes(sums) + *network->last_bias;
    }
}

VECTORISED void perceptron_block_backward(const perceptron *network, matrix inputs,
                                          perceptron_activations *hidden, const real *slopes,
                                          perceptron *gradient) {
    matrix first = {hidden->first, inputs.rows, network->shape.first};
    matrix second = {hidden->second, inputs.rows, network->shape.second};
    for (int64_t row = 0; row < inputs.rows; row++) {
        real slope = slopes[row];
        real *active = matrix_row(second, row);
        *gradient->last_bias += slope;
        reals_add_scaled(gradient->direct, slope, matrix_row(inputs, row), inputs.width);
        reals_add_scaled(gradient->output, slope, active, second.width);
#pragma omp simd
        for (int32_t j = 0; j < second.width; j++) {
            real passed = slope * network->output[j];
            active[j] = active[j] > 0 ? passed : 0;
        }
    }
    layer_backward(first, second, gradient->second, gradient->second_bias);
    layer_backward_to_input(first, network->second, second);
    layer_backward(inputs, first, gradient->first, gradient->first_bias);
}

void perceptron_forward(const perceptron *network, matrix inputs, real *logits) {
    perceptron_activations hidden;
    for (int64_t first = 0; first < inputs.rows; first += PERCEPTRON_BLOCK) {
        int64_t left = inputs.rows - first;
        matrix block =
            matrix_rows(inputs, first, left < PERCEPTRON_BLOCK ? left : PERCEPTRON_BLOCK);
        perceptron_block_forward(network, block, &hidden, logits + first);
    }
}

void perceptron_store(const perceptron *network, archive *store, const char *name) {
    archive_put_matrix(store, name, network->all);
}

void perceptron_restore(perceptron *network, archive *store, const char *name) {
    archive_read_matrix(store, name, network->all);
    real largest = 0;
    for (int32_t i = 0; i < network->all.width; i++) {
        largest = real_max(largest, real_max(network->all.data[i], -network->all.data[i]));
    }
    archive_require(store, largest <= LARGEST_WEIGHT, name);
}
