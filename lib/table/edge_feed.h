/* Appends one batch of rows to a dynemb_edges, whole or not at all. In a large network, finding a
 * name waits for memory, so rows are held back in groups whose names are fetched together. */
#ifndef DYNEMB_TABLE_EDGE_FEED_H
#define DYNEMB_TABLE_EDGE_FEED_H

#include "graph/edges.h"

enum { HELD_ROWS = 32, HELD_NAME_BYTES = 8192 };

typedef struct {
    node_name source, target; /* terminated */
    double time, weight;
    int64_t place; /* for messages: a line or an index */
} fed_row;

typedef struct {
    dynemb_edges *edges;
    edges_mark mark;
    const char *file; /* for messages; NULL if the rows come from arrays */
    int32_t count;
    int64_t used; /* of `names` */
    fed_row held[HELD_ROWS];
    char names[HELD_NAME_BYTES];
} edge_feed;

void edge_feed_start(edge_feed *feed, dynemb_edges *edges, const char *file);

/* A failure may be that of an earlier row. Its message has the place. */
dynemb_status edge_feed_add(edge_feed *feed, const fed_row *row);

/* Gives the caller's own failure its place, unless a held row fails first. */
dynemb_status edge_feed_refuse(edge_feed *feed, dynemb_status status, int64_t place);

/* Keeps the batch if `status` is DYNEMB_OK, else forgets it. Returns the first failure. */
dynemb_status edge_feed_finish(edge_feed *feed, dynemb_status status, row_clock clock);

#endif
