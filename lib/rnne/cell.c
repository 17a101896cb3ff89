#include "rnne/cell.h"

#include "math/blas.h"
#include "nn/elementwise.h"

enum { STATE_SLOT, ATTRIBUTE_SLOT, SLOPE_SLOTS };

static matrix activation_of(const rnne_step *step, row_block block, int32_t layer) {
    return block_of(step_rows(step, step->network->activations[layer]), block);
}

/* h: each node's y at its previous visit, or 0. */
static matrix gather_states(const rnne_step *step, row_block block) {
    const rnne_network *network = step->network;
    matrix states = scratch_for(network->scratch, block, STATE_SLOT, network->vector_width);
    for (int32_t i = 0; i < block.count; i++) {
        int32_t previous = network->previous[step->first_row + block.first + i];
        if (previous >= 0) {
            matrix_copy(matrix_rows(states, i, 1), matrix_rows(network->vectors, previous, 1));
        } else {
            matrix_clear(matrix_rows(states, i, 1));
        }
    }
    return states;
}

static matrix gather_attributes(const rnne_step *step, row_block block) {
    matrix features = step->network->task.features;
    matrix attributes = scratch_for(step->network->scratch, block, ATTRIBUTE_SLOT, features.width);
    if (features.width > 0) {
        matrix_gather(attributes, features, step->nodes + block.first);
    }
    return attributes;
}

/* y = x U + b, or y += the same. */
VECTORISED static void linear_forward(matrix y, product_mode mode, matrix x,
                                      const rnne_weights *weights, int32_t layer) {
    multiply(y, mode, x, weights->links[layer]);
    for (int64_t i = 0; i < y.rows; i++) {
        reals_add_scaled(matrix_row(y, i), 1, weights->biases[layer].data, y.width);
    }
}

/* dx = dy U', or dx += the same; and adds to the shard's gradient. */
VECTORISED static void linear_backward(matrix dx, product_mode mode, matrix dy, matrix x,
                                       const rnne_network *network, int32_t shard, int32_t layer) {
    const rnne_weights *dweights = &network->shard_gradients[shard];
    multiply_transposed(dweights->links[layer], ACCUMULATE, x, dy);
    for (int64_t i = 0; i < dy.rows; i++) {
        reals_add_scaled(dweights->biases[layer].data, 1, matrix_row(dy, i), dy.width);
    }
    multiply_by_transposed(dx, mode, dy, network->weights.links[layer]);
}

void cell_forward(const rnne_step *step, row_block block, dropout_mask dropout) {
    const rnne_network *network = step->network;
    const rnne_weights *weights = &network->weights;
    matrix first = activation_of(step, block, 0);
    dropout_apply(first, dropout.rate, dropout.random, step->first_row + block.first);
    multiply(first, ACCUMULATE, gather_attributes(step, block), weights->attributes);

    matrix input = gather_states(step, block);
    int32_t layers = network->task.for_training ? weights->layers - 1 : weights->layers / 2;
    for (int32_t layer = 0; layer < layers; layer++) {
        matrix output = activation_of(step, block, layer);
        linear_forward(output, layer == 0 ? ACCUMULATE : OVERWRITE, input, weights, layer);
        (network->paper ? sigmoid_forward : tanh_forward)(output, output);
        input = output;
    }
}

/* The last layer, forward and back, with h as a constant target. Adds to `dg`. */
VECTORISED static void reconstruct_states(matrix dg, matrix states, const rnne_step *step,
                                          row_block block) {
    rnne_network *network = step->network;
    int32_t layer = network->weights.layers - 1;
    matrix g = activation_of(step, block, layer - 1);
    matrix output = scratch_for(network->scratch, block, SLOPE_SLOTS, states.width);
    matrix error = scratch_for(network->scratch, block, SLOPE_SLOTS + 1, states.width);
    linear_forward(output, OVERWRITE, g, &network->weights, layer);
    if (network->paper) {
        sigmoid_forward(output, output);
    }
    matrix_sum(error, output, -1, states);
    for (int32_t i = 0; i < block.count; i++) {
        real counted = step->trained[block.first + i];
        real *row = matrix_row(error, i);
        network->losses[block.shard] += counted * reals_dot(row, row, error.width);
        reals_scale(row, 2 * counted, row, error.width);
    }
    if (network->paper) {
        sigmoid_backward(error, output);
    }
    linear_backward(dg, ACCUMULATE, error, g, network, block.shard, layer);
}

void cell_backward(matrix dy, const rnne_step *step, row_block block, dropout_mask dropout) {
    const rnne_network *network = step->network;
    int32_t layers = network->weights.layers;
    matrix states = gather_states(step, block);
    matrix ends = block_of(network->slope, block); /* dL/dg, and at last dL/dz */
    reconstruct_states(ends, states, step, block);

    matrix slope = ends;
    for (int32_t layer = layers - 2; layer >= 0; layer--) {
        if (layer == layers / 2 - 1) {
            matrix_sum(slope, slope, 1, dy);
        }
        (network->paper ? sigmoid_backward : tanh_backward)(slope,
                                                            activation_of(step, block, layer));
        if (layer > 0) {
            matrix input = activation_of(step, block, layer - 1);
            int32_t slot = SLOPE_SLOTS + layer % 2;
            matrix below =
                layer == 1 ? ends : scratch_for(network->scratch, block, slot, input.width);
            linear_backward(below, OVERWRITE, slope, input, network, block.shard, layer);
            slope = below;
        }
    }
    linear_backward(dy, OVERWRITE, ends, states, network, block.shard, 0);
    multiply_transposed(network->shard_gradients[block.shard].attributes, ACCUMULATE,
                        gather_attributes(step, block), ends);
    dropout_apply(ends, dropout.rate, dropout.random, step->first_row + block.first);
}
