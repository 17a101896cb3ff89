/* The snapshots on which the static tasks are judged (docs/evaluation.md). */
#ifndef DYNEMB_EVALUATE_STATIC_SERIES_H
#define DYNEMB_EVALUATE_STATIC_SERIES_H

#include "base/random.h"
#include "sequence/sequence.h"

typedef struct {
    const dynemb_sequence *sequence;
    int32_t length;
    bool is_generated; /* from the only snapshot that has edges */
    bool hides;
    int32_t made, position; /* steps so far, and where the next is sought in the sequence */
    random_stream random;
} static_series;

typedef struct {
    int64_t number;
    snapshot shown;  /* what a method may see */
    snapshot hidden; /* empty unless the task hides links */
} series_step;

/* Options: task, series, seed. Errors: DYNEMB_BAD_DATA if there is no edge. */
dynemb_status series_open(static_series *series, const dynemb_sequence *sequence,
                          const dynemb_options *options);

/* Call it `length` times. Release the step after a failure too. Cost: O(edges). */
dynemb_status series_next(static_series *series, series_step *step);
void series_step_release(series_step *step);

/* The edges of `graph`, and its nodes' features, as rows of the snapshot `number`. */
dynemb_status series_rows(const dynemb_sequence *sequence, const snapshot *graph, int64_t number,
                          dynemb_edges **edges);

#endif
