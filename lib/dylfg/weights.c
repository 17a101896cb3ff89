#include "dylfg/weights.h"

#include "nn/elementwise.h"

/* The hidden widths if `dims` gives the vectors' alone. */
enum { NODE_HIDDEN = 16, TIE_HIDDEN = 8 };

dylfg_weights dylfg_weights_in(real *flat, const dynemb_options *options) {
    const layer_widths *dims = &options->dims;
    int32_t state = options->rgru ? STATE_WIDTH : 0;
    flat_buffer buffer = {flat, 0};
    dylfg_weights weights = {.scalars = flat_take(&buffer, 1, SCALARS)};
    weights.node = two_layers_take(&buffer, SUMMARY_WIDTH + state,
                                   dims->count > 1 ? dims->width[0] : NODE_HIDDEN, NODE_OUTPUTS);
    weights.tie =
        two_layers_take(&buffer, TIE_INPUTS, dims->count > 2 ? dims->width[1] : TIE_HIDDEN, 1);
    for (int32_t gate = 0; gate < GRU_GATES && options->rgru; gate++) {
        weights.recurrence.input[gate] = flat_take(&buffer, STEP_WIDTH, state);
        weights.recurrence.state[gate] = flat_take(&buffer, state, state);
    }
    weights.flat = (matrix){flat, buffer.used_rows, FLAT_WIDTH};
    return weights;
}

void dylfg_weights_start(const dylfg_weights *weights, const dynemb_options *options) {
    random_stream random = random_seeded(options->seed);
    matrix_clear(weights->flat);
    fill_uniform(weights->node.first, 1 / sqrt(SUMMARY_WIDTH), &random);
    fill_uniform(weights->tie.first, 1 / sqrt(TIE_INPUTS), &random);
    for (int32_t gate = 0; gate < GRU_GATES && options->rgru; gate++) {
        fill_glorot(weights->recurrence.input[gate], 1, &random);
        fill_glorot(weights->recurrence.state[gate], 1, &random);
    }
}
