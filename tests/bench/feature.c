/* Times one feature through the C API, and prints its seconds and the process's peak megabytes.
 *
 *     feature NAME EDGES MODEL [OPTION=VALUE...]
 *
 * `fit` writes the file MODEL, and the features that need a model read it. What a feature needs is
 * not timed, but counts towards the peak. */
#include "base/integers.h"
#include "base/parallel.h"
#include "dynemb.h"
#include "stopwatch.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

enum { TOP = 10, QUERIES = 20, MOST_RUNS = 9, MEGABYTE = 1 << 20, NOTE_SIZE = 80 };

/* A feature that can be repeated gets the least time of the runs that fit in this many seconds. */
static const double PATIENCE = 0.3;

typedef struct {
    const char *edge_path, *model_path;
    dynemb_options *options;
    dynemb_edges *edges;
    dynemb_sequence *sequence;
    dynemb_model *model;
    int32_t nodes;
    double start, seconds;
    char note[NOTE_SIZE];
} bench;

static void check(dynemb_status status) {
    if (status != DYNEMB_OK) {
        (void)fprintf(stderr, "%s\n", dynemb_last_error());
        _Exit(EXIT_FAILURE);
    }
}

/* The pages are touched, so that no timed call waits for them. */
static void *buffer(int64_t count, size_t size) {
    void *memory = malloc((size_t)count * size + 1);
    if (memory == NULL) {
        abort();
    }
    return memset(memory, 1, (size_t)count * size);
}

static void start_clock(bench *run) {
    run->start = seconds_now();
}

static void stop_clock(bench *run, dynemb_status status) {
    run->seconds = seconds_now() - run->start;
    check(status);
}

/* ---- Matrix products ---- */

static atomic_int_fast64_t operations;

/* The linker sends the library's calls of cblas_sgemm here: see bench.mk. */
__typeof__(cblas_sgemm) counted_sgemm __asm__("__wrap_cblas_sgemm");
__typeof__(cblas_sgemm) plain_sgemm __asm__("__real_cblas_sgemm");

void counted_sgemm(CBLAS_ORDER order, CBLAS_TRANSPOSE a_form, CBLAS_TRANSPOSE b_form, blasint m,
                   blasint n, blasint k, float alpha, const float *a, blasint a_stride,
                   const float *b, blasint b_stride, float beta, float *c, blasint c_stride) {
    atomic_fetch_add_explicit(&operations, 2 * (int64_t)m * n * k, memory_order_relaxed);
    plain_sgemm(order, a_form, b_form, m, n, k, alpha, a, a_stride, b, b_stride, beta, c, c_stride);
}

/* Operations a second in a large product on one thread, times the threads that we use. */
static double sgemm_rate(const bench *run) {
    enum { SIDE = 1024, SIZE = SIDE * SIDE };
    const char *threads = NULL;
    check(dynemb_options_get(run->options, "threads", &threads));
    int32_t workers = team_size_for((int32_t)strtol(threads, NULL, 10));
    float *factor = buffer(SIZE, sizeof *factor);
    float *product = buffer(SIZE, sizeof *product);
    for (int32_t i = 0; i < SIZE; i++) {
        factor[i] = (float)(i % 7);
    }
    double least = 1e9;
    for (int32_t i = 0; i < MOST_RUNS; i++) {
        double start = seconds_now();
        plain_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, factor, SIDE,
                    factor, SIDE, 0, product, SIDE);
        double seconds = seconds_now() - start;
        least = seconds < least ? seconds : least;
    }
    free(factor);
    free(product);
    return 2.0 * SIZE * SIDE * workers / least;
}

/* ---- Features of a sequence ---- */

static void read_edges(bench *run) {
    check(dynemb_edges_create(run->options, &run->edges));
    check(dynemb_edges_read(run->edges, run->edge_path, run->options));
}

static void time_read(bench *run) {
    start_clock(run);
    read_edges(run);
    stop_clock(run, dynemb_sequence_create(run->edges, run->options, &run->sequence));
    dynemb_edges_free(run->edges);
}

