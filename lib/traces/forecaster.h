/* Link forecasts: the probability that a pair is linked within the next period (docs/forecasts.md).
 *
 * A forecaster learns from lessons. A lesson is a sample of one closed snapshot's links and other
 * pairs, described by what was known before it. Fitting and updating are the same steps:
 *
 *     f = trace_forecaster_create(seed), or trace_forecaster_copy(old)
 *     trace_forecaster_learn(f, sequence, t, vectors from before t, team), for ascending t, or
 * never trace_forecaster_finish(f, sequence, keep_from, final vectors, team)
 *
 * Both calls also learn, without vectors, from any recent snapshot that was passed over. After a
 * failure of either, the forecaster can only be freed.
 *
 * `t` and `keep_from` index sequence->snapshots. `vectors` are structural, one row for each of the
 * first vectors.rows nodes; later nodes and rows of zeros have none. (matrix){0} is no vectors.
 * They are only read during the call. */
#ifndef DYNEMB_TRACES_FORECASTER_H
#define DYNEMB_TRACES_FORECASTER_H

#include "base/parallel.h"
#include "sequence/sequence.h"

/* How many of the last closed snapshots a fit should give to trace_forecaster_learn. */
enum { FORECAST_VECTOR_LESSONS = 2 };

typedef struct trace_forecaster trace_forecaster;

/* Each gives NULL if memory ran out. A copy answers no query until it is finished. */
trace_forecaster *trace_forecaster_create(int64_t seed);
trace_forecaster *trace_forecaster_copy(const trace_forecaster *original);
void trace_forecaster_free(trace_forecaster *f);

/* Learns from the closed snapshot `t`, with vectors that have seen nothing of it or of later ones.
 * Does nothing if that snapshot is empty, has no past or was learned from already. */
dynemb_status trace_forecaster_learn(trace_forecaster *f, const dynemb_sequence *sequence,
                                     int32_t t, matrix vectors, thread_team *team);

/* Fits the head and prepares for queries. Takes over the history before `keep_from`, which must
 * not lie past an open snapshot: every later sequence must start at that snapshot. */
dynemb_status trace_forecaster_finish(trace_forecaster *f, const dynemb_sequence *sequence,
                                      int32_t keep_from, matrix vectors, thread_team *team);

/* On a copy, before learning. Node i becomes renumbered[i], or is forgotten if that is
 * -1. The nodes that stay keep their order. */
void trace_forecaster_remove_nodes(trace_forecaster *f, const int32_t *renumbered);

/* For a finished forecaster. Restoring takes the kept snapshots and the final vectors again, and
 * gives one that is finished; or NULL, with the failure left in the archive. */
void trace_forecaster_store(const trace_forecaster *f, archive *store);
trace_forecaster *trace_forecaster_restore(archive *store, const dynemb_sequence *sequence,
                                           matrix vectors);

/* ---- Queries, which any number of threads may make at once. Nodes must be in range. ---------- */

/* A node of -1 scores NaN. A loop, or a pair within one side of a bipartite network, scores 0. */
dynemb_status trace_forecaster_score(const trace_forecaster *f, int64_t count,
                                     const int32_t *sources, const int32_t *targets, double *scores,
                                     thread_team *team);

typedef struct {
    int32_t top;          /* at least 1 */
    bool only_new;        /* leaves out pairs that were ever linked */
    const int32_t *among; /* the nodes that may be targets, or NULL for all */
    int64_t among_count;
} forecast_query;

/* Pairs, best first. */
typedef struct {
    int32_t *sources, *targets;
    double *scores;
    int64_t count;
} forecast_list;

/* The best targets of each node in turn. The list's arrays hold count x top entries. */
dynemb_status trace_forecaster_top_of_nodes(const trace_forecaster *f, forecast_query query,
                                            int64_t count, const int32_t *nodes,
                                            forecast_list *list, thread_team *team);

/* The best pairs of the whole network, each once. The list's arrays hold `top` entries. */
dynemb_status trace_forecaster_top_of_network(const trace_forecaster *f, forecast_query query,
                                              forecast_list *list, thread_team *team);

#endif
