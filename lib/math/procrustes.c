#include "math/procrustes.h"

#include "base/error.h"
#include "math/blas.h"
#include "math/blocks.h"

#include <lapacke.h>

typedef struct {
    matrix moved, other, rotation;
    partial_sums sums;
} alignment;

static void add_products(void *context, row_block block) {
    const alignment *job = context;
    multiply_transposed(partial_sum(job->sums, block.shard), ACCUMULATE,
                        block_of(job->moved, block), block_of(job->other, block));
}

/* Replaces the leading width x width block, U S V', by U V', and the rest by the identity.
 * `work` holds 2 width^2 + 3 width + 6 values. */
static bool make_orthogonal(matrix square, int32_t width, double *work) {
    int64_t size = (int64_t)width * width;
    double *u = work;
    double *v = u + size;
    double *singular = v + size;
    double largest = 0;
    for (int64_t i = 0; i < size; i++) {
        u[i] = matrix_row(square, i / width)[i % width];
        largest = fabs(u[i]) > largest ? fabs(u[i]) : largest; /* fmax crashes GCC 12 on aarch64 */
    }
    for (int64_t i = 0; i < size; i += width + 1) {
        u[i] += largest > 0 ? 1e-5 * largest : 1; /* breaks ties towards the identity */
    }
    /* LAPACK reads the transpose, V S U', so its two factors trade places. */
    lapack_int outcome =
        LAPACKE_dgesvj_work(LAPACK_COL_MAJOR, 'G', 'U', 'V', width, width, u, width, singular, 0, v,
                            width, singular + width, 2 * width + 6);
    matrix_clear(square);
    for (int32_t i = width; i < square.width; i++) {
        matrix_row(square, i)[i] = 1;
    }
    for (int32_t i = 0; i < width; i++) {
        for (int32_t j = 0; j < width; j++) {
            double sum = 0;
            for (int64_t column = 0; column < size; column += width) {
                sum += v[column + i] * u[column + j];
            }
            matrix_row(square, i)[j] = (real)sum;
        }
    }
    return outcome == 0;
}

dynemb_status procrustes_rotation(matrix rotation, int32_t turned, matrix moved, matrix target,
                                  thread_team *team) {
    int32_t width = rotation.width;
    memory_pool pool = {0};
    alignment job = {moved, target, rotation, partial_sums_take(&pool, width, width)};
    double *work = pool_take(&pool, 2 * matrix_size(rotation) + 3 * width + 6, sizeof *work);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        for_each_block(team, moved.rows, add_products, &job);
        matrix_clear(rotation);
        partial_sums_collect(rotation, 0, job.sums, MAX_SHARDS);
        if (!matrix_is_finite(rotation) || !make_orthogonal(rotation, turned, work)) {
            status = fail(DYNEMB_DIVERGED, "the vectors are not finite; lower `learning_rate`");
        }
    }
    pool_release(&pool);
    return status;
}

static void rotate_rows(void *context, row_block block) {
    const alignment *job = context;
    int64_t end = block.first + block.count;
    for (int64_t first = block.first, next = first; first < end; first = ++next) {
        while (next < end && !matrix_row_is_zero(job->moved, next)) {
            next++;
        }
        multiply(matrix_rows(job->other, first, next - first), OVERWRITE,
                 matrix_rows(job->moved, first, next - first), job->rotation);
    }
}

void procrustes_apply(matrix vectors, matrix moved, matrix rotation, thread_team *team) {
    alignment job = {.moved = moved, .other = vectors, .rotation = rotation};
    for_each_block(team, moved.rows, rotate_rows, &job);
}
