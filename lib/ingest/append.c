/* From rows to a sequence: the first cut, and each later one. */
#include "ingest/append.h"

#include "ingest/append_steps.h"
#include "ingest/plausibility.h"
#include "ingest/retry.h"

#include <stdlib.h>

static bool is_at_newest_time(const append_job *job, int64_t row) {
    return job->slots[row] != NO_SLOT && batch_time(job->batch, row) == job->next->time.newest;
}

static dynemb_status record_newest_rows(const append_job *job) {
    const dynemb_edges *edges = job->batch->edges;
    keyed_item *rows = NULL;
    int64_t count = 0;
    int64_t capacity = 0;
    dynemb_status status = DYNEMB_OK;
    for (int64_t i = 0; status == DYNEMB_OK && i < edges->count; i++) {
        if (is_at_newest_time(job, i)) {
            const edge_row *row = &edges->rows[i];
            status = memory_reserve(&rows, &capacity, count + 1, sizeof *rows);
            if (status == DYNEMB_OK) {
                rows[count++] =
                    ledger_row(job->numbers[row->source], job->numbers[row->target], row->weight);
            }
        }
    }
    if (status == DYNEMB_OK) {
        status = ledger_add_newest_rows(&job->next->ledger, rows, count);
    }
    free(rows);
    return status;
}

/* Settles whether the last period is open, and notes what must not be counted again. */
static dynemb_status finish(append_job *job, const batch_receipts *receipts) {
    const dynemb_sequence *past = job->past;
    dynemb_sequence *next = job->next;
    append_report *report = &job->report;
    if (next->count > past->count || past->elapsed < 1) {
        next->elapsed =
            timeline_advance(&next->time, next->first + next->count - 1, job->batch->until);
    }
    bool took_batch = report->first_changed < next->count;
    report->changed |= took_batch || next->elapsed != past->elapsed ||
                       dynemb_nodes_count(next->nodes) > dynemb_nodes_count(past->nodes);
    if (!report->changed) {
        next->time = past->time;
        return DYNEMB_OK;
    }
    if (next->elapsed == 1 || next->time.newest > past->time.newest) {
        next->ledger.newest_count = 0;
    }
    dynemb_status status = next->elapsed < 1 ? record_newest_rows(job) : DYNEMB_OK;
    return status == DYNEMB_OK && took_batch ? ledger_add_batch(&next->ledger, receipts) : status;
}

static dynemb_status run_steps(append_job *job, const batch_receipts *receipts) {
    const dynemb_nodes *given = job->batch->edges->nodes;
    for (int32_t node = 0; node < dynemb_nodes_count(given); node++) {
        job->numbers[node] =
            nodes_find(job->past->nodes, nodes_sides(given)[node], nodes_sized_name(given, node));
    }
    dynemb_status status = append_place_rows(job);
    if (status == DYNEMB_OK) {
        status = append_number_nodes(job);
    }
    if (status == DYNEMB_OK) {
        status = append_check_totals(job);
    }
    if (status == DYNEMB_OK) {
        status = append_build_snapshots(job);
    }
    return status == DYNEMB_OK ? finish(job, receipts) : status;
}

static dynemb_status extend(const dynemb_sequence *past, const row_batch *batch,
                            const batch_receipts *receipts, int32_t late, dynemb_sequence **next,
                            append_report *report) {
    memory_pool work = {0};
    append_job job = {.past = past, .batch = batch, .late = late};
    job.numbers = pool_take(&work, dynemb_nodes_count(batch->edges->nodes), sizeof(int32_t));
    job.slots = pool_take(&work, batch->edges->count, sizeof(int32_t));
    dynemb_status status = work.failed ? DYNEMB_NO_MEMORY : run_steps(&job, receipts);
    pool_release(&work);
    if (status == DYNEMB_OK) {
        *report = job.report;
    }
    return sequence_deliver(job.next, status, next);
}

static dynemb_status refuse_empty(const row_batch *batch, const timeline *line) {
    char from[DATE_TEXT_SIZE];
    char to[DATE_TEXT_SIZE];
    return fail(DYNEMB_BAD_DATA, "`start` and `until` leave no rows: they run from %s to %s",
                timeline_format(line, from, batch->oldest_given),
                timeline_format(line, to, batch->newest_given));
}

/* Features that reach no node of the network were surely misread. */
static dynemb_status check_features_apply(const dynemb_edges *edges) {
    for (int64_t i = 0; i < edges->count; i++) {
        if (edges->feature_count == 0 || edges_features(edges, edges->rows[i].source) != NULL ||
            edges_features(edges, edges->rows[i].target) != NULL) {
            return DYNEMB_OK;
        }
    }
    int32_t first = 0;
    while (edges_features(edges, first) == NULL) {
        first++;
    }
    return fail(DYNEMB_BAD_DATA,
                "the features name none of the nodes that have rows (the first is '%.60s'); check "
                "the node column",
                nodes_name(edges->nodes, first));
}

/* Chooses the periods for a fit. */
static dynemb_status cut_time(timeline *line, const row_batch *batch,
                              const dynemb_options *options) {
    if (batch->count == 0) {
        return refuse_empty(batch, line);
    }
    line->oldest = batch->oldest;
    line->newest = batch->newest;
    dynemb_status status = timeline_cut(line, options, batch->start, batch->until);
    if (status != DYNEMB_OK || !clock_has_times(line->clock) || line->parts > 0) {
        return status;
    }
    if (options->every[0] == '\0') {
        return plausibility_refuse_uncut(line);
    }
    status = plausibility_check_calendar(line, batch->oldest);
    return status == DYNEMB_OK
               ? plausibility_check_spread(line, batch->oldest_given, batch->newest_given)
               : status;
}

