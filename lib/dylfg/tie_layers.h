/* Graph attention: how much a tie adds to its pair's score, from its history, its ends and its
 * curvature. */
#ifndef DYNEMB_DYLFG_TIE_LAYERS_H
#define DYNEMB_DYLFG_TIE_LAYERS_H

#include "dylfg/weights.h"

/* From tuning: what an output of 0 adds. */
#define START_BONUS ((real)2.3)

/* Turns rows that tie_inputs_begin wrote in `x` into a bonus for each, in `y`. */
static inline void tie_layers_forward(two_layers_rows rows, const dylfg_weights *weights) {
    tie_inputs_finish(rows.x);
    two_layers_forward(&weights->tie, rows);
    for (int64_t row = 0; row < rows.y.rows; row++) {
        rows.y.data[row] += START_BONUS;
    }
}

#endif
