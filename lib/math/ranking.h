/* How well scores put positive examples above negative ones, from 0 to 1. Each function sorts both
 * arrays in place, and gives NaN if either is empty or holds a NaN. Cost: O(n log n). */
#ifndef DYNEMB_MATH_RANKING_H
#define DYNEMB_MATH_RANKING_H

#include <stdint.h>

/* The chance that a positive outscores a negative, with a tie counting half. */
double ranking_auc(double *positives, int64_t positive_count, double *negatives,
                   int64_t negative_count);

/* The mean, over the positives, of the share of positives among all that score at least as high. */
double ranking_average_precision(double *positives, int64_t positive_count, double *negatives,
                                 int64_t negative_count);

#endif
