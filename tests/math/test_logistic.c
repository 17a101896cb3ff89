#include "base/random.h"
#include "math/logistic.h"
#include "support/testing.h"

#include <math.h>

enum { COUNT = 700, WIDTH = 150 }; /* more than one tile each way, and not a multiple of it */

static double features[COUNT * WIDTH], weights[COUNT], offsets[COUNT];
static double penalties[WIDTH], priors[WIDTH];
static uint8_t labels[COUNT];

static logistic_problem random_problem(void) {
    random_stream random = random_seeded(1);
    for (int32_t i = 0; i < COUNT * WIDTH; i++) {
        features[i] = random_unit(&random) - 0.4;
    }
    for (int32_t i = 0; i < COUNT; i++) {
        labels[i] = features[i * WIDTH] + random_unit(&random) > 0.7;
        weights[i] = (double)random_below(&random, 3);
        offsets[i] = random_unit(&random);
    }
    for (int32_t j = 0; j < WIDTH; j++) {
        penalties[j] = 2 * random_unit(&random);
        priors[j] = random_unit(&random) - 0.5;
    }
    return (logistic_problem){COUNT, WIDTH,     features, labels, weights, offsets,
                              0,     penalties, priors,   0,      NULL};
}

static double logit(double chance) {
    return log(chance / (1 - chance));
}

START_TEST(gradient_vanishes_at_the_answer) {
    logistic_problem problem = random_problem();
    double answer[WIDTH + 1];
    double gradient[WIDTH + 1] = {0};
    assert_ok(logistic_fit(&problem, answer));
    for (int32_t i = 0; i < COUNT; i++) {
        double margin = offsets[i] + logistic_margin(answer, &features[i * WIDTH], WIDTH);
        double residual = weights[i] * (1 / (1 + exp(-margin)) - labels[i]);
        for (int32_t j = 0; j <= WIDTH; j++) {
            gradient[j] += residual * (j < WIDTH ? features[i * WIDTH + j] : 1);
        }
    }
    for (int32_t j = 0; j <= WIDTH; j++) {
        double pull = j < WIDTH ? penalties[j] * (answer[j] - priors[j]) : 0;
        ck_assert_double_eq_tol(gradient[j] + pull, 0, 1e-9);
    }
}
END_TEST

/* One binary feature, whose groups are positive 1 time in 4 and 2 times in 3. A repeated column
 * and one of zeros make the Hessian singular. A far offset starts every example saturated. */
START_TEST(two_groups_give_their_log_odds) {
    double offset = (const double[]){0, 900, -900}[_i];
    logistic_problem problem = {.count = 4,
                                .width = 3,
                                .features = (const double[]){0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0},
                                .labels = (const uint8_t[]){1, 0, 1, 0},
                                .weights = (const double[]){1, 3, 2, 1},
                                .offsets = (const double[]){offset, offset, offset, offset}};
    double answer[4];
    assert_ok(logistic_fit(&problem, answer));
    ck_assert_double_eq_tol(answer[3] + offset, logit(0.25), 1e-7);
    ck_assert_double_eq_tol(answer[0] + answer[1], logit(2.0 / 3) - logit(0.25), 1e-7);
    ck_assert_double_eq(answer[2], 0);
}
END_TEST

START_TEST(separable_classes_stay_finite_at_any_scale) {
    double unit = (const double[]){1, 1e-30, 1e30}[_i];
    const double values[] = {-2 * unit, -unit, unit, 3 * unit};
    logistic_problem problem = {
        .count = 4, .width = 1, .features = values, .labels = (const uint8_t[]){0, 0, 1, 1}};
    double answer[2];
    assert_ok(logistic_fit(&problem, answer));
    ck_assert_double_lt(logistic_margin(answer, &values[1], 1), -10);
    ck_assert_double_gt(logistic_margin(answer, &values[2], 1), 10);
    ck_assert_double_lt(answer[0] * unit, 100);
}
END_TEST

START_TEST(one_class_or_no_example_keeps_the_prior) {
    logistic_problem problem = {.count = 2,
                                .width = 1,
                                .features = (const double[]){1, 2},
                                .labels = (const uint8_t[]){1, 1},
                                .penalty = 1,
                                .priors = (const double[]){0.5}};
    double answer[2];
    assert_ok(logistic_fit(&problem, answer));
    ck_assert_double_eq_tol(answer[0], 0.5, 1e-9);
    ck_assert(answer[1] > 10 && answer[1] < 100);
    problem.count = 0;
    assert_ok(logistic_fit(&problem, answer));
    ck_assert(answer[0] == 0.5 && answer[1] == 0);
}
END_TEST

/* Laplace's approximation is close where each batch has many examples for each coefficient. */
START_TEST(revising_batch_by_batch_comes_near_one_fit) {
    enum { FEW = 3, BATCHES = 4, BATCH = COUNT / BATCHES };
    logistic_problem problem = random_problem();
    problem.width = FEW;
    for (int64_t i = 0; i < COUNT; i++) {
        memmove(&features[i * FEW], &features[i * WIDTH], FEW * sizeof(double));
    }
    double whole[FEW + 1];
    assert_ok(logistic_fit(&problem, whole));
    double revised[FEW + 1] = {0};
    double evidence[(FEW + 2) * (FEW + 1)] = {0};
    double scratch[(FEW + 2) * (FEW + 1) / 2];
    for (int64_t first = 0; first < COUNT; first += BATCH) {
        logistic_problem batch = {BATCH,
                                  FEW,
                                  features + first * FEW,
                                  labels + first,
                                  weights + first,
                                  offsets + first,
                                  0,
                                  penalties,
                                  priors,
                                  0,
                                  NULL};
        assert_ok(logistic_revise(&batch, evidence, revised));
        ck_assert(logistic_is_convex(evidence, FEW, scratch));
    }
    ck_assert_double_gt(whole[0], 3);
    for (int32_t j = 0; j <= FEW; j++) {
        ck_assert_double_eq_tol(revised[j], whole[j], 0.02 * whole[0]);
    }
}
END_TEST

/* A = (2 1; 1 1) and h = (7, 4) are a mean of (3, 1) with the covariance (1 -1; -1 2). Half the
 * weight doubles that, and the change makes it (2 -2; -2 6), around the same mean. */
START_TEST(forgetting_widens_the_covariance_and_keeps_the_mean) {
    double evidence[] = {2, 1, 1, 1, 7, 4};
    const double expected[] = {0.75, 0.25, 0.25, 0.25, 2.5, 1};
    logistic_forget(evidence, 1, 0.5, 2);
    for (int32_t i = 0; i < 6; i++) {
        ck_assert_double_eq_tol(evidence[i], expected[i], 1e-12);
    }
}
END_TEST

START_TEST(nan_is_an_error) {
    logistic_problem problem = random_problem();
    features[5] = NAN;
    double answer[WIDTH + 1];
    assert_fails(logistic_fit(&problem, answer), DYNEMB_DIVERGED, "not finite");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, gradient_vanishes_at_the_answer);
    tcase_add_loop_test(tests, two_groups_give_their_log_odds, 0, 3);
    tcase_add_loop_test(tests, separable_classes_stay_finite_at_any_scale, 0, 3);
    tcase_add_test(tests, one_class_or_no_example_keeps_the_prior);
    tcase_add_test(tests, revising_batch_by_batch_comes_near_one_fit);
    tcase_add_test(tests, forgetting_widens_the_covariance_and_keeps_the_mean);
    tcase_add_test(tests, nan_is_an_error);
}
