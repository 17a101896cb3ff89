#include "math/ranking.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static int compare_descending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a < b) - (a > b);
}

/* False if the scores have no order. */
static bool sort_descending(double *scores, int64_t count) {
    bool has_order = count > 0;
    for (int64_t i = 0; i < count; i++) {
        has_order &= !isnan(scores[i]);
    }
    if (has_order) {
        qsort(scores, (size_t)count, sizeof *scores, compare_descending);
    }
    return has_order;
}

/* How many of the sorted scores are at least `threshold`, given that the first `known` are. */
static int64_t count_at_least(const double *scores, int64_t count, double threshold,
                              int64_t known) {
    while (known < count && scores[known] >= threshold) {
        known++;
    }
    return known;
}

double ranking_auc(double *positives, int64_t positive_count, double *negatives,
                   int64_t negative_count) {
    if (!sort_descending(positives, positive_count) ||
        !sort_descending(negatives, negative_count)) {
        return NAN;
    }
    int64_t above = 0;
    int64_t at_least = 0;
    double losses = 0;
    for (int64_t i = 0; i < positive_count; i++) {
        while (above < negative_count && negatives[above] > positives[i]) {
            above++;
        }
        at_least = count_at_least(negatives, negative_count, positives[i], at_least);
        losses += (double)(above + at_least) / 2;
    }
    return 1 - losses / ((double)positive_count * (double)negative_count);
}

double ranking_average_precision(double *positives, int64_t positive_count, double *negatives,
                                 int64_t negative_count) {
    if (!sort_descending(positives, positive_count) ||
        !sort_descending(negatives, negative_count)) {
        return NAN;
    }
    int64_t hits = 0;
    int64_t false_alarms = 0;
    double sum = 0;
    for (int64_t i = 0; i < positive_count; i++) {
        hits = count_at_least(positives, positive_count, positives[i], hits);
        false_alarms = count_at_least(negatives, negative_count, positives[i], false_alarms);
        sum += (double)hits / (double)(hits + false_alarms);
    }
    return sum / (double)positive_count;
}
