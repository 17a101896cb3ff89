/* Timed running totals may give each pair once in a period. */
#include "ingest/intake.h"

#include <stdlib.h>

static dynemb_status refuse_second_total(const intake *job, const edge_row *row) {
    const dynemb_nodes *nodes = job->batch.edges->nodes;
    char time[DATE_TEXT_SIZE];
    return fail(DYNEMB_BAD_DATA,
                "the pair '%.60s', '%.60s' has a running total at %s and another in the same "
                "period; keep only each pair's last total of a period, or cut time more finely",
                nodes_name(nodes, row->source), nodes_name(nodes, row->target),
                timeline_format(&job->past->time, time, row->time));
}

/* Whether the pair has a total from another time: in the row before, or in an earlier batch.
 * `pairs` lists the rows by pair, and then by time. */
static bool is_second_total(const intake *job, const keyed_item *pairs, int64_t i) {
    const dynemb_sequence *past = job->past;
    const edge_row *rows = intake_rows(job).rows;
    int32_t lower = pair_lower(pairs[i].key);
    int32_t higher = pair_higher(pairs[i].key);
    double time = rows[pairs[i].index].time;
    int64_t period = timeline_period(&past->time, time);
    if (period < past->time.periods && time != past->time.newest &&
        snapshot_weight(&past->totals.newest[sequence_finest_view(past)], lower, higher) > 0) {
        return true;
    }
    if (i == 0 || lower == higher || pairs[i - 1].key != pairs[i].key) {
        return false;
    }
    double earlier = rows[pairs[i - 1].index].time;
    return earlier != time && timeline_period(&past->time, earlier) == period;
}

dynemb_status intake_check_totals(const intake *job) {
    row_list list = intake_rows(job);
    if (!job->past->totals.in_use || !clock_has_times(job->past->time.clock)) {
        return DYNEMB_OK;
    }
    keyed_item *pairs = memory_zeroed(2 * list.count, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int64_t i = 0; i < list.count; i++) {
        pairs[i].key = view_key(sequence_finest_view(job->past), job->numbers[list.rows[i].source],
                                job->numbers[list.rows[i].target]);
        pairs[i].index = i;
    }
    sort_by_key(pairs, pairs + list.count, list.count);
    dynemb_status status = DYNEMB_OK;
    for (int64_t i = 0; i < list.count && status == DYNEMB_OK; i++) {
        if (is_second_total(job, pairs, i)) {
            status = refuse_second_total(job, &list.rows[pairs[i].index]);
        }
    }
    free(pairs);
    return status;
}
