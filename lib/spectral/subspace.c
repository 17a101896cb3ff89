#include "spectral/subspace.h"

#include "math/blas.h"
#include "math/gram.h"

/* Added to the diagonal of X'X, relative to its mean, since X may have dependent columns. */
static const double RIDGE = 1e-4;

typedef struct {
    matrix basis;
    gram_matrix gram;
    block_scratch scratch;
} whitening;

static void measure_block(void *context, row_block block) {
    const whitening *job = context;
    gram_add(&job->gram, block_of(job->basis, block), block.shard);
}

static void whiten_block(void *context, row_block block) {
    const whitening *job = context;
    matrix rows = scratch_for(job->scratch, block, 0, job->basis.width);
    multiply_by_transposed(rows, OVERWRITE, block_of(job->basis, block), job->gram.total);
    matrix_copy(block_of(job->basis, block), rows);
}

dynemb_status subspace_iterate(matrix basis, int32_t rounds, symmetric_map map, void *context,
                               thread_team *team) {
    memory_pool pool = {0};
    whitening job = {basis, gram_take(&pool, basis.width),
                     block_scratch_take(&pool, team->size, 1, basis.width)};
    double *work = pool_take(&pool, matrix_size(job.gram.total), sizeof *work);
    dynemb_status status = pool_status(&pool);
    for (int32_t round = 0; round < rounds && status == DYNEMB_OK; round++) {
        map(context, basis, team);
        for_each_block(team, basis.rows, measure_block, &job);
        gram_collect(&job.gram, 1, shard_count(basis.rows));
        gram_add_ridge(job.gram.total, RIDGE);
        gram_invert_root(job.gram.total, work);
        for_each_block(team, basis.rows, whiten_block, &job);
    }
    pool_release(&pool);
    return status;
}
