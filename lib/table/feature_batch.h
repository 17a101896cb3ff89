/* One table of features, from a file or a frame. It is gathered whole before any node gets its
 * numbers, because which side a name is on may only show in other rows. */
#ifndef DYNEMB_TABLE_FEATURE_BATCH_H
#define DYNEMB_TABLE_FEATURE_BATCH_H

#include "graph/edges.h"
#include "table/table_row.h"

enum { ANY_SIDE = -1 };

typedef struct {
    int64_t place;         /* a line or an index */
    int64_t start, length; /* of the name, in `names` */
    int32_t side;          /* or ANY_SIDE */
} feature_entry;

typedef struct {
    dynemb_edges *edges;
    const char *file;        /* for messages; NULL for a frame */
    const table_row *header; /* or NULL */
    int32_t node_column;
    int32_t side_column; /* or -1 */
    int32_t width;
    int32_t *columns; /* width: where each feature is */

    int64_t count;
    feature_entry *entries;
    float *values; /* count x width; NaN for an empty cell */
    char *names;
    int64_t names_size, entry_capacity, value_capacity, name_capacity;
    memory_pool pool;
} feature_batch;

/* Finds the columns, from a header or else from a first row of data. `opens_with_words` says that
 * the second column holds text. Release the batch even if this fails. */
dynemb_status feature_batch_start(feature_batch *batch, dynemb_edges *edges, const table_row *top,
                                  bool is_header, bool opens_with_words);
void feature_batch_release(feature_batch *batch);

/* Adds a row, and gives the room for its `width` values. A failure's message has no place yet. */
dynemb_status feature_batch_add(feature_batch *batch, node_name name, int32_t side, int64_t place,
                                float **values);

/* Checks one feature's value. `status` is from reading `text`, its cell, as a number. */
dynemb_status feature_batch_value(dynemb_status status, double number, const char *text,
                                  int32_t column, float *value);

/* Gives the nodes their features: all of them, or none. */
dynemb_status feature_batch_finish(feature_batch *batch);

#endif
