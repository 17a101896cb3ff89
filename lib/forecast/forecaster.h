/* Forecasts of the next event and of the next period (docs/forecasts.md): one history, one set of
 * features, and a head for each question.
 *
 * Events have the model's node numbers, times in the timeline's ticks and positive weights. Loops
 * count as next events in a directed model, and never as links of a period. Queries may run on any
 * number of threads at once, but never beside a change. */
#ifndef DYNEMB_FORECAST_FORECASTER_H
#define DYNEMB_FORECAST_FORECASTER_H

#include "base/parallel.h"
#include "base/progress.h"
#include "history/history.h"

typedef struct forecaster forecaster;

/* The model as it is after a call's events. It is passed to every call, and never kept. */
typedef struct {
    const timeline *time;
    const uint8_t *sides; /* by node, if bipartite */
    int32_t nodes;        /* may have grown since the last call */
    bool directed, bipartite;
    double now;     /* in ticks: a period forecast is for one period from here */
    int64_t closed; /* periods 0 .. closed - 1 are closed */
    matrix vectors; /* the encoder's, or {0}; nodes past its rows, and rows of zeros, have none */
} forecast_context;

/* Vectors that have seen nothing from `time` on. */
typedef struct {
    double time;
    matrix vectors;
} past_vectors;

/* NULL if memory ran out. */
forecaster *forecaster_create(int64_t seed);
void forecaster_free(forecaster *f);

/* Takes events into the history, and teaches the heads from them and from what was only observed.
 * They are sorted by time, then source, target and weight, and may be late. `earlier` ascends.
 *
 * The first call is the fit. It fixes the time scales, can be cancelled, and leaves a forecaster
 * that can only be freed if it fails. A later call that fails has changed nothing. */
dynemb_status forecaster_update(forecaster *f, const forecast_context *context,
                                const edge_row *events, int64_t count, const past_vectors *earlier,
                                int32_t earlier_count, thread_team *team, progress_sink progress);

/* After the fit: takes events in their order of arrival, all or none, and never trains.
 * Unless it is NULL, `surprises` receives -log of each one's forecaster_score_next just before it
 * is taken, or NaN for a loop that is no event. Cost: O(1) for each. */
dynemb_status forecaster_observe(forecaster *f, const forecast_context *context,
                                 const edge_row *events, int64_t count, double *surprises);

/* A copy in which node i is renumbered[i], or leaves no trace if that is -1. The nodes that stay
 * keep their order. */
dynemb_status forecaster_without(const forecaster *f, const int32_t *renumbered, forecaster **copy);

/* Restoring gives NULL if it fails, and leaves the cause in the archive. The result borrows the
 * archive's tensors. */
void forecaster_store(const forecaster *f, archive *store);
forecaster *forecaster_restore(archive *store, const forecast_context *context);

/* An estimate of the bytes that a fit takes at its peak. */
int64_t forecaster_memory(const timeline *line, int64_t nodes, int64_t events,
                          int64_t distinct_pairs);

/* ---- Queries. A negative node has no history, and two such are never a loop. ----------------- */

const history *forecaster_history(const forecaster *f);

/* The probability that each source's next event goes to its target, if it happens at the tick `at`.
 * A pair within one side scores 0, and so does a loop unless the model is directed. Runs of pairs
 * with one source share most of the work. */
dynemb_status forecaster_score_next(const forecaster *f, const forecast_context *context, double at,
                                    int64_t count, const int32_t *sources, const int32_t *targets,
                                    double *scores, thread_team *team);

/* The probability that each pair links within one period from context->now. It is strictly between
 * 0 and 1, but 0 for a loop or a pair within one side. */
dynemb_status forecaster_score(const forecaster *f, const forecast_context *context, int64_t count,
                               const int32_t *sources, const int32_t *targets, double *scores,
                               thread_team *team);

typedef struct {
    int32_t top;   /* at least 1 */
    bool only_new; /* leaves out pairs that were ever linked */
    bool next;     /* asks about the next event, at the tick `at`, and not the next period */
    double at;
    const int32_t *among; /* the nodes that may be targets, or NULL for all */
    int64_t among_count;
} forecast_query;

/* Pairs, best first, with the scores that they get when asked about. */
typedef struct {
    int32_t *sources, *targets;
    double *scores;
    int64_t count;
} forecast_list;

/* The best targets of each node in turn. The list's arrays hold count x top entries. A negative
 * node is on the side ~node & 1 of a bipartite network. */
dynemb_status forecaster_top_of_nodes(const forecaster *f, const forecast_context *context,
                                      forecast_query query, int64_t count, const int32_t *nodes,
                                      forecast_list *list, thread_team *team,
                                      progress_sink progress);

/* The best pairs of the whole network for the next period, each once. The list's arrays hold `top`
 * entries. */
dynemb_status forecaster_top_of_network(const forecaster *f, const forecast_context *context,
                                        forecast_query query, forecast_list *list,
                                        thread_team *team, progress_sink progress);

#endif
