/* For one snapshot with n rows:
 *
 *     x = dropout(table rows) + features Wf
 *     h = LeakyReLU(GAT1(x))
 *     M = RGRU(h' P h / n, M of the step before)
 *     g = tanh(GAT2(h M'))
 *     H = tanh(hyperbolic2(LeakyReLU(hyperbolic1(g))))
 *
 * A pass ends wherever the next layer reads other rows. */
#include "dylfg_paper/structure.h"

#include "base/integers.h"
#include "dylfg_paper/evolution.h"
#include "manifold/hyperboloid.h"
#include "math/blas.h"
#include "nn/elementwise.h"
#include "nn/graph_attention.h"
#include "nn/hyperbolic_linear.h"

/* What one step's backward pass needs. The rest is cheaper to recompute than to fetch. The two GAT
 * layers take turns in one input matrix. Where steps are recomputed, gat2_output and products have
 * no rows, and live only in a block's scratch. */
typedef struct {
    graph_attention gat[GAT_LAYERS];
    matrix h, gat2_output;
    matrix products[HYPERBOLIC_LAYERS];
} activations;

struct structure_layers {
    const paper_network *network;
    const snapshot_operators *operators;
    activations *kept; /* for each step */
    bool recomputes;
    weight_evolution *evolution;
    matrix tangent_weights[HYPERBOLIC_LAYERS];
    block_scratch scratch;

    /* The pass in progress. */
    int32_t step;
    double dropout;
    random_stream random;
    graph_attention_gradient dgat; /* serves each GAT layer in turn */
    matrix dh, dtable;
};

enum {
    SLOT_A,
    SLOT_B,
    SLOT_C,
    SLOT_TANGENT,
    SLOT_GAT2,
    SLOT_PRODUCTS,
    SLOTS = SLOT_PRODUCTS + HYPERBOLIC_LAYERS
};

/* ---- Memory ---- */

static activations activations_take(memory_pool *pool, const paper_network *network, int32_t rows,
                                    int64_t arcs, int32_t late_rows) {
    const int32_t *widths = network->task.options->dims.width;
    activations kept = {.h = matrix_take(pool, rows, widths[0]),
                        .gat2_output = matrix_take(pool, late_rows, widths[0])};
    matrix input = matrix_take(pool, rows, widths[0]);
    for (int32_t layer = 0; layer < GAT_LAYERS; layer++) {
        kept.gat[layer] =
            (graph_attention){.heads = network->task.options->heads,
                              .weights = network->weights.attention[layer],
                              .input = input,
                              .scores = matrix_take(pool, rows, ATTENTION_ROLES * LANES),
                              .shares = matrix_take(pool, rows + arcs, LANES)};
    }
    for (int32_t layer = 0; layer < HYPERBOLIC_LAYERS; layer++) {
        kept.products[layer] = matrix_take(pool, late_rows, widths[layer + 1]);
    }
    return kept;
}

static int64_t activation_bytes(const int32_t *widths, int64_t rows, int64_t arcs,
                                int64_t late_rows) {
    int64_t per_row = 2 * widths[0] + GAT_LAYERS * ATTENTION_ROLES * LANES;
    return (rows * per_row + late_rows * (widths[0] + widths[1] + widths[2]) +
            (rows + arcs) * GAT_LAYERS * LANES) *
           (int64_t)sizeof(real);
}

static int64_t bytes_to_keep_all(const encoder_task *task) {
    const window *view = task->view;
    return activation_bytes(task->options->dims.width, view->rows, view->arcs, view->rows);
}

static bool must_recompute(const encoder_task *task) {
    return !task->for_training ||
           bytes_to_keep_all(task) > (int64_t)task->options->activation_memory << 20;
}

int64_t structure_memory(const encoder_task *task) {
    const window *view = task->view;
    const int32_t *widths = task->options->dims.width;
    int64_t kept = must_recompute(task)
                       ? activation_bytes(widths, view->most_rows, view->most_arcs, 0)
                       : bytes_to_keep_all(task);
    int64_t one_step =
        (int64_t)view->most_rows * (widths[0] + LANES) + (int64_t)view->most_arcs * LANES;
    int64_t squares = (GRU_GATES + 3) * view->count + MAX_SHARDS; /* the RGRU's F1 x F1 matrices */
    return kept + (one_step + squares * widths[0] * widths[0]) * (int64_t)sizeof(real);
}

