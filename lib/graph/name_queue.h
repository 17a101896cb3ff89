/* Numbers the ends of rows as they are read. In a large network, finding a name waits for memory,
 * so names queue up while that memory is fetched, and are then numbered together. */
#ifndef DYNEMB_GRAPH_NAME_QUEUE_H
#define DYNEMB_GRAPH_NAME_QUEUE_H

#include "base/limits.h"
#include "graph/nodes.h"

enum { MAX_WAITING_NAMES = 128, NO_ID = -1 };

/* A node as a row names it: by an integer, by text, or by both. */
typedef struct {
    int64_t id;     /* from 0 up, if the name is that number's plain decimal text; else NO_ID */
    node_name name; /* its bytes may be NULL if there is an id */
} edge_end;

/* Finds a node by an id with no hashing, in 4 bytes. It covers ids only while they are dense. */
typedef struct {
    int32_t *nodes; /* by id: 1 + the node, or 0 if that has not been looked up */
    int64_t count;
} id_index;

/* Start from {0}. Sources and targets come in turn. */
typedef struct {
    int32_t count;
    int32_t ids[MAX_WAITING_NAMES];        /* those that an index covers; else NO_ID */
    int32_t starts[MAX_WAITING_NAMES + 1]; /* of the others, in `text` */
    char text[2 * (MAX_NAME_BYTES + NUMBER_TEXT_SIZE)];
    id_index indexes[2]; /* by side */
    int32_t target_side; /* 1 if the network is bipartite, else 0 */
} name_queue;

/* Forgets the waiting names and the indexes, as it must whenever nodes lose their numbers. */
void name_queue_clear(name_queue *queue);

static inline bool name_queue_has_room(const name_queue *queue, const edge_end ends[2]) {
    int64_t bytes = ends[0].name.length + ends[1].name.length + 2 * NUMBER_TEXT_SIZE;
    return queue->count < MAX_WAITING_NAMES &&
           queue->starts[queue->count] + bytes <= (int64_t)sizeof queue->text;
}

/* For an end that no index covers. */
dynemb_status name_queue_add_text(name_queue *queue, const dynemb_nodes *nodes, int32_t side,
                                  edge_end end);

/* The queue must be empty or have room for the row. Refuses a bad name; clear it after that. */
static inline dynemb_status name_queue_add(name_queue *queue, const dynemb_nodes *nodes,
                                           int32_t side, edge_end end) {
    const id_index *index = &queue->indexes[side & queue->target_side];
    if ((uint64_t)end.id >= (uint64_t)index->count) {
        return name_queue_add_text(queue, nodes, side, end);
    }
    __builtin_prefetch(&index->nodes[end.id]);
    queue->ids[queue->count] = (int32_t)end.id;
    queue->starts[queue->count + 1] = queue->starts[queue->count];
    queue->count++;
    return DYNEMB_OK;
}

/* Gives the number of each waiting name, adding new ones to `nodes`, and empties the queue. */
dynemb_status name_queue_number(name_queue *queue, dynemb_nodes *nodes, int32_t *numbers);

#endif
