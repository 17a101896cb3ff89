#include "model/footprint.h"

#include "base/machine.h"
#include "embedding/encoders.h"

#include <stdio.h>

enum {
    MEGABYTE = 1 << 20,
    FIXED_BYTES = 16 * MEGABYTE, /* scratch space */
    BYTES_PER_NODE = 160,        /* its name and indexes, in the caller's sequence and in ours */
    BYTES_PER_EDGE = 40,         /* in the snapshots */
    ADVICE_SIZE = 64
};

/* What a job has to make, beside what it holds from the start. */
typedef struct {
    const dynemb_sequence *sequence;
    int32_t first_new; /* the first snapshot that it builds */
    int64_t rows;      /* that the history takes */
    bool has_trainer; /* in the user's hands: giving a model copies its draft, and resuming twice */
} workload;

static workload workload_of_fit(const dynemb_sequence *sequence, bool has_trainer) {
    return (workload){sequence, 0, sequence->log.rows.count, has_trainer};
}

/* The forecaster learns after the encoder has trained, so only the larger of the two counts. */
static dynemb_status estimate(workload work, const dynemb_options *options, int64_t *bytes) {
    const dynemb_sequence *sequence = work.sequence;
    training_bytes training = {0};
    dynemb_status status =
        encoder_for(options) != NULL ? trainer_memory(sequence, options, &training) : DYNEMB_OK;
    if (status != DYNEMB_OK) {
        return status;
    }
    int64_t nodes = dynemb_nodes_count(sequence->nodes);
    int64_t views = 1 + (sequence->directed != NULL);
    int64_t edges = 0;
    for (int32_t t = work.first_new; t < sequence->count; t++) {
        edges += views * sequence->snapshots[t].arcs / 2;
    }
    int64_t learning = forecaster_memory(&sequence->time, min64(nodes, 2 * work.rows), work.rows,
                                         min64(edges, work.rows));
    if (work.has_trainer) {
        learning = training.kept + max64(learning, training.kept);
    }
    *bytes = FIXED_BYTES + nodes * BYTES_PER_NODE + edges * BYTES_PER_EDGE +
             (1 + work.has_trainer) * sequence->log.rows.count * (int64_t)sizeof(edge_row) +
             training.kept + max64(training.working, learning);
    return DYNEMB_OK;
}

dynemb_status dynemb_fit_memory(const dynemb_sequence *sequence, const dynemb_options *options,
                                int64_t *bytes) {
    if (sequence == NULL || bytes == NULL) {
        return fail_null("sequence and bytes");
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    return estimate(workload_of_fit(sequence, false), &resolved, bytes);
}

/* Halves the widths, in multiples of 8, and the window. False if they cannot shrink. */
static bool shrink(dynemb_options *options) {
    bool shrank = options->window > 1 || options->activation_memory > 0;
    options->window = max32(1, options->window / 2);
    options->activation_memory = 0;
    for (int32_t i = 0; i < options->dims.count; i++) {
        int32_t width = options->dims.width[i];
        options->dims.width[i] = min32(width, max32(8, width / 16 * 8));
        shrank |= options->dims.width[i] < width;
    }
    return shrank;
}

static dynemb_status refuse(workload work, const dynemb_options *options, int64_t needed,
                            int64_t allowed) {
    dynemb_options smaller = *options;
    int64_t bytes = needed;
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && bytes > allowed && shrink(&smaller)) {
        status = estimate(work, &smaller, &bytes);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    error_message("training needs about %lld MB, and `memory_limit` allows %lld MB",
                  (long long)divide_up(needed, MEGABYTE), (long long)(allowed / MEGABYTE));
    if (bytes > allowed) {
        return fail(DYNEMB_OVER_LIMIT,
                    "%s; no `dims` or `window` is small enough, so raise the "
                    "limit or leave rows out with `start`",
                    dynemb_last_error());
    }
    char dims[ADVICE_SIZE];
    for (int32_t i = 0, used = 0; i < smaller.dims.count; i++) {
        used += snprintf(dims + used, sizeof dims - (size_t)used, "%s%d", i > 0 ? "," : "",
                         smaller.dims.width[i]);
    }
    return fail(DYNEMB_OVER_LIMIT, "%s; a fit with `dims=%s` `window=%d`%s would need %lld MB",
                dynemb_last_error(), dims, smaller.window,
                options->model == MODEL_DYLFG && options->preset == PRESET_PAPER
                    ? " `activation_memory=0`"
                    : "",
                (long long)divide_up(bytes, MEGABYTE));
}

static int64_t allowed_bytes(int32_t limit) {
    return limit == OPTION_AUTO ? machine_memory() : (int64_t)limit * MEGABYTE;
}

dynemb_status footprint_check_fit(const dynemb_sequence *sequence, const dynemb_options *options,
                                  bool has_trainer) {
    workload work = workload_of_fit(sequence, has_trainer);
    int64_t allowed = allowed_bytes(options->memory_limit);
    int64_t needed = 0;
    dynemb_status status = estimate(work, options, &needed);
    return status == DYNEMB_OK && needed > allowed ? refuse(work, options, needed, allowed)
                                                   : status;
}

/* A model takes as much memory as its file. It stays whole while its next parts are made. */
dynemb_status footprint_check_update(const dynemb_model *model, const learning_step *step,
                                     int32_t limit) {
    int64_t held = 0;
    int64_t needed = 0;
    dynemb_status status = dynemb_model_to_bytes(model, NULL, 0, &held);
    if (status == DYNEMB_OK) {
        workload work = {step->sequence, step->first_changed, step->rows.count, false};
        status = estimate(work, &model->options, &needed);
    }
    needed += held;
    int64_t allowed = allowed_bytes(limit);
    if (status == DYNEMB_OK && needed > allowed) {
        return fail(DYNEMB_OVER_LIMIT,
                    "the update needs about %lld MB, and `memory_limit` allows %lld MB",
                    (long long)divide_up(needed, MEGABYTE), (long long)(allowed / MEGABYTE));
    }
    return status;
}
