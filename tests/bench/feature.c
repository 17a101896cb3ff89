/* Runs one feature through the C API, and prints its elapsed seconds and its CPU seconds.
 *
 *     feature NAME [OPTION=VALUE...]
 *
 * It works on the files that features.py leaves in the current folder. What a feature needs is made
 * ready before the clock starts. The process ends at once, so nothing is freed. */
#include "base/integers.h"
#include "dynemb.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { TOP = 10 };

static struct {
    dynemb_options *options;
    dynemb_edges *edges;
    dynemb_sequence *sequence;
    dynemb_model *model;
    int32_t node_count;
    int32_t *asked; /* the rows of the nodes to ask about */
    int64_t asked_count;
} run;

static void check(dynemb_status status) {
    if (status != DYNEMB_OK) {
        (void)fprintf(stderr, "%s\n", dynemb_last_error());
        _Exit(EXIT_FAILURE);
    }
}

static void *buffer(int64_t count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (memory == NULL) {
        abort();
    }
    return memory;
}

/* ---- Features of a table ---- */

static void read_past(void) {
    check(dynemb_edges_create(run.options, &run.edges));
    check(dynemb_edges_read(run.edges, "past.csv", run.options));
}

static void cut(void) {
    check(dynemb_sequence_create(run.edges, run.options, &run.sequence));
    dynemb_edges_free(run.edges);
}

static void read_and_cut(void) {
    read_past();
    cut();
}

static void curvature(void) {
    read_and_cut();
    int64_t count = dynemb_sequence_edge_count(run.sequence);
    double *values = buffer(count, sizeof *values);
    check(dynemb_curvature(run.sequence, run.options, NULL, NULL, values, count));
}

static void fit(void) {
    read_and_cut();
    check(dynemb_fit(run.sequence, run.options, NULL, NULL, &run.model));
}

/* ---- Features that change a model ---- */

static void load(void) {
    check(dynemb_model_load("model", &run.model));
    run.node_count = dynemb_nodes_count(dynemb_model_nodes(run.model));
}

static void load_with_nodes(const char *path) {
    load();
    run.asked = buffer(run.node_count, sizeof *run.asked);
    check(dynemb_nodes_read(dynemb_model_nodes(run.model), DYNEMB_SOURCE_SIDE, path, run.asked,
                            run.node_count, &run.asked_count));
}

static void load_with_some_nodes(void) {
    load_with_nodes("some.txt");
}

static void load_with_all_nodes(void) {
    load_with_nodes("all.txt");
}

static void load_with_next_rows(void) {
    load();
    check(dynemb_edges_create_for(run.model, run.options, &run.edges));
    check(dynemb_edges_read(run.edges, "next.csv", run.options));
}

static void save(void) {
    check(dynemb_model_save(run.model, "output"));
}

static void update(void) {
    check(dynemb_model_update(run.model, run.edges, run.options, NULL, NULL, NULL, NULL));
}

static void observe(void) {
    check(dynemb_model_observe(run.model, run.edges, run.options));
}

static void surprise(void) {
    int64_t count = dynemb_edges_count(run.edges);
    double *surprises = buffer(count, sizeof *surprises);
    check(dynemb_model_surprise(run.model, run.edges, run.options, surprises, count));
}

static void remove_nodes(void) {
    check(dynemb_model_remove(run.model, run.options, run.asked_count, run.asked));
}

/* ---- Questions ---- */

static void embed(void) {
    int64_t size = (int64_t)run.node_count * dynemb_model_width(run.model);
    check(dynemb_model_embed(run.model, buffer(size, sizeof(float)), size));
}

static void similar(void) {
    int32_t nodes[TOP];
    double similarities[TOP];
    int32_t found = 0;
    for (int64_t i = 0; i < run.asked_count; i++) {
        check(dynemb_model_similar(run.model, run.asked[i], TOP, nodes, similarities, &found));
    }
}

typedef struct {
    int64_t count;
    int32_t *sources, *targets;
    double *scores;
} link_list;

static link_list room_for_links(int64_t count) {
    return (link_list){count, buffer(count, sizeof(int32_t)), buffer(count, sizeof(int32_t)),
                       buffer(count, sizeof(double))};
}

static link_list next_pairs(void) {
    link_list pairs = room_for_links(dynemb_edges_count(run.edges));
    check(dynemb_model_find_pairs(run.model, run.options, run.edges, pairs.sources, pairs.targets,
                                  pairs.count));
    return pairs;
}

