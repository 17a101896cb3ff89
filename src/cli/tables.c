/* The commands that give a row for every node, pair, event or edge. */
#include "cli.h"

#include <math.h>

exit_status run_embed(job *work) {
    dynemb_status status = dynemb_model_load(work->operands[0], &work->model);
    if (status == DYNEMB_OK) {
        status = dynemb_model_write_vectors(work->model, work->options, output_path(work),
                                            work->flags.hindsight != NULL);
    }
    return conclude(work, status);
}

static exit_status score_pairs(job *work) {
    const dynemb_nodes *asked = dynemb_edges_nodes(work->edges);
    int64_t count = dynemb_edges_count(work->edges);
    int32_t *sources = job_take(work, count, sizeof *sources);
    int32_t *targets = job_take(work, count, sizeof *targets);
    double *scores = job_take(work, count, sizeof *scores);
    dynemb_edges_pairs(work->edges, sources, targets, count);
    column columns[] = {{"source", DYNEMB_TEXT, names_of(work, asked, count, sources)},
                        {"target", DYNEMB_TEXT, names_of(work, asked, count, targets)},
                        {"score", DYNEMB_DOUBLE, scores},
                        {"side", DYNEMB_TEXT, sides_of(work, asked, count, sources)}};
    bool needs_side = false; /* only if some pair opens with a target */
    for (int64_t i = 0; i < count && work->is_bipartite; i++) {
        needs_side |= side_of(asked, sources[i]) == DYNEMB_TARGET_SIDE;
    }
    dynemb_status status =
        dynemb_model_find_pairs(work->model, work->options, work->edges, sources, targets, count);
    if (status == DYNEMB_OK) {
        status = work->flags.next != NULL ? dynemb_model_score_next(work->model, work->options, NAN,
                                                                    count, sources, targets, scores)
                                          : dynemb_model_score(work->model, work->options, count,
                                                               sources, targets, scores);
    }
    return status == DYNEMB_OK ? write_table(work, COUNT_OF(columns) - !needs_side, columns, count)
                               : conclude(work, status);
}

/* An unknown name is refused while reading, so that the message has its line. */
static exit_status read_pairs(job *work) {
    bool refuses_unknown = has_option(work, "unknown", "error");
    dynemb_status status =
        dynemb_edges_read_pairs(work->edges, work->operands[1], work->options,
                                refuses_unknown ? dynemb_model_nodes(work->model) : NULL);
    remark_on_skipped_rows(work);
    if (status == DYNEMB_UNKNOWN_NODE) {
        return complain(work, EXIT_FAILED, "%s; --unknown nan or --unknown new allows that",
                        dynemb_last_error());
    }
    return conclude(work, status);
}

exit_status run_score(job *work) {
    exit_status status = load_model(work);
    if (status == EXIT_OK) {
        status = conclude(work, dynemb_edges_create_for(work->model, work->options, &work->edges));
    }
    if (status == EXIT_OK) {
        status = read_pairs(work);
    }
    return status == EXIT_OK ? score_pairs(work) : status;
}

static const char **drift_words(job *work, int32_t count, const int32_t *codes,
                                const int32_t *order) {
    const char **words = job_take(work, count, sizeof *words);
    for (int32_t i = 0; i < count; i++) {
        words[i] = dynemb_drift_word(codes[order[i]]);
    }
    return words;
}

static double *in_order(job *work, int32_t count, const double *values, const int32_t *order) {
    double *cells = job_take(work, count, sizeof *cells);
    for (int32_t i = 0; i < count; i++) {
        cells[i] = values[order[i]];
    }
    return cells;
}

