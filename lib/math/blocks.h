/* Parallel passes over the rows of matrices, with sums that do not depend on the thread count.
 *
 * Layers work on one block of rows, which stays in cache from one layer to the next. The blocks of
 * a pass are dealt to shards by the number of rows alone. One worker runs a shard's blocks in
 * order, so each shard can keep a partial sum, and the shards are then added in order. */
#ifndef DYNEMB_MATH_BLOCKS_H
#define DYNEMB_MATH_BLOCKS_H

#include "base/matrix.h"
#include "base/parallel.h"

enum { BLOCK_ROWS = 64, MAX_SHARDS = 16 };

typedef struct {
    int64_t first;
    int32_t count; /* 1 .. BLOCK_ROWS */
    int32_t shard, worker;
} row_block;

typedef void (*block_task)(void *context, row_block block);

void for_each_block(thread_team *team, int64_t rows, block_task task, void *context);

/* How many shards a pass over this many rows uses. */
int32_t shard_count(int64_t rows);

INLINED matrix block_of(matrix m, row_block block) {
    return matrix_rows(m, block.first, block.count);
}

/* One rows x width sum for each shard, all zero between uses. */
typedef struct {
    matrix shards; /* MAX_SHARDS x (rows width) */
    int32_t width;
} partial_sums;

partial_sums partial_sums_take(memory_pool *pool, int64_t rows, int32_t width);

INLINED matrix partial_sum(partial_sums sums, int32_t shard) {
    return (matrix){matrix_row(sums.shards, shard), sums.shards.width / sums.width, sums.width};
}

/* Adds the first `shards` sums to `total` and clears them. `total` stands for the rows from
 * `first_row` on, so that workers can each collect a block. */
void partial_sums_collect(matrix total, int64_t first_row, partial_sums sums, int32_t shards);

/* For each worker, several matrices of up to BLOCK_ROWS rows. */
typedef struct {
    matrix slots;
    int32_t per_worker;
} block_scratch;

block_scratch block_scratch_take(memory_pool *pool, int32_t workers, int32_t per_worker,
                                 int32_t widest);

/* The worker's matrix number `slot`, shaped for this block. */
INLINED matrix scratch_for(block_scratch scratch, row_block block, int32_t slot, int32_t width) {
    real *data = matrix_row(scratch.slots, block.worker * scratch.per_worker + slot);
    return (matrix){data, block.count, width};
}

#endif
