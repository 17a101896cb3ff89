#include "nn/adam.h"

#include "math/blocks.h"

static const real BETA1 = (real)0.9, BETA2 = (real)0.999, EPSILON = (real)1e-12;

typedef struct {
    trainable tensor;
    matrix gradient;
    const int32_t
        *rows; /* the tensor's row for each of the gradient's; NULL if they are the same */
    real rate, clip;
    double squares[MAX_SHARDS];
} adam_pass;

VECTORISED static void add_squares(void *context, row_block block) {
    adam_pass *pass = context;
    matrix gradient = block_of(pass->gradient, block);
    pass->squares[block.shard] += reals_dot(gradient.data, gradient.data, matrix_size(gradient));
}

VECTORISED static void step_rows(void *context, row_block block) {
    const adam_pass *pass = context;
    for (int64_t i = block.first; i < block.first + block.count; i++) {
        int64_t row = pass->rows != NULL ? pass->rows[i] : i;
        real *corrections = matrix_row(pass->tensor.corrections, row);
        corrections[0] += (1 - BETA1) * (1 - corrections[0]);
        corrections[1] += (1 - BETA2) * (1 - corrections[1]);
        real step = pass->rate * real_sqrt(corrections[1]) / corrections[0];
        real clip = pass->clip;
        const real *gradient = matrix_row(pass->gradient, i);
        real *values = matrix_row(pass->tensor.values, row);
        real *mean = matrix_row(pass->tensor.mean, row);
        real *variance = matrix_row(pass->tensor.variance, row);
#pragma omp simd
        for (int32_t j = 0; j < pass->gradient.width; j++) {
            real slope = clip * gradient[j];
            mean[j] += (1 - BETA1) * (slope - mean[j]);
            variance[j] += (1 - BETA2) * (slope * slope - variance[j]);
            values[j] -= step * mean[j] / (real_sqrt(variance[j]) + EPSILON);
        }
    }
}

bool adam_step(parameters *learned, gradients gradient, double rate, double max_norm,
               thread_team *team) {
    adam_pass passes[2] = {
        {.tensor = learned->shared, .gradient = gradient.shared},
        {.tensor = learned->table, .gradient = gradient.table, .rows = gradient.nodes}};
    double squares = 0;
    for (adam_pass *pass = passes; pass < passes + 2; pass++) {
        for_each_block(team, pass->gradient.rows, add_squares, pass);
        for (int32_t shard = 0; shard < MAX_SHARDS; shard++) {
            squares += pass->squares[shard];
        }
    }
    if (!isfinite(squares)) {
        return false;
    }
    for (adam_pass *pass = passes; pass < passes + 2; pass++) {
        pass->rate = (real)rate;
        pass->clip = (real)(max_norm / fmax(max_norm, sqrt(squares)));
        for_each_block(team, pass->gradient.rows, step_rows, pass);
    }
    return true;
}
