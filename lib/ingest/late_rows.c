/* Which rows of an update are late, and what becomes of them (docs/updates.md). */
#include "ingest/intake.h"
#include "ingest/retry.h"

#include <stdlib.h>

/* Real rows may repeat earlier ones by chance, as a pair's two messages on one date do. That every
 * row of some stretch of time comes again is no chance, if there are this many. */
enum { FEWEST_RESENT = 8 };

static dynemb_status refuse_late(const intake *job, const edge_row *row, const char *reason,
                                 const char *remedy) {
    const timeline *line = &job->time;
    const dynemb_nodes *nodes = job->batch.edges->nodes;
    char time[DATE_TEXT_SIZE];
    char newest[DATE_TEXT_SIZE];
    return fail(
        DYNEMB_BAD_DATA, "the row '%.60s', '%.60s' at %s%s is late: %s (the newest is at %s); %s",
        nodes_name(nodes, row->source), nodes_name(nodes, row->target),
        clock_has_times(line->clock) ? "" : "snapshot ", timeline_format(line, time, row->time),
        reason, timeline_format(line, newest, line->newest), remedy);
}

/* `closed` are the rows of closed periods. */
static dynemb_status check_closed(const intake *job, row_list closed) {
    const timeline *line = &job->time;
    if (closed.count == 0 || job->options->late == LATE_DROP) {
        return DYNEMB_OK;
    }
    if (job->options->late == LATE_ERROR) {
        return refuse_late(job, closed.rows, "its snapshot is closed",
                           "pass `late=merge` or `late=drop`");
    }
    if (job->past->totals.in_use && rows_before(closed, line, line->periods - 1) > 0) {
        return refuse_late(job, closed.rows, "its snapshot is closed",
                           "running totals can be merged only into the newest snapshot, so pass "
                           "`late=drop` or fit again");
    }
    return DYNEMB_OK;
}

/* How the rows of the open period, up to the newest time read, compare with those read. */
typedef struct {
    bool *is_again; /* by row: it stands for one that was read, and no other row does */
    int64_t again;
    int64_t first_again, last_again;
    int64_t unseen; /* rows that are like none that was read */
} comparison;

/* The first of the sorted `list` that is not before `row`. */
static int64_t lower_bound(row_list list, const edge_row *row) {
    int64_t low = 0;
    for (int64_t high = list.count; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (row_compare(&list.rows[middle], row) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* `claimed` counts, at the first of each run of equal rows in `read`, those that are spoken for. */
static void compare_rows(const intake *job, row_list old, row_list read, int64_t *claimed,
                         comparison *found) {
    const row_log *log = &job->past->log;
    for (int64_t i = 0; i < old.count; i++) {
        edge_row row = old.rows[i];
        row.source = job->numbers[row.source];
        row.target = job->numbers[row.target];
        if (row.source == UNNUMBERED || row.target == UNNUMBERED) {
            found->is_again[i] =
                row.time <= log->removed_until; /* the name may have been removed */
            found->unseen += !found->is_again[i];
            continue;
        }
        bool is_seen = retry_may_have_read(job->past, read, row);
        int64_t first = lower_bound(read, &row);
        int64_t next = first + claimed[first];
        bool is_claimed = next < read.count && row_compare(&read.rows[next], &row) == 0;
        claimed[first] += is_claimed;
        found->is_again[i] = is_claimed || (is_seen && row.time < log->complete_from);
        found->first_again = found->again == 0 ? i : found->first_again;
        found->last_again = found->is_again[i] ? i : found->last_again;
        found->again += found->is_again[i];
        found->unseen += !is_seen;
    }
}

/* Whether the repeats are every row that was read from the first of their times to the last. New
 * rows before, among or after them do not matter. */
static bool is_stretch_resent(const comparison *found, row_list old, row_list read) {
    int64_t in_stretch = 0;
    for (int64_t i = 0; i < read.count; i++) {
        in_stretch += read.rows[i].time >= old.rows[found->first_again].time &&
                      read.rows[i].time <= old.rows[found->last_again].time;
    }
    return found->again >= in_stretch && found->again >= FEWEST_RESENT;
}

/* If the batch overlaps earlier ones, marks the rows of `old` that came before. */
static dynemb_status find_overlap(const intake *job, row_list old, memory_pool *pool,
                                  bool *is_late) {
    row_list read;
    dynemb_status status = row_log_since(&job->past->log, old.rows[0].time, pool, &read);
    int64_t *claimed =
        status == DYNEMB_OK ? pool_take(pool, read.count + 1, sizeof *claimed) : NULL;
    if (claimed == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    comparison found = {.is_again = is_late};
    compare_rows(job, old, read, claimed, &found);
    bool is_resent = is_stretch_resent(&found, old, read);
    /* Nor is one repeat at an exact time, from a caller who says that there may be some. */
    bool is_expected = job->options->late == LATE_DROP && !timeline_is_coarse(&job->time);
    if (found.again == 0 || (found.unseen > 0 && !is_resent && !is_expected)) {
        memset(is_late, 0, (size_t)old.count * sizeof *is_late);
    } else if (job->options->late == LATE_ERROR) {
        return refuse_late(job, &old.rows[found.first_again],
                           "it repeats one that has been read, so this batch seems to overlap an "
                           "earlier one",
                           "pass `late=drop` to take only the new rows or, if all are new, give "
                           "the batch an id with `batch`");
    }
    return DYNEMB_OK;
}

dynemb_status intake_settle_late_rows(intake *job) {
    const timeline *line = &job->time;
    row_list list = intake_rows(job);
    int64_t closed = rows_before(list, line, timeline_closed(line));
    int64_t old = closed;
    while (old < list.count && list.rows[old].time <= line->newest) {
        old++;
    }
    dynemb_status status = check_closed(job, row_list_part(list, 0, closed));
    if (status != DYNEMB_OK || job->options->late == LATE_MERGE || old == 0) {
        return status;
    }
    memory_pool pool = {0};
    bool *is_late = pool_take(&pool, old, sizeof *is_late);
    status = pool_status(&pool);
    if (status == DYNEMB_OK && old > closed && job->options->batch[0] == '\0') {
        status = find_overlap(job, row_list_part(list, closed, old), &pool, is_late + closed);
    }
    if (status == DYNEMB_OK) {
        job->rows.count = 0;
        for (int64_t i = closed; i < list.count; i++) {
            if (i >= old || !is_late[i]) {
                list.rows[job->rows.count++] = list.rows[i];
            }
        }
    }
    pool_release(&pool);
    return status;
}
