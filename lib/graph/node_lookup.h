/* Finds nodes by name for a user, who may leave the side unsaid or name a stranger. */
#ifndef DYNEMB_GRAPH_NODE_LOOKUP_H
#define DYNEMB_GRAPH_NODE_LOOKUP_H

#include "graph/nodes.h"

typedef struct {
    const dynemb_nodes *nodes;
    /* Whether some name is on both sides. That takes a pass over the nodes, so it is found out only
     * when it matters, and once. */
    bool has_compared_sides, sides_share_a_name;
} node_lookup;

/* DYNEMB_BAD_ARGUMENT unless `side` is one of the two, or DYNEMB_EITHER_SIDE. */
dynemb_status lookup_check_side(const dynemb_nodes *nodes, int32_t side);

/* `side` itself, or for DYNEMB_EITHER_SIDE the one that dynemb.h's rule gives this name. */
int32_t lookup_side(node_lookup *lookup, int32_t side, node_name name);

/* DYNEMB_UNKNOWN_NODE, with a message that says if the other side has the name. */
dynemb_status refuse_unknown_node(const dynemb_nodes *nodes, int32_t side, node_name name);

/* Whether the option `unknown` makes an unknown name an error. `options` may be NULL. */
bool refuses_unknown_nodes(const dynemb_options *options);

/* Adds to refuse_unknown_node's message how many more of the `count` unknown names there are and,
 * for a call that takes options, which one lets them through. */
dynemb_status refuse_unknown_nodes(const dynemb_options *options, int64_t count);

#endif
