/* Which snapshot each row goes to. */
#include "ingest/append_steps.h"

#include "base/integers.h"
#include "base/limits.h"
#include "ingest/plausibility.h"

/* Refuses too many empty snapshots, unless each is a file of its own or there is no new gap. */
static dynemb_status check_gaps(const append_job *job, int64_t count, int64_t filled) {
    const dynemb_sequence *past = job->past;
    const row_batch *batch = job->batch;
    int64_t given = batch->edges->clock == ROWS_UNTIMED ? batch->edges->batches : 1;
    if (count <= past->count + given) {
        return DYNEMB_OK;
    }
    return plausibility_check_gaps(&past->time, batch->newest, past->first + count, filled);
}

static dynemb_status count_snapshots(const append_job *job, int32_t *count) {
    const dynemb_sequence *past = job->past;
    const timeline *line = &past->time;
    const row_batch *batch = job->batch;
    *count = past->count;
    if (batch_is_empty(batch)) {
        return DYNEMB_OK;
    }
    if (line->parts > 0 && line->length.ticks == 0 && batch->newest > line->newest) {
        return fail(DYNEMB_BAD_DATA, "the fit's rows all had one time, so its snapshot has no "
                                     "length to go on with; fit again with `every`");
    }
    int64_t needed = timeline_period(line, batch->newest) + 1 - past->first;
    needed = max64(needed, past->count > 0 ? past->count : max32(line->parts, 1));
    dynemb_status status = plausibility_check_calendar(line, batch->newest);
    if (status == DYNEMB_OK) {
        int64_t most_filled = sequence_tally(past, past->count).filled + batch->count;
        status = check_gaps(job, needed, most_filled);
    }
    if (status == DYNEMB_OK && needed > MAX_SNAPSHOTS) {
        status = fail(DYNEMB_OVER_LIMIT,
                      "%lld snapshots are more than the limit of %d; cut time into longer ones",
                      (long long)needed, MAX_SNAPSHOTS);
    }
    *count = (int32_t)min64(needed, MAX_SNAPSHOTS);
    return status;
}

/* Why a row is late, or NULL if it is not. */
static const char *lateness(const append_job *job, const edge_row *row, double ticks,
                            int64_t slot) {
    const dynemb_sequence *past = job->past;
    if (past->count == 0 || slot >= past->count) {
        return NULL;
    }
    if (slot < past->count - 1 || past->elapsed == 1) {
        return "its snapshot is closed";
    }
    if (ticks != past->time.newest) {
        return ticks < past->time.newest ? "newer rows have been read" : NULL;
    }
    int32_t source = job->numbers[row->source];
    int32_t target = job->numbers[row->target];
    bool repeats = source != NO_NODE && target != NO_NODE &&
                   ledger_has_newest_row(&past->ledger, ledger_row(source, target, row->weight));
    return repeats ? "it repeats one that has been read" : NULL;
}

static dynemb_status refuse_late(const append_job *job, const edge_row *row, double ticks,
                                 const char *reason) {
    const timeline *line = &job->past->time;
    const dynemb_nodes *nodes = job->batch->edges->nodes;
    char time[DATE_TEXT_SIZE];
    char newest[DATE_TEXT_SIZE];
    return fail(DYNEMB_BAD_DATA,
                "the row '%.60s', '%.60s' at %s%s is late: %s (the newest is at %s); %s",
                nodes_name(nodes, row->source), nodes_name(nodes, row->target),
                clock_has_times(line->clock) ? "" : "snapshot ", timeline_format(line, time, ticks),
                reason, timeline_format(line, newest, line->newest),
                job->late == LATE_MERGE
                    ? "running totals can be merged only into the newest snapshot, so pass "
                      "`late=drop` or fit again"
                    : "pass `late=merge` or `late=drop`");
}

static dynemb_status place_row(append_job *job, int64_t index) {
    const dynemb_sequence *past = job->past;
    const edge_row *row = &job->batch->edges->rows[index];
    append_report *report = &job->report;
    double ticks = batch_time(job->batch, index);
    job->slots[index] = NO_SLOT;
    if (!batch_holds(job->batch, ticks)) {
        return DYNEMB_OK;
    }
    int64_t period = timeline_period(&past->time, ticks);
    const char *reason = lateness(job, row, ticks, period - past->first);
    if (reason != NULL && job->late == LATE_DROP) {
        return DYNEMB_OK;
    }
    bool mergeable = !past->totals.in_use || period == past->first + past->count - 1;
    if (reason != NULL && (job->late == LATE_ERROR || !mergeable)) {
        return refuse_late(job, row, ticks, reason);
    }
    int32_t slot = (int32_t)max64(0, min64(period - past->first, job->next->count - 1));
    row_tally *tally = &job->next->tallies[slot];
    tally->rows++;
    tally->loops += row->source == row->target;
    tally->filled = 1;
    job->slots[index] = slot;
    timeline_observe(&job->next->time, ticks, max64(period, -1));
    report->rows_added++;
    report->first_changed = min32(report->first_changed, slot);
    return DYNEMB_OK;
}

dynemb_status append_place_rows(append_job *job) {
    const dynemb_sequence *past = job->past;
    int32_t count = 0;
    dynemb_status status = count_snapshots(job, &count);
    if (status != DYNEMB_OK) {
        return status;
    }
    job->next = sequence_copy_snapshots(past, 0, past->count, count);
    if (job->next == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    job->report.first_changed = past->count;
    for (int64_t row = 0; status == DYNEMB_OK && row < job->batch->edges->count; row++) {
        status = place_row(job, row);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    timeline *line = &job->next->time;
    line->newest = count > past->count ? job->batch->newest : line->newest;
    return check_gaps(job, count, sequence_tally(job->next, count).filled);
}
