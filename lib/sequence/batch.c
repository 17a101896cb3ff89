#include "sequence/batch.h"

static dynemb_status read_bounds(row_batch *batch, const timeline *line,
                                 const dynemb_options *options) {
    dynemb_status status = timeline_parse_time(line, "start", options->start, &batch->start);
    if (status == DYNEMB_OK) {
        status = timeline_parse_time(line, "until", options->until, &batch->until);
    }
    if (status == DYNEMB_OK && batch->start >= batch->until) {
        return fail(DYNEMB_BAD_OPTION, "`start=%s` must come before `until=%s`", options->start,
                    options->until);
    }
    return status;
}

static void include_time(double ticks, double *oldest, double *newest) {
    *oldest = ticks < *oldest ? ticks : *oldest;
    *newest = ticks > *newest ? ticks : *newest;
}

void batch_clear(row_batch *batch) {
    batch->count = 0;
    batch->oldest = INFINITY;
    batch->newest = -INFINITY;
}

dynemb_status batch_open(row_batch *batch, const dynemb_edges *edges, const timeline *line,
                         const dynemb_options *options, double first_number) {
    double units = timeline_units_per_second(line);
    bool untimed = edges->clock == ROWS_UNTIMED;
    *batch = (row_batch){
        .edges = edges,
        .multiplier = edges->clock == ROWS_DATED && line->clock == ROWS_TIMED ? units : 1,
        .divisor = edges->clock == ROWS_TIMED && line->clock == ROWS_DATED ? units : 1,
        .shift = untimed ? first_number : 0,
        .start = -INFINITY,
        .until = INFINITY,
        .oldest_given = INFINITY,
        .newest_given = -INFINITY};
    batch_clear(batch);
    dynemb_status status = read_bounds(batch, line, options);
    if (status != DYNEMB_OK) {
        return status;
    }
    for (int64_t row = 0; row < edges->count; row++) {
        double ticks = batch_time(batch, row);
        include_time(ticks, &batch->oldest_given, &batch->newest_given);
        if (ticks >= batch->start && ticks < batch->until) {
            include_time(ticks, &batch->oldest, &batch->newest);
            batch->count++;
        }
    }
    if (untimed && !clock_has_times(line->clock)) {
        batch->oldest = fmax(first_number, batch->start);
        batch->newest = fmin(first_number + (double)edges->batches, batch->until) - 1;
    }
    return DYNEMB_OK;
}
