/* Dense products on CBLAS.
 *
 * The library has its own OpenBLAS, which works on the calling thread and cannot fail for memory.
 * So any thread may call CBLAS, or a LAPACKE `_work` routine on column-major data, provided that
 * bundle_openblas.sh lists the routine and that no dimension exceeds 8192 (see blas_runtime.c). */
#ifndef DYNEMB_MATH_BLAS_H
#define DYNEMB_MATH_BLAS_H

#include "base/matrix.h"

typedef enum { OVERWRITE, ACCUMULATE } product_mode;

/* c = a b, c = a b' and c = a' b, or c += the same, for matrices of any size. */
void multiply(matrix c, product_mode mode, matrix a, matrix b);
void multiply_by_transposed(matrix c, product_mode mode, matrix a, matrix b);
void multiply_transposed(matrix c, product_mode mode, matrix a, matrix b);

#endif
