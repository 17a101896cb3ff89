/* Rows and sequences as short texts.
 *
 * A row is "source target", then "@time" or "#snapshot", then "=weight". A ';' ends a row and a '|'
 * ends a batch. A sequence is listed as its edges, "a-b" or "a-b=2", with a '|' between snapshots.
 */
#ifndef DYNEMB_TESTS_WRITTEN_ROWS_H
#define DYNEMB_TESTS_WRITTEN_ROWS_H

#include "ingest/intake.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static inline void append_written_row(dynemb_edges *edges, char *text, row_clock *clock) {
    char *rest = NULL;
    const char *source = strtok_r(text, " ", &rest);
    const char *target = strtok_r(NULL, " ", &rest);
    double time = 0;
    double weight = 1;
    for (const char *word = NULL; (word = strtok_r(NULL, " ", &rest)) != NULL;) {
        if (word[0] == '=') {
            weight = strtod(word + 1, NULL);
        } else if (date_parse(word + 1, &time)) {
            *clock = ROWS_DATED;
        } else {
            *clock = word[0] == '#' ? ROWS_NUMBERED : ROWS_TIMED;
            time = strtod(word + 1, NULL);
        }
    }
    if (source != NULL) {
        assert_ok(edges_append(edges, node_name_of(source), node_name_of(target), time, weight));
    }
}

static inline dynemb_edges *rows_from(const char *text, const dynemb_options *options) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    char *copy = strdup(text);
    for (char *batches = copy; batches != NULL;) {
        edges_mark mark = edges_begin(edges);
        row_clock clock = ROWS_UNTIMED;
        for (char *rows = strsep(&batches, "|"); rows != NULL;) {
            append_written_row(edges, strsep(&rows, ";"), &clock);
        }
        assert_ok(edges_commit(edges, mark, clock));
    }
    free(copy);
    return edges;
}

static inline dynemb_status try_cut(const char *rows, const char *settings,
                                    dynemb_sequence **sequence) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = rows_from(rows, options);
    dynemb_status status = dynemb_sequence_create(edges, options, sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return status;
}

static inline dynemb_sequence *cut(const char *rows, const char *settings) {
    dynemb_sequence *sequence = NULL;
    assert_ok(try_cut(rows, settings, &sequence));
    return sequence;
}

typedef struct {
    bool already_applied, changed;
    int32_t first_changed;
    int64_t rows_added;
} append_report;

/* A built copy of `past` that has taken `edges`. Either that or `options` may be NULL. */
static inline dynemb_status sequence_append(const dynemb_sequence *past, const dynemb_edges *edges,
                                            const dynemb_options *options, dynemb_sequence **next,
                                            append_report *report) {
    dynemb_options resolved;
    options_resolve(&resolved, options);
    intake job;
    dynemb_sequence *copy = NULL;
    dynemb_status status = intake_open(&job, past, edges, &resolved, resolved.max_gap);
    *report = (append_report){job.is_retry && !job.changes, job.changes, 0, job.rows.count};
    if (status == DYNEMB_OK) {
        assert_ok(sequence_slice(past, 0, past->count, &copy));
        status = intake_build(&job, copy, &report->first_changed);
    }
    intake_release(&job);
    return sequence_deliver(copy, status, next);
}

/* Replaces the sequence by one that has taken `rows`, which may be NULL, unless that fails. */
static inline dynemb_status try_advance(dynemb_sequence **sequence, const char *rows,
                                        const char *settings, append_report *report) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = rows != NULL ? rows_from(rows, options) : NULL;
    dynemb_sequence *past = *sequence;
    dynemb_status status = sequence_append(past, edges, options, sequence, report);
    if (*sequence != past) {
        dynemb_sequence_free(past);
    }
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return status;
}

static inline append_report advance(dynemb_sequence **sequence, const char *rows,
                                    const char *settings) {
    append_report report = {0};
    assert_ok(try_advance(sequence, rows, settings, &report));
    return report;
}

static inline void keep_only(dynemb_sequence **sequence, int32_t begin, int32_t end) {
    dynemb_sequence *whole = *sequence;
    assert_ok(sequence_slice(whole, begin, end, sequence));
    dynemb_sequence_free(whole);
}

static inline void remove_named(dynemb_sequence **sequence, const char *name) {
    dynemb_sequence *past = *sequence;
    int32_t gone = nodes_find(past->nodes, 0, node_name_of(name));
    int32_t renumbered[32];
    for (int32_t node = 0; node < 32; node++) {
        renumbered[node] = node == gone ? -1 : node - (node > gone);
    }
    assert_ok(sequence_remove_nodes(past, renumbered, sequence));
    dynemb_sequence_free(past);
}

/* This text, and the next, last until the next call. */
static inline const char *edges_of(const dynemb_sequence *sequence) {
    enum { MOST = 64 };
    static char text[1024];
    int32_t sources[MOST];
    int32_t targets[MOST];
    int64_t numbers[MOST];
    double weights[MOST];
    assert_ok(dynemb_sequence_edges(sequence, sources, targets, numbers, weights, MOST));
    int64_t count = dynemb_sequence_edge_count(sequence);
    FILE *out = fmemopen(text, sizeof text, "w");
    text[0] = '\0';
    for (int64_t t = 0, i = 0; t < sequence->count; t++) {
        (void)fputs(t > 0 ? "|" : "", out);
        for (int64_t begin = i; i < count && numbers[i] == sequence->first + t; i++) {
            (void)fprintf(out, "%s%s-%s", i > begin ? " " : "",
                          nodes_name(sequence->nodes, sources[i]),
                          nodes_name(sequence->nodes, targets[i]));
            if (weights[i] != 1) {
                (void)fprintf(out, "=%g", weights[i]);
            }
        }
    }
    (void)fclose(out);
    return text;
}

static inline const char *names_of(const dynemb_nodes *nodes) {
    static char text[1024];
    int length = 0;
    text[0] = '\0';
    for (int32_t node = 0; node < dynemb_nodes_count(nodes); node++) {
        length += snprintf(text + length, sizeof text - (size_t)length, "%s%s", node > 0 ? " " : "",
                           nodes_name(nodes, node));
    }
    return text;
}

#define assert_edges(sequence, listing) ck_assert_str_eq(edges_of(sequence), listing)

/* The continuation is refused with a message that contains `words`. */
#define assert_refused(sequence, rows, settings, status, words) \
    assert_fails(try_advance(sequence, rows, settings, &(append_report){0}), status, words)

#endif
