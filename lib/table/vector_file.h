/* Writes node vectors as a table, a NumPy array or word2vec text. */
#ifndef DYNEMB_TABLE_VECTOR_FILE_H
#define DYNEMB_TABLE_VECTOR_FILE_H

#include "dynemb.h"

#include <stdbool.h>

typedef struct {
    const dynemb_nodes *nodes;
    const float *values; /* snapshots x nodes x width */
    int32_t snapshots, width;
    bool is_numbered; /* each row says its snapshot */
    int64_t first_snapshot;
} vector_set;

/* The ending of `path` picks the form, as docs/input.md describes. */
dynemb_status vectors_write(const vector_set *vectors, const char *path);

#endif
