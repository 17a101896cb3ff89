#include "rnne/sparse_loss.h"

#include "math/blas.h"
#include "math/lanes.h"
#include "nn/elementwise.h"
#include "rnne/projection.h"

typedef struct {
    matrix dtable;
    gram_matrix *gram;
    const rnne_network *network;
    const rnne_step *step;
} loss_pass;

/* M. */
real table_mass(const rnne_network *network) {
    return (real)(network->task.view->members * TABLE_SPREAD * TABLE_SPREAD);
}

static matrix gather_members(const rnne_network *network, row_block block) {
    matrix rows = scratch_for(network->scratch, block, 0, network->outer_width);
    matrix_gather(rows, network->task.table, network->task.view->member_node + block.first);
    return rows;
}

static void add_table_products(void *context, row_block block) {
    const loss_pass *pass = context;
    matrix rows = gather_members(pass->network, block);
    gram_add(pass->gram, rows, block.shard);
}

void gram_of_table(gram_matrix *gram, const rnne_network *network, thread_team *team) {
    loss_pass pass = {.gram = gram, .network = network};
    for_each_block(team, network->task.view->members, add_table_products, &pass);
    gram_collect(gram, 1 / table_mass(network), shard_count(network->task.view->members));
}

/* Several running sums keep the multiplier busy, where reals_dot would wait on its one. */
INLINED real wide_dot(const real *a, const real *b, int32_t width) {
    enum { SUMS = 4, STRIDE = SUMS * LANES };
    lanes sums[SUMS] = {0};
    int32_t c = 0;
    for (; c + STRIDE <= width; c += STRIDE) {
        for (int32_t i = 0; i < SUMS; i++) {
            sums[i] += lanes_load(a + c + i * LANES) * lanes_load(b + c + i * LANES);
        }
    }
    lanes all = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    real sum = ((all[0] + all[4]) + (all[1] + all[5])) + ((all[2] + all[6]) + (all[3] + all[7]));
    for (; c < width; c++) {
        sum += a[c] * b[c];
    }
    return sum;
}

/* The extra weight on one row's edges. Keeps e_j = 2 (beta^2 - 1) (W_j . g / M - x_j) for each,
 * adds the sum of e_j W_j to dg, and returns the loss. `pull` is scratch for one row. */
INLINED double weigh_edges(const rnne_step *step, int64_t row, matrix pull) {
    const rnne_network *network = step->network;
    sparse_matrix errors = step_pattern(step, network->edge_errors);
    const real *g = matrix_row(network->decoded, step->first_row + row);
    real beta = (real)network->task.options->beta;
    real extra = step->trained[row] ? beta * beta - 1 : 0;
    real inverse_mass = 1 / table_mass(network);
    double squares = 0;
    errors.values[errors.offsets[row]] = 0;
    for (int32_t entry = errors.offsets[row] + 1; entry < errors.offsets[row + 1]; entry++) {
        const real *weights = matrix_row(network->operand, errors.columns[entry]);
        real error =
            wide_dot(weights, g, pull.width) * inverse_mass - step->features->targets[entry];
        errors.values[entry] = 2 * extra * error;
        squares += error * error;
    }
    sparse_multiply(pull, &errors, row, network->operand);
    reals_add_scaled(matrix_row(network->slope, row), 1, pull.data, pull.width);
    return squares * extra / inverse_mass;
}

VECTORISED static void reconstruct_block(void *context, row_block block) {
    const loss_pass *pass = context;
    const rnne_step *step = pass->step;
    rnne_network *network = step->network;
    int32_t width = network->outer_width;
    matrix dg = block_of(network->slope, block);               /* z at first */
    matrix g = scratch_for(network->scratch, block, 0, width); /* 0 in rows that are not trained */
    double loss = 0;
    for (int32_t i = 0; i < block.count; i++) {
        real counted = step->trained[block.first + i];
        reals_scale(matrix_row(g, i), counted,
                    matrix_row(network->decoded, step->first_row + block.first + i), width);
        reals_scale(matrix_row(dg, i), -counted, matrix_row(dg, i), width);
        loss += wide_dot(matrix_row(g, i), matrix_row(dg, i), width);
    }
    gram_add(pass->gram, g, block.shard);
    multiply(dg, ACCUMULATE, g, pass->gram->total);
    for (int32_t i = 0; i < block.count; i++) {
        real *slope = matrix_row(dg, i);
        loss += wide_dot(matrix_row(g, i), slope, width);
        reals_scale(slope, 2, slope, width);
        if (step->features->targets != NULL) {
            loss += weigh_edges(step, block.first + i, matrix_rows(g, i, 1));
        }
    }
    network->losses[block.shard] += loss;
}

void sparse_loss_gradient(gram_matrix *gram, const rnne_step *step, thread_team *team) {
    /* Keeping z from the forward pass would save a twentieth of the time for a fifth more memory.
     */
    projection_forward(step->network->slope, step, team);
    loss_pass pass = {.gram = gram, .step = step};
    for_each_block(team, step->rows, reconstruct_block, &pass);
}

/* dW_j += the sum of e_ij g_i over j's neighbours i. */
static void add_edge_gradient(matrix dtable, const rnne_step *step, row_block block) {
    const rnne_network *network = step->network;
    sparse_matrix transposed = step_pattern(step, network->edge_factors);
    for (int32_t entry = transposed.offsets[block.first];
         entry < transposed.offsets[block.first + block.count]; entry++) {
        transposed.values[entry] = network->edge_errors[step->features->mirrors[entry]];
    }
    matrix product = scratch_for(network->scratch, block, 0, network->outer_width);
    sparse_multiply(product, &transposed, block.first, step_rows(step, network->decoded));
    matrix_scatter_add(dtable, product, step->members + block.first);
}

VECTORISED void sparse_loss_add_slopes(matrix dtable, const rnne_step *step, row_block block) {
    matrix decoded = step_rows(step, step->network->decoded);
    for (int64_t row = block.first; row < block.first + block.count; row++) {
        reals_add_scaled(matrix_row(step->network->slope, row), step->trained[row] ? -2 : 0,
                         matrix_row(decoded, row), decoded.width);
    }
    if (step->features->targets != NULL) {
        add_edge_gradient(dtable, step, block);
    }
}

static void add_gram_gradient(void *context, row_block block) {
    const loss_pass *pass = context;
    multiply(block_of(pass->dtable, block), ACCUMULATE, gather_members(pass->network, block),
             pass->gram->total);
}

/* dW = 2 W (sum of g'g) / M. */
void sparse_loss_finish(matrix dtable, gram_matrix *gram, const rnne_network *network,
                        thread_team *team) {
    const window *view = network->task.view;
    gram_collect(gram, 2 / table_mass(network), shard_count(view->most_rows));
    loss_pass pass = {.dtable = dtable, .gram = gram, .network = network};
    for_each_block(team, view->members, add_gram_gradient, &pass);
}
