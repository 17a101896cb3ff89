/* `dynemb update` and `dynemb observe`: changes to a model, under a lock on its file. */
#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

/* Holds the lock until the descriptor is closed. Saving replaces the file, so one who waited may
 * find that it has locked the old one, and must try again. NFS wants it open for writing. */
static exit_status lock_model(job *work, const char *path, int *file) {
    for (bool has_waited = false;; close(*file)) {
        *file = open(path, O_RDWR | O_CLOEXEC);
        if (*file < 0) {
            return complain_of_file(work, "open", path, errno);
        }
        if (!has_waited && flock(*file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            remark(work, "waiting for another update of %s", path);
            has_waited = true;
        }
        if (flock(*file, LOCK_EX) != 0) {
            return complain_of_file(work, "lock", path, errno);
        }
        if (leads_to(path, *file)) {
            return EXIT_OK;
        }
    }
}

static bool has_until(const job *work) {
    return !has_option(work, "until", "");
}

static bool brings_rows(const job *work) {
    return work->operand_count > 1 || work->flags.features.count > 0;
}

static dynemb_status add_rows(job *work) {
    int64_t taken = 0;
    int32_t repeated = 0;
    dynemb_status status = brings_rows(work) ? read_edges(work, 1) : DYNEMB_OK;
    if (status == DYNEMB_OK) {
        status = dynemb_model_update(work->model, work->edges, work->options, show_progress,
                                     &work->progress, &taken, &repeated);
    }
    if (status == DYNEMB_OK && dynemb_model_notice(work->model) != NULL) {
        relay(work, dynemb_model_notice(work->model));
    }
    int64_t count = dynemb_edges_count(work->edges);
    if (status == DYNEMB_OK && repeated) {
        remark(work, "this batch was already applied, so its rows change nothing%s",
               has_option(work, "batch", "") ? "; if they are new, give it an id with --batch"
                                             : "");
    } else if (status == DYNEMB_OK && taken < count) {
        remark(work, "took %" PRId64 " of %" PRId64 " rows; the rest are late or out of bounds",
               taken, count);
    }
    return status;
}

/* A model keeps no trace of a removed name, so an unknown one may be from a retry. */
static dynemb_status remove_nodes(job *work) {
    const dynemb_nodes *nodes = dynemb_model_nodes(work->model);
    int32_t capacity = dynemb_nodes_count(nodes);
    int32_t *rows = job_take(work, capacity, sizeof *rows);
    int64_t count = 0;
    dynemb_status status =
        dynemb_nodes_read(nodes, chosen_side(work), work->flags.remove, rows, capacity, &count);
    if (status == DYNEMB_UNKNOWN_NODE) {
        remark(work, "skipping names that were already removed, or never there: %s",
               dynemb_last_error());
        status = DYNEMB_OK;
    }
    return status == DYNEMB_OK && count > 0
               ? dynemb_model_remove(work->model, work->options, count, rows)
               : status;
}

static exit_status advance_model(job *work) {
    exit_status status = load_model(work);
    if (status == EXIT_OK && work->is_bipartite && work->flags.remove != NULL &&
        work->flags.side == NULL) {
        return complain(work, EXIT_USAGE,
                        "the network is bipartite, so --remove needs --side source or "
                        "--side target");
    }
    bool only_removes = work->flags.remove != NULL && !brings_rows(work) && !has_until(work) &&
                        !has_option(work, "refresh", "true");
    if (status == EXIT_OK && !only_removes) {
        status = conclude(work, add_rows(work));
    }
    if (status == EXIT_OK && work->flags.remove != NULL) {
        status = conclude(work, remove_nodes(work));
    }
    return status;
}

static exit_status observe_events(job *work) {
    exit_status status = load_model_and_events(work);
    return status == EXIT_OK
               ? conclude(work, dynemb_model_observe(work->model, work->edges, work->options))
               : status;
}

/* `change` loads the model and changes it. */
static exit_status change_file(job *work, exit_status (*change)(job *work)) {
    const char *model = work->operands[0];
    const char *path = work->flags.output != NULL ? work->flags.output : model;
    if (is_standard_stream(path)) {
        return complain(work, EXIT_USAGE, "%s needs a file for the model", work->command->name);
    }
    int lock = -1;
    exit_status status = EXIT_OK;
    if (work->flags.output == NULL || are_one_file(path, model)) {
        status = lock_model(work, path, &lock);
    }
    if (status == EXIT_OK) {
        status = check_output(work, path, DYNEMB_MODEL_FILE);
    }
    if (status == EXIT_OK) {
        status = change(work);
    }
    if (status == EXIT_OK) {
        status = save_model(work, path);
    }
    if (lock >= 0) {
        close(lock);
    }
    return status;
}

exit_status run_update(job *work) {
    return change_file(work, advance_model);
}

exit_status run_observe(job *work) {
    return change_file(work, observe_events);
}