static void time_curvature(bench *run) {
    int64_t count = dynemb_sequence_edge_count(run->sequence);
    double *values = buffer(count, sizeof *values);
    start_clock(run);
    stop_clock(run, dynemb_curvature(run->sequence, run->options, NULL, NULL, values, count));
    free(values);
}

static void time_fit(bench *run) {
    int64_t estimate = 0;
    check(dynemb_fit_memory(run->sequence, run->options, &estimate));
    start_clock(run);
    stop_clock(run, dynemb_fit(run->sequence, run->options, NULL, NULL, &run->model));
    check(dynemb_model_save(run->model, run->model_path));
    (void)snprintf(run->note, NOTE_SIZE, "estimated %d MB", (int)(estimate / MEGABYTE));
}

/* The first epoch is left out, since it includes the preparation. */
static void time_epoch(bench *run) {
    dynemb_trainer *trainer = NULL;
    check(dynemb_options_set(run->options, "epochs", "1000"));
    check(dynemb_trainer_create(run->sequence, run->options, &trainer));
    check(dynemb_trainer_step(trainer, NULL, NULL));
    operations = 0;
    int32_t epochs = 0;
    for (start_clock(run); epochs < 2 || (epochs < MOST_RUNS && run->seconds < PATIENCE);
         epochs++) {
        stop_clock(run, dynemb_trainer_step(trainer, NULL, NULL));
    }
    dynemb_trainer_free(trainer);
    double rate = (double)operations / run->seconds;
    double limit = sgemm_rate(run);
    run->seconds /= epochs;
    (void)snprintf(run->note, NOTE_SIZE, "%.0f%% of sgemm's %.0f GFLOP/s", 100 * rate / limit,
                   limit / 1e9);
}

static void time_evaluate(bench *run) {
    dynemb_report *report = NULL;
    start_clock(run);
    stop_clock(run, dynemb_evaluate(run->sequence, NULL, run->options, NULL, NULL, &report));
    dynemb_report_free(report);
}

/* ---- Features of a model ---- */

static void time_load(bench *run) {
    start_clock(run);
    stop_clock(run, dynemb_model_load(run->model_path, &run->model));
    run->nodes = dynemb_nodes_count(dynemb_model_nodes(run->model));
}

static void time_save(bench *run) {
    start_clock(run);
    stop_clock(run, dynemb_model_save(run->model, run->model_path));
}

static void time_update(bench *run) {
    read_edges(run);
    start_clock(run);
    stop_clock(run,
               dynemb_model_update(run->model, run->edges, run->options, NULL, NULL, NULL, NULL));
}

static void time_embed(bench *run) {
    int64_t size = (int64_t)run->nodes * dynemb_model_width(run->model);
    float *vectors = buffer(size, sizeof *vectors);
    start_clock(run);
    stop_clock(run, dynemb_model_embed(run->model, vectors, size));
    free(vectors);
}

/* Scores each row of EDGES, so that a hub is asked about as often as it occurs. */
static void time_score(bench *run) {
    read_edges(run);
    int64_t count = dynemb_edges_count(run->edges);
    int32_t named = dynemb_nodes_count(dynemb_edges_nodes(run->edges));
    const char **names = buffer(named, sizeof *names);
    int32_t *rows = buffer(named, sizeof *rows);
    int32_t *ends = buffer(2 * count, sizeof *ends);
    double *scores = buffer(count, sizeof *scores);
    check(dynemb_nodes_names(dynemb_edges_nodes(run->edges), names, named));
    check(dynemb_edges_pairs(run->edges, ends, ends + count, count));
    (void)dynemb_nodes_find(dynemb_model_nodes(run->model), DYNEMB_SOURCE_SIDE, named, names, rows);
    for (int64_t i = 0; i < 2 * count; i++) {
        ends[i] = rows[ends[i]];
    }
    start_clock(run);
    stop_clock(run,
               dynemb_model_score(run->model, run->options, count, ends, ends + count, scores));
    dynemb_edges_free(run->edges);
    free(names);
    free(rows);
    free(ends);
    free(scores);
}

