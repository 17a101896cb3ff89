#include "ingest/intake.h"

#include "base/integers.h"
#include "ingest/gaps.h"
#include "ingest/plausibility.h"
#include "ingest/retry.h"

/* ---- Opening ---- */

dynemb_status intake_check_sides(const dynemb_edges *edges) {
    bool bipartite = edges->count > 0 && nodes_are_bipartite(edges->nodes);
    for (int64_t i = 0; bipartite && i < edges->count; i++) {
        if (nodes_sides(edges->nodes)[edges->rows[i].source] != DYNEMB_SOURCE_SIDE) {
            return fail(DYNEMB_BAD_DATA,
                        "at index %lld: this pair names its target first, so it can only be scored",
                        (long long)i);
        }
    }
    return DYNEMB_OK;
}

dynemb_status intake_check_kind(const dynemb_sequence *past, const dynemb_edges *edges) {
    bool bipartite = nodes_are_bipartite(past->nodes);
    if (edges->count > 0 && clock_has_times(edges->clock) != clock_has_times(past->time.clock)) {
        return fail(DYNEMB_BAD_DATA,
                    "these rows have %s, but the fit's had %s; give them the same columns",
                    row_clock_name(edges->clock), row_clock_name(past->time.clock));
    }
    if (edges->nodes != NULL && nodes_are_bipartite(edges->nodes) != bipartite) {
        return fail(DYNEMB_BAD_OPTION, "the fit was %s, so these rows must be read %s `bipartite`",
                    bipartite ? "bipartite" : "not bipartite", bipartite ? "with" : "without");
    }
    dynemb_status status = intake_check_sides(edges);
    return status != DYNEMB_OK || edges->follows_model
               ? status
               : input_form_check_update(&past->form, &edges->form);
}

