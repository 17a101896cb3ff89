/* `dynemb predict` and `dynemb similar`: the best few results for chosen nodes. */
#include "cli.h"

#include <inttypes.h>
#include <math.h>

/* Nodes that the user named. Unknown ones have the rows that dynemb_model_find would give them. */
typedef struct {
    int64_t count, unknown_count;
    const char **names;
    int32_t *rows;
    bool is_given; /* as opposed to standing for every node */
} named_nodes;

static exit_status add_name(job *work, named_nodes *list, const char *name, int32_t side) {
    int32_t row = 0;
    const dynemb_options *options = work->command->run == run_predict ? work->options : NULL;
    dynemb_status status =
        dynemb_model_find(work->model, options, side, 1, DYNEMB_TEXT, &name, &row);
    list->unknown_count += row < 0;
    list->names[list->count] = name;
    list->rows[list->count] = row >= 0 ? row : (int32_t)(row - 2 * list->count);
    list->count++;
    return conclude(work, status);
}

/* The nodes of a file, which may be NULL, with room for `spare` more. `listed` owns their names. */
static exit_status read_names(job *work, const char *path, int32_t side, int32_t spare,
                              dynemb_nodes **listed, named_nodes *list) {
    exit_status status = EXIT_OK;
    if (path != NULL) {
        status = conclude(work, dynemb_nodes_read_names(dynemb_model_nodes(work->model),
                                                        work->options, side, path, listed));
    }
    int32_t count = dynemb_nodes_count(*listed);
    list->is_given = path != NULL || spare > 0;
    list->names = job_take(work, (int64_t)count + spare, sizeof *list->names);
    list->rows = job_take(work, (int64_t)count + spare, sizeof *list->rows);
    for (int32_t i = 0; i < count && status == EXIT_OK; i++) {
        const char *name = NULL;
        dynemb_nodes_pick(*listed, 1, &i, &name, &side);
        status = add_name(work, list, name, side);
    }
    return status;
}

/* Loads the model, and finds the nodes of --nodes and then those of --node. */
static exit_status prepare_query(job *work, int64_t *top, named_nodes *asked) {
    const command_flags *flags = &work->flags;
    *top = 10;
    exit_status status = parse_count(work, "--top", flags->top, 1, top);
    if (status == EXIT_OK) {
        status = load_model(work);
    }
    if (status == EXIT_OK) {
        status = read_names(work, flags->nodes, chosen_side(work), flags->node.count, &work->asked,
                            asked);
    }
    for (int32_t i = 0; i < flags->node.count && status == EXIT_OK; i++) {
        status = add_name(work, asked, flags->node.values[i], chosen_side(work));
    }
    return status;
}

/* Partners are across from the first node asked about. */
static exit_status read_among(job *work, const named_nodes *asked, named_nodes *among) {
    int32_t side = asked->count > 0 ? side_of(dynemb_model_nodes(work->model), asked->rows[0])
                                    : chosen_side(work) == DYNEMB_TARGET_SIDE;
    return read_names(work, work->flags.among, 1 - side, 0, &work->among, among);
}

/* As names_of, for rows that may stand for the unknown nodes of `list`. */
static const char **names_in(job *work, const named_nodes *list, int64_t count,
                             const int32_t *rows) {
    const char **names = job_take(work, count, sizeof *names);
    for (int64_t i = 0; i < count; i++) {
        if (rows[i] < 0) {
            names[i] = list->names[(-1 - rows[i]) / 2];
        } else {
            dynemb_nodes_pick(dynemb_model_nodes(work->model), 1, &rows[i], &names[i], NULL);
        }
    }
    return names;
}

exit_status run_predict(job *work) {
    if (work->flags.next != NULL && work->flags.nodes == NULL && work->flags.node.count == 0) {
        return complain(work, EXIT_USAGE, "--next needs --node NAME or --nodes FILE");
    }
    int64_t wanted = 0;
    named_nodes asked = {0};
    named_nodes among = {0};
    exit_status status = prepare_query(work, &wanted, &asked);
    if (status == EXIT_OK) {
        status = read_among(work, &asked, &among);
    }
    if (status != EXIT_OK) {
        return status;
    }
    int64_t unknown = asked.unknown_count + among.unknown_count;
    if (unknown > 0 && has_option(work, "unknown", "nan")) {
        remark(work, "unknown nodes left out: %" PRId64, unknown);
    }
    int32_t top = dynemb_model_limit_top(work->model, wanted, !asked.is_given, among.count);
    int64_t capacity = top * (asked.is_given ? asked.count : 1);
    int32_t *sources = job_take(work, capacity, sizeof *sources);
    int32_t *targets = job_take(work, capacity, sizeof *targets);
    double *scores = job_take(work, capacity, sizeof *scores);
    int64_t found = 0;
    dynemb_options_set_progress(work->options, show_progress, &work->progress);
    const int32_t *from = asked.is_given ? asked.rows : NULL;
    const int32_t *to = among.is_given ? among.rows : NULL;
    status = conclude(
        work,
        work->flags.next != NULL
            ? dynemb_model_predict_next(work->model, work->options, NAN, top, asked.count, from,
                                        among.count, to, sources, targets, scores, capacity, &found)
            : dynemb_model_predict(work->model, work->options, top, asked.count, from, among.count,
                                   to, sources, targets, scores, capacity, &found));
    if (status != EXIT_OK) {
        return status;
    }
    const dynemb_nodes *nodes = dynemb_model_nodes(work->model);
    column columns[MAX_COLUMNS] = {
        {"source", DYNEMB_TEXT, names_in(work, &asked, found, sources)},
        {"target", DYNEMB_TEXT, names_in(work, &among, found, targets)},
        {"score", DYNEMB_DOUBLE, scores},
        {"side", DYNEMB_TEXT, work->is_bipartite ? sides_of(work, nodes, found, sources) : NULL}};
    int32_t width = 3 + work->is_bipartite;
    if (work->flags.why != NULL) {
        status = explain_links(work, found, sources, targets, columns + width);
        width += WHY_COLUMNS;
    }
    return status == EXIT_OK ? write_table(work, width, columns, found) : status;
}

exit_status run_similar(job *work) {
    if (work->flags.node.count != 1) {
        return complain(work, EXIT_USAGE, "similar needs one --node NAME");
    }
    int64_t wanted = 0;
    named_nodes asked = {0};
    exit_status status = prepare_query(work, &wanted, &asked);
    if (status != EXIT_OK) {
        return status;
    }
    int32_t top = dynemb_model_limit_top(work->model, wanted, false, 0);
    int32_t *rows = job_take(work, top, sizeof *rows);
    double *similarities = job_take(work, top, sizeof *similarities);
    int32_t found = 0;
    status = conclude(
        work, dynemb_model_similar(work->model, asked.rows[0], top, rows, similarities, &found));
    if (status != EXIT_OK) {
        return status;
    }
    const dynemb_nodes *nodes = dynemb_model_nodes(work->model);
    column columns[] = {{"node", DYNEMB_TEXT, names_of(work, nodes, found, rows)},
                        {"similarity", DYNEMB_DOUBLE, similarities},
                        {"side", DYNEMB_TEXT, sides_of(work, nodes, found, rows)}};
    return write_table(work, COUNT_OF(columns) - !work->is_bipartite, columns, found);
}
