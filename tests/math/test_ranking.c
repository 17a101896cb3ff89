#include "base/random.h"
#include "math/ranking.h"
#include "support/testing.h"

#include <math.h>

START_TEST(known_values) {
    double positives[] = {0.35, 0.8};
    double negatives[] = {0.1, 0.4};
    ck_assert_double_eq(ranking_auc(positives, 2, negatives, 2), 0.75);
    ck_assert_double_eq_tol(ranking_average_precision(positives, 2, negatives, 2), 5.0 / 6, 1e-15);
    double same[] = {INFINITY, INFINITY, INFINITY, INFINITY};
    ck_assert_double_eq(ranking_auc(same, 1, same + 1, 3), 0.5);
    ck_assert_double_eq(ranking_average_precision(same, 1, same + 1, 3), 0.25);
}
END_TEST

START_TEST(agrees_with_every_pair_under_ties) {
    enum { POSITIVES = 37, COUNT = 90 };
    random_stream random = random_seeded(_i);
    double scores[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        scores[i] = (double)random_below(&random, 2 + 5 * _i) + (i < POSITIVES);
    }
    double auc = 0;
    double precision = 0;
    for (int32_t i = 0; i < POSITIVES; i++) {
        double at_least[2] = {0};
        for (int32_t j = 0; j < COUNT; j++) {
            at_least[j >= POSITIVES] += scores[j] >= scores[i];
            auc += j < POSITIVES ? 0 : (scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]);
        }
        precision += at_least[0] / (at_least[0] + at_least[1]);
    }
    double *negatives = scores + POSITIVES;
    ck_assert_double_eq_tol(ranking_auc(scores, POSITIVES, negatives, COUNT - POSITIVES),
                            auc / (POSITIVES * (COUNT - POSITIVES)), 1e-14);
    ck_assert_double_eq_tol(
        ranking_average_precision(scores, POSITIVES, negatives, COUNT - POSITIVES),
        precision / POSITIVES, 1e-14);
}
END_TEST

START_TEST(no_order_gives_nan) {
    double scores[] = {1, 2, NAN};
    ck_assert_double_nan(ranking_auc(scores, 1, scores + 1, 2));
    ck_assert_double_nan(ranking_auc(scores, 2, NULL, 0));
    ck_assert_double_nan(ranking_average_precision(NULL, 0, scores, 2));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, known_values);
    tcase_add_loop_test(tests, agrees_with_every_pair_under_ties, 0, 6);
    tcase_add_test(tests, no_order_gives_nan);
}
