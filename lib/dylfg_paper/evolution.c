#include "dylfg_paper/evolution.h"

#include "math/blas.h"
#include "nn/elementwise.h"

struct weight_evolution {
    const paper_network *network;
    gru_step *steps;   /* where a step does not evolve, only `next` is set */
    partial_sums sums; /* of S going forward, and of dL/dstate going back */
    gru_gradient gradient;
    block_scratch scratch;

    /* The step in progress. */
    const gru_step *step;
    const sparse_matrix *mixed;
    matrix h;
    const gru_weights *dweights;
};

static bool evolves(const gru_step *step) {
    return step->input.data != NULL;
}

weight_evolution *evolution_take(memory_pool *pool, const paper_network *network) {
    const window *view = network->task.view;
    matrix state = network->weights.first_state;
    int32_t width = state.width;
    weight_evolution *evolution = pool_take(pool, 1, sizeof *evolution);
    gru_step *steps = pool_take(pool, view->count, sizeof *steps);
    if (pool->failed) {
        return NULL;
    }
    for (int32_t t = 0; t < view->count; t++) {
        if (network->task.options->rgru && view->steps[t].rows > 0) {
            steps[t].state = state;
            steps[t].input = matrix_take(pool, width, width);
            steps[t].reset_state = matrix_take(pool, width, width);
            for (int32_t gate = 0; gate < GRU_GATES; gate++) {
                steps[t].gates[gate] = matrix_take(pool, width, width);
            }
            state = matrix_take(pool, width, width);
        }
        steps[t].next = state;
    }
    *evolution = (weight_evolution){.network = network, .steps = steps};
    evolution->sums = partial_sums_take(pool, width, width);
    evolution->scratch = block_scratch_take(pool, network->task.workers, 1, width);
    evolution->gradient.input = matrix_take(pool, width, width);
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        evolution->gradient.gates[gate] = matrix_take(pool, width, width);
    }
    return pool->failed ? NULL : evolution;
}

matrix evolution_state(const weight_evolution *evolution, int32_t steps) {
    return steps > 0 ? evolution->steps[steps - 1].next : evolution->network->weights.first_state;
}

static void begin_step(weight_evolution *evolution, int32_t step, const sparse_matrix *mixed,
                       matrix h) {
    evolution->step = &evolution->steps[step];
    evolution->mixed = mixed;
    evolution->h = h;
}

/* The block's rows of P h / n. */
static matrix mixed_rows(const weight_evolution *evolution, row_block block) {
    matrix rows = scratch_for(evolution->scratch, block, 0, evolution->h.width);
    sparse_multiply(rows, evolution->mixed, block.first, evolution->h);
    matrix_scale(rows, 1 / (real)evolution->mixed->rows, rows);
    return rows;
}

static void collect(const weight_evolution *evolution, matrix total, row_block block) {
    partial_sums_collect(block_of(total, block), block.first, evolution->sums,
                         shard_count(evolution->mixed->rows));
}

static void forward_summary(void *context, row_block block) {
    const weight_evolution *evolution = context;
    multiply_transposed(partial_sum(evolution->sums, block.shard), ACCUMULATE,
                        block_of(evolution->h, block), mixed_rows(evolution, block));
}

static void forward_gates(void *context, row_block block) {
    const weight_evolution *evolution = context;
    matrix_clear(block_of(evolution->step->input, block));
    collect(evolution, evolution->step->input, block);
    gru_forward(evolution->step, &evolution->network->weights.rgru, block);
}

void evolution_forward(weight_evolution *evolution, thread_team *team, int32_t step,
                       const sparse_matrix *mixed, matrix h) {
    begin_step(evolution, step, mixed, h);
    if (evolves(evolution->step)) {
        for_each_block(team, mixed->rows, forward_summary, evolution);
        for_each_block(team, h.width, forward_gates, evolution);
    }
}

matrix evolution_state_gradient(const weight_evolution *evolution, int32_t shard) {
    return partial_sum(evolution->sums, shard);
}

static void backward_gates(void *context, row_block block) {
    const weight_evolution *evolution = context;
    collect(evolution, evolution->gradient.state, block);
    if (evolves(evolution->step)) {
        gru_backward(&evolution->gradient, evolution->step, &evolution->network->weights.rgru,
                     block);
    }
}

/* P is symmetric, so dL/dh = P h (dS + dS') / n. */
static void add_transpose(matrix m) {
    for (int32_t i = 0; i < m.width; i++) {
        for (int32_t j = 0; j <= i; j++) {
            matrix_row(m, j)[i] = matrix_row(m, i)[j] += matrix_row(m, j)[i];
        }
    }
}

static void backward_weights(void *context, int64_t item, int32_t worker) {
    (void)worker;
    const weight_evolution *evolution = context;
    if (item < GRU_PRODUCTS) {
        gru_backward_weights(evolution->dweights, &evolution->gradient, evolution->step,
                             (int32_t)item);
    } else {
        add_transpose(evolution->gradient.input);
    }
}

void evolution_backward(weight_evolution *evolution, thread_team *team, int32_t step,
                        const sparse_matrix *mixed, matrix h, const paper_weights *dweights) {
    begin_step(evolution, step, mixed, h);
    /* Carried back through every step, dL/dstate ends as the first state's gradient. */
    evolution->gradient.state = dweights->first_state;
    evolution->dweights = &dweights->rgru;
    for_each_block(team, h.width, backward_gates, evolution);
    if (evolves(evolution->step)) {
        team_for(team, GRU_PRODUCTS + 1, backward_weights, evolution);
    }
}

void evolution_backward_rows(const weight_evolution *evolution, matrix dh, row_block block) {
    if (evolves(evolution->step)) {
        multiply(dh, ACCUMULATE, mixed_rows(evolution, block), evolution->gradient.input);
    }
}
