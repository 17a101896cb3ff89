/* A model: nodes and recent snapshots, a forecaster with its history, and an embedding or none.
 *
 * A change is whole or not at all. It first does all that may fail, on copies where it must, and
 * ends with the forecaster's update, which is itself whole or not at all. */
#ifndef DYNEMB_MODEL_MODEL_H
#define DYNEMB_MODEL_MODEL_H

#include "forecast/forecaster.h"
#include "train/trainer.h"

struct dynemb_model {
    dynemb_options options;
    dynemb_sequence *sequence; /* the window, what drift needs before it, and the rows since */
    forecaster *forecasts;
    embedding *embedding; /* NULL for `model=none` */
    const char *notice;   /* from the last update */
    memory_pool file;     /* the bytes that a loaded model's parts lie in */
};

/* One with no parts yet; NULL if memory ran out. */
dynemb_model *model_create(const dynemb_options *options);

/* Trades the sequence and the embedding, and the forecaster if `other` has one. */
void model_swap_parts(dynemb_model *model, dynemb_model *other);
void model_release_parts(dynemb_model *model);

/* Hands `made` to the caller if `status` is DYNEMB_OK, and else frees it. Returns `status`. */
dynemb_status model_deliver(dynemb_model *made, dynemb_status status, dynemb_model **model);

/* The archive borrows from the model. A failure is left in the archive. */
void model_store(const dynemb_model *model, archive *store);

/* The model's parts may borrow from the archive's tensors. */
dynemb_status model_restore(archive *store, dynemb_model **model);

/* Gives the model a forecaster from an archive of format 1, where a failure is left. */
void model_migrate_forecaster(dynemb_model *model, archive *store);

/* The vectors that forecasts use, or none. */
matrix model_forecast_vectors(const dynemb_model *model);

/* What the forecaster needs to know: once the model has reached `time`, or as it is. */
forecast_context model_context_at(const dynemb_model *model, const timeline *time);

static inline forecast_context model_context(const dynemb_model *model) {
    return model_context_at(model, &model->sequence->time);
}

/* The rows that are events, which is those with a weight: `rows` itself, or a copy in `pool`. */
row_list model_events(row_list rows, memory_pool *pool);

/* For a model whose sources and targets may be two kinds of thing: refuses rows that give a known
 * node the other role, unless they were read with the option `bipartite`. For a bipartite one:
 * refuses rows whose ends are plainly swapped, unless `options` pick them. Both may be NULL. */
dynemb_status model_check_sides(const dynemb_model *model, const dynemb_edges *edges,
                                const dynemb_options *options);

/* Events in arrays pass no reader, so this refuses what one would: a new name such as 29.0 or NULL
 * among integer ids, and a known node in the other role. Nodes from `nodes_before` on are new. */
dynemb_status model_check_arrays(const dynemb_model *model, row_list rows, int32_t nodes_before,
                                 const dynemb_options *options);

/* That of a call's `options`, which may be NULL, or else the model's own. */
const char *model_max_gap(const dynemb_model *model, const dynemb_options *options);

/* The tick for the argument `at` of dynemb_model_score_next. */
dynemb_status model_next_time(const dynemb_model *model, const dynemb_options *options, double at,
                              double *ticks);

static inline int32_t model_node_count(const dynemb_model *model) {
    return dynemb_nodes_count(model->sequence->nodes);
}

/* DYNEMB_UNKNOWN_NODE unless each of `count` rows is from `lowest` up to the model's last. */
dynemb_status model_check_nodes(const dynemb_model *model, int64_t count, const int32_t *nodes,
                                int32_t lowest);

/* DYNEMB_BAD_ARGUMENT for a list of less than one, and for a model with no vectors. */
dynemb_status model_check_top(int32_t top);
dynemb_status model_check_vectors(const dynemb_model *model);

/* Starts the team that a call's `options` ask for; they may be NULL. */
static inline void team_start_for(thread_team *team, const dynemb_options *options) {
    team_start(team, team_size_for(options != NULL ? options->threads : OPTION_AUTO));
}

#endif
