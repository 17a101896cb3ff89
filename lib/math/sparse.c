#include "math/sparse.h"

#include "math/lanes.h"

sparse_matrix sparse_take(memory_pool *pool, const snapshot *graph) {
    int64_t entries = graph->rows + graph->arcs;
    return (sparse_matrix){graph->rows, pool_take(pool, graph->rows + 1, sizeof(int32_t)),
                           pool_take(pool, entries, sizeof(int32_t)),
                           pool_take(pool, entries, sizeof(real))};
}

void sparse_lay_out(const sparse_matrix *pattern, int32_t *mirror, const snapshot *graph) {
    for (int32_t row = 0; row < graph->rows; row++) {
        pattern->offsets[row + 1] = entry_of(row, graph->offsets[row + 1]);
        pattern->columns[pattern->offsets[row]] = row;
        mirror[pattern->offsets[row]] = pattern->offsets[row];
    }
    /* Rows reach a neighbour in ascending order, which is the order of its own arcs. Its diagonal's
     * mirror serves as the cursor meanwhile. */
    for (int32_t row = 0; row < graph->rows; row++) {
        for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
            int32_t other = graph->neighbours[arc];
            pattern->columns[entry_of(row, arc)] = other;
            mirror[entry_of(row, arc)] = ++mirror[pattern->offsets[other]];
        }
    }
    for (int32_t row = 0; row < graph->rows; row++) {
        mirror[pattern->offsets[row]] = pattern->offsets[row];
    }
}

/* Rows of x lie anywhere in memory, so each is requested this many entries before its turn. */
enum { LOOK_AHEAD = 24 };

/* A strip of one output row stays in registers while its entries are added. Unless told to unroll,
 * gcc passes the sums through the stack. */
INLINED void multiply_strip(real *y, const sparse_matrix *a, int64_t row, matrix x,
                            int32_t column) {
    int32_t last = a->offsets[a->rows] - 1;
    lanes sums[STRIP];
#pragma GCC unroll 8
    for (int32_t i = 0; i < STRIP; i++) {
        sums[i] = (lanes){0};
    }
    for (int32_t entry = a->offsets[row]; entry < a->offsets[row + 1]; entry++) {
        int32_t ahead = entry < last - LOOK_AHEAD ? entry + LOOK_AHEAD : last;
        reals_prefetch(matrix_row(x, a->columns[ahead]) + column, STRIP_WIDTH);
        const real *from = matrix_row(x, a->columns[entry]) + column;
#pragma GCC unroll 8
        for (int32_t i = 0; i < STRIP; i++) {
            sums[i] += a->values[entry] * lanes_load(from + i * LANES);
        }
    }
#pragma GCC unroll 8
    for (int32_t i = 0; i < STRIP; i++) {
        lanes_store(y + column + i * LANES, sums[i]);
    }
}

INLINED void multiply_rest(real *y, const sparse_matrix *a, int64_t row, matrix x, int32_t column) {
    memset(y + column, 0, (size_t)(x.width - column) * sizeof(real));
    for (int32_t entry = a->offsets[row]; entry < a->offsets[row + 1]; entry++) {
        reals_add_scaled(y + column, a->values[entry], matrix_row(x, a->columns[entry]) + column,
                         x.width - column);
    }
}

VECTORISED void sparse_multiply(matrix y, const sparse_matrix *a, int64_t first, matrix x) {
    for (int64_t i = 0; i < y.rows; i++) {
        int32_t column = 0;
        for (; column + STRIP_WIDTH <= x.width; column += STRIP_WIDTH) {
            multiply_strip(matrix_row(y, i), a, first + i, x, column);
        }
        if (column < x.width) {
            multiply_rest(matrix_row(y, i), a, first + i, x, column);
        }
    }
}
