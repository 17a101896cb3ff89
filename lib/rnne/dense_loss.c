#include "rnne/dense_loss.h"

#include "base/integers.h"
#include "math/blas.h"

struct dense_loss {
    const window *view;
    const bool *eligible; /* rows */
    bool *chosen;         /* rows */
    int32_t pool_size;    /* the members with an eligible row */
    int32_t *order;       /* members: the first pool_size are those */

    /* For the batch's rows at one step. */
    int32_t count;
    int32_t rows[BATCH_NODES];
    matrix decoded;      /* BATCH_NODES x (D + 1): g, and a 1 for the bias */
    partial_sums slopes; /* the same shape: dL/dg */
    matrix targets;      /* BATCH_NODES x members: x */
    uint8_t *linked;     /* the same shape */
    matrix row_sums;     /* workers x most rows: zeros between uses */
};

typedef struct {
    matrix dtable;
    dense_loss *loss;
    const rnne_step *step;
} dense_pass;

/* Lists the members that have an eligible row, in ascending order. */
static void list_pool(dense_loss *loss) {
    const window *view = loss->view;
    loss->pool_size = 0;
    for (int32_t member = 0; member < view->members; member++) {
        bool any = false;
        for (int32_t v = view->member_offsets[member]; v < view->member_offsets[member + 1]; v++) {
            any = any || loss->eligible[view->visit_row[v]];
        }
        if (any) {
            loss->order[loss->pool_size++] = member;
        }
    }
}

dense_loss *dense_loss_take(memory_pool *pool, const rnne_network *network, const bool *eligible) {
    const window *view = network->task.view;
    int32_t width = network->outer_width + 1;
    dense_loss taken = {.view = view,
                        .eligible = eligible,
                        .chosen = pool_take(pool, view->rows, sizeof(bool)),
                        .order = pool_take(pool, view->members, sizeof(int32_t)),
                        .decoded = matrix_take(pool, BATCH_NODES, width),
                        .slopes = partial_sums_take(pool, BATCH_NODES, width),
                        .targets = matrix_take(pool, BATCH_NODES, view->members),
                        .linked = pool_take(pool, view->members, BATCH_NODES),
                        .row_sums = matrix_take(pool, network->task.workers, view->most_rows)};
    dense_loss *loss = pool_copy(pool, &taken, 1, sizeof taken);
    if (loss != NULL) {
        list_pool(loss);
    }
    return loss;
}

int32_t dense_loss_batches(const dense_loss *loss) {
    return (int32_t)divide_up(loss->pool_size, BATCH_NODES);
}

const bool *dense_loss_choose(dense_loss *loss, random_stream random, int32_t batch) {
    const window *view = loss->view;
    int32_t batches = dense_loss_batches(loss);
    list_pool(loss);
    memset(loss->chosen, 0, (size_t)view->rows);
    int64_t begin = (int64_t)batch * loss->pool_size / batches;
    int64_t end = (int64_t)(batch + 1) * loss->pool_size / batches;
    /* Fisher and Yates's shuffle, as far as this batch. */
    for (int64_t place = 0; place < end; place++) {
        int64_t drawn = place + random_below(&random, loss->pool_size - place);
        int32_t member = loss->order[drawn];
        loss->order[drawn] = loss->order[place];
        for (int32_t v = view->member_offsets[member];
             place >= begin && v < view->member_offsets[member + 1]; v++) {
            loss->chosen[view->visit_row[v]] = loss->eligible[view->visit_row[v]];
        }
    }
    return loss->chosen;
}

static void fill_dense_row(void *context, int64_t item, int32_t worker) {
    const dense_pass *pass = context;
    const dense_loss *loss = pass->loss;
    const rnne_step *step = pass->step;
    const sparse_matrix *a = &step->features->adjacency;
    int32_t row = loss->rows[item];

    matrix g = matrix_rows(step->network->decoded, step->first_row + row, 1);
    matrix_copy(matrix_rows(loss->decoded, item, 1), g);
    matrix_row(loss->decoded, item)[g.width] = 1;

    real *sums = matrix_row(loss->row_sums, worker);
    proximity_add_row(sums, step->features, row);
    matrix_clear(matrix_rows(loss->targets, item, 1));
    for (int32_t other = 0; other < step->rows; other++) {
        matrix_row(loss->targets, item)[step->members[other]] =
            step->features->scales[row] * sums[other];
        sums[other] = 0;
    }
    uint8_t *linked = loss->linked + item * loss->targets.width;
    memset(linked, 0, (size_t)loss->targets.width);
    for (int32_t entry = a->offsets[row] + 1; entry < a->offsets[row + 1]; entry++) {
        linked[step->members[a->columns[entry]]] = 1;
    }
}

/* The outputs of a block of members, for all rows of the batch. */
VECTORISED static void reconstruct_columns(void *context, row_block block) {
    const dense_pass *pass = context;
    const dense_loss *loss = pass->loss;
    rnne_network *network = pass->step->network;
    matrix decoded = matrix_rows(loss->decoded, 0, loss->count);
    matrix weights = scratch_for(network->scratch, block, 0, decoded.width);
    table_gather(weights, network->task.table, loss->view->member_node + block.first,
                 network->outer_width);
    matrix output = {scratch_for(network->scratch, block, 1, loss->count).data, loss->count,
                     block.count};
    multiply_by_transposed(output, OVERWRITE, decoded, weights);

    real beta = (real)network->task.options->beta;
    for (int32_t i = 0; i < loss->count; i++) {
        int64_t first = (int64_t)i * loss->targets.width + block.first;
        const real *targets = loss->targets.data + first;
        const uint8_t *linked = loss->linked + first;
        real *values = matrix_row(output, i);
        real squares = 0;
#pragma omp simd reduction(+ : squares)
        for (int32_t j = 0; j < block.count; j++) {
            real guess = real_sigmoid(values[j]);
            real weighted = (linked[j] ? beta * beta : 1) * (guess - targets[j]);
            squares += weighted * (guess - targets[j]);
            values[j] = 2 * weighted * guess * (1 - guess);
        }
        network->losses[block.shard] += squares;
    }
    multiply(matrix_rows(partial_sum(loss->slopes, block.shard), 0, loss->count), ACCUMULATE,
             output, weights);
    matrix dweights = weights;
    multiply_transposed(dweights, OVERWRITE, output, decoded);
    for (int32_t j = 0; j < block.count; j++) {
        reals_add_scaled(matrix_row(pass->dtable, block.first + j) + network->outer_width, 1,
                         matrix_row(dweights, j), dweights.width);
    }
}

void dense_loss_gradient(matrix dtable, dense_loss *loss, const rnne_step *step,
                         thread_team *team) {
    matrix slope = matrix_rows(step->network->slope, 0, step->rows);
    matrix_clear(slope);
    loss->count = 0;
    for (int32_t row = 0; row < step->rows; row++) {
        if (step->trained[row]) {
            loss->rows[loss->count++] = row;
        }
    }
    dense_pass pass = {dtable, loss, step};
    team_for(team, loss->count, fill_dense_row, &pass);
    for_each_block(team, loss->view->members, reconstruct_columns, &pass);

    matrix dg = matrix_rows(loss->decoded, 0, loss->count);
    matrix_clear(dg);
    partial_sums_collect(dg, 0, loss->slopes, shard_count(loss->view->members));
    for (int32_t i = 0; i < loss->count; i++) {
        reals_add_scaled(matrix_row(slope, loss->rows[i]), 1, matrix_row(dg, i), slope.width);
    }
}