static void take_activations(structure_layers *layers, memory_pool *pool) {
    const paper_network *network = layers->network;
    const window *view = network->task.view;
    activations shared = {0};
    if (layers->recomputes) {
        shared = activations_take(pool, network, view->most_rows, view->most_arcs, 0);
    }
    for (int32_t step = 0; step < view->count && !pool->failed; step++) {
        const snapshot *graph = &view->steps[step];
        activations *kept = &layers->kept[step];
        *kept = layers->recomputes
                    ? shared
                    : activations_take(pool, network, graph->rows, graph->arcs, graph->rows);
        for (int32_t layer = 0; layer < GAT_LAYERS; layer++) {
            kept->gat[layer].adjacency = &layers->operators[step].adjacency;
            kept->gat[layer].mirror = layers->operators[step].mirror;
        }
    }
}

structure_layers *structure_take(memory_pool *pool, const paper_network *network,
                                 const snapshot_operators *operators) {
    const encoder_task *task = &network->task;
    const int32_t *widths = task->options->dims.width;
    structure_layers *layers = pool_take(pool, 1, sizeof *layers);
    activations *kept = pool_take(pool, task->view->count, sizeof *kept);
    if (pool->failed) {
        return NULL;
    }
    *layers = (structure_layers){.network = network, .operators = operators, .kept = kept};
    layers->recomputes = must_recompute(task);
    take_activations(layers, pool);
    layers->evolution = evolution_take(pool, network);
    for (int32_t layer = 0; layer < HYPERBOLIC_LAYERS; layer++) {
        layers->tangent_weights[layer] = matrix_take(pool, widths[layer], widths[layer + 1]);
    }
    int32_t widest = max32(max32(widths[0], widths[1]), max32(widths[2], task->features.width));
    layers->scratch = block_scratch_take(pool, task->workers, SLOTS, widest);

    /* Pages that a session without training never touches cost nothing. */
    int32_t rows = task->view->most_rows;
    matrix logits = matrix_take(pool, (int64_t)rows + task->view->most_arcs, LANES);
    matrix doutput = matrix_take(pool, rows, widths[0]);
    layers->dgat = (graph_attention_gradient){doutput, logits};
    layers->dh = (matrix){network->spare, rows, widths[0]};
    return pool->failed ? NULL : layers;
}

/* ---- Pieces that both directions use ---- */

static const snapshot *graph_of(const structure_layers *layers) {
    return &layers->network->task.view->steps[layers->step];
}

/* The block's rows of a matrix that has one for each row of the window. */
static matrix window_block(const structure_layers *layers, matrix m, row_block block) {
    int32_t first = layers->network->task.view->first_row[layers->step];
    return matrix_rows(m, first + block.first, block.count);
}

/* The block's rows of gat2_output or of a product. */
static matrix late_block(const structure_layers *layers, matrix m, int32_t slot, row_block block) {
    return layers->recomputes ? scratch_for(layers->scratch, block, slot, m.width)
                              : block_of(m, block);
}

static matrix gat2_block(const structure_layers *layers, row_block block) {
    return late_block(layers, layers->kept[layers->step].gat2_output, SLOT_GAT2, block);
}

static void drop_inputs(const structure_layers *layers, matrix x, row_block block) {
    dropout_apply(x, layers->dropout, random_branch(layers->random, layers->step), block.first);
}

static matrix gather_features(const structure_layers *layers, row_block block) {
    matrix all = layers->network->task.features;
    matrix features = scratch_for(layers->scratch, block, SLOT_TANGENT, all.width);
    matrix_gather(features, all, graph_of(layers)->nodes + block.first);
    return features;
}

static hyperbolic_linear hyperbolic_layer(const structure_layers *layers, int32_t layer,
                                          row_block block) {
    matrix weights = layers->tangent_weights[layer];
    return (hyperbolic_linear){
        layers->network->task.options->hyperbolic, weights,
        late_block(layers, layers->kept[layers->step].products[layer], SLOT_PRODUCTS + layer,
                   block),
        scratch_for(layers->scratch, block, SLOT_TANGENT, (int32_t)weights.rows)};
}

