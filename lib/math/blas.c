#include "math/blas.h"

#include "base/integers.h"

#include <cblas.h>

#ifdef DYNEMB_FLOAT64
#define cblas_gemm cblas_dgemm
#else
#define cblas_gemm cblas_sgemm
#endif

/* Tiles stay in cache, and suit OpenBLAS's kernels for small matrices, which do not repack. */
enum { TILE = 64 };

static const real *tile_at(matrix m, CBLAS_TRANSPOSE form, int64_t row, int64_t column) {
    return form == CblasNoTrans ? matrix_row(m, row) + column : matrix_row(m, column) + row;
}

static void product(matrix c, product_mode mode, matrix a, CBLAS_TRANSPOSE a_form, matrix b,
                    CBLAS_TRANSPOSE b_form) {
    int64_t depth = a_form == CblasNoTrans ? a.width : a.rows;
    if (depth == 0 && mode == OVERWRITE) {
        matrix_clear(c);
    }
    for (int64_t i = 0; i < c.rows; i += TILE) {
        for (int64_t j = 0; j < c.width; j += TILE) {
            for (int64_t k = 0; k < depth; k += TILE) {
                cblas_gemm(CblasRowMajor, a_form, b_form, (int)min64(TILE, c.rows - i),
                           (int)min64(TILE, c.width - j), (int)min64(TILE, depth - k), 1,
                           tile_at(a, a_form, i, k), a.width, tile_at(b, b_form, k, j), b.width,
                           k == 0 && mode == OVERWRITE ? 0 : 1, matrix_row(c, i) + j, c.width);
            }
        }
    }
}

void multiply(matrix c, product_mode mode, matrix a, matrix b) {
    product(c, mode, a, CblasNoTrans, b, CblasNoTrans);
}

void multiply_by_transposed(matrix c, product_mode mode, matrix a, matrix b) {
    product(c, mode, a, CblasNoTrans, b, CblasTrans);
}

void multiply_transposed(matrix c, product_mode mode, matrix a, matrix b) {
    product(c, mode, a, CblasTrans, b, CblasNoTrans);
}
