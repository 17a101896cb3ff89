/* Rows of input as they were given. They arrive in batches (a file, or one call's arrays), and a
 * batch is kept whole or not at all:
 *
 *     edges_mark mark = edges_begin(edges);
 *     status = edges_append(edges, ...), for each row
 *     if (status == DYNEMB_OK) status = edges_commit(edges, mark, clock);
 *     if (status != DYNEMB_OK) edges_roll_back(edges, mark);
 *
 * Messages name the offending value but not its place, which the caller adds. */
#ifndef DYNEMB_GRAPH_EDGES_H
#define DYNEMB_GRAPH_EDGES_H

#include "graph/feature_columns.h"
#include "graph/input_form.h"
#include "graph/name_queue.h"

#include <math.h>

/* What a row's `time` holds. */
typedef enum {
    ROWS_UNTIMED,  /* the number of its batch, from 0 */
    ROWS_NUMBERED, /* a snapshot's number */
    ROWS_TIMED,    /* a plain number, in the unit of the option time_unit */
    ROWS_DATED     /* Unix seconds, from a date */
} row_clock;

typedef struct {
    int32_t source, target;
    double time, weight;
} edge_row;

/* In `offsets`, for a time that named no zone. */
enum { NO_OFFSET = INT16_MIN };

/* The features of one side's nodes. */
typedef struct {
    feature_columns columns; /* of width 0 until a node has features */
    float *values;           /* count x width, as they came */
    int64_t count, capacity;
} feature_set;

struct dynemb_edges {
    dynemb_nodes *nodes;    /* numbered as they come */
    int32_t declared_nodes; /* those below this number count even if no row names them */
    edge_row *rows;
    int64_t count, capacity;
    int64_t skipped; /* rows that lacked an end, and were left out */
    row_clock clock;
    int64_t batches;    /* those that are untimed or have rows; while 0, `clock` is not settled */
    name_queue waiting; /* the ends of the latest rows; empty between batches */

    /* For the first `offset_count` rows: the minutes by which their clock was ahead of UTC. */
    int16_t *offsets;
    int64_t offset_count, offset_capacity;

    input_form form;
    bool follows_model; /* `form` and `fitted_features` are a fit's, and tables must agree */
    feature_columns fitted_features[2];

    feature_set features[2]; /* by side */
    int64_t feature_count;   /* nodes that have features, on both sides */
    int32_t *feature_rows;   /* by node: a row of its side's features, or -1 */
    int64_t feature_extent;  /* nodes that `feature_rows` covers */
    int64_t feature_row_capacity;
};

typedef struct {
    int32_t nodes;
    int64_t rows, features[2];
} edges_mark;

/* NULL if memory ran out. */
dynemb_edges *edges_create(bool bipartite);

edges_mark edges_begin(const dynemb_edges *edges);

/* DYNEMB_OVER_LIMIT if `count` more rows would be too many. */
dynemb_status edges_check_room(const dynemb_edges *edges, int64_t count);

/* Refuses a time that is not finite, or a weight that is negative or not finite. */
dynemb_status edges_refuse_values(double time, double weight);

/* Numbers the names that wait, and makes room for as many rows as can wait. */
dynemb_status edges_make_room(dynemb_edges *edges);

/* Appends one row from its source and its target; pass a `time` of 0 if it has none. The names are
 * copied, and have their numbers after the commit. Refuses a bad name or value. */
static inline dynemb_status edges_append_ends(dynemb_edges *edges, const edge_end ends[2],
                                              double time, double weight) {
    if (!(isfinite(time) && isfinite(weight) && weight >= 0)) {
        return edges_refuse_values(time, weight);
    }
    name_queue *queue = &edges->waiting;
    dynemb_status status =
        queue->count > 0 && name_queue_has_room(queue, ends) ? DYNEMB_OK : edges_make_room(edges);
    for (int32_t side = 0; status == DYNEMB_OK && side < 2; side++) {
        status = name_queue_add(queue, edges->nodes, side, ends[side]);
    }
    if (status == DYNEMB_OK) {
        /* Adding 0 turns -0 into 0, so that equal numbers have equal bits. */
        edges->rows[edges->count++] = (edge_row){.time = time + 0.0, .weight = weight + 0.0};
    }
    return status;
}

/* The same, from two names. */
dynemb_status edges_append(dynemb_edges *edges, node_name source, node_name target, double time,
                           double weight);

/* Records the seconds by which the latest row's clock was ahead of UTC: less than a day. */
dynemb_status edges_note_offset(dynemb_edges *edges, int32_t seconds);

/* Takes out the rows since `mark` that have an end of which `is_dropped` holds, and the nodes that
 * only those rows named. Nodes since `mark` get new numbers. */
typedef bool (*name_test)(const void *context, int32_t side, node_name name);
dynemb_status edges_drop_rows(dynemb_edges *edges, edges_mark mark, name_test is_dropped,
                              const void *context);

/* A snapshot's number as a `time`. Refuses one past MAX_SNAPSHOT_NUMBER. */
dynemb_status edges_snapshot_time(int64_t number, double *time);

/* Ends a batch of rows. Refuses a clock other than that of earlier batches. An untimed batch is a
 * snapshot even if it has no rows. A batch of features needs no commit. */
dynemb_status edges_commit(dynemb_edges *edges, edges_mark mark, row_clock clock);

/* Gives one node its features. Refuses a value that is not finite, a width other than that of
 * earlier nodes of its side, and a node that has features already. */
dynemb_status edges_append_features(dynemb_edges *edges, int32_t side, node_name name,
                                    int32_t width, const float *values);

/* Forgets the rows, nodes and features that came after `mark`. Cannot fail. */
void edges_roll_back(dynemb_edges *edges, edges_mark mark);

/* For a loop over the rows: starts to fetch what a somewhat later row will read in an array that
 * has `size` bytes for each node. */
static inline void edges_prefetch_ends(const dynemb_edges *edges, int64_t row, const void *by_node,
                                       int64_t size) {
    enum { ROWS_AHEAD = 32 };
    if (row + ROWS_AHEAD < edges->count) {
        __builtin_prefetch((const char *)by_node + size * edges->rows[row + ROWS_AHEAD].source);
        __builtin_prefetch((const char *)by_node + size * edges->rows[row + ROWS_AHEAD].target);
    }
}

/* A node's features, in the columns of its side; NULL if it has none. */
const float *edges_features(const dynemb_edges *edges, int32_t node);

/* For messages: "times", "snapshot numbers" and so on. */
const char *row_clock_name(row_clock clock);

#endif
