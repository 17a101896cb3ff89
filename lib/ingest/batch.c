#include "ingest/batch.h"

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
    bool untimed = edges->clock == ROWS_UNTIMED;
    *batch = (row_batch){.edges = edges,
                         .line = line,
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

int32_t batch_even_steps(const row_batch *batch) {
    enum { FEWEST_STEPS = 3, MOST_STEPS = 1024 };
    double times[MOST_STEPS]; /* ascending */
    int32_t count = 0;
    for (int64_t row = 0; row < batch->edges->count; row++) {
        double ticks = batch_time(batch, row);
        int32_t place = 0;
        for (int32_t high = count; place < high;) {
            int32_t middle = (place + high) / 2;
            place = times[middle] < ticks ? middle + 1 : place;
            high = times[middle] < ticks ? high : middle;
        }
        if (!batch_holds(batch, ticks) || (place < count && times[place] == ticks)) {
            continue;
        }
        if (count == MOST_STEPS) {
            return 0;
        }
        memmove(times + place + 1, times + place, (size_t)(count++ - place) * sizeof *times);
        times[place] = ticks;
    }
    if (count < FEWEST_STEPS) {
        return 0;
    }
    /* Months differ in length by up to a tenth. */
    double step = (batch->newest - batch->oldest) / (count - 1);
    for (int32_t i = 0; i < count; i++) {
        if (!(fabs(times[i] - (batch->oldest + i * step)) <= step / 8)) {
            return 0;
        }
    }
    return count;
}
