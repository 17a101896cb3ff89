#include "dylfg/tie_fit.h"

#include "base/integers.h"
#include "math/blas.h"
#include "math/gram.h"
#include "math/lanes.h"

/* From tuning. The ridge is relative to the mean of C's diagonal. */
enum { PASSES = 4 };
static const real STIFFNESS = 30;
static const double RIDGE = 0.2;

enum { MOVES, SLOPES, DIRECTIONS, SCRATCH_SLOTS };

typedef struct {
    matrix vectors;
    const sparse_matrix *ties;
    matrix now, next; /* z before and after the pass */
    int32_t pass;
    gram_matrix spread; /* its total is C */
    matrix inverse;     /* C^-1 */
    block_scratch scratch;
} tie_problem;

VECTORISED static void start_block(void *context, row_block block) {
    const tie_problem *job = context;
    const int32_t *offsets = job->ties->offsets + block.first;
    matrix weighted = scratch_for(job->scratch, block, MOVES, job->now.width);
    for (int32_t i = 0; i < block.count; i++) {
        const real *x = matrix_row(job->vectors, block.first + i);
        reals_scale(matrix_row(job->now, block.first + i), 1, x, weighted.width);
        reals_scale(matrix_row(weighted, i), real_sqrt((real)(offsets[i + 1] - offsets[i])), x,
                    weighted.width);
    }
    gram_add(&job->spread, weighted, block.shard);
}

/* Adds each tie's residual times the partner's vector. The first pass makes the bonuses targets. */
INLINED void add_pulls(real *restrict slope, const tie_problem *job, int64_t node, int32_t width) {
    const sparse_matrix *ties = job->ties;
    const real *own = matrix_row(job->now, node);
    for (int32_t entry = ties->offsets[node]; entry < ties->offsets[node + 1]; entry++) {
        sparse_prefetch(ties, entry, (matrix){job->now.data, job->now.rows, width});
        const real *partner = matrix_row(job->now, ties->columns[entry]);
        real score = row_dot(own, partner, width);
        if (job->pass == 0) {
            ties->values[entry] = score + real_max(ties->values[entry], 0);
        }
        reals_add_scaled(slope, ties->values[entry] - score, partner, width);
    }
}

/* The step that would be best if no other node moved. */
INLINED real best_step(const tie_problem *job, int64_t node, const real *slope,
                       const real *direction, int32_t width) {
    const sparse_matrix *ties = job->ties;
    real descent = row_dot(slope, direction, width);
    real bend = STIFFNESS * descent;
    for (int32_t entry = ties->offsets[node]; entry < ties->offsets[node + 1]; entry++) {
        real change = row_dot(direction, matrix_row(job->now, ties->columns[entry]), width);
        bend += change * change;
    }
    return descent > 0 ? descent / bend : 0;
}

INLINED void step_rows(const tie_problem *job, row_block block, int32_t width) {
    matrix moves = scratch_for(job->scratch, block, MOVES, width);
    matrix slopes = scratch_for(job->scratch, block, SLOPES, width);
    matrix directions = scratch_for(job->scratch, block, DIRECTIONS, width);
    for (int32_t i = 0; i < block.count && job->pass > 0; i++) {
        real *move = matrix_row(moves, i);
        reals_scale(move, STIFFNESS, matrix_row(job->vectors, block.first + i), width);
        reals_add_scaled(move, -STIFFNESS, matrix_row(job->now, block.first + i), width);
    }
    if (job->pass > 0) {
        multiply(slopes, OVERWRITE, moves, job->spread.total);
    } else {
        matrix_clear(slopes);
    }
    for (int32_t i = 0; i < block.count; i++) {
        add_pulls(matrix_row(slopes, i), job, block.first + i, width);
    }
    multiply(directions, OVERWRITE, slopes, job->inverse);
    for (int32_t i = 0; i < block.count; i++) {
        int64_t node = block.first + i;
        const real *direction = matrix_row(directions, i);
        real step = best_step(job, node, matrix_row(slopes, i), direction, width) / 2;
        real *moved = matrix_row(job->pass == PASSES - 1 ? job->vectors : job->next, node);
        reals_scale(moved, 1, matrix_row(job->now, node), width);
        reals_add_scaled(moved, step, direction, width);
    }
}

VECTORISED static void step_block(void *context, row_block block) {
    const tie_problem *job = context;
    WITH_WIDTH(job->now.width, step_rows, job, block);
}

dynemb_status tie_fit(matrix vectors, const sparse_matrix *ties, const matrix rooms[2],
                      thread_team *team) {
    int32_t width = rooms[0].width;
    memory_pool pool = {0};
    tie_problem job = {.vectors = vectors, .ties = ties, .now = rooms[0]};
    job.spread = gram_take(&pool, width);
    job.inverse = matrix_take(&pool, width, width);
    job.scratch = block_scratch_take(&pool, team->size, SCRATCH_SLOTS, width);
    matrix root = matrix_take(&pool, width, width);
    double *work = pool_take(&pool, matrix_size(root), sizeof *work);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        for_each_block(team, ties->rows, start_block, &job);
        gram_collect(&job.spread, 1 / (real)max32(1, ties->offsets[ties->rows]), MAX_SHARDS);
        gram_add_ridge(job.spread.total, RIDGE);
        matrix_copy(root, job.spread.total);
        gram_invert_root(root, work);
        multiply_transposed(job.inverse, OVERWRITE, root, root);
        for (; job.pass < PASSES; job.pass++) {
            job.now = rooms[job.pass % 2];
            job.next = rooms[1 - job.pass % 2];
            for_each_block(team, ties->rows, step_block, &job);
        }
    }
    pool_release(&pool);
    return status;
}
