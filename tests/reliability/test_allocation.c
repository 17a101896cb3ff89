/* Fails each allocation, and each start of a thread, in turn. The linker sends the calls of the
 * library, zlib and Jansson here (see tests/fuzz/fuzz.mk). */
#include "reliability/tiny.h"
#include "table/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <zlib.h>

/* The call that finds a countdown at 1 fails. */
static atomic_long allocations_left, threads_left, live_blocks;

static bool is_due(atomic_long *countdown) {
    return atomic_fetch_sub(countdown, 1) == 1;
}

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl*): the linker dictates these names. */
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(realloc) __real_realloc, __wrap_realloc;
__typeof__(free) __real_free, __wrap_free;
__typeof__(strdup) __wrap_strdup;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

void *__wrap_malloc(size_t size) {
    return is_due(&allocations_left) ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return is_due(&allocations_left) ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (block == NULL) {
        return __wrap_malloc(size);
    }
    return is_due(&allocations_left) ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
    live_blocks -= block != NULL;
    __real_free(block);
}

char *__wrap_strdup(const char *text) {
    char *copy = __wrap_malloc(strlen(text) + 1);
    return copy != NULL ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    return is_due(&threads_left) ? EAGAIN
                                 : __real_pthread_create(thread, attributes, run, argument);
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl*) */

/* The handles of one job. A step changes them, or folds what it was told into `outputs`. */
typedef struct {
    dynemb_options *options;
    dynemb_edges *edges, *later;
    dynemb_sequence *sequence;
    dynemb_trainer *trainer;
    dynemb_model *model;
    uLong outputs;
} job;

typedef dynemb_status (*step)(job *work);

static char stored_model[PATH_MAX];

static void fold(job *work, const void *bytes, int64_t size) {
    work->outputs = crc32_z(work->outputs, bytes, (size_t)size);
}

static dynemb_status create_options(job *work) {
    (void)work;
    dynemb_options *options = NULL;
    dynemb_status status = dynemb_options_create(&options);
    dynemb_options_free(options);
    return status;
}

static dynemb_status create_edges(job *work) {
    return dynemb_edges_create(work->options, &work->edges);
}

static dynemb_status read_edges(job *work) {
    return dynemb_edges_read(work->edges, "edges.gz", work->options);
}

static dynemb_status add_edges(job *work) {
    return dynemb_edges_add_columns(
        work->edges, work->options, 1, (int32_t[]){DYNEMB_TEXT, DYNEMB_INT64, DYNEMB_TEXT, 0, 0},
        (const void *[]){(const char *[]){"x"}, (int64_t[]){1}, (const char *[]){"1"}, NULL, NULL});
}

static dynemb_status read_features(job *work) {
    return dynemb_edges_read_features(work->edges, "features");
}

static dynemb_status cut(job *work) {
    return dynemb_sequence_create(work->edges, work->options, &work->sequence);
}

static dynemb_status measure(job *work) {
    double curvatures[128];
    int64_t bytes = 0;
    dynemb_status status = dynemb_fit_memory(work->sequence, work->options, &bytes);
    if (status == DYNEMB_OK) {
        status = dynemb_curvature(work->sequence, work->options, NULL, NULL, curvatures, 128);
    }
    if (status == DYNEMB_OK) {
        fold(work, curvatures, 8 * dynemb_sequence_edge_count(work->sequence));
    }
    return status;
}

static dynemb_status fit(job *work) {
    return dynemb_fit(work->sequence, work->options, NULL, NULL, &work->model);
}

static dynemb_status ask(job *work) {
    answers given;
    dynemb_status status = ask_everything(work->model, work->options, &given);
    fold(work, &given.checksum, status == DYNEMB_OK ? sizeof given.checksum : 0);
    return status;
}

static dynemb_status update(job *work) {
    return dynemb_model_update(work->model, work->later, work->options, NULL, NULL, NULL, NULL);
}

/* New nodes and an old event, and then the next period. */
static dynemb_status observe(job *work) {
    return dynemb_model_observe_ids(work->model, work->options, 4, (int64_t[]){1, 77, 4, 2},
                                    (int64_t[]){76, 3, 9, 5}, (double[]){35, 35, 12, 41}, NULL);
}

