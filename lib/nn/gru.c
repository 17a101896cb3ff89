#include "nn/gru.h"

#include "math/blas.h"
#include "nn/elementwise.h"

/* What a gate's U multiplies. */
static matrix recurrent_input(const gru_step *step, int32_t gate) {
    return gate == CANDIDATE ? step->reset_state : step->state;
}

static matrix gate_sum(const gru_step *step, const gru_weights *weights, int32_t gate,
                       row_block block) {
    matrix sum = block_of(step->gates[gate], block);
    bool has_bias = weights->bias[gate].rows > 0;
    if (has_bias) {
        matrix_copy(sum, block_of(weights->bias[gate], block));
    }
    multiply(sum, has_bias ? ACCUMULATE : OVERWRITE, block_of(step->input, block),
             weights->input[gate]);
    multiply(sum, ACCUMULATE, block_of(recurrent_input(step, gate), block), weights->state[gate]);
    return sum;
}

VECTORISED void gru_forward(const gru_step *step, const gru_weights *weights, row_block block) {
    const real *state = block_of(step->state, block).data;
    real *reset_state = block_of(step->reset_state, block).data;
    real *next = block_of(step->next, block).data;

    matrix update = gate_sum(step, weights, UPDATE_GATE, block);
    sigmoid_forward(update, update);
    matrix reset = gate_sum(step, weights, RESET_GATE, block);
    sigmoid_forward(reset, reset);
    for (int64_t i = 0; i < matrix_size(reset); i++) {
        reset_state[i] = reset.data[i] * state[i];
    }
    matrix candidate = gate_sum(step, weights, CANDIDATE, block);
    tanh_forward(candidate, candidate);
    for (int64_t i = 0; i < matrix_size(update); i++) {
        next[i] = state[i] + update.data[i] * (candidate.data[i] - state[i]);
    }
}

VECTORISED void gru_backward(const gru_gradient *gradient, const gru_step *step,
                             const gru_weights *weights, row_block block) {
    const real *state = block_of(step->state, block).data;
    matrix dstate = block_of(gradient->state, block);
    matrix gates[GRU_GATES];
    matrix dgates[GRU_GATES];
    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        gates[gate] = block_of(step->gates[gate], block);
        dgates[gate] = block_of(gradient->gates[gate], block);
    }

#pragma omp simd
    for (int64_t i = 0; i < matrix_size(dstate); i++) {
        dgates[UPDATE_GATE].data[i] = dstate.data[i] * (gates[CANDIDATE].data[i] - state[i]);
        dgates[CANDIDATE].data[i] = dstate.data[i] * gates[UPDATE_GATE].data[i];
        dstate.data[i] -= dgates[CANDIDATE].data[i];
    }
    sigmoid_backward(dgates[UPDATE_GATE], gates[UPDATE_GATE]);
    tanh_backward(dgates[CANDIDATE], gates[CANDIDATE]);

    /* dL/d(R o M), which then splits between R and M. */
    multiply_by_transposed(dgates[RESET_GATE], OVERWRITE, dgates[CANDIDATE],
                           weights->state[CANDIDATE]);
#pragma omp simd
    for (int64_t i = 0; i < matrix_size(dstate); i++) {
        dstate.data[i] += dgates[RESET_GATE].data[i] * gates[RESET_GATE].data[i];
        dgates[RESET_GATE].data[i] *= state[i];
    }
    sigmoid_backward(dgates[RESET_GATE], gates[RESET_GATE]);

    for (int32_t gate = 0; gate < GRU_GATES; gate++) {
        multiply_by_transposed(block_of(gradient->input, block), gate == 0 ? OVERWRITE : ACCUMULATE,
                               dgates[gate], weights->input[gate]);
        if (gate != CANDIDATE) {
            multiply_by_transposed(dstate, ACCUMULATE, dgates[gate], weights->state[gate]);
        }
    }
}

void gru_backward_weights(const gru_weights *dweights, const gru_gradient *gradient,
                          const gru_step *step, int32_t product) {
    int32_t gate = product % GRU_GATES;
    matrix dgate = gradient->gates[gate];
    if (product < GRU_GATES) {
        multiply_transposed(dweights->input[gate], ACCUMULATE, step->input, dgate);
        if (dweights->bias[gate].rows > 0) {
            matrix_sum(dweights->bias[gate], dweights->bias[gate], 1, dgate);
        }
    } else {
        multiply_transposed(dweights->state[gate], ACCUMULATE, recurrent_input(step, gate), dgate);
    }
}