static matrix recall_x(const structure_layers *layers, row_block block) {
    const paper_network *network = layers->network;
    matrix x = block_of(layers->kept[layers->step].gat[0].input, block);
    matrix_gather(x, network->task.table, graph_of(layers)->nodes + block.first);
    drop_inputs(layers, x, block);
    if (network->task.features.width > 0) {
        multiply(x, ACCUMULATE, gather_features(layers, block), network->weights.features);
    }
    return x;
}

/* ---- Forward ---- */

/* Scores that stay zero give every neighbour the same share. */
static void score_rows(const structure_layers *layers, int32_t layer, row_block block) {
    if (layers->network->task.options->graph_attention) {
        graph_attention_forward_scores(&layers->kept[layers->step].gat[layer], block);
    }
}

static void forward_inputs(void *context, row_block block) {
    recall_x(context, block);
    score_rows(context, 0, block);
}

static void forward_first_gat(void *context, row_block block) {
    const structure_layers *layers = context;
    const activations *kept = &layers->kept[layers->step];
    matrix h = block_of(kept->h, block);
    graph_attention_forward(h, &kept->gat[0], block);
    leaky_relu_forward(h, h);
}

static void forward_projection(void *context, row_block block) {
    const structure_layers *layers = context;
    const activations *kept = &layers->kept[layers->step];
    multiply_by_transposed(block_of(kept->gat[1].input, block), OVERWRITE, block_of(kept->h, block),
                           structure_state(layers, layers->step + 1));
    score_rows(layers, 1, block);
}

static void forward_to_hidden(void *context, row_block block) {
    const structure_layers *layers = context;
    const activations *kept = &layers->kept[layers->step];
    matrix attended = gat2_block(layers, block);
    graph_attention_forward(attended, &kept->gat[1], block);
    tanh_forward(attended, attended);

    hyperbolic_linear first = hyperbolic_layer(layers, 0, block);
    matrix middle = scratch_for(layers->scratch, block, SLOT_B, first.weights.width);
    hyperbolic_linear_forward(middle, gat2_block(layers, block), &first);
    leaky_relu_forward(middle, middle);

    hyperbolic_linear second = hyperbolic_layer(layers, 1, block);
    matrix hidden = window_block(layers, layers->network->hidden, block);
    hyperbolic_linear_forward(hidden, middle, &second);
    tanh_forward(hidden, hidden);
}

static void run(structure_layers *layers, thread_team *team, block_task pass) {
    for_each_block(team, graph_of(layers)->rows, pass, layers);
}

/* Up to the second GAT layer's input. A repeat finds the RGRU's step already done. */
static void forward_step(structure_layers *layers, thread_team *team, bool is_repeat) {
    run(layers, team, forward_inputs);
    run(layers, team, forward_first_gat);
    if (!is_repeat) {
        evolution_forward(layers->evolution, team, layers->step,
                          &layers->operators[layers->step].mixed, layers->kept[layers->step].h);
    }
    run(layers, team, forward_projection);
}

void structure_forward(structure_layers *layers, thread_team *team, int32_t steps, double dropout,
                       random_stream random) {
    const paper_network *network = layers->network;
    for (int32_t layer = 0; layer < HYPERBOLIC_LAYERS; layer++) {
        matrix tangent = layers->tangent_weights[layer];
        matrix_copy(tangent, network->weights.hyperbolic[layer]);
        if (network->task.options->hyperbolic) {
            hyperboloid_log0_forward(tangent, tangent);
        }
    }
    layers->dropout = dropout;
    layers->random = random;
    for (layers->step = 0; layers->step < steps; layers->step++) {
        forward_step(layers, team, false);
        run(layers, team, forward_to_hidden);
    }
}

matrix structure_state(const structure_layers *layers, int32_t steps) {
    return evolution_state(layers->evolution, steps);
}

/* ---- Backward ---- */

static void backward_logits(const structure_layers *layers, int32_t layer, row_block block) {
    if (layers->network->task.options->graph_attention) {
        graph_attention_backward_logits(layers->dgat, &layers->kept[layers->step].gat[layer],
                                        block);
    }
}

