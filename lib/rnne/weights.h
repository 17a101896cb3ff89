/* RNNE's shared weights. With L widths in `dims`, from D down to d, the cell has 2 L layers:
 *
 *     0              d -> D    the previous state's part of the first layer
 *     1 .. L - 1     D -> d    the rest of the encoder, whose output is y
 *     L .. 2 L - 2   d -> D    the decoder's hidden layers, whose output is g (y itself if L = 1)
 *     2 L - 1        D -> d    the previous state's part of the output
 *
 * The other parts of the first and the last layer have weights for each node, in the node table. A
 * row of it is [W, V, c] in the paper. By default it is W alone, which serves as V too. */
#ifndef DYNEMB_RNNE_WEIGHTS_H
#define DYNEMB_RNNE_WEIGHTS_H

#include "options/options.h"

enum { MAX_CELL_LAYERS = 2 * MAX_LAYERS };

typedef struct {
    int32_t layers;
    matrix links[MAX_CELL_LAYERS];  /* inputs x outputs */
    matrix biases[MAX_CELL_LAYERS]; /* 1 x outputs */
    matrix attributes;              /* the width of the user's node features x D */
    int64_t flat_rows;
} rnne_weights;

/* The matrices in a flat buffer. With NULL, only their shapes. */
rnne_weights rnne_weights_in(real *flat, const dynemb_options *options, int32_t feature_width);

#endif
