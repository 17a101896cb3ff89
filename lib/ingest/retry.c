#include "ingest/retry.h"

#include "base/integers.h"

#include <stdlib.h>

static int32_t number_in(const dynemb_sequence *past, const dynemb_nodes *given, int32_t node) {
    return nodes_find(past->nodes, nodes_sides(given)[node], nodes_sized_name(given, node));
}

/* The rows of a period as they were given, or NULL if they are not held. */
static const snapshot *as_given(const dynemb_sequence *past, int64_t period) {
    int64_t slot = period - past->first;
    snapshot_view view = sequence_finest_view(past);
    if (past->totals.in_use) {
        return slot == past->count - 1 ? &past->totals.newest[view] : NULL;
    }
    return slot >= 0 && slot < past->count ? &sequence_view(past, view)[slot] : NULL;
}

bool retry_may_have_read(const dynemb_sequence *past, row_list read, edge_row row) {
    int64_t period = timeline_period(&past->time, row.time);
    if (period >= past->first + closed_snapshots(past) && row.time >= past->log.complete_from) {
        return read.count > 0 &&
               bsearch(&row, read.rows, (size_t)read.count, sizeof row, row_compare) != NULL;
    }
    const snapshot *graph = as_given(past, period);
    uint64_t key = view_key(sequence_finest_view(past), row.source, row.target);
    return graph == NULL || row.source == row.target ||
           snapshot_weight(graph, pair_lower(key), pair_higher(key)) >= row.weight;
}

typedef enum { IS_NEW, IS_UNSURE, IS_RETRY } verdict;

/* A removal leaves only digests of times and weights, which other rows may share. Those give
 * themselves away by a row that the sequence lacks, or by more unknown names than were removed.
 * If every row has an unknown name, nothing tells a removed node from a new one. */
static verdict compare_with_held(const dynemb_sequence *past, row_list read,
                                 const row_batch *batch) {
    const dynemb_edges *edges = batch->edges;
    verdict found = IS_UNSURE;
    int64_t unknown = 0;
    int32_t highest = -1; /* names are numbered as they come, so a higher one is a first mention */
    for (int64_t i = 0; i < edges->count; i++) {
        const edge_row *row = &edges->rows[i];
        double ticks = batch_time(batch, i);
        if (!batch_holds(batch, ticks)) {
            continue;
        }
        int32_t source = number_in(past, edges->nodes, row->source);
        int32_t target = number_in(past, edges->nodes, row->target);
        unknown += source < 0 && row->source > highest;
        highest = max32(highest, row->source);
        unknown += target < 0 && row->target > highest;
        highest = max32(highest, row->target);
        if (source >= 0 && target >= 0) {
            if (!retry_may_have_read(past, read, (edge_row){source, target, ticks, row->weight})) {
                return IS_NEW;
            }
            found = IS_RETRY;
        }
    }
    return unknown <= past->batches.removed_nodes ? found : IS_NEW;
}

static dynemb_status judge(digest_match match, const dynemb_sequence *past, const row_batch *batch,
                           verdict *found) {
    *found = match == MATCH_FULL ? IS_RETRY : IS_NEW;
    if (match != MATCH_ANONYMOUS) {
        return DYNEMB_OK;
    }
    memory_pool pool = {0};
    row_list read;
    dynemb_status status = row_log_since(&past->log, batch->oldest, &pool, &read);
    if (status == DYNEMB_OK) {
        *found = compare_with_held(past, read, batch);
    }
    pool_release(&pool);
    return status;
}

/* For rows that have times or snapshot numbers. */
static dynemb_status recognise_by_digest(intake *job) {
    verdict found = IS_NEW;
    dynemb_status status =
        judge(batch_match(&job->past->batches, &job->digests), job->past, &job->batch, &found);
    job->is_retry = found == IS_RETRY || (found == IS_UNSURE && job->options->late == LATE_DROP);
    if (found == IS_UNSURE && job->options->late == LATE_ERROR) {
        return fail(DYNEMB_BAD_DATA,
                    "these rows have the times and weights of a batch from before a removal, and "
                    "each names a node that is either new or removed; pass `late=drop` if this is "
                    "a retry, or `late=merge` if the rows are new");
    }
    return status;
}

/* For files that have neither. */
static dynemb_status refuse_unnumbered(const intake *job) {
    const dynemb_sequence *past = job->past;
    double newest = timeline_boundary(&past->time, past->time.periods - 1);
    dynemb_status status = DYNEMB_OK;
    for (int32_t part = 0; part < job->digests.part_count && status == DYNEMB_OK; part++) {
        row_batch file = job->batch; /* that file alone, under the newest snapshot's number */
        file.shift += newest - (job->batch.newest - part);
        file.oldest = file.newest = newest;
        verdict found = IS_NEW;
        status = judge(batch_match_part(&past->batches, &job->digests, part, newest), past, &file,
                       &found);
        if (found != IS_NEW) {
            return fail(DYNEMB_BAD_DATA,
                        "a file equals the newest snapshot, %.0f, so this may be a retry; if it "
                        "is new, pass `snapshot=%.0f`",
                        newest, newest + 1);
        }
    }
    return status;
}

dynemb_status retry_recognise(intake *job) {
    const dynemb_options *options = job->options;
    if (options->batch[0] != '\0') {
        job->is_retry = known_batches_has_id(&job->past->batches, batch_id_digest(options->batch));
        return DYNEMB_OK;
    }
    if (batch_is_empty(&job->batch)) {
        return DYNEMB_OK;
    }
    bool is_numbered = job->batch.edges->clock != ROWS_UNTIMED || options->snapshot[0] != '\0';
    return is_numbered ? recognise_by_digest(job) : refuse_unnumbered(job);
}
