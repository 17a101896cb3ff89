/* Sparse matrices in compressed rows. */
#ifndef DYNEMB_MATH_SPARSE_H
#define DYNEMB_MATH_SPARSE_H

#include "base/matrix.h"
#include "graph/snapshot.h"

typedef struct {
    int32_t rows;
    int32_t *offsets; /* rows + 1 */
    int32_t *columns; /* one for each entry */
    real *values;
} sparse_matrix;

/* Room for a matrix on a snapshot's pattern: each row holds its diagonal and then its arcs. */
sparse_matrix sparse_take(memory_pool *pool, const snapshot *graph);

static inline int32_t entry_of(int32_t row, int64_t arc) {
    return (int32_t)arc + row + 1;
}

/* Fills in that pattern. For each entry (i, j), `mirror` receives the entry (j, i). */
void sparse_lay_out(const sparse_matrix *pattern, int32_t *mirror, const snapshot *graph);

/* Rows first .. first + y.rows - 1 of the product a x, written to y. */
void sparse_multiply(matrix y, const sparse_matrix *a, int64_t first, matrix x);

/* Starts to fetch the row of `x` that a somewhat later entry will read. */
INLINED void sparse_prefetch(const sparse_matrix *a, int32_t entry, matrix x) {
    enum { ENTRIES_AHEAD = 16 };
    if (a->offsets[a->rows] - entry > ENTRIES_AHEAD) {
        reals_prefetch(matrix_row(x, a->columns[entry + ENTRIES_AHEAD]), x.width);
    }
}

#endif
