/* Logistic regression. With z_i = offset_i + x_i . w + b, it finds the w and b that minimise
 *
 *     sum_i weight_i (log(1 + e^z_i) - label_i z_i)  +  1/2 sum_j penalty_j (w_j - prior_j)^2
 *
 * A penalty of 1 on every coefficient is scikit-learn's LogisticRegression(C=1). */
#ifndef DYNEMB_MATH_LOGISTIC_H
#define DYNEMB_MATH_LOGISTIC_H

#include "dynemb.h"

#include <stdbool.h>

typedef struct {
    int64_t count;
    int32_t width;
    const double *features;   /* count x width */
    const uint8_t *labels;    /* count: 0 or 1 */
    const double *weights;    /* count, each at least 0; NULL for 1 */
    const double *offsets;    /* count; NULL for 0 */
    double penalty;           /* at least 0; for every coefficient, unless there are `penalties` */
    const double *penalties;  /* width, or NULL */
    const double *priors;     /* width; NULL for 0 */
    double intercept_penalty; /* at least 0; draws b towards 0 */
    double *workspace; /* logistic_workspace numbers, so that nothing is allocated; or NULL */
} logistic_problem;

int64_t logistic_workspace(int64_t count, int32_t width);

/* Writes width + 1 coefficients: w, then b. They are finite even where no minimum exists, as with
 * one class, or separable classes and no penalty. The BLAS's thread count does not change them.
 * Errors: DYNEMB_DIVERGED if the input is not finite, DYNEMB_NO_MEMORY.
 * Cost: about ten Newton steps of O(count x width^2). */
dynemb_status logistic_fit(const logistic_problem *problem, double *coefficients);

/* As logistic_fit, but starts from `coefficients`, and ends with the first step that promises to
 * lower the loss by less than about `tolerance`. */
dynemb_status logistic_refit(const logistic_problem *problem, double tolerance,
                             double *coefficients);

/* As logistic_fit, but starts from `coefficients`, stops sooner, and carries on from earlier
 * examples. `evidence` stands for their loss by the quadratic c'Ac / 2 - h'c in the coefficients
 * (Laplace's approximation): the width + 1 rows of the symmetric A, then h. It starts as zeros,
 * and these examples are added to it. Cost: about four Newton steps. */
dynemb_status logistic_revise(const logistic_problem *problem, double *evidence,
                              double *coefficients);

/* Lets old evidence count for less: weighs it by `keep`, and then allows for a random change of
 * this variance in the intercept. */
void logistic_forget(double *evidence, int32_t width, double keep, double intercept_variance);

/* Whether A is symmetric and, within rounding, has no negative eigenvalue, as is true of any real
 * evidence. `scratch` holds (width + 1)(width + 2) / 2 numbers. */
bool logistic_is_convex(const double *evidence, int32_t width, double *scratch);

/* x . w + b: the log odds, less any offset. */
double logistic_margin(const double *coefficients, const double *features, int32_t width);

#endif
