/* The inputs that several commands need. */
#include "cli.h"

#include <inttypes.h>
#include <string.h>

const char *const side_names[2] = {
    [DYNEMB_SOURCE_SIDE] = "source", [DYNEMB_TARGET_SIDE] = "target"};

int32_t chosen_side(const job *work) {
    return work->flags.side == NULL ? DYNEMB_EITHER_SIDE
                                    : strcmp(work->flags.side, side_names[1]) == 0;
}

void remark_on_skipped_rows(job *work) {
    int64_t skipped = dynemb_edges_skipped(work->edges);
    if (skipped > 0) {
        remark(work, "rows skipped for a missing source or target: %" PRId64, skipped);
    }
}

static dynemb_status remark_on_lookalikes(job *work) {
    int32_t count = 0;
    const char *names[2];
    dynemb_status status =
        dynemb_nodes_lookalikes(dynemb_edges_nodes(work->edges), &count, &names[0], &names[1]);
    if (status == DYNEMB_OK && count > 0) {
        remark(work, "names that look alike are different nodes: '%.80s' and '%.80s' (%d in all)",
               names[0], names[1], count);
    }
    return status;
}

dynemb_status read_edges(job *work, int32_t first) {
    dynemb_status status = work->model != NULL
                               ? dynemb_edges_create_for(work->model, work->options, &work->edges)
                               : dynemb_edges_create(work->options, &work->edges);
    for (int32_t i = first; i < work->operand_count && status == DYNEMB_OK; i++) {
        show_progress(&work->progress, "reading", i - first, work->operand_count - first);
        status = dynemb_edges_read(work->edges, work->operands[i], work->options);
    }
    for (int32_t i = 0; i < work->flags.features.count && status == DYNEMB_OK; i++) {
        status = dynemb_edges_read_features(work->edges, work->flags.features.values[i]);
    }
    remark_on_skipped_rows(work);
    return status == DYNEMB_OK ? remark_on_lookalikes(work) : status;
}

exit_status load_model_and_events(job *work) {
    static const char *const for_batches[] = {"batch", "start", "until"};
    for (int32_t i = 0; i < COUNT_OF(for_batches); i++) {
        if (!has_option(work, for_batches[i], "")) {
            return complain(work, EXIT_USAGE,
                            "'--%s' does not apply to %s, which takes every row; update has it",
                            for_batches[i], work->command->name);
        }
    }
    exit_status status = load_model(work);
    return status == EXIT_OK ? conclude(work, read_edges(work, 1)) : status;
}

exit_status read_sequence(job *work) {
    exit_status status = conclude(work, read_edges(work, 0));
    if (status == EXIT_OK && dynemb_edges_count(work->edges) == 0) {
        return complain(
            work, EXIT_FAILED, "there are no rows in %s%s; give a source and a target on each line",
            is_standard_stream(work->operands[0]) ? "standard input" : work->operands[0],
            work->operand_count > 1 ? " or the other files" : "");
    }
    if (status == EXIT_OK) {
        status =
            conclude(work, dynemb_sequence_create(work->edges, work->options, &work->sequence));
    }
    dynemb_edges_free(work->edges);
    work->edges = NULL;
    return status;
}

static dynemb_status describe(const job *work, char *text, int64_t *size) {
    return work->model != NULL ? dynemb_model_describe(work->model, text, *size, size)
                               : dynemb_sequence_describe(work->sequence, text, *size, size);
}

exit_status describe_job(job *work) {
    int64_t size = 0;
    dynemb_status status = describe(work, NULL, &size);
    char *text = job_take(work, size, 1);
    if (status == DYNEMB_OK) {
        status = describe(work, text, &size);
    }
    if (status != DYNEMB_OK) {
        return conclude(work, status);
    }
    json_decref(work->json);
    work->json = json_loads(text, 0, NULL);
    return work->json != NULL ? EXIT_OK : complain(work, EXIT_FAILED, "out of memory");
}

exit_status load_model(job *work) {
    exit_status status = conclude(work, dynemb_model_load(work->operands[0], &work->model));
    work->is_bipartite = dynemb_nodes_bipartite(dynemb_model_nodes(work->model));
    if (status == EXIT_OK && !work->is_bipartite && work->flags.side != NULL) {
        status = complain(work, EXIT_USAGE, "--side needs a model fitted with --bipartite");
    }
    return status;
}

const char **names_of(job *work, const dynemb_nodes *nodes, int64_t count, const int32_t *rows) {
    const char **names = job_take(work, count, sizeof *names);
    dynemb_nodes_pick(nodes, count, rows, names, NULL); /* cannot fail: the library gave the rows */
    return names;
}

int32_t side_of(const dynemb_nodes *nodes, int32_t row) {
    int32_t side = row % 2 == 0; /* that of an unknown node */
    if (row >= 0) {
        dynemb_nodes_pick(nodes, 1, &row, NULL, &side);
    }
    return side;
}

const char **sides_of(job *work, const dynemb_nodes *nodes, int64_t count, const int32_t *rows) {
    const char **sides = job_take(work, count, sizeof *sides);
    for (int64_t i = 0; i < count; i++) {
        sides[i] = side_names[side_of(nodes, rows[i])];
    }
    return sides;
}
