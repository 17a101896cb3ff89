/* The rows of one fit or update, as seen on a timeline and through `start` and `until`. */
#ifndef DYNEMB_INGEST_BATCH_H
#define DYNEMB_INGEST_BATCH_H

#include "sequence/timeline.h"

typedef struct {
    const dynemb_edges *edges;
    const timeline *line;
    double shift;          /* the number of the first untimed file */
    double start, until;   /* infinite where they were not given */
    int64_t count;         /* rows from `start` and before `until` */
    double oldest, newest; /* of those rows, or of untimed files; oldest > newest for none */
    double oldest_given, newest_given; /* of all rows */
} row_batch;

/* Untimed files take the numbers from `first_number` on. */
dynemb_status batch_open(row_batch *batch, const dynemb_edges *edges, const timeline *line,
                         const dynemb_options *options, double first_number);

/* How many distinct times the rows have, if those are few and about evenly spaced, as the steps of
 * a simulation or the years of a survey are; else 0. */
int32_t batch_even_steps(const row_batch *batch);

/* Leaves every row out. */
void batch_clear(row_batch *batch);

static inline double batch_time(const row_batch *batch, int64_t row) {
    return timeline_ticks_of(batch->line, batch->edges->clock, batch->edges->rows[row].time) +
           batch->shift;
}

static inline bool batch_holds(const row_batch *batch, double ticks) {
    return ticks >= batch->oldest && ticks <= batch->newest;
}

static inline bool batch_is_empty(const row_batch *batch) {
    return batch->oldest > batch->newest;
}

#endif
