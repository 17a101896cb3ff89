/* A model: a stretch of snapshots, and what has been learned from them and from earlier ones.
 *
 * A model in a user's hands never changes in part. Fitting, updating and removing nodes all work on
 * a draft, which model_finish completes, and which replaces the model only then. */
#ifndef DYNEMB_MODEL_MODEL_H
#define DYNEMB_MODEL_MODEL_H

#include "base/integers.h"
#include "base/progress.h"
#include "model/similarity.h"
#include "nn/encoder.h"
#include "sequence/sequence.h"
#include "traces/forecaster.h"

enum { FEATURE_MEAN, FEATURE_SCALE, FEATURE_STATISTICS };

struct dynemb_model {
    dynemb_options options;
    encoder_shape shape;
    dynemb_sequence *sequence; /* once finished: the window, and what drift needs before it */
    float **curvature;         /* for each snapshot: NULL, or a value for each arc */

    parameters learned;
    int64_t epochs_run;
    matrix feature_statistics; /* FEATURE_STATISTICS x feature width, fixed by the fit */
    matrix vectors;            /* nodes x width: each node's latest, without activity */
    matrix settled; /* `vectors` before they saw an open last snapshot; otherwise it has no rows */

    /* For queries; NULL while a draft trains. */
    trace_forecaster *forecasts;
    similarity_index *similarity;

    memory_pool pool;
};

/* A draft in which nothing is learned yet. It takes over `sequence`, even if it fails. */
dynemb_status model_create(dynemb_sequence *sequence, const dynemb_options *options,
                           dynemb_model **draft);

/* As model_create, with what `past` has learned. Node i becomes renumbered[i], or is left out if
 * that is -1; NULL keeps the numbers. The first `unchanged` snapshots keep their curvature. */
dynemb_status model_derive(dynemb_sequence *sequence, const dynemb_model *past,
                           const int32_t *renumbered, int32_t unchanged, dynemb_model **draft);

/* Gives the draft room for settled vectors, all zero. */
dynemb_status model_take_settled(dynemb_model *draft);

static inline bool model_uses_curvature(const dynemb_model *model) {
    return model->shape.needs_curvature && model->options.curvature != CURVATURE_NONE;
}

/* Gives snapshots[t] a copy of `values` as its curvature, or zeros if that is NULL. */
dynemb_status model_keep_curvature(dynemb_model *draft, int32_t t, const float *values);

/* Fills in what is missing of the curvature from snapshots[begin] on, if the model uses it. */
dynemb_status model_find_curvature(dynemb_model *draft, int32_t begin, thread_team *team,
                                   progress_sink progress);

/* Drops the snapshots that are no longer needed, and prepares for queries. The draft's
 * forecaster must have had its lessons. After a failure the draft can only be freed. */
dynemb_status model_finish(dynemb_model *draft, thread_team *team);

/* Hands `made` to the caller if `status` is DYNEMB_OK, and else frees it. Returns `status`. */
dynemb_status model_deliver(dynemb_model *made, dynemb_status status, dynemb_model **model);

/* Puts a finished draft in the place of `model`, whose old contents are freed. */
void model_replace(dynemb_model *model, dynemb_model *draft);

/* The first snapshot of the window that ends before snapshots[end]. */
static inline int32_t window_begin(const dynemb_options *options, int32_t end) {
    return max32(0, end - options->window);
}

/* `vectors`, or none if forecasts are to do without them. */
static inline matrix forecast_vectors(const dynemb_model *model, matrix vectors) {
    return model->options.forecast_vectors && vectors.rows > 0 ? vectors : (matrix){0};
}

/* DYNEMB_UNKNOWN_NODE unless each of `count` rows is from `lowest` up to the model's last. */
dynemb_status model_check_nodes(const dynemb_model *model, int64_t count, const int32_t *nodes,
                                int32_t lowest);

/* Starts the team that a call's `options` ask for; they may be NULL. */
static inline void team_start_for(thread_team *team, const dynemb_options *options) {
    team_start(team, team_size_for(options != NULL ? options->threads : OPTION_AUTO));
}

#endif
