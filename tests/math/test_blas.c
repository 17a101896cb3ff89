/* Products against plain sums, and the library's own OpenBLAS under crowds, caps and forks. */
#include "math/blas.h"
#include "math/blas_runtime.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROWS = 67, WIDTH = 70, DEPTH = 99, CROWD = MAX_BLAS_CALLERS + 44, STACK_BYTES = 1 << 20 };

/* Small integers, so that every order of summing gives the same. */
static real left[ROWS * DEPTH], right[DEPTH * WIDTH], expected[3][ROWS * WIDTH];

static void fill_factors(void) {
    for (int32_t i = 0; i < DEPTH * WIDTH; i++) {
        left[i % (ROWS * DEPTH)] = (real)(i * 7 % 11 - 5);
        right[i] = (real)(i * 5 % 13 - 6);
    }
    memset(expected, 0, sizeof expected);
    for (int32_t cell = 0; cell < ROWS * WIDTH; cell++) {
        int32_t i = cell / WIDTH;
        int32_t j = cell % WIDTH;
        for (int32_t k = 0; k < DEPTH; k++) {
            expected[0][cell] += left[i * DEPTH + k] * right[k * WIDTH + j];
            expected[1][cell] += left[i * DEPTH + k] * right[j * DEPTH + k];
            expected[2][cell] += left[k * ROWS + i] * right[k * WIDTH + j];
        }
    }
}

static bool products_are_right(void) {
    real found[3][ROWS * WIDTH];
    multiply((matrix){found[0], ROWS, WIDTH}, OVERWRITE, (matrix){left, ROWS, DEPTH},
             (matrix){right, DEPTH, WIDTH});
    multiply_by_transposed((matrix){found[1], ROWS, WIDTH}, OVERWRITE, (matrix){left, ROWS, DEPTH},
                           (matrix){right, WIDTH, DEPTH});
    multiply_transposed((matrix){found[2], ROWS, WIDTH}, OVERWRITE, (matrix){left, DEPTH, ROWS},
                        (matrix){right, DEPTH, WIDTH});
    bool is_right = true;
    for (int32_t i = 0; i < 3 * ROWS * WIDTH; i++) {
        is_right &= found[i % 3][i / 3] == expected[i % 3][i / 3];
    }
    return is_right;
}

/* A number from /proc/self/status. */
static long process_status(const char *field) {
    char text[4096] = {0};
    FILE *file = fopen("/proc/self/status", "re");
    ck_assert(file != NULL && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    return strtol(strstr(text, field) + strlen(field), NULL, 10);
}

START_TEST(products_are_right_and_start_no_thread) {
    ck_assert(products_are_right());
    ck_assert_int_eq(process_status("Threads:"), 1);
    ck_assert_str_eq(blas_setting("OPENBLAS_NUM_THREADS"), "1");
}
END_TEST

static pthread_barrier_t all_started;
static atomic_int right_answers;

/* Holding a buffer while asleep stands for a thread that is preempted inside a kernel. */
static void *crowd_in(void *unused) {
    pthread_barrier_wait(&all_started);
    atomic_int *mark = blas_take_buffer(0);
    *mark = gettid();
    usleep(2000);
    bool was_alone = *mark == gettid();
    blas_return_buffer(mark);
    right_answers += was_alone && products_are_right();
    return unused;
}

/* The second time, the address space has no room for another buffer. */
START_TEST(more_callers_than_buffers_take_turns) {
    pthread_t threads[CROWD];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_barrier_init(&all_started, NULL, CROWD + 1);
    right_answers = 0;
    for (int32_t i = 0; i < CROWD; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], &attributes, crowd_in, NULL), 0);
    }
    usleep(100000); /* a sanitizer maps memory as each thread starts */
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &before), 0);
    struct rlimit cap = {(rlim_t)(process_status("VmSize:") + 16384) * 1024, before.rlim_max};
    ck_assert_int_eq(setrlimit(RLIMIT_AS, _i == 1 ? &cap : &before), 0);
    pthread_barrier_wait(&all_started);
    for (int32_t i = 0; i < CROWD; i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &before), 0);
    ck_assert_int_eq(right_answers, CROWD);
}
END_TEST

START_TEST(a_child_forked_while_every_buffer_is_taken_does_not_wait) {
    void *taken[MAX_BLAS_CALLERS];
    for (int32_t i = 0; i < MAX_BLAS_CALLERS; i++) {
        taken[i] = blas_take_buffer(0);
    }
    pid_t child = fork();
    if (child == 0) {
        _exit(!products_are_right());
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    for (int32_t i = 0; i < MAX_BLAS_CALLERS; i++) {
        blas_return_buffer(taken[i]);
    }
}
END_TEST

START_TEST(strings_join_as_in_fortran) {
    char joined[] = "?????";
    blas_join_strings(4, joined, 1, "L", 2, "NT");
    ck_assert_str_eq(joined, "LNT ?");
    blas_join_strings(2, joined, 1, "R", 2, "UV");
    ck_assert_str_eq(joined, "RUT ?");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, fill_factors, NULL);
    tcase_add_test(tests, products_are_right_and_start_no_thread);
    tcase_add_loop_test(tests, more_callers_than_buffers_take_turns, 0, 2);
    tcase_add_test(tests, a_child_forked_while_every_buffer_is_taken_does_not_wait);
    tcase_add_test(tests, strings_join_as_in_fortran);
}