static void backward_from_hidden(void *context, row_block block) {
    const structure_layers *layers = context;
    const paper_network *network = layers->network;
    const matrix *dweights = network->shard_gradients[block.shard].hyperbolic;
    if (layers->recomputes) {
        forward_to_hidden(context, block);
    }
    hyperbolic_linear first = hyperbolic_layer(layers, 0, block);
    hyperbolic_linear second = hyperbolic_layer(layers, 1, block);
    matrix middle = scratch_for(layers->scratch, block, SLOT_B, first.weights.width);
    matrix dmiddle = scratch_for(layers->scratch, block, SLOT_C, first.weights.width);
    hyperbolic_linear_recall(middle, &first);
    leaky_relu_forward(middle, middle);

    matrix dhidden = window_block(layers, network->output, block);
    tanh_backward(dhidden, window_block(layers, network->hidden, block));
    hyperbolic_linear_backward(dmiddle, dweights[1], dhidden, middle, &second);
    leaky_relu_backward(dmiddle, middle);
    matrix dg = block_of(layers->dgat.output, block);
    hyperbolic_linear_backward(dg, dweights[0], dmiddle, gat2_block(layers, block), &first);

    matrix_clear(block_of(layers->dh, block));
    tanh_backward(dg, gat2_block(layers, block));
    backward_logits(layers, 1, block);
}

static void backward_projection(void *context, row_block block) {
    const structure_layers *layers = context;
    const activations *kept = &layers->kept[layers->step];
    matrix dprojected = scratch_for(layers->scratch, block, SLOT_A, kept->h.width);
    matrix_clear(dprojected);
    graph_attention_backward(dprojected, layers->network->shard_gradients[block.shard].attention[1],
                             layers->dgat, &kept->gat[1], block);
    multiply_transposed(evolution_state_gradient(layers->evolution, block.shard), ACCUMULATE,
                        dprojected, block_of(kept->h, block));
    multiply(block_of(layers->dh, block), ACCUMULATE, dprojected,
             structure_state(layers, layers->step + 1));
    recall_x(layers, block); /* for the next two passes; this one reads no other block's input */
}

static void backward_from_h(void *context, row_block block) {
    const structure_layers *layers = context;
    const activations *kept = &layers->kept[layers->step];
    matrix dh = block_of(layers->dh, block);
    evolution_backward_rows(layers->evolution, dh, block);
    matrix dattended = block_of(layers->dgat.output, block);
    matrix_copy(dattended, dh);
    leaky_relu_backward(dattended, block_of(kept->h, block));
    backward_logits(layers, 0, block);
}

static void backward_inputs(void *context, row_block block) {
    const structure_layers *layers = context;
    const paper_network *network = layers->network;
    const paper_weights *dweights = &network->shard_gradients[block.shard];
    matrix dx = block_of(layers->dh, block);
    matrix_clear(dx);
    graph_attention_backward(dx, dweights->attention[0], layers->dgat,
                             &layers->kept[layers->step].gat[0], block);
    if (network->task.features.width > 0) {
        multiply_transposed(dweights->features, ACCUMULATE, gather_features(layers, block), dx);
    }
    drop_inputs(layers, dx, block);
    const window *view = network->task.view;
    matrix_scatter_add(layers->dtable, dx,
                       view->row_member + view->first_row[layers->step] + block.first);
}

void structure_backward(structure_layers *layers, thread_team *team, const paper_weights *dweights,
                        matrix dtable) {
    const paper_network *network = layers->network;
    int32_t last = network->task.view->count - 1;
    layers->dtable = dtable;
    for (layers->step = last; layers->step >= 0; layers->step--) {
        if (layers->recomputes && layers->step < last) {
            forward_step(layers, team, true);
        }
        run(layers, team, backward_from_hidden);
        run(layers, team, backward_projection);
        evolution_backward(layers->evolution, team, layers->step,
                           &layers->operators[layers->step].mixed, layers->kept[layers->step].h,
                           dweights);
        run(layers, team, backward_from_h);
        run(layers, team, backward_inputs);
    }
    partial_sums_collect(dweights->summed, 0, network->sums, MAX_SHARDS);
    for (int32_t layer = 0; layer < HYPERBOLIC_LAYERS; layer++) {
        if (network->task.options->hyperbolic) {
            hyperboloid_log0_backward(dweights->hyperbolic[layer],
                                      network->weights.hyperbolic[layer]);
        }
    }
}