static void score(void) {
    link_list pairs = next_pairs();
    check(dynemb_model_score(run.model, run.options, pairs.count, pairs.sources, pairs.targets,
                             pairs.scores));
}

static void score_next(void) {
    link_list pairs = next_pairs();
    check(dynemb_model_score_next(run.model, run.options, NAN, pairs.count, pairs.sources,
                                  pairs.targets, pairs.scores));
}

/* With no nodes, this is for the whole network. */
static link_list predict_for(int64_t count, const int32_t *nodes) {
    link_list best = room_for_links(TOP * max64(count, 1));
    int64_t found = 0;
    check(dynemb_model_predict(run.model, run.options, TOP, count, nodes, 0, NULL, best.sources,
                               best.targets, best.scores, best.count, &found));
    best.count = found;
    return best;
}

static void predict_at_once(void) {
    predict_for(run.asked_count, run.asked);
}

static void predict_singly(void) {
    for (int64_t i = 0; i < run.asked_count; i++) {
        predict_for(1, &run.asked[i]);
    }
}

static void why(void) {
    link_list best = predict_for(run.asked_count, run.asked);
    dynemb_evidence *evidence = buffer(best.count, sizeof *evidence);
    check(dynemb_model_explain(run.model, best.count, best.sources, best.targets, evidence));
}

static void predict_next(void) {
    link_list best = room_for_links(TOP);
    int64_t found = 0;
    for (int64_t i = 0; i < run.asked_count; i++) {
        check(dynemb_model_predict_next(run.model, run.options, NAN, TOP, 1, &run.asked[i], 0, NULL,
                                        best.sources, best.targets, best.scores, TOP, &found));
    }
}

static void drift(void) {
    double *scores = buffer(run.node_count, sizeof *scores);
    int32_t *flagged = buffer(run.node_count, sizeof *flagged);
    int64_t snapshot = 0;
    check(dynemb_model_drift(run.model, run.options, scores, flagged, run.node_count, &snapshot));
}

/* ---- Timing ---- */

typedef struct {
    const char *name;
    void (*prepare)(void), (*work)(void);
} feature;

static const feature features[] = {
    {"read", NULL, read_past},
    {"cut", read_past, cut},
    {"info", NULL, read_and_cut},
    {"curvature", NULL, curvature},
    {"fit", NULL, fit},
    {"load", NULL, load},
    {"save", load, save},
    {"update", load_with_next_rows, update},
    {"observe", load_with_next_rows, observe},
    {"surprise", load_with_next_rows, surprise},
    {"remove", load_with_some_nodes, remove_nodes},
    {"embed", load, embed},
    {"similar", load_with_some_nodes, similar},
    {"score", load_with_next_rows, score},
    {"score_next", load_with_next_rows, score_next},
    {"predict", load_with_some_nodes, predict_singly},
    {"predict_all", load_with_all_nodes, predict_at_once},
    {"predict_network", load, predict_at_once},
    {"predict_next", load_with_some_nodes, predict_next},
    {"why", load_with_some_nodes, why},
    {"drift", load, drift},
};

typedef struct {
    double elapsed, cpu;
} clocks;

/* features.py counts the instructions between the two calls of getrusage. */
static clocks read_clocks(void) {
    struct rusage usage;
    struct timespec now;
    getrusage(RUSAGE_SELF, &usage);
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (clocks){(double)now.tv_sec + 1e-9 * (double)now.tv_nsec,
                    (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                        1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec)};
}

static void measure(const feature *chosen) {
    if (chosen->prepare != NULL) {
        chosen->prepare();
    }
    clocks start = read_clocks();
    chosen->work();
    clocks end = read_clocks();
    (void)printf("%g %g\n", end.elapsed - start.elapsed, end.cpu - start.cpu);
}

int main(int argc, char **argv) {
    for (int32_t i = 0; argc >= 2 && i < COUNT_OF(features); i++) {
        if (strcmp(argv[1], features[i].name) == 0) {
            check(dynemb_options_create(&run.options));
            for (char **setting = argv + 2; *setting != NULL; setting++) {
                const char *name = strsep(setting, "=");
                check(dynemb_options_set(run.options, name, *setting));
            }
            measure(&features[i]);
            return EXIT_SUCCESS;
        }
    }
    (void)fputs("usage: feature NAME [OPTION=VALUE...]\n", stderr);
    return EXIT_FAILURE;
}
