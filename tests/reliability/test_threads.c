/* Readers on one model, fits side by side, and a forked child all give the results of one thread.
 * `make tsan` runs this again. */
#include "reliability/tiny.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4 };

static const planted_network SHAPE = {.nodes = 200, .snapshots = 4, .degree = 4};

/* Wide enough that products take several tiles. */
static dynemb_options *wide_options(int32_t design, const char *threads) {
    dynemb_options *options = tiny_options(design, design == 0 ? "dims=72,16,16" : "dims=72");
    assert_ok(dynemb_options_set(options, "threads", threads));
    return options;
}

/* Check's assertions belong to the main thread, so the others only record. */
typedef struct {
    const dynemb_sequence *sequence;
    const dynemb_options *options;
    const dynemb_edges *later;
    const dynemb_model *model;
    dynemb_status status;
    answers given;
} errand;

static void *read_model(void *argument) {
    errand *task = argument;
    int64_t size = 0;
    task->status = dynemb_model_to_bytes(task->model, NULL, 0, &size);
    if (task->status == DYNEMB_OK) {
        task->status = ask_everything(task->model, task->options, &task->given);
    }
    return NULL;
}

static void *fit_update_and_read(void *argument) {
    errand *task = argument;
    dynemb_model *model = NULL;
    task->status = dynemb_fit(task->sequence, task->options, NULL, NULL, &model);
    if (task->status == DYNEMB_OK) {
        task->status =
            dynemb_model_update(model, task->later, task->options, NULL, NULL, NULL, NULL);
    }
    if (task->status == DYNEMB_OK) {
        task->status = ask_everything(model, task->options, &task->given);
    }
    dynemb_model_free(model);
    return NULL;
}

static dynemb_sequence *sequence;
static dynemb_edges *later;

static void make_inputs(void) {
    sequence = network_planted(SHAPE);
    later = later_rows(SHAPE.snapshots);
}

static void free_inputs(void) {
    dynemb_sequence_free(sequence);
    dynemb_edges_free(later);
}

static uint32_t result_alone(void *(*run)(void *), int32_t design, const dynemb_model *model) {
    dynemb_options *options = wide_options(design, "1");
    errand task = {sequence, options, later, .model = model};
    run(&task);
    assert_ok(task.status);
    ck_assert(task.given.is_sound);
    dynemb_options_free(options);
    return task.given.checksum;
}

/* The lone run comes last, so that it cannot fill a cache for the others. */
static void check_side_by_side(void *(*run)(void *), int32_t design, const dynemb_model *model) {
    dynemb_options *options = wide_options(design, "2");
    pthread_t threads[THREADS];
    errand tasks[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        tasks[i] = (errand){sequence, options, later, .model = model};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run, &tasks[i]), 0);
    }
    for (int32_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    uint32_t expected = result_alone(run, design, model);
    for (int32_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(tasks[i].status, DYNEMB_OK);
        ck_assert_uint_eq(tasks[i].given.checksum, expected);
    }
    dynemb_options_free(options);
}

START_TEST(many_readers_share_one_model) {
    dynemb_model *model = tiny_model(_i, SHAPE);
    check_side_by_side(read_model, _i, model);
    dynemb_model_free(model);
}
END_TEST

START_TEST(fits_run_side_by_side) {
    check_side_by_side(fit_update_and_read, _i, NULL);
}
END_TEST

/* The wait status of a child that runs the errand and compares its result. */
static int run_in_a_child(void *(*run)(void *), errand task) {
    pid_t child = fork();
    if (child == 0) {
        uint32_t expected = task.given.checksum;
        (void)signal(SIGALRM, SIG_DFL);
        alarm(60);
        run(&task);
        _exit(task.status != DYNEMB_OK || task.given.checksum != expected);
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}

START_TEST(a_forked_child_fits_as_its_parent_did) {
    dynemb_options *options = wide_options(_i, "2");
    errand task = {sequence, options, .later = later};
    fit_update_and_read(&task);
    assert_ok(task.status);
    ck_assert_int_eq(run_in_a_child(fit_update_and_read, task), 0);
    dynemb_options_free(options);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_inputs, free_inputs);
    tcase_add_loop_test(tests, many_readers_share_one_model, 0, MODELS);
    tcase_add_loop_test(tests, fits_run_side_by_side, 0, MODELS);
    tcase_add_loop_test(tests, a_forked_child_fits_as_its_parent_did, 0, MODELS);
}
