#include "dylfg_paper/weights.h"

#include "nn/elementwise.h"
#include "nn/graph_attention.h"
#include "nn/parameters.h"
#include "nn/temporal_attention.h"

paper_weights paper_weights_in(real *flat, const dynemb_options *options, int32_t feature_width) {
    const int32_t *widths = options->dims.width;
    flat_buffer buffer = {flat, 0};
    paper_weights weights = {.features = flat_take(&buffer, feature_width, widths[0])};
    for (int32_t layer = 0; layer < GAT_LAYERS; layer++) {
        weights.attention[layer] = flat_take(&buffer, ATTENTION_ROLES, widths[0]);
    }
    for (int32_t layer = 0; layer < HYPERBOLIC_LAYERS; layer++) {
        weights.hyperbolic[layer] = flat_take(&buffer, widths[layer], widths[layer + 1]);
    }
    weights.temporal = flat_take(&buffer, widths[2], ATTENTION_PARTS * widths[2]);
    buffer.used_rows++; /* model files have a spare row here */
    weights.summed = (matrix){flat, buffer.used_rows, FLAT_WIDTH};

    weights.first_state = flat_take(&buffer, widths[0], widths[0]);
    int32_t gate_rows = options->rgru ? widths[0] : 0;
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        weights.rgru.input[gate] = flat_take(&buffer, gate_rows, widths[0]);
        weights.rgru.state[gate] = flat_take(&buffer, gate_rows, widths[0]);
        weights.rgru.bias[gate] = flat_take(&buffer, gate_rows, widths[0]);
    }
    weights.flat_rows = buffer.used_rows;
    return weights;
}

/* The RGRU starts nearly closed, so that early gradients reach the table through stable weights. */
static void initialise_rgru(const gru_weights *rgru, random_stream *random) {
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        fill_glorot(rgru->input[gate], 0.1, random);
        fill_glorot(rgru->state[gate], 0.1, random);
        for (int64_t i = 0; i < matrix_size(rgru->bias[gate]); i++) {
            rgru->bias[gate].data[i] = gate == UPDATE_GATE ? -3 : 0;
        }
    }
}

void paper_weights_initialise(const paper_weights *weights, random_stream random) {
    for (int32_t layer = 0; layer < GAT_LAYERS; layer++) {
        fill_glorot(weights->attention[layer], 1, &random);
    }
    for (int32_t layer = 0; layer < HYPERBOLIC_LAYERS; layer++) {
        fill_glorot(weights->hyperbolic[layer], 1, &random);
    }
    /* Glorot's limit for each of the three square parts. */
    fill_uniform(weights->temporal, sqrt(3 / (double)weights->temporal.rows), &random);
    fill_glorot(weights->first_state, 1, &random);
    initialise_rgru(&weights->rgru, &random);
    /* Standardised features start with the same spread as the table. */
    fill_uniform(weights->features, TABLE_START / sqrt(fmax(1, (double)weights->features.rows)),
                 &random);
}
