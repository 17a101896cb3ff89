/* Dense products on CBLAS. */
#ifndef DYNEMB_MATH_BLAS_H
#define DYNEMB_MATH_BLAS_H

#include "base/matrix.h"

/* Bracket any other call into BLAS or LAPACKE. They make a fork wait, and under OpenBLAS's serial
 * variant other callers too. They do not nest. */
void blas_enter(void);
void blas_leave(void);

typedef enum { OVERWRITE, ACCUMULATE } product_mode;

/* c = a b, c = a b' and c = a' b, or c += the same. Each runs on the calling thread alone, whatever
 * the BLAS's own thread count, so any number of workers may call them at once. */
void multiply(matrix c, product_mode mode, matrix a, matrix b);
void multiply_by_transposed(matrix c, product_mode mode, matrix a, matrix b);
void multiply_transposed(matrix c, product_mode mode, matrix a, matrix b);

#endif
