#include "ingest/retry.h"

#include "base/integers.h"

static int32_t number_in(const dynemb_sequence *past, const dynemb_nodes *given, int32_t node) {
    return nodes_find(past->nodes, nodes_sides(given)[node], nodes_sized_name(given, node));
}

/* The rows of a period as they were given, or NULL if they are not held. */
static const snapshot *as_given(const dynemb_sequence *past, int64_t period) {
    int64_t slot = period - past->first;
    if (past->totals.in_use) {
        return slot == past->count - 1 ? &past->totals.newest : NULL;
    }
    return slot >= 0 && slot < past->count ? &past->snapshots[slot] : NULL;
}

typedef enum { IS_NEW, IS_UNSURE, IS_RETRY } verdict;

/* False if the sequence shows that it never took this row between two of its nodes. */
static bool may_hold_row(const dynemb_sequence *past, int32_t source, int32_t target, double weight,
                         double ticks) {
    if (past->elapsed < 1 && ticks == past->time.newest) {
        return ledger_has_newest_row(&past->ledger, ledger_row(source, target, weight));
    }
    const snapshot *graph = as_given(past, timeline_period(&past->time, ticks));
    return graph == NULL || source == target || snapshot_weight(graph, source, target) >= weight;
}

/* A removal leaves only digests of times and weights, which other rows may share. Those give
 * themselves away by a row that the sequence lacks, or by more unknown names than were removed.
 * If every row has an unknown name, nothing tells a removed node from a new one. */
static verdict compare_with_snapshots(const dynemb_sequence *past, const row_batch *batch) {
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
            if (!may_hold_row(past, source, target, row->weight, ticks)) {
                return IS_NEW;
            }
            found = IS_RETRY;
        }
    }
    return unknown <= past->ledger.removed_nodes ? found : IS_NEW;
}

static verdict judge(receipt_match match, const dynemb_sequence *past, const row_batch *batch) {
    if (match == MATCH_ANONYMOUS) {
        return compare_with_snapshots(past, batch);
    }
    return match == MATCH_FULL ? IS_RETRY : IS_NEW;
}

dynemb_status retry_recognise(const dynemb_sequence *past, const row_batch *batch,
                              const batch_receipts *receipts, int32_t late, bool *is_retry) {
    verdict found = judge(ledger_match_batch(&past->ledger, receipts), past, batch);
    *is_retry = found == IS_RETRY || (found == IS_UNSURE && late == LATE_DROP);
    if (found == IS_UNSURE && late == LATE_ERROR) {
        return fail(DYNEMB_BAD_DATA,
                    "these rows have the times and weights of a batch from before a removal, and "
                    "each names a node that is either new or removed; pass `late=drop` if this is "
                    "a retry, or `late=merge` if the rows are new");
    }
    return DYNEMB_OK;
}

dynemb_status retry_refuse_unnumbered(const dynemb_sequence *past, const row_batch *batch,
                                      const batch_receipts *receipts) {
    double newest = timeline_boundary(&past->time, past->first + past->count - 1);
    for (int32_t part = 0; part < receipts->part_count; part++) {
        row_batch file = *batch; /* that file alone, under the newest snapshot's number */
        file.shift += newest - (batch->newest - part);
        file.oldest = file.newest = newest;
        receipt_match match = ledger_match_part(&past->ledger, receipts, part, newest);
        if (judge(match, past, &file) != IS_NEW) {
            return fail(DYNEMB_BAD_DATA,
                        "a file equals the newest snapshot, %.0f, so this may be a retry; if it "
                        "is new, pass `snapshot=%.0f`",
                        newest, newest + 1);
        }
    }
    return DYNEMB_OK;
}
