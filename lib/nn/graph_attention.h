/* Multi-head attention over a node's neighbours and itself (DyLFG eq. 15 and 16). For each head,
 *
 *     e_ij = LeakyReLU(A_ij (a_send . x_j + a_receive . x_i))
 *     y_i  = sum_j softmax_j(e_ij) x_j
 *
 * Each direction takes two passes over blocks of rows, because the second reads what the first
 * wrote for other rows. */
#ifndef DYNEMB_NN_GRAPH_ATTENTION_H
#define DYNEMB_NN_GRAPH_ATTENTION_H

#include "math/blocks.h"
#include "math/lanes.h"
#include "math/sparse.h"

enum { SENDING, RECEIVING, ATTENTION_ROLES };

typedef struct {
    const sparse_matrix *adjacency; /* A: symmetric, with its diagonal */
    int32_t *mirror;                /* for entry (i, j), the entry (j, i) */
    int32_t heads;
    matrix weights; /* ATTENTION_ROLES x width: a_send and a_receive */
    matrix input;   /* rows x width: x */
    matrix scores;  /* rows x (ATTENTION_ROLES LANES): a . x for each role and head */
    matrix shares;  /* entries x LANES: the softmax */
} graph_attention;

typedef struct {
    matrix output; /* rows x width: dL/dy, from the caller */
    matrix logits; /* entries x LANES: dL/d(a_send . x_j + a_receive . x_i) */
} graph_attention_gradient;

void graph_attention_forward_scores(const graph_attention *layer, row_block block);

/* y: block x width. */
void graph_attention_forward(matrix y, const graph_attention *layer, row_block block);

void graph_attention_backward_logits(graph_attention_gradient gradient,
                                     const graph_attention *layer, row_block block);

/* Adds to dx (block x width) and dweights. */
void graph_attention_backward(matrix dx, matrix dweights, graph_attention_gradient gradient,
                              const graph_attention *layer, row_block block);

#endif