static dynemb_status find_surprises(job *work) {
    double surprises[1024];
    dynemb_status status =
        dynemb_model_surprise(work->model, work->later, work->options, surprises, 1024);
    if (status == DYNEMB_OK) {
        fold(work, surprises, dynemb_edges_count(work->later) * (int64_t)sizeof(double));
    }
    return status;
}

static dynemb_status explain(job *work) {
    dynemb_evidence evidence;
    dynemb_status status =
        dynemb_model_explain(work->model, 1, (int32_t[]){0}, (int32_t[]){1}, &evidence);
    if (status == DYNEMB_OK) {
        fold(work, &evidence, sizeof evidence);
    }
    return status;
}

static dynemb_status update_within_period(job *work) {
    dynemb_status status = dynemb_options_set(work->options, "until", "39");
    status = status == DYNEMB_OK ? dynemb_options_set(work->options, "batch", "later") : status;
    return status == DYNEMB_OK ? update(work) : status;
}

static dynemb_status update_with_no_rows(job *work) {
    return dynemb_model_update(work->model, NULL, work->options, NULL, NULL, NULL, NULL);
}

static dynemb_status load_format_1(job *work) {
    return dynemb_model_load(stored_model, &work->model);
}

static dynemb_status remove_node(job *work) {
    int32_t node = -1;
    int64_t count = 0;
    dynemb_status status =
        dynemb_nodes_read(dynemb_model_nodes(work->model), 0, "removed", &node, 1, &count);
    return status == DYNEMB_OK ? dynemb_model_remove(work->model, work->options, 1, &node) : status;
}

static dynemb_status look_up(job *work) {
    dynemb_nodes *listed = NULL;
    dynemb_edges *pairs = NULL;
    int32_t rows[2] = {0};
    dynemb_status status = dynemb_nodes_read_names(dynemb_model_nodes(work->model), work->options,
                                                   DYNEMB_EITHER_SIDE, "removed", &listed);
    if (status == DYNEMB_OK) {
        status = dynemb_edges_create_for(work->model, NULL, &pairs);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_model_find_pairs(work->model, NULL, pairs, rows, rows, 0);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_rank(2, (double[]){1, 2}, rows);
    }
    dynemb_edges_free(pairs);
    dynemb_nodes_free(listed);
    return status;
}

static dynemb_status export_vectors(job *work) {
    return dynemb_model_export(work->model, "vectors.npy", 1);
}

static dynemb_status save_model(job *work) {
    return dynemb_model_save(work->model, "model");
}

static dynemb_status load_model(job *work) {
    dynemb_model *old = work->model;
    dynemb_status status = dynemb_model_load("model", &work->model);
    dynemb_model_free(work->model != old ? old : NULL);
    return status;
}

static dynemb_status create_trainer(job *work) {
    dynemb_trainer *old = work->trainer;
    dynemb_status status = dynemb_trainer_create(work->sequence, work->options, &work->trainer);
    dynemb_trainer_free(work->trainer != old ? old : NULL);
    return status;
}

static dynemb_status train_once(job *work) {
    return dynemb_trainer_step(work->trainer, NULL, NULL);
}

static dynemb_status save_trainer(job *work) {
    return dynemb_trainer_save(work->trainer, "checkpoint");
}

static dynemb_status resume(job *work) {
    return dynemb_trainer_resume(work->trainer, "checkpoint");
}

static dynemb_status train(job *work) {
    return dynemb_trainer_run(work->trainer, NULL, NULL);
}

static dynemb_status take_model(job *work) {
    return dynemb_trainer_model(work->trainer, &work->model);
}

static dynemb_status evaluate(job *work) {
    dynemb_report *report = NULL;
    double values[256];
    dynemb_status status =
        dynemb_evaluate(work->sequence, work->later, work->options, NULL, NULL, &report);
    if (status == DYNEMB_OK) {
        status = dynemb_report_rows(report, (int64_t[256]){0}, (const char *[256]){0},
                                    (const char *[256]){0}, values, 256);
        fold(work, values, status == DYNEMB_OK ? 8 * dynemb_report_count(report) : 0);
    }
    dynemb_report_free(report);
    return status;
}

