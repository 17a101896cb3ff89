/* One step of a gated recurrent unit whose state is a matrix (DyLFG eq. 18):
 *
 *     Z = sigmoid(S Wz + M Uz + Bz)        R = sigmoid(S Wr + M Ur + Br)
 *     C = tanh(S Wc + (R o M) Uc + Bc)     M_next = (1 - Z) o M + Z o C
 *
 * Rows do not interact, so blocks of them run in parallel. B has a row for each of them, or no
 * rows at all. */
#ifndef DYNEMB_NN_GRU_H
#define DYNEMB_NN_GRU_H

#include "math/blocks.h"

enum { UPDATE_GATE, RESET_GATE, CANDIDATE, GRU_GATES };

typedef struct {
    matrix input[GRU_GATES], state[GRU_GATES], bias[GRU_GATES]; /* W, U and B */
} gru_weights;

typedef struct {
    matrix input, state, next; /* S, M and M_next */
    matrix gates[GRU_GATES];   /* Z, R and C */
    matrix reset_state;        /* R o M */
} gru_step;

void gru_forward(const gru_step *step, const gru_weights *weights, row_block block);

typedef struct {
    matrix state;            /* dL/dM_next, which becomes dL/dM */
    matrix input;            /* receives dL/dS */
    matrix gates[GRU_GATES]; /* receive the gradient before each activation */
} gru_gradient;

void gru_backward(const gru_gradient *gradient, const gru_step *step, const gru_weights *weights,
                  row_block block);

/* After gru_backward on all rows: adds to one of the weight matrices, numbered from 0. */
enum { GRU_PRODUCTS = 2 * GRU_GATES };
void gru_backward_weights(const gru_weights *dweights, const gru_gradient *gradient,
                          const gru_step *step, int32_t product);

#endif
