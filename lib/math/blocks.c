#include "math/blocks.h"

#include "base/integers.h"

typedef struct {
    int64_t rows, blocks, block_rows;
    int32_t shards;
    block_task task;
    void *context;
} block_pass;

int32_t shard_count(int64_t rows) {
    return (int32_t)min64(MAX_SHARDS, divide_up(rows, BLOCK_ROWS));
}

static void run_shard(void *context, int64_t shard, int32_t worker) {
    const block_pass *pass = context;
    int64_t end = divide_up((shard + 1) * pass->blocks, pass->shards);
    for (int64_t index = divide_up(shard * pass->blocks, pass->shards); index < end; index++) {
        int64_t first = index * pass->block_rows;
        int32_t count = (int32_t)min64(pass->block_rows, pass->rows - first);
        pass->task(pass->context, (row_block){first, count, (int32_t)shard, worker});
    }
}

void for_each_block(thread_team *team, int64_t rows, block_task task, void *context) {
    if (rows == 0) {
        return;
    }
    /* Blocks are made about equal, in the multiples of 8 rows that BLAS kernels like. */
    int64_t blocks = divide_up(rows, BLOCK_ROWS);
    block_pass pass = {rows, blocks, 8 * divide_up(rows, 8 * blocks), shard_count(rows),
                       task, context};
    team_for(team, pass.shards, run_shard, &pass);
}

partial_sums partial_sums_take(memory_pool *pool, int64_t rows, int32_t width) {
    return (partial_sums){matrix_take(pool, MAX_SHARDS, (int32_t)(rows * width)), width};
}

VECTORISED void partial_sums_collect(matrix total, int64_t first_row, partial_sums sums,
                                     int32_t shards) {
    for (int32_t shard = 0; shard < shards; shard++) {
        matrix part = matrix_rows(partial_sum(sums, shard), first_row, total.rows);
        reals_add_scaled(total.data, 1, part.data, matrix_size(total));
        matrix_clear(part);
    }
}

block_scratch block_scratch_take(memory_pool *pool, int32_t workers, int32_t per_worker,
                                 int32_t widest) {
    return (block_scratch){matrix_take(pool, workers * per_worker, BLOCK_ROWS * widest),
                           per_worker};
}