/* Reads a table that needs every optional step, as the model would. */
static dynemb_status read_odd_table(job *work) {
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    int32_t count = 0;
    const char *names[2];
    dynemb_status status = dynemb_edges_create_for(work->model, work->options, &edges);
    status = status == DYNEMB_OK ? dynemb_edges_read(edges, "odd", work->options) : status;
    status = status == DYNEMB_OK ? dynemb_edges_read_features(edges, "named") : status;
    if (status == DYNEMB_OK) {
        status = dynemb_nodes_lookalikes(edges->nodes, &count, &names[0], &names[1]);
    }
    status = status == DYNEMB_OK ? dynemb_sequence_create(edges, work->options, &sequence) : status;
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    return status;
}

static dynemb_status read_labels(job *work) {
    return dynemb_edges_read_labels(work->later, "labels");
}

#define PREPARE create_options, create_edges, read_edges, add_edges, read_features, cut

static const struct {
    int32_t design;
    const char *settings;
    step steps[16];
} jobs[] = {
    {0, "", {PREPARE, measure, fit, ask, update, remove_node, save_model, load_model}},
    {1,
     "",
     {PREPARE, fit, ask, look_up, update, remove_node, export_vectors, save_model, load_model}},
    {0,
     "epochs=auto directed=true",
     {PREPARE, fit, observe, find_surprises, explain, ask, update_with_no_rows}},
    {0, "epochs=auto", {PREPARE, fit, update_within_period, ask}},
    {0, "", {PREPARE, load_format_1}},
    {0,
     "epochs=0 missing=skip encoding=latin1",
     {create_edges, read_edges, read_features, cut, fit, read_odd_table}},
    {1, "task=next epochs=0 directed=true", {PREPARE, evaluate}},
    {2, "epochs=1", {PREPARE, fit}},
    {3, "epochs=1", {PREPARE, fit}},
    {0,
     "epochs=auto max_epochs=2 update_epochs=1",
     {PREPARE, create_trainer, train_once, save_trainer, create_trainer, resume, train,
      take_model}},
    {1,
     "epochs=auto max_epochs=2 update_epochs=1",
     {PREPARE, create_trainer, train_once, save_trainer, create_trainer, resume, train,
      take_model}},
    {1, "last=1 epochs=0", {PREPARE, evaluate}},
    {1, "task=classify epochs=0 series=1", {PREPARE, read_labels, evaluate}},
    {1, "task=reconstruct epochs=0 series=1", {PREPARE, evaluate}},
    {1, "task=hidden epochs=0 series=1", {PREPARE, evaluate}},
};

/* Twelve nodes over three and a half periods of ten seconds. */
static void write_inputs(void) {
    gzFile edges = gzopen("edges.gz", "wb");
    FILE *labels = fopen("labels", "w");
    ck_assert(edges != NULL && labels != NULL);
    (void)gzprintf(edges, "source,target,time\n");
    for (int32_t i = 0; i < 70; i++) {
        (void)gzprintf(edges, "%d,%d,%d\n", i % 12, (i + 1 + i * i / 7 % 4) % 12, i / 2);
    }
    for (int32_t node = 0; node < 12; node++) {
        (void)fprintf(labels, "%d %d\n", node, node % 2);
    }
    ck_assert(gzclose(edges) == Z_OK && fclose(labels) == 0);
    save_bytes("features", "1 0.5 2\n2 1 3\n", 14);
    static const char odd[] = "user,item,time\n1,2,1970-01-01T00:00Z\n3,NULL,1970-01-01\n"
                              "4,5,1970-01-01T01:01+01\n";
    save_bytes("odd", odd, strlen(odd));
    save_bytes("named", "user,x,y\n1,2,3\n", 15);
    save_bytes("removed", "3\n", 2);
}

