#include "math/gram.h"

#include "math/blas.h"

#include <lapacke.h>

gram_matrix gram_take(memory_pool *pool, int32_t width) {
    return (gram_matrix){matrix_take(pool, width, width), partial_sums_take(pool, width, width)};
}

void gram_add(const gram_matrix *gram, matrix rows, int32_t shard) {
    multiply_transposed(partial_sum(gram->sums, shard), ACCUMULATE, rows, rows);
}

void gram_collect(const gram_matrix *gram, real scale, int32_t shards) {
    matrix_clear(gram->total);
    partial_sums_collect(gram->total, 0, gram->sums, shards);
    reals_scale(gram->total.data, scale, gram->total.data, matrix_size(gram->total));
}

void gram_add_ridge(matrix gram, double share) {
    double trace = 0;
    for (int32_t i = 0; i < gram.width; i++) {
        trace += matrix_row(gram, i)[i];
    }
    for (int32_t i = 0; i < gram.width; i++) {
        matrix_row(gram, i)[i] += (real)(share * trace / gram.width);
    }
}

void gram_invert_root(matrix gram, double *work) {
    int32_t width = gram.width;
    for (int64_t i = 0; i < matrix_size(gram); i++) {
        work[i] = gram.data[i];
    }
    /* LAPACK reads the transpose, so its upper triangle is our lower one. */
    bool is_definite = LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', width, work, width) == 0 &&
                       LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', width, work, width) == 0;
    for (int32_t i = 0; i < width; i++) {
        for (int32_t j = 0; j < width; j++) {
            double entry = is_definite && j <= i ? work[(int64_t)i * width + j] : i == j;
            matrix_row(gram, i)[j] = (real)entry;
        }
    }
}
