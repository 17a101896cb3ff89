/* A model: nodes and recent snapshots, a forecaster with its history, and an embedding or none.
 *
 * A model in a user's hands never changes in part. Fitting, updating and removing nodes all work on
 * a draft, which model_finish completes, and which replaces the model only then. */
#ifndef DYNEMB_MODEL_MODEL_H
#define DYNEMB_MODEL_MODEL_H

#include "traces/forecaster.h"
#include "train/trainer.h"

struct dynemb_model {
    dynemb_options options;
    dynemb_sequence *sequence; /* once finished: the window, and what drift needs before it */
    trace_forecaster *forecasts;
    embedding *embedding; /* NULL for `model=none` */
    memory_pool file;     /* the bytes that a loaded model's parts lie in */
};

/* An empty draft. It takes over `sequence`, even if it fails. */
dynemb_status model_create(dynemb_sequence *sequence, const dynemb_options *options,
                           dynemb_model **draft);

/* Gives the draft the embedding of `trainer`, which may be NULL, and a forecaster that has learned
 * from the draft's snapshots, going on from `past` unless that is NULL. Then finishes it. */
dynemb_status model_learn(dynemb_model *draft, embedding_trainer *trainer,
                          const trace_forecaster *past, thread_team *team);

/* Drops the snapshots that are no longer needed, and prepares for queries. After a failure the
 * draft can only be freed. */
dynemb_status model_finish(dynemb_model *draft, thread_team *team);

/* Hands `made` to the caller if `status` is DYNEMB_OK, and else frees it. Returns `status`. */
dynemb_status model_deliver(dynemb_model *made, dynemb_status status, dynemb_model **model);

/* Puts a finished draft in the place of `model`, whose old contents are freed. */
void model_replace(dynemb_model *model, dynemb_model *draft);

/* The archive borrows from the model. A failure is left in the archive. */
void model_store(const dynemb_model *model, archive *store);

/* The model's parts may borrow from the archive's tensors. */
dynemb_status model_restore(archive *store, dynemb_model **model);

/* The vectors that forecasts use, or none. */
static inline matrix forecast_vectors(const dynemb_model *model) {
    bool in_use = model->embedding != NULL && model->options.forecast_vectors;
    return in_use && model->embedding->vectors.rows > 0 ? model->embedding->vectors : (matrix){0};
}

static inline int32_t model_node_count(const dynemb_model *model) {
    return dynemb_nodes_count(model->sequence->nodes);
}

/* DYNEMB_UNKNOWN_NODE unless each of `count` rows is from `lowest` up to the model's last. */
dynemb_status model_check_nodes(const dynemb_model *model, int64_t count, const int32_t *nodes,
                                int32_t lowest);

/* DYNEMB_BAD_ARGUMENT for a model with no vectors. */
dynemb_status model_check_vectors(const dynemb_model *model);

/* Starts the team that a call's `options` ask for; they may be NULL. */
static inline void team_start_for(thread_team *team, const dynemb_options *options) {
    team_start(team, team_size_for(options != NULL ? options->threads : OPTION_AUTO));
}

#endif