static job start_job(int32_t index) {
    job work = {.options = tiny_options(jobs[index].design, jobs[index].settings)};
    assert_ok(dynemb_options_set(work.options, "every", "10"));
    bool takes_labels = strstr(jobs[index].settings, "classify") != NULL;
    work.later = new_edges(takes_labels ? "bipartite=true" : "");
    if (!takes_labels) {
        assert_ok(dynemb_edges_add_ids(work.later, 2, (int64_t[]){1, 2}, (int64_t[]){99, 5},
                                       (double[]){38, 44}, NULL, NULL));
    }
    return work;
}

static uLong finish_job(job *work) {
    if (work->model != NULL) {
        model_file file = file_of(work->model);
        fold(work, file.bytes, file.size);
        free(file.bytes);
    }
    dynemb_options_free(work->options);
    dynemb_edges_free(work->edges);
    dynemb_edges_free(work->later);
    dynemb_sequence_free(work->sequence);
    dynemb_trainer_free(work->trainer);
    dynemb_model_free(work->model);
    return work->outputs;
}

static int32_t open_files(void) {
    int32_t count = 0;
    for (int file = 0; file < 64; file++) {
        count += fcntl(file, F_GETFD) >= 0;
    }
    return count;
}

/* The work grows as the square of a step's allocations, so a sanitized build fails a sample. */
#ifdef __SANITIZE_ADDRESS__
enum { STRIDE = 5 };
#else
enum { STRIDE = 1 };
#endif

/* Tries the step on the same handles, with more allocations allowed each time, until it works. */
static void take_step_through_failures(step next, job *work, int32_t position) {
    for (int64_t failures = 0;; failures += STRIDE) {
        allocations_left = failures + 1;
        dynemb_status status = next(work);
        bool has_failed = atomic_exchange(&allocations_left, 0) <= 0;
        if (status == DYNEMB_OK && !has_failed) {
            return;
        }
        if (!has_failed || status != DYNEMB_NO_MEMORY || !strstr(dynemb_last_error(), "memory")) {
            ck_abort_msg("step %d, allocation %lld: status %d, %s", position,
                         (long long)failures + 1, status, dynemb_last_error());
        }
    }
}

START_TEST(each_failed_allocation_is_an_error_that_leaks_and_changes_nothing) {
    write_inputs();
    job plain = start_job(_i);
    for (const step *next = jobs[_i].steps; *next != NULL; next++) {
        assert_ok((*next)(&plain));
    }
    uLong expected = finish_job(&plain);
    long blocks = live_blocks;
    int32_t files = open_files();
    job work = start_job(_i);
    for (int32_t i = 0; jobs[_i].steps[i] != NULL; i++) {
        /* The steps before `fit` are alike in every job. */
        if (_i > 0 && i < COUNT_OF(((step[]){PREPARE}))) {
            assert_ok(jobs[_i].steps[i](&work));
        } else {
            take_step_through_failures(jobs[_i].steps[i], &work, i);
        }
    }
    ck_assert_uint_eq(finish_job(&work), expected);
    long leaked = live_blocks - blocks;
    ck_assert_int_eq(leaked, 0);
    ck_assert_int_eq(open_files(), files);
}
END_TEST

/* Later threads of the same call do start, so each place that starts one is tried in turn. */
START_TEST(a_thread_that_cannot_start_changes_no_result) {
    planted_network shape = {.nodes = 150, .snapshots = 3, .degree = 4};
    dynemb_model *alone = tiny_model(_i, shape);
    model_file expected = file_of(alone);
    dynemb_sequence *sequence = network_planted(shape);
    dynemb_options *options = tiny_options(_i, "threads=3");
    int32_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        dynemb_model *model = NULL;
        threads_left = failures + 1;
        assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
        has_failed = atomic_exchange(&threads_left, 0) <= 0;
        ck_assert(saves_as(model, expected));
        dynemb_model_free(model);
    }
    ck_assert_int_gt(failures, 0);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
    dynemb_model_free(alone);
    free(expected.bytes);
}
END_TEST

void add_tests(TCase *tests) {
    if (realpath("tests/stored/format1-removal.dynemb", stored_model) == NULL) {
        abort();
    }
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, each_failed_allocation_is_an_error_that_leaks_and_changes_nothing, 0,
                        COUNT_OF(jobs));
    tcase_add_loop_test(tests, a_thread_that_cannot_start_changes_no_result, 0, MODELS);
}
