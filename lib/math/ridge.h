/* Ridge regression with many targets:  W = argmin |X W - Y|^2 + penalty |W|^2. */
#ifndef DYNEMB_MATH_RIDGE_H
#define DYNEMB_MATH_RIDGE_H

#include "base/matrix.h"

/* By conjugate gradients on the normal equations, one column of Y beside the other. X'X is never
 * formed, so the cost is linear in the size of X. W: X's width x Y's width.
 * Errors: DYNEMB_NO_MEMORY. */
dynemb_status ridge_regression(matrix w, matrix x, matrix y, double penalty);

#endif
