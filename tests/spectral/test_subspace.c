#include "nn/elementwise.h"
#include "spectral/subspace.h"
#include "support/testing.h"

enum { ROWS = 200, WIDTH = 3 };

/* A diagonal matrix, whose leading eigenvectors are the axes of rows 0, 70 and 140. */
static void scale_rows(void *context, matrix basis, thread_team *team) {
    (void)context, (void)team;
    for (int64_t row = 0; row < basis.rows; row++) {
        real value = row % 70 == 0 ? 3 + (real)row / 70 : 1;
        reals_scale(matrix_row(basis, row), value, matrix_row(basis, row), basis.width);
    }
}

static void iterate(matrix basis, int32_t threads) {
    thread_team team;
    team_start(&team, threads);
    random_stream random = random_seeded(1);
    fill_uniform(basis, 1, &random);
    assert_ok(subspace_iterate(basis, 12, scale_rows, NULL, &team));
    team_stop(&team);
}

START_TEST(it_finds_an_orthonormal_basis_of_the_leading_eigenvectors) {
    real basis[ROWS][WIDTH];
    real again[ROWS][WIDTH];
    iterate((matrix){basis[0], ROWS, WIDTH}, 1);
    iterate((matrix){again[0], ROWS, WIDTH}, 3);
    ck_assert_mem_eq(basis, again, sizeof basis);
    for (int32_t i = 0; i < ROWS; i++) {
        for (int32_t j = 0; j < ROWS; j++) {
            ck_assert_double_eq_tol(reals_dot(basis[i], basis[j], WIDTH), i == j && i % 70 == 0,
                                    1e-3);
        }
    }
}
END_TEST

START_TEST(more_columns_than_rows_span_those_rows) {
    real basis[2][WIDTH];
    iterate((matrix){basis[0], 2, WIDTH}, 1);
    ck_assert_double_eq_tol(reals_dot(basis[0], basis[0], WIDTH), 1, 1e-2);
    ck_assert_double_eq_tol(reals_dot(basis[1], basis[1], WIDTH), 1, 1e-2);
    ck_assert_double_eq_tol(reals_dot(basis[0], basis[1], WIDTH), 0, 1e-2);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, it_finds_an_orthonormal_basis_of_the_leading_eigenvectors);
    tcase_add_test(tests, more_columns_than_rows_span_those_rows);
}
