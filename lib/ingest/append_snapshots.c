/* Turns placed rows into snapshots. */
#include "ingest/append_steps.h"

#include <stdlib.h>

/* What `graph` has more of than `before`. `pairs` has room for the edges of `graph`. */
static dynemb_status take_increase(snapshot *increase, const snapshot *graph,
                                   const snapshot *before, keyed_item *pairs) {
    int64_t earlier_count = before->arcs / 2;
    keyed_item *earlier = memory_zeroed(earlier_count, sizeof *earlier);
    if (earlier == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(before, earlier);
    snapshot_to_pairs(graph, pairs);
    for (int64_t i = 0, j = 0; i < graph->arcs / 2; i++) {
        while (j < earlier_count && earlier[j].key < pairs[i].key) {
            j++;
        }
        if (j < earlier_count && earlier[j].key == pairs[i].key) {
            pairs[i].weight = fmax(0, pairs[i].weight - earlier[j].weight);
        }
    }
    free(earlier);
    return snapshot_from_pairs(increase, pairs, graph->arcs / 2);
}

/* The edges that a snapshot's new rows are added to. */
static const snapshot *earlier_edges(const dynemb_sequence *past, int32_t slot) {
    static const snapshot none = {0};
    return slot >= past->count   ? &none
           : past->totals.in_use ? &past->totals.newest
                                 : &past->snapshots[slot];
}

static int64_t new_rows(const append_job *job, int32_t slot) {
    const dynemb_sequence *past = job->past;
    return job->next->tallies[slot].rows - (slot < past->count ? past->tallies[slot].rows : 0);
}

static dynemb_status build_snapshot(const append_job *job, int32_t slot, keyed_item *pairs,
                                    int64_t count) {
    running_totals *totals = &job->next->totals;
    snapshot *graph = &job->next->snapshots[slot];
    if (totals->in_use && slot >= job->past->count && totals->newest.rows > 0) {
        snapshot_release(&totals->before);
        totals->before = totals->newest;
        totals->newest = (snapshot){0};
    }
    if (count == 0) {
        return DYNEMB_OK;
    }
    snapshot_release(graph);
    if (!totals->in_use) {
        return snapshot_from_pairs(graph, pairs, count);
    }
    snapshot_release(&totals->newest);
    dynemb_status status = snapshot_from_pairs(&totals->newest, pairs, count);
    return status == DYNEMB_OK ? take_increase(graph, &totals->newest, &totals->before, pairs)
                               : status;
}

/* A counting sort of the rows by snapshot. Each snapshot's run opens with its earlier edges, and
 * `ends` moves from the starts of the runs to their ends. */
static void gather_pairs(const append_job *job, keyed_item *pairs, int64_t *ends) {
    const dynemb_edges *edges = job->batch->edges;
    for (int32_t slot = 0; slot < job->past->count; slot++) {
        if (new_rows(job, slot) > 0) {
            const snapshot *earlier = earlier_edges(job->past, slot);
            snapshot_to_pairs(earlier, pairs + ends[slot]);
            ends[slot] += earlier->arcs / 2;
        }
    }
    for (int64_t i = 0; i < edges->count; i++) {
        const edge_row *row = &edges->rows[i];
        edges_prefetch_ends(edges, i, job->numbers, sizeof(int32_t));
        if (job->slots[i] != NO_SLOT) {
            uint64_t key = pair_key(job->numbers[row->source], job->numbers[row->target]);
            pairs[ends[job->slots[i]]++] = (keyed_item){.key = key, .weight = row->weight};
        }
    }
}

dynemb_status append_build_snapshots(append_job *job) {
    int32_t count = job->next->count;
    memory_pool work = {0};
    int64_t *ends = pool_take(&work, count, sizeof *ends);
    int64_t total = 0;
    for (int32_t slot = 0; ends != NULL && slot < count; slot++) {
        int64_t rows = new_rows(job, slot);
        ends[slot] = total;
        total += rows > 0 ? rows + earlier_edges(job->past, slot)->arcs / 2 : 0;
    }
    keyed_item *pairs = pool_take(&work, total, sizeof *pairs);
    if (ends == NULL || pairs == NULL) {
        pool_release(&work);
        return DYNEMB_NO_MEMORY;
    }
    gather_pairs(job, pairs, ends);
    dynemb_status status = DYNEMB_OK;
    for (int32_t slot = 0; status == DYNEMB_OK && slot < count; slot++) {
        int64_t begin = slot > 0 ? ends[slot - 1] : 0;
        status = build_snapshot(job, slot, pairs + begin, ends[slot] - begin);
    }
    pool_release(&work);
    return status;
}
