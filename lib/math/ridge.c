#include "math/ridge.h"

#include "base/integers.h"
#include "math/blas.h"

/* The directions that are left after this many carry little but noise. */
enum { MOST_STEPS = 12 };

/* dots[j] = column j of a . column j of b. */
static void column_dots(double *dots, matrix a, matrix b) {
    memset(dots, 0, (size_t)a.width * sizeof *dots);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int32_t j = 0; j < a.width; j++) {
            dots[j] += (double)matrix_row(a, i)[j] * matrix_row(b, i)[j];
        }
    }
}

static real ratio(double above, double below) {
    return below > 1e-20 ? (real)(above / below) : 0;
}

dynemb_status ridge_regression(matrix w, matrix x, matrix y, double penalty) {
    memory_pool pool = {0};
    matrix residual = matrix_take(&pool, w.rows, w.width);
    matrix direction = matrix_take(&pool, w.rows, w.width);
    matrix image = matrix_take(&pool, w.rows, w.width); /* (X'X + penalty) direction */
    matrix halfway = matrix_take(&pool, x.rows, w.width);
    double *squares = pool_take(&pool, w.width, sizeof(double));
    double *dots = pool_take(&pool, w.width, sizeof(double));
    if (pool.failed) {
        pool_release(&pool);
        return DYNEMB_NO_MEMORY;
    }
    matrix_clear(w);
    multiply_transposed(residual, OVERWRITE, x, y);
    matrix_copy(direction, residual);
    for (int64_t step = 0; step < min64(MOST_STEPS, w.rows); step++) {
        reals_scale(image.data, (real)penalty, direction.data, matrix_size(w));
        multiply(halfway, OVERWRITE, x, direction);
        multiply_transposed(image, ACCUMULATE, x, halfway);
        column_dots(squares, residual, residual);
        column_dots(dots, direction, image);
        for (int64_t i = 0; i < matrix_size(w); i++) {
            real length = ratio(squares[i % w.width], dots[i % w.width]);
            w.data[i] += length * direction.data[i];
            residual.data[i] -= length * image.data[i];
        }
        column_dots(dots, residual, residual);
        for (int64_t i = 0; i < matrix_size(w); i++) {
            direction.data[i] = residual.data[i] +
                                ratio(dots[i % w.width], squares[i % w.width]) * direction.data[i];
        }
    }
    pool_release(&pool);
    return DYNEMB_OK;
}
