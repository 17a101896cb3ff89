/* Timed running totals may give each pair once in a period. */
#include "ingest/append_steps.h"

#include <stdlib.h>

static dynemb_status refuse_second_total(const append_job *job, int64_t index) {
    const dynemb_edges *edges = job->batch->edges;
    const edge_row *row = &edges->rows[index];
    char time[DATE_TEXT_SIZE];
    return fail(DYNEMB_BAD_DATA,
                "the pair '%.60s', '%.60s' has a running total at %s and another in the same "
                "period; keep only each pair's last total of a period, or cut time more finely",
                nodes_name(edges->nodes, row->source), nodes_name(edges->nodes, row->target),
                timeline_format(&job->next->time, time, batch_time(job->batch, index)));
}

/* Lists the placed rows by pair, and then by snapshot. Returns how many there are. */
static int64_t sort_rows(const append_job *job, keyed_item *rows, keyed_item *scratch) {
    const dynemb_edges *edges = job->batch->edges;
    int64_t count = 0;
    for (int64_t i = 0; i < edges->count; i++) {
        if (job->slots[i] != NO_SLOT) {
            rows[count++] = (keyed_item){.key = (uint64_t)job->slots[i], .index = i};
        }
    }
    sort_by_key(rows, scratch, count);
    for (int64_t i = 0; i < count; i++) {
        const edge_row *row = &edges->rows[rows[i].index];
        rows[i].key = pair_key(job->numbers[row->source], job->numbers[row->target]);
    }
    sort_by_key(rows, scratch, count);
    return count;
}

/* Whether the pair has a total from another time: in the sorted row before, or an earlier batch. */
static bool is_second_total(const append_job *job, const keyed_item *rows, int64_t i) {
    const dynemb_sequence *past = job->past;
    int32_t slot = job->slots[rows[i].index];
    int32_t lower = pair_lower(rows[i].key);
    int32_t higher = pair_higher(rows[i].key);
    double ticks = batch_time(job->batch, rows[i].index);
    if (slot < past->count && ticks != past->time.newest &&
        snapshot_weight(&past->totals.newest, lower, higher) > 0) {
        return true;
    }
    return i > 0 && lower != higher && rows[i - 1].key == rows[i].key &&
           job->slots[rows[i - 1].index] == slot &&
           batch_time(job->batch, rows[i - 1].index) != ticks;
}

dynemb_status append_check_totals(const append_job *job) {
    const dynemb_edges *edges = job->batch->edges;
    if (!job->next->totals.in_use || !clock_has_times(edges->clock)) {
        return DYNEMB_OK;
    }
    keyed_item *rows = memory_zeroed(2 * edges->count, sizeof *rows);
    if (rows == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    int64_t count = sort_rows(job, rows, rows + edges->count);
    dynemb_status status = DYNEMB_OK;
    for (int64_t i = 0; i < count && status == DYNEMB_OK; i++) {
        if (is_second_total(job, rows, i)) {
            status = refuse_second_total(job, rows[i].index);
        }
    }
    free(rows);
    return status;
}
