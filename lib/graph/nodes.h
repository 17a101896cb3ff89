/* Node names and their row numbers. */
#ifndef DYNEMB_GRAPH_NODES_H
#define DYNEMB_GRAPH_NODES_H

#include "graph/names.h"
#include "store/archive.h"

#include <stdbool.h>

/* NULL if memory ran out. */
dynemb_nodes *nodes_create(bool bipartite);
void nodes_free(dynemb_nodes *nodes);

/* A copy of the first `count` nodes; NULL if memory ran out. */
dynemb_nodes *nodes_copy(const dynemb_nodes *nodes, int32_t count);

/* The node's number, or -1. `side` is ignored unless the network is bipartite. */
int32_t nodes_find(const dynemb_nodes *nodes, int32_t side, node_name name);

/* Refuses a name that is empty, is too long or holds a NUL. */
dynemb_status nodes_check_name(node_name name);

/* Starts to fetch the memory that a search for this valid name will read. */
void nodes_prefetch(const dynemb_nodes *nodes, int32_t side, node_name name);

/* As nodes_find, but an unknown name is checked and gets the next number. */
dynemb_status nodes_add(dynemb_nodes *nodes, int32_t side, node_name name, int32_t *node);

/* Adds the nodes `picks` of `others` in that order. They must be distinct and new. */
dynemb_status nodes_add_from(dynemb_nodes *nodes, const dynemb_nodes *others, const int32_t *picks,
                             int32_t count);

/* Forgets all but the first `count` nodes. Cannot fail. Cost: O(those forgotten). */
void nodes_truncate(dynemb_nodes *nodes, int32_t count);

/* Terminated, and valid until a node is added. */
const char *nodes_name(const dynemb_nodes *nodes, int32_t node);
node_name nodes_sized_name(const dynemb_nodes *nodes, int32_t node);

bool nodes_are_bipartite(const dynemb_nodes *nodes);

/* One side for each node; all 0 unless the network is bipartite. */
const uint8_t *nodes_sides(const dynemb_nodes *nodes);

/* DYNEMB_BAD_ARGUMENT if the network is bipartite and has no such side. */
dynemb_status nodes_check_side(const dynemb_nodes *nodes, int32_t side);

/* A failure is left in the archive, and restoring then gives NULL. */
void nodes_store(const dynemb_nodes *nodes, archive *store);
dynemb_nodes *nodes_restore(archive *store);

#endif
