/* What a model learns. */
#ifndef DYNEMB_NN_PARAMETERS_H
#define DYNEMB_NN_PARAMETERS_H

#include "store/archive.h"

/* Weights that all nodes share lie in one flat buffer, which a model carves into matrices. It is
 * held as rows of this width, so that the optimiser treats it as it treats the node table. */
enum { FLAT_WIDTH = 64 };

/* Hands out consecutive matrices of a flat buffer. With NULL `data` it only counts. */
typedef struct {
    real *data;
    int64_t used_rows; /* of FLAT_WIDTH */
} flat_buffer;

matrix flat_take(flat_buffer *buffer, int64_t rows, int32_t width);

/* Values with Adam's state (Kingma and Ba, ICLR 2015). Each row has its own bias corrections, so a
 * step can skip rows, and rows can be added at any time. */
typedef struct {
    matrix values, mean, variance;
    matrix corrections; /* rows x 2: 1 - beta1^steps and 1 - beta2^steps */
} trainable;

typedef struct {
    trainable shared; /* flat */
    trainable table;  /* one row for each node, or no rows if its width is 0 */
    memory_pool pool;
} parameters;

/* dL/dshared, and dL/dtable for some of the nodes. */
typedef struct {
    matrix shared, table;
    const int32_t *nodes; /* the node of each row of `table` */
} gradients;

/* All zeros. */
dynemb_status parameters_create(parameters *learned, int64_t shared_rows, int32_t nodes,
                                int32_t table_width);

/* Into parameters of the same widths. Row i of the table becomes row renumbered[i], or is left out
 * if that is -1; NULL keeps the numbers. */
void parameters_copy(const parameters *copy, const parameters *learned, const int32_t *renumbered);

void parameters_release(parameters *learned);

void parameters_store(const parameters *learned, archive *store);

/* The archive's own tensors, which must have this shape. */
parameters parameters_borrow(archive *store, int64_t shared_rows, int32_t nodes,
                             int32_t table_width);

#endif