dynemb_status dynemb_sequence_create(const dynemb_edges *edges, const dynemb_options *options,
                                     dynemb_sequence **sequence) {
    if (edges == NULL || sequence == NULL) {
        return fail_null("edges and sequence");
    }
    dynemb_options settings;
    options_resolve(&settings, options);
    dynemb_sequence nothing = {.elapsed = 1,
                               .features.width = edges->feature_width,
                               .time = timeline_begin(edges->clock, settings.time_unit),
                               .totals.in_use = settings.totals};
    row_batch batch;
    batch_receipts receipts;
    append_report report;
    if (edges->count == 0) {
        return fail(DYNEMB_BAD_DATA, "there are no rows");
    }
    dynemb_status status = check_features_apply(edges);
    if (status == DYNEMB_OK) {
        status = batch_open(&batch, edges, &nothing.time, &settings, 0);
    }
    if (status == DYNEMB_OK) {
        status = cut_time(&nothing.time, &batch, &settings);
    }
    if (status == DYNEMB_OK) {
        status = ledger_digest(&receipts, &batch);
    }
    if (status == DYNEMB_OK) {
        nothing.nodes = nodes_create(nodes_are_bipartite(edges->nodes));
        status = nothing.nodes == NULL
                     ? DYNEMB_NO_MEMORY
                     : extend(&nothing, &batch, &receipts, LATE_ERROR, sequence, &report);
    }
    if (status == DYNEMB_OK) {
        (*sequence)->rows_left_out = edges->count - batch.count;
    }
    nodes_free(nothing.nodes);
    return status;
}

/* Refuses rows and options of another kind than the fit's. */
static dynemb_status check_continuation(const dynemb_sequence *past, const dynemb_edges *edges,
                                        const dynemb_options *options) {
    bool timed = clock_has_times(past->time.clock);
    bool bipartite = nodes_are_bipartite(past->nodes);
    if (edges->count > 0 && clock_has_times(edges->clock) != timed) {
        return fail(DYNEMB_BAD_DATA,
                    "these rows have %s, but the fit's had %s; give them the same columns",
                    row_clock_name(edges->clock), row_clock_name(past->time.clock));
    }
    if (nodes_are_bipartite(edges->nodes) != bipartite) {
        return fail(DYNEMB_BAD_OPTION, "the fit was %s, so these rows must be read %s `bipartite`",
                    bipartite ? "bipartite" : "not bipartite", bipartite ? "with" : "without");
    }
    if (edges->feature_width > 0 && edges->feature_width != past->features.width) {
        return fail(DYNEMB_BAD_DATA, "these nodes have %d features, but the fit's had %d",
                    edges->feature_width, past->features.width);
    }
    if (options_given(options, "totals") && options->totals != past->totals.in_use) {
        return fail(DYNEMB_BAD_OPTION, "`totals` differs from the fit's; leave it out");
    }
    if (past->totals.lost) {
        return fail(DYNEMB_BAD_ARGUMENT, "running totals cannot go on from an earlier snapshot");
    }
    if (options->snapshot[0] != '\0' && (timed || edges->clock != ROWS_UNTIMED)) {
        return fail(DYNEMB_BAD_OPTION,
                    "`snapshot` numbers a file that has no times, but the rows have %s",
                    row_clock_name(timed ? past->time.clock : edges->clock));
    }
    return timeline_check_options(&past->time, options);
}

/* Opens an update's batch, and tells whether it is a retry. */
static dynemb_status open_update(row_batch *batch, batch_receipts *receipts, bool *retried,
                                 const dynemb_sequence *past, const dynemb_edges *edges,
                                 const dynemb_options *options) {
    const timeline *line = &past->time;
    double number = timeline_boundary(line, past->first + past->count);
    dynemb_status status = timeline_parse_time(line, "snapshot", options->snapshot, &number);
    if (status == DYNEMB_OK) {
        status = batch_open(batch, edges, line, options, number);
    }
    if (status != DYNEMB_OK || batch_is_empty(batch)) {
        return status;
    }
    status = ledger_digest(receipts, batch);
    if (status == DYNEMB_OK && edges->clock == ROWS_UNTIMED && options->snapshot[0] == '\0') {
        return retry_refuse_unnumbered(past, batch, receipts);
    }
    return status == DYNEMB_OK ? retry_recognise(past, batch, receipts, options->late, retried)
                               : status;
}

dynemb_status sequence_append(const dynemb_sequence *past, const dynemb_edges *edges,
                              const dynemb_options *options, dynemb_sequence **next,
                              append_report *report) {
    dynemb_options settings;
    options_resolve(&settings, options);
    dynemb_edges none = {.nodes = nodes_create(nodes_are_bipartite(past->nodes))};
    edges = edges != NULL ? edges : &none;
    row_batch batch;
    batch_receipts receipts;
    bool retried = false;
    dynemb_status status =
        none.nodes == NULL ? DYNEMB_NO_MEMORY : check_continuation(past, edges, &settings);
    if (status == DYNEMB_OK) {
        status = open_update(&batch, &receipts, &retried, past, edges, &settings);
    }
    if (retried) {
        batch_clear(&batch);
        batch.edges = &none; /* not even its features count; its `until` does */
    }
    if (status == DYNEMB_OK) {
        status = extend(past, &batch, &receipts, settings.late, next, report);
    }
    if (status == DYNEMB_OK) {
        report->already_applied = retried && !report->changed;
    }
    nodes_free(none.nodes);
    return status;
}
