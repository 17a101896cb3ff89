/* Names in a file that must be those of known nodes. */
#ifndef DYNEMB_TABLE_NODE_LIST_H
#define DYNEMB_TABLE_NODE_LIST_H

#include "graph/nodes.h"

/* DYNEMB_UNKNOWN_NODE, with a message that leaves the name's place to the caller. */
dynemb_status refuse_unknown_node(const dynemb_nodes *nodes, int32_t side, node_name name);

#endif