exit_status run_drift(job *work) {
    exit_status status = load_model(work);
    if (status != EXIT_OK) {
        return status;
    }
    const dynemb_nodes *nodes = dynemb_model_nodes(work->model);
    int32_t count = dynemb_nodes_count(nodes);
    double *scores = job_take(work, count, sizeof *scores);
    double *expected = job_take(work, count, sizeof *expected);
    double *seen = job_take(work, count, sizeof *seen);
    int32_t *reasons = job_take(work, count, sizeof *reasons);
    int32_t *measures = job_take(work, count, sizeof *measures);
    int32_t *roles = job_take(work, count, sizeof *roles);
    int64_t snapshot = 0;
    double threshold = 0;
    status = conclude(work, dynemb_model_explain_drift(work->model, work->options, scores, reasons,
                                                       measures, expected, seen, roles, count,
                                                       &snapshot, &threshold));
    int32_t *order = job_take(work, count, sizeof *order);
    if (status == EXIT_OK) {
        status = conclude(work, dynemb_rank(count, scores, order));
    }
    if (status != EXIT_OK) {
        return status;
    }
    int64_t *snapshot_cells = job_take(work, count, sizeof *snapshot_cells);
    int64_t *flag_cells = job_take(work, count, sizeof *flag_cells);
    for (int32_t i = 0; i < count; i++) {
        snapshot_cells[i] = snapshot;
        flag_cells[i] = reasons[order[i]] != DYNEMB_DRIFT_NONE;
    }
    column columns[10] = {{"node", DYNEMB_TEXT, names_of(work, nodes, count, order)},
                          {"snapshot", DYNEMB_INT64, snapshot_cells},
                          {"score", DYNEMB_DOUBLE, in_order(work, count, scores, order)},
                          {"flagged", DYNEMB_INT64, flag_cells}};
    int32_t used = 4;
    if (work->is_bipartite) {
        columns[used++] = (column){"side", DYNEMB_TEXT, sides_of(work, nodes, count, order)};
    }
    columns[used++] = (column){"reason", DYNEMB_TEXT, drift_words(work, count, reasons, order)};
    columns[used++] = (column){"measure", DYNEMB_TEXT, drift_words(work, count, measures, order)};
    columns[used++] = (column){"expected", DYNEMB_DOUBLE, in_order(work, count, expected, order)};
    columns[used++] = (column){"seen", DYNEMB_DOUBLE, in_order(work, count, seen, order)};
    columns[used++] = (column){"role", DYNEMB_TEXT, drift_words(work, count, roles, order)};
    return write_table(work, used, columns, count);
}

/* The model observes the rows as it goes, but is not saved. */
exit_status run_surprise(job *work) {
    exit_status read = load_model_and_events(work);
    if (read != EXIT_OK) {
        return read;
    }
    int64_t count = dynemb_edges_count(work->edges);
    int32_t *sources = job_take(work, count, sizeof *sources);
    int32_t *targets = job_take(work, count, sizeof *targets);
    double *times = job_take(work, count, sizeof *times);
    double *surprises = job_take(work, count, sizeof *surprises);
    dynemb_options_set_progress(work->options, show_progress, &work->progress);
    dynemb_status status =
        dynemb_model_surprise(work->model, work->edges, work->options, surprises, count);
    if (status != DYNEMB_OK) {
        return conclude(work, status);
    }
    int32_t time_type = DYNEMB_DOUBLE;
    dynemb_edges_pairs(work->edges, sources, targets, count);
    dynemb_edges_times(work->edges, times, count, &time_type);
    const dynemb_nodes *nodes = dynemb_edges_nodes(work->edges);
    column columns[] = {{"source", DYNEMB_TEXT, names_of(work, nodes, count, sources)},
                        {"target", DYNEMB_TEXT, names_of(work, nodes, count, targets)},
                        {"time", time_type, times},
                        {"surprise", DYNEMB_DOUBLE, surprises}};
    return write_table(work, COUNT_OF(columns), columns, count);
}

exit_status run_curvature(job *work) {
    exit_status read = read_sequence(work);
    if (read != EXIT_OK) {
        return read;
    }
    int64_t count = dynemb_sequence_edge_count(work->sequence);
    int32_t *sources = job_take(work, count, sizeof *sources);
    int32_t *targets = job_take(work, count, sizeof *targets);
    int64_t *snapshots = job_take(work, count, sizeof *snapshots);
    double *curvatures = job_take(work, count, sizeof *curvatures);
    dynemb_status status =
        dynemb_sequence_edges(work->sequence, sources, targets, snapshots, NULL, count);
    if (status == DYNEMB_OK) {
        status = dynemb_curvature(work->sequence, work->options, show_progress, &work->progress,
                                  curvatures, count);
    }
    if (status != DYNEMB_OK) {
        return conclude(work, status);
    }
    const dynemb_nodes *nodes = dynemb_sequence_nodes(work->sequence);
    column columns[] = {{"source", DYNEMB_TEXT, names_of(work, nodes, count, sources)},
                        {"target", DYNEMB_TEXT, names_of(work, nodes, count, targets)},
                        {"snapshot", DYNEMB_INT64, snapshots},
                        {"curvature", DYNEMB_DOUBLE, curvatures}};
    return write_table(work, COUNT_OF(columns), columns, count);
}
