#include "store/archive.h"
#include "support/testing.h"

static real numbers[] = {1, 2, 3, 4, 5, 6};
static real unsound[] = {1, INFINITY};

static archive sample(void) {
    archive store = {0};
    archive_put_matrix(&store, "numbers", (matrix){numbers, 2, 3});
    archive_put(&store, "unsound", TENSOR_REAL, 1, 2, unsound);
    archive_put_integer(&store, "count", -7);
    archive_put_double(&store, "third", 1.0 / 3);
    archive_put_double(&store, "undefined", NAN);
    return store;
}

START_TEST(what_is_put_comes_back) {
    archive store = sample();
    memory_pool pool = {0};
    int64_t rows = ANY_ROWS;
    ck_assert_ptr_eq(archive_get(&store, "numbers", TENSOR_REAL, &rows, 3), numbers);
    ck_assert_int_eq(rows, 2);
    matrix copy = matrix_take(&pool, 2, 3);
    archive_read_matrix(&store, "numbers", copy);
    ck_assert_mem_eq(copy.data, numbers, sizeof numbers);
    ck_assert_int_eq(archive_get_integer(&store, "count", -7, 0), -7);
    ck_assert_double_eq(archive_get_double(&store, "third"), 1.0 / 3);
    assert_ok(store.status);
    pool_release(&pool);
    archive_release(&store);
}
END_TEST

/* Makes one wrong request, and gives the name in it. */
static const char *ask_wrongly(archive *store, int32_t which) {
    switch (which) {
    case 0:
        ck_assert_ptr_null(archive_get(store, "numbers", TENSOR_I32, &(int64_t){2}, 3));
        return "numbers";
    case 1:
        ck_assert_ptr_null(archive_get(store, "numbers", TENSOR_REAL, &(int64_t){3}, 3));
        return "numbers";
    case 2:
        ck_assert_ptr_null(archive_get(store, "numbers", TENSOR_REAL, &(int64_t){ANY_ROWS}, 2));
        return "numbers";
    case 3:
        ck_assert_ptr_null(archive_borrow_matrix(store, "unsound", 1, 2).data);
        return "unsound";
    case 4:
        ck_assert_int_eq(archive_get_integer(store, "count", 1, 9), 1);
        return "count";
    case 5:
        ck_assert_double_eq(archive_get_double(store, "undefined"), 0);
        return "undefined";
    default:
        ck_assert_str_eq(archive_get_text(store, "absent"), "");
        return "absent";
    }
}

START_TEST(the_first_failure_sticks) {
    archive store = sample();
    const char *name = ask_wrongly(&store, _i);
    ck_assert_double_eq(archive_get_double(&store, "third"), 0);
    ck_assert(!archive_require(&store, true, "later"));
    assert_fails(store.status, DYNEMB_BAD_MODEL, name);
    archive_release(&store);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, what_is_put_comes_back);
    tcase_add_loop_test(tests, the_first_failure_sticks, 0, 7);
}
