/* `dynemb evaluate`: the report, with a row for each snapshot and method and a column for each
 * measure. */
#include "cli.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { KEY_COLUMNS = 2, MAX_MEASURES = MAX_COLUMNS - KEY_COLUMNS, MEAN = -1, LABEL_SIZE = 24 };

typedef struct {
    int64_t rows;
    int64_t *snapshots;
    const char **methods;
    int32_t measure_count;
    const char *measures[MAX_MEASURES];
    double *values[MAX_MEASURES]; /* NaN where a measure could not be taken */
} wide_report;

/* The report keeps a snapshot's rows together, so only the newest rows can match. */
static int64_t find_row(wide_report *wide, int64_t snapshot, const char *method) {
    for (int64_t row = wide->rows - 1; row >= 0 && wide->snapshots[row] == snapshot; row--) {
        if (strcmp(wide->methods[row], method) == 0) {
            return row;
        }
    }
    wide->snapshots[wide->rows] = snapshot;
    wide->methods[wide->rows] = method;
    return wide->rows++;
}

static int32_t find_measure(wide_report *wide, const char *measure) {
    int32_t position = 0;
    while (position < wide->measure_count && strcmp(wide->measures[position], measure) != 0) {
        position++;
    }
    if (position == wide->measure_count && position < MAX_MEASURES) {
        wide->measures[wide->measure_count++] = measure;
    }
    return position;
}

/* By the method and snapshot that has the most of them, so that a measure which the first snapshot
 * lacks keeps its place. */
static void order_measures(wide_report *wide, const char *const *measures, int64_t count) {
    int64_t first = 0;
    int64_t most = 0;
    for (int64_t i = 0, start = 0; i < count; i++) {
        if (wide->snapshots[i] != wide->snapshots[start] ||
            strcmp(wide->methods[i], wide->methods[start]) != 0) {
            start = i;
        }
        if (i + 1 - start > most) {
            first = start;
            most = i + 1 - start;
        }
    }
    for (int64_t i = first; i < first + most; i++) {
        find_measure(wide, measures[i]);
    }
}

static dynemb_status widen_report(job *work, wide_report *wide) {
    int64_t count = dynemb_report_count(work->report);
    wide->snapshots = job_take(work, count, sizeof *wide->snapshots);
    wide->methods = job_take(work, count, sizeof *wide->methods);
    const char **measures = job_take(work, count, sizeof *measures);
    double *values = job_take(work, count, sizeof *values);
    double *cells = job_take(work, count * MAX_MEASURES, sizeof *cells);
    for (int64_t i = 0; i < count * MAX_MEASURES; i++) {
        cells[i] = NAN;
    }
    for (int32_t measure = 0; measure < MAX_MEASURES; measure++) {
        wide->values[measure] = cells + measure * count;
    }
    dynemb_status status =
        dynemb_report_rows(work->report, wide->snapshots, wide->methods, measures, values, count);
    order_measures(wide, measures, status == DYNEMB_OK ? count : 0);
    for (int64_t i = 0; i < count && status == DYNEMB_OK; i++) { /* in place: rows <= i */
        int64_t row = find_row(wide, wide->snapshots[i], wide->methods[i]);
        int32_t measure = find_measure(wide, measures[i]);
        if (measure < MAX_MEASURES) {
            wide->values[measure][row] = values[i];
        }
    }
    return status;
}

/* {"snapshots": [row, ...], "mean": [row, ...]}, where a row has its method and its measures. */
static exit_status write_as_json(job *work, const wide_report *wide) {
    work->json = json_pack("{s[]s[]}", "snapshots", "mean");
    int failed = 0;
    for (int64_t row = 0; row < wide->rows; row++) {
        bool is_mean = wide->snapshots[row] == MEAN;
        json_t *object = json_object();
        if (!is_mean) {
            failed |= json_object_set_new(object, "snapshot", json_integer(wide->snapshots[row]));
        }
        failed |= json_object_set_new(object, "method", json_string(wide->methods[row]));
        for (int32_t measure = 0; measure < wide->measure_count; measure++) {
            double value = wide->values[measure][row];
            failed |= json_object_set_new(object, wide->measures[measure],
                                          isnan(value) ? json_null() : json_real(value));
        }
        json_t *list = json_object_get(work->json, is_mean ? "mean" : "snapshots");
        failed |= json_array_append_new(list, object);
    }
    return failed == 0 ? write_json(work, work->json)
                       : complain(work, EXIT_FAILED, "out of memory");
}

/* For reading, so to two decimals. */
static exit_status write_as_table(job *work, const wide_report *wide) {
    char(*numbers)[LABEL_SIZE] = job_take(work, wide->rows, LABEL_SIZE);
    const char **labels = job_take(work, wide->rows, sizeof *labels);
    for (int64_t row = 0; row < wide->rows; row++) {
        (void)snprintf(numbers[row], LABEL_SIZE, "%" PRId64, wide->snapshots[row]);
        labels[row] = wide->snapshots[row] == MEAN ? "mean" : numbers[row];
    }
    column columns[MAX_COLUMNS] = {{"snapshot", DYNEMB_TEXT, labels},
                                   {"method", DYNEMB_TEXT, wide->methods}};
    for (int32_t measure = 0; measure < wide->measure_count; measure++) {
        double *values = wide->values[measure];
        for (int64_t row = 0; row < wide->rows; row++) {
            values[row] = round(100 * values[row]) / 100;
        }
        columns[KEY_COLUMNS + measure] = (column){wide->measures[measure], DYNEMB_DOUBLE, values};
    }
    return write_table(work, KEY_COLUMNS + wide->measure_count, columns, wide->rows);
}

/* Into work->edges, which is bipartite whatever the network is. */
static dynemb_status read_labels(job *work) {
    dynemb_options *sides = NULL;
    dynemb_status status = dynemb_options_create(&sides);
    if (status == DYNEMB_OK) {
        status = dynemb_options_set(sides, "bipartite", "true");
    }
    static const char *const as_the_edges[] = {"separator", "encoding"};
    for (int32_t i = 0; i < COUNT_OF(as_the_edges) && status == DYNEMB_OK; i++) {
        const char *value = "";
        dynemb_options_get(work->options, as_the_edges[i], &value);
        status = dynemb_options_set(sides, as_the_edges[i], value);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_edges_create(sides, &work->edges);
    }
    dynemb_options_free(sides);
    return status == DYNEMB_OK ? dynemb_edges_read_labels(work->edges, work->flags.labels) : status;
}

exit_status run_evaluate(job *work) {
    if ((work->flags.labels != NULL) != has_option(work, "task", "classify")) {
        return complain(work, EXIT_USAGE, "--task classify and --labels FILE go together");
    }
    exit_status read = read_sequence(work);
    if (read != EXIT_OK) {
        return read;
    }
    wide_report wide = {0};
    dynemb_status status = work->flags.labels != NULL ? read_labels(work) : DYNEMB_OK;
    if (status == DYNEMB_OK) {
        status = dynemb_evaluate(work->sequence, work->edges, work->options, show_progress,
                                 &work->progress, &work->report);
    }
    if (status == DYNEMB_OK) {
        status = widen_report(work, &wide);
    }
    if (status != DYNEMB_OK) {
        return conclude(work, status);
    }
    return work->flags.json != NULL ? write_as_json(work, &wide) : write_as_table(work, &wide);
}
