/* What the numbers in a node's features are called. */
#ifndef DYNEMB_GRAPH_FEATURE_COLUMNS_H
#define DYNEMB_GRAPH_FEATURE_COLUMNS_H

#include "store/archive.h"

typedef struct {
    int32_t width; /* 0 if there are no features */
    char *names;   /* `width` terminated names in a row, owned; NULL if they go by position */
    int64_t size;  /* of `names` */
} feature_columns;

/* Frees the names, and leaves no features. */
void feature_columns_release(feature_columns *columns);

/* `copy` must hold nothing. On a failure it still holds nothing. */
dynemb_status feature_columns_copy(feature_columns *copy, const feature_columns *columns);

/* Whether both have the same features in the same order. */
bool feature_columns_are_equal(const feature_columns *a, const feature_columns *b);

/* For each of the `wanted` columns, its position among those `given`: by name if both have names,
 * and else in order. DYNEMB_BAD_DATA unless they are the same set. `whose` is for that message:
 * "the fit's", or "earlier ones". */
dynemb_status feature_columns_match(const feature_columns *wanted, const feature_columns *given,
                                    const char *whose, int32_t *positions);

/* The features of both sides stand in one matrix. They share its columns, unless each side has
 * features of its own: then the source side's come first. A side that the fit gave none may later
 * be given the other's. */
int32_t feature_layout_width(const feature_columns sides[2]);
int32_t feature_layout_start(const feature_columns sides[2], int32_t side);
const feature_columns *feature_layout_columns(const feature_columns sides[2], int32_t side);

/* Under `name`. A failure is left in the archive. */
void feature_columns_store(const feature_columns *columns, archive *store, const char *name);
feature_columns feature_columns_restore(archive *store, const char *name);

#endif
