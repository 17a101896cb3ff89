/* Times a live service: live FILE [OPTION=VALUE...]
 *
 * Fits a model on the first 70% of a table that is in order of time. Each later event is then
 * observed alone, and its pair is looked up and scored. Prints microseconds of the
 * thread's processor time, so that other work on the machine adds no pause. */
#include "graph/edges.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_SCORED = 100000 }; /* events past these are only observed */

static void check(dynemb_status status) {
    if (status != DYNEMB_OK) {
        (void)fprintf(stderr, "%s\n", dynemb_last_error());
        exit(1); /* NOLINT(concurrency-mt-unsafe): one thread */
    }
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_spread(const char *name, double *seconds, int64_t count) {
    qsort(seconds, (size_t)count, sizeof *seconds, compare);
    (void)printf("%s\t%lld\t%.1f\t%.1f\t%.0f\n", name, (long long)count, 1e6 * seconds[count / 2],
                 1e6 * seconds[count * 99 / 100], 1e6 * seconds[count - 1]);
}

static dynemb_model *fit_on(const dynemb_edges *table, int64_t count,
                            const dynemb_options *options) {
    dynemb_edges *first = NULL;
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    check(dynemb_edges_create(options, &first));
    for (const edge_row *row = table->rows; row < table->rows + count; row++) {
        const char *source = nodes_name(table->nodes, row->source);
        const char *target = nodes_name(table->nodes, row->target);
        check(dynemb_edges_add(first, 1, &source, &target, &row->time, NULL, &row->weight));
    }
    check(dynemb_sequence_create(first, options, &sequence));
    check(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(first);
    return model;
}

static void score(const dynemb_model *model, const char *source, const char *target) {
    int32_t rows[2];
    double probability = 0;
    check(dynemb_nodes_find(dynemb_model_nodes(model), DYNEMB_SOURCE_SIDE, 1, &source, &rows[0]));
    check(dynemb_nodes_find(dynemb_model_nodes(model), DYNEMB_TARGET_SIDE, 1, &target, &rows[1]));
    check(dynemb_model_score_next(model, NULL, NAN, 1, &rows[0], &rows[1], &probability));
}

static void serve(dynemb_model *model, const dynemb_edges *table, int64_t first) {
    int64_t count = table->count - first;
    int64_t scored = count < MOST_SCORED ? count : MOST_SCORED;
    double *observing = memory_zeroed(count + scored, sizeof *observing);
    check(observing != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY);
    double *both = observing + count;
    for (int64_t i = 0; i < count; i++) {
        const edge_row *row = &table->rows[first + i];
        const char *source = nodes_name(table->nodes, row->source);
        const char *target = nodes_name(table->nodes, row->target);
        double start = seconds_now();
        check(
            dynemb_model_observe_names(model, NULL, 1, &source, &target, &row->time, &row->weight));
        observing[i] = seconds_now() - start;
        if (i < scored) {
            score(model, source, target);
            both[i] = seconds_now() - start;
        }
    }
    (void)printf("step\tevents\tp50\tp99\tworst\n");
    print_spread("observe", observing, count);
    print_spread("observe and score", both, scored);
    free(observing);
}

int main(int count, char **arguments) {
    if (count < 2) {
        (void)fprintf(stderr, "usage: live FILE [OPTION=VALUE...]\n");
        return 2;
    }
    dynemb_options *options = NULL;
    check(dynemb_options_create(&options));
    for (int i = 2; i < count; i++) {
        char *value = strchr(arguments[i], '=');
        if (value != NULL) {
            *value++ = '\0';
        }
        check(dynemb_options_set(options, arguments[i], value != NULL ? value : "true"));
    }
    dynemb_edges *table = NULL;
    check(dynemb_edges_create(options, &table));
    check(dynemb_edges_read(table, arguments[1], options));
    dynemb_model *model = fit_on(table, table->count * 7 / 10, options);
    serve(model, table, table->count * 7 / 10);
    dynemb_model_free(model);
    dynemb_edges_free(table);
    dynemb_options_free(options);
    return 0;
}