static dynemb_status check_options(const dynemb_sequence *past, const dynemb_edges *edges,
                                   const dynemb_options *options) {
    bool timed = clock_has_times(past->time.clock);
    if (options_given(options, "totals") && options->totals != past->totals.in_use) {
        return fail(DYNEMB_BAD_OPTION, "`totals` differs from the fit's; leave it out");
    }
    if (!sequence_agrees_on_direction(past, options)) {
        return fail(DYNEMB_BAD_OPTION, "`directed` differs from the fit's; leave it out");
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

dynemb_status intake_check_reach(const dynemb_sequence *past, double ticks) {
    const timeline *line = &past->time;
    if (line->parts > 0 && line->length.ticks == 0 && ticks > line->newest) {
        return fail(DYNEMB_BAD_DATA, "the fit's rows all had one time, so its snapshot has no "
                                     "length to go on with; fit again with `every`");
    }
    int64_t needed = timeline_period(line, ticks) + 1 - past->first;
    dynemb_status status = plausibility_check_calendar(line, ticks);
    if (status == DYNEMB_OK && needed > MAX_SNAPSHOTS) {
        return fail(DYNEMB_OVER_LIMIT,
                    "%lld snapshots are more than the limit of %d; cut time into longer ones",
                    (long long)needed, MAX_SNAPSHOTS);
    }
    return status;
}

/* Copies the rows that lie within `start` and `until`, and sorts them by time. */
static dynemb_status select_rows(intake *job) {
    const row_batch *batch = &job->batch;
    dynemb_status status = growing_reserve(&job->rows, batch->count, sizeof(edge_row));
    edge_row *rows = job->rows.data;
    for (int64_t i = 0; status == DYNEMB_OK && i < batch->edges->count; i++) {
        edge_row row = batch->edges->rows[i];
        row.time = batch_time(batch, i);
        if (batch_holds(batch, row.time)) {
            rows[job->rows.count++] = row;
        }
    }
    return status == DYNEMB_OK ? rows_sort_by_time(intake_rows(job)) : status;
}

static dynemb_status find_known_nodes(intake *job) {
    const dynemb_nodes *given = job->batch.edges->nodes;
    job->numbers = pool_take(&job->pool, dynemb_nodes_count(given), sizeof *job->numbers);
    for (int32_t node = 0; job->numbers != NULL && node < dynemb_nodes_count(given); node++) {
        job->numbers[node] =
            nodes_find(job->past->nodes, nodes_sides(given)[node], nodes_sized_name(given, node));
    }
    return pool_status(&job->pool);
}

static dynemb_status renumber_rows(intake *job) {
    enum { ROWS_AHEAD = 32 };
    const dynemb_sequence *past = job->past;
    /* An undirected snapshot is the same with its columns swapped, but a reply is no repeat. */
    bool has_direction = clock_has_times(past->time.clock) || past->directed != NULL ||
                         nodes_are_bipartite(past->nodes) || past->form.are_sides_in_doubt;
    row_list list = intake_rows(job);
    for (int64_t i = 0; i < list.count; i++) {
        const edge_row *later = &list.rows[min64(i + ROWS_AHEAD, list.count - 1)];
        __builtin_prefetch(&job->numbers[later->source]);
        __builtin_prefetch(&job->numbers[later->target]);
        int32_t source = job->numbers[list.rows[i].source];
        int32_t target = job->numbers[list.rows[i].target];
        list.rows[i].source = has_direction ? source : min32(source, target);
        list.rows[i].target = has_direction ? target : max32(source, target);
    }
    return rows_sort(list);
}

/* Moves time past the rows, and sums up what the batch does. */
static dynemb_status conclude(intake *job) {
    const timeline *before = &job->past->time;
    timeline *after = &job->time;
    row_list list = intake_rows(job);
    bool may_overflow = false;
    for (int64_t i = 0; i < list.count; i++) {
        timeline_include(after, list.rows[i].time);
        may_overflow |= list.rows[i].weight > MAX_WAITING_WEIGHT;
    }
    if (!batch_is_empty(&job->batch) && job->batch.newest > after->newest) {
        timeline_include(after, job->batch.newest); /* an empty file */
    }
    double longest_gap = 0;
    dynemb_status status = gaps_allowed(before, job->max_gap, &longest_gap);
    timeline_advance(after, job->batch.until, longest_gap);
    bool has_features = intake_changes_features(job);
    job->takes_batch = list.count > 0 || after->periods > before->periods;
    job->changes = job->takes_batch || has_features || job->newcomer_count > 0 ||
                   after->elapsed != before->elapsed || after->now != before->now;
    job->needs_build = has_features || may_overflow ||
                       (list.count > 0 && job->past->totals.in_use) ||
                       rows_before(list, after, timeline_closed(before)) > 0 ||
                       timeline_closed(after) > job->past->first + closed_snapshots(job->past);
    return status;
}

dynemb_status intake_choose_rows(intake *job) {
    bool is_fit = job->past->count == 0;
    dynemb_status status = intake_match_features(job);
    if (status == DYNEMB_OK) {
        status = select_rows(job);
    }
    if (status == DYNEMB_OK && !batch_is_empty(&job->batch)) {
        status = is_fit ? gaps_check_fit(job) : gaps_check_update(job);
        status = status == DYNEMB_OK ? intake_check_reach(job->past, job->batch.newest) : status;
    }
    if (status == DYNEMB_OK) {
        status = find_known_nodes(job);
    }
    if (status == DYNEMB_OK && !is_fit) {
        status = intake_settle_late_rows(job);
    }
    if (status == DYNEMB_OK) {
        status = intake_number_newcomers(job);
    }
    if (status == DYNEMB_OK) {
        status = intake_check_totals(job);
    }
    if (status == DYNEMB_OK) {
        status = renumber_rows(job);
    }
    return status == DYNEMB_OK ? conclude(job) : status;
}

static dynemb_status open_batch(intake *job, const dynemb_edges *edges) {
    timeline *line = &job->time;
    double number = timeline_boundary(line, line->periods);
    dynemb_status status = timeline_follow_clock(line, edges);
    if (status == DYNEMB_OK) {
        status = timeline_parse_time(line, "snapshot", job->options->snapshot, &number);
    }
    if (status == DYNEMB_OK) {
        status = batch_open(&job->batch, edges, line, job->options, number);
    }
    if (status == DYNEMB_OK && !batch_is_empty(&job->batch)) {
        status = batch_digest(&job->digests, &job->batch, job->past->directed != NULL);
    }
    return status;
}

dynemb_status intake_open(intake *job, const dynemb_sequence *past, const dynemb_edges *edges,
                          const dynemb_options *options, const char *max_gap) {
    static const dynemb_edges none = {0};
    *job = (intake){.past = past, .options = options, .max_gap = max_gap, .time = past->time};
    edges = edges != NULL ? edges : &none;
    dynemb_status status = intake_check_kind(past, edges);
    if (status == DYNEMB_OK) {
        status = check_options(past, edges, options);
    }
    if (status == DYNEMB_OK) {
        status = open_batch(job, edges);
    }
    if (status == DYNEMB_OK) {
        status = retry_recognise(job);
    }
    if (job->is_retry) {
        batch_clear(&job->batch);
        job->batch.edges = &none; /* not even its features count; its `until` does */
    }
    return status == DYNEMB_OK ? intake_choose_rows(job) : status;
}

void intake_release(intake *job) {
    growing_release(&job->rows);
    pool_release(&job->pool);
}

/* ---- Taking ---- */

static bool records_id(const intake *job) {
    return job->options->batch[0] != '\0' && !job->is_retry;
}

dynemb_status intake_prepare(intake *job, dynemb_sequence *sequence) {
    growing_array *ids = &sequence->batches.ids;
    dynemb_status status = growing_reserve(ids, ids->count + records_id(job), sizeof(uint64_t));
    if (status == DYNEMB_OK && sequence->log.rows.count > 0) {
        status = row_log_reserve(&sequence->log, job->rows.count, &(row_list){0});
    }
    if (status == DYNEMB_OK) {
        status = nodes_add_from(sequence->nodes, job->batch.edges->nodes, job->newcomers,
                                job->newcomer_count);
    }
    return status;
}

void intake_commit(intake *job, dynemb_sequence *sequence) {
    row_log *log = &sequence->log;
    row_list list = intake_rows(job);
    if (log->rows.count == 0) { /* as in a fit, whose rows are too many to copy */
        growing_release(&log->rows);
        log->rows = job->rows;
        log->rows.count = 0;
        job->rows.is_borrowed = true;
    } else if (list.count > 0) {
        memcpy(row_log_all(log).rows + log->rows.count, list.rows,
               (size_t)list.count * sizeof *list.rows);
    }
    row_log_extend(log, list.count, sequence->time.newest);
    sequence->time = job->time;
    if (job->takes_batch) {
        batch_remember(&sequence->batches, &job->digests);
    }
    if (records_id(job)) {
        growing_array *ids = &sequence->batches.ids;
        ((uint64_t *)ids->data)[ids->count++] = batch_id_digest(job->options->batch);
    }
}

dynemb_status intake_build(intake *job, dynemb_sequence *sequence, int32_t *first_changed) {
    dynemb_status status = intake_prepare(job, sequence);
    if (status == DYNEMB_OK) {
        intake_commit(job, sequence);
        status = sequence_build(sequence, first_changed);
    }
    if (status == DYNEMB_OK) {
        intake_take_features(job, sequence);
    }
    return status;
}
