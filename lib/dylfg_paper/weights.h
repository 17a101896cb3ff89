/* DyLFG's shared weights, as views of one flat buffer. The widths are F1, F2 and F. */
#ifndef DYNEMB_DYLFG_PAPER_WEIGHTS_H
#define DYNEMB_DYLFG_PAPER_WEIGHTS_H

#include "base/random.h"
#include "nn/gru.h"
#include "options/options.h"

enum { GAT_LAYERS = 2, HYPERBOLIC_LAYERS = 2 };

/* The node table starts uniform within this limit: a standard deviation of 0.1. */
#define TABLE_START 0.173

typedef struct {
    matrix features;                      /* feature width x F1 */
    matrix attention[GAT_LAYERS];         /* 2 x F1 */
    matrix hyperbolic[HYPERBOLIC_LAYERS]; /* F1 x F2, then F2 x F */
    matrix temporal;                      /* F x 3F: queries, keys and values */
    matrix summed; /* all of the above as flat rows: their gradients are sums over nodes */

    matrix first_state; /* F1 x F1: the second GAT layer's weights, transposed, before step 0 */
    gru_weights rgru;
    int64_t flat_rows;
} paper_weights;

/* With NULL `flat`, only the shapes and the row counts mean anything. */
paper_weights paper_weights_in(real *flat, const dynemb_options *options, int32_t feature_width);

void paper_weights_initialise(const paper_weights *weights, random_stream random);

#endif
