/* Sums of outer products of rows, and the matrix that whitens those rows. */
#ifndef DYNEMB_MATH_GRAM_H
#define DYNEMB_MATH_GRAM_H

#include "math/blocks.h"

typedef struct {
    matrix total; /* width x width */
    partial_sums sums;
} gram_matrix;

gram_matrix gram_take(memory_pool *pool, int32_t width);

/* Adds rows' rows to a shard's sum. */
void gram_add(const gram_matrix *gram, matrix rows, int32_t shard);

/* The total becomes `scale` times the first `shards` sums, which are cleared. */
void gram_collect(const gram_matrix *gram, real scale, int32_t shards);

/* Adds `share` of the diagonal's mean to each entry of the diagonal. */
void gram_add_ridge(matrix gram, double share);

/* Replaces G = L L' by the lower triangle L^-1, so that rows times its transpose have the identity
 * as their Gram matrix. `work` holds width^2 values. If G is not positive definite, it gives the
 * identity. */
void gram_invert_root(matrix gram, double *work);

#endif
