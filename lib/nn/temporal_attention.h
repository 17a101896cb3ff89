/* Causal multi-head attention of one node over its own past (DyLFG eq. 22). For each head,
 *
 *     y_i = sum over j <= i of softmax_j(q_i . k_j / sqrt(width)) v_j
 *
 * Rows are the node's active steps, oldest first. At a silent step the paper's input is zero, so
 * k = v = 0 there: such steps need no rows, and only dilute the softmax. */
#ifndef DYNEMB_NN_TEMPORAL_ATTENTION_H
#define DYNEMB_NN_TEMPORAL_ATTENTION_H

#include "base/matrix.h"
#include "math/lanes.h"

/* The parts of an input row. */
enum { QUERY, KEY, VALUE, ATTENTION_PARTS };

typedef struct {
    int32_t heads;
    real *scratch; /* 2 LANES for each row */
} temporal_attention;

/* y: rows x width.  x: rows x (ATTENTION_PARTS width).  steps: one for each row. */
void temporal_attention_forward(matrix y, matrix x, const int32_t *steps,
                                const temporal_attention *layer);

/* Overwrites dx. */
void temporal_attention_backward(matrix dx, matrix dy, matrix x, const int32_t *steps,
                                 const temporal_attention *layer);

#endif
