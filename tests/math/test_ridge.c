#include "math/ridge.h"
#include "nn/elementwise.h"
#include "support/testing.h"

enum { ROWS = 90, INPUTS = 7, TARGETS = 3 };

/* At the minimum, X'(Y - X W) = penalty W. One input and one target are all zeros. */
START_TEST(the_solution_meets_the_normal_equations) {
    real x[ROWS][INPUTS] = {{0}};
    real y[ROWS][TARGETS] = {{0}};
    real w[INPUTS][TARGETS];
    random_stream random = random_seeded(1);
    for (int32_t row = 0; row < ROWS; row++) {
        fill_uniform((matrix){x[row], 1, INPUTS - 1}, 1, &random);
        fill_uniform((matrix){y[row], 1, TARGETS - 1}, 1, &random);
    }
    assert_ok(ridge_regression((matrix){w[0], INPUTS, TARGETS}, (matrix){x[0], ROWS, INPUTS},
                               (matrix){y[0], ROWS, TARGETS}, 5));
    for (int32_t i = 0; i < INPUTS; i++) {
        for (int32_t j = 0; j < TARGETS; j++) {
            double sum = 0;
            for (int32_t row = 0; row < ROWS; row++) {
                double residual = y[row][j];
                for (int32_t k = 0; k < INPUTS; k++) {
                    residual -= x[row][k] * w[k][j];
                }
                sum += x[row][i] * residual;
            }
            ck_assert_double_eq_tol(sum, 5 * w[i][j], 1e-3);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_solution_meets_the_normal_equations);
}
