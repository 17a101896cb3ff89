/* DyLFG's weights, which all nodes share, as views of one flat buffer. */
#ifndef DYNEMB_DYLFG_WEIGHTS_H
#define DYNEMB_DYLFG_WEIGHTS_H

#include "dylfg/inputs.h"
#include "nn/gru.h"
#include "nn/two_layers.h"

/* What the node layers give: a logit for each view, and then these. */
enum { LENGTH_OUTPUT = NODE_VIEWS, ACTIVITY_OUTPUT, NODE_OUTPUTS };

/* The recurrent state that sums up a node's recent steps. */
enum { STATE_WIDTH = 8 };

/* Single weights. */
enum { LINK_BIAS, LOG_LENGTH_SCALE, LOG_ACTIVITY_SCALE, SCALARS };

typedef struct {
    two_layers node, tie;
    gru_weights recurrence; /* with no biases, and no rows at all unless `rgru` is set */
    matrix scalars;         /* 1 x SCALARS */
    matrix flat;            /* all of the above, as rows of FLAT_WIDTH */
} dylfg_weights;

/* The coordinates before the one for activity. */
static inline int32_t structure_width(const dynemb_options *options) {
    return options->dims.width[options->dims.count - 1];
}

/* With NULL `flat`, only the shapes mean anything. */
dylfg_weights dylfg_weights_in(real *flat, const dynemb_options *options);

/* Every output starts at 0, which gives plain spectral vectors. Depends on the seed alone. */
void dylfg_weights_start(const dylfg_weights *weights, const dynemb_options *options);

#endif