static dynemb_status predict(const bench *run, const int32_t *node) {
    int32_t sources[TOP];
    int32_t targets[TOP];
    double scores[TOP];
    int64_t found = 0;
    return dynemb_model_predict(run->model, run->options, TOP, node != NULL, node, 0, NULL, sources,
                                targets, scores, TOP, &found);
}

static dynemb_status similar(const bench *run, const int32_t *node) {
    int32_t nodes[TOP];
    double similarities[TOP];
    int32_t found = 0;
    return dynemb_model_similar(run->model, *node, TOP, nodes, similarities, &found);
}

/* The mean time of a question about one node. */
static void time_queries(bench *run, dynemb_status (*ask)(const bench *, const int32_t *)) {
    start_clock(run);
    for (int64_t i = 0; i < QUERIES; i++) {
        int32_t node = (int32_t)(i * run->nodes / QUERIES);
        stop_clock(run, ask(run, &node));
    }
    run->seconds /= QUERIES;
}

static void time_predict_node(bench *run) {
    time_queries(run, predict);
}

static void time_predict_network(bench *run) {
    start_clock(run);
    stop_clock(run, predict(run, NULL));
}

static void time_similar(bench *run) {
    time_queries(run, similar);
}

static void time_drift(bench *run) {
    double *scores = buffer(run->nodes, sizeof *scores);
    int32_t *flagged = buffer(run->nodes, sizeof *flagged);
    int64_t snapshot = 0;
    start_clock(run);
    stop_clock(
        run, dynemb_model_drift(run->model, run->options, scores, flagged, run->nodes, &snapshot));
    free(scores);
    free(flagged);
}

typedef struct {
    const char *name;
    void (*prepare)(bench *), (*time)(bench *);
    int32_t most_runs;
} feature;

/* A repeated read, load or save of a small input would get its memory back already mapped, and so
 * seem cheaper than it is. */
static const feature features[] = {
    {"read", NULL, time_read, 1},
    {"curvature", time_read, time_curvature, MOST_RUNS},
    {"fit", time_read, time_fit, 1},
    {"epoch", time_read, time_epoch, 1},
    {"evaluate", time_read, time_evaluate, 1},
    {"load", NULL, time_load, 1},
    {"save", time_load, time_save, 1},
    {"update", time_load, time_update, 1},
    {"embed", time_load, time_embed, MOST_RUNS},
    {"score", time_load, time_score, MOST_RUNS},
    {"predict-node", time_load, time_predict_node, MOST_RUNS},
    {"predict-network", time_load, time_predict_network, MOST_RUNS},
    {"similar", time_load, time_similar, MOST_RUNS},
    {"drift", time_load, time_drift, MOST_RUNS},
};

static void measure(bench *run, const feature *chosen) {
    if (chosen->prepare != NULL) {
        chosen->prepare(run);
    }
    double least = 0;
    double spent = 0;
    for (int32_t i = 0; i < chosen->most_runs && spent < PATIENCE; i++) {
        run->seconds = 0;
        double start = seconds_now();
        chosen->time(run);
        spent += seconds_now() - start;
        least = i == 0 || run->seconds < least ? run->seconds : least;
    }
    print_cost(least, RUSAGE_SELF, run->note);
}

int main(int argc, char **argv) {
    for (int32_t i = 0; argc >= 4 && i < COUNT_OF(features); i++) {
        if (strcmp(argv[1], features[i].name) == 0) {
            bench run = {.edge_path = argv[2], .model_path = argv[3]};
            check(dynemb_options_create(&run.options));
            for (char **setting = argv + 4; *setting != NULL; setting++) {
                const char *name = strsep(setting, "=");
                check(dynemb_options_set(run.options, name, *setting));
            }
            measure(&run, &features[i]);
            return EXIT_SUCCESS;
        }
    }
    (void)fputs("usage: feature NAME EDGES MODEL [OPTION=VALUE...]\n", stderr);
    return EXIT_FAILURE;
}
