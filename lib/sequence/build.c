/* From rows to snapshots, and back. */
#include "base/integers.h"
#include "sequence/sequence.h"

#include <stdlib.h>

/* Turns the sorted `pairs` into what each has more than in `before`. */
static dynemb_status subtract(keyed_item *pairs, int64_t count, const snapshot *before) {
    int64_t earlier_count = before->arcs / 2;
    keyed_item *earlier = memory_zeroed(earlier_count, sizeof *earlier);
    if (earlier == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(before, earlier);
    for (int64_t i = 0, j = 0; i < count; i++) {
        while (j < earlier_count && earlier[j].key < pairs[i].key) {
            j++;
        }
        if (j < earlier_count && earlier[j].key == pairs[i].key) {
            pairs[i].weight = fmax(0, pairs[i].weight - earlier[j].weight);
        }
    }
    free(earlier);
    return DYNEMB_OK;
}

/* Replaces `graph` with itself and `rows`. */
static dynemb_status add_rows(snapshot *graph, snapshot_view view, row_list rows) {
    int64_t held = graph->arcs / 2;
    keyed_item *pairs = memory_zeroed(held + rows.count, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(graph, pairs);
    for (int64_t i = 0; i < rows.count; i++) {
        edge_row row = rows.rows[i];
        pairs[held + i] =
            (keyed_item){.key = view_key(view, row.source, row.target), .weight = row.weight};
    }
    snapshot_release(graph);
    dynemb_status status = snapshot_from_pairs(graph, pairs, held + rows.count);
    free(pairs);
    return status;
}

/* Adds `rows` to the newest totals, and makes `graph` their increase over those before. */
static dynemb_status add_totals(running_totals *totals, snapshot *graph, snapshot_view view,
                                row_list rows) {
    const snapshot *newest = &totals->newest[view];
    dynemb_status status = add_rows(&totals->newest[view], view, rows);
    keyed_item *pairs = status == DYNEMB_OK ? memory_zeroed(newest->arcs / 2, sizeof *pairs) : NULL;
    if (pairs == NULL) {
        return status == DYNEMB_OK ? DYNEMB_NO_MEMORY : status;
    }
    snapshot_to_pairs(newest, pairs);
    status = subtract(pairs, newest->arcs / 2, &totals->before[view]);
    if (status == DYNEMB_OK) {
        snapshot_release(graph);
        status = snapshot_from_pairs(graph, pairs, newest->arcs / 2);
    }
    free(pairs);
    return status;
}

static void start_new_totals(running_totals *totals) {
    for (snapshot_view view = 0; view < VIEWS; view++) {
        if (totals->newest[view].rows > 0) {
            snapshot_release(&totals->before[view]);
            totals->before[view] = totals->newest[view];
            totals->newest[view] = (snapshot){0};
        }
    }
}

static dynemb_status build_snapshot(dynemb_sequence *sequence, int32_t t, row_list rows) {
    row_tally *tally = &sequence->tallies[t];
    tally->rows += rows.count;
    tally->filled = 1;
    for (int64_t i = 0; i < rows.count; i++) {
        edge_row row = rows.rows[i];
        tally->loops += row.source == row.target;
        sequence->known[t] = max32(sequence->known[t], max32(row.source, row.target) + 1);
    }
    dynemb_status status = DYNEMB_OK;
    for (snapshot_view view = 0; view <= sequence_finest_view(sequence) && status == DYNEMB_OK;
         view++) {
        snapshot *graph = &sequence_view(sequence, view)[t];
        status = sequence->totals.in_use ? add_totals(&sequence->totals, graph, view, rows)
                                         : add_rows(graph, view, rows);
    }
    return status;
}

/* A copy of the `held` elements of `array`, followed by zeros up to `count`. */
static void *lengthened(memory_pool *pool, const void *array, int32_t held, int32_t count,
                        size_t size) {
    void *longer = pool_take(pool, count, size);
    if (longer != NULL) {
        memcpy(longer, array, (size_t)held * size);
    }
    return longer;
}

/* Adds empty snapshots, up to the period that time has reached. */
static dynemb_status lengthen(dynemb_sequence *sequence) {
    memory_pool *pool = &sequence->pool;
    int32_t held = sequence->count;
    int32_t count = (int32_t)(sequence->time.periods - sequence->first);
    snapshot *snapshots = lengthened(pool, sequence->snapshots, held, count, sizeof(snapshot));
    snapshot *directed = sequence->directed != NULL
                             ? lengthened(pool, sequence->directed, held, count, sizeof(snapshot))
                             : NULL;
    int32_t *known = lengthened(pool, sequence->known, held, count, sizeof *known);
    row_tally *tallies = lengthened(pool, sequence->tallies, held, count, sizeof *tallies);
    if (!pool->failed) {
        sequence->snapshots = snapshots;
        sequence->directed = directed;
        sequence->known = known;
        sequence->tallies = tallies;
        sequence->count = count;
        sequence->elapsed = sequence->time.elapsed;
    }
    return pool_status(pool);
}

dynemb_status sequence_build(dynemb_sequence *sequence, int32_t *first_changed) {
    int32_t held = sequence->count;
    int32_t nodes = dynemb_nodes_count(sequence->nodes);
    row_list waiting = row_log_waiting(&sequence->log);
    dynemb_status status = rows_sort_by_time(waiting);
    if (status == DYNEMB_OK) {
        status = lengthen(sequence);
    }
    if (status == DYNEMB_OK && sequence_built_nodes(sequence) < nodes) {
        status = sequence_take_features(sequence, sequence, nodes);
    }
    *first_changed = held;
    for (int32_t t = 0; t < sequence->count && status == DYNEMB_OK; t++) {
        int64_t count = t + 1 < sequence->count
                            ? rows_before(waiting, &sequence->time, sequence->first + t + 1)
                            : waiting.count;
        if (t >= held) {
            start_new_totals(&sequence->totals);
        }
        sequence->known[t] = max32(sequence->known[t], t > 0 ? sequence->known[t - 1] : 0);
        if (count > 0) {
            *first_changed = min32(*first_changed, t);
            status = build_snapshot(sequence, t, row_list_part(waiting, 0, count));
            waiting = row_list_part(waiting, count, waiting.count);
        }
    }
    sequence->log.built = sequence->log.rows.count;
    return status == DYNEMB_OK ? rows_sort(row_log_all(&sequence->log)) : status;
}

edge_row sequence_edge_row(const dynemb_sequence *sequence, uint64_t key, double time,
                           double weight) {
    int32_t lower = pair_lower(key);
    int32_t higher = pair_higher(key);
    return nodes_sides(sequence->nodes)[lower] == DYNEMB_SOURCE_SIDE
               ? (edge_row){lower, higher, time, weight}
               : (edge_row){higher, lower, time, weight};
}

static edge_row directed_row(uint64_t key, double time, double weight) {
    int32_t lower = node_of_half(pair_lower(key));
    int32_t higher = node_of_half(pair_higher(key));
    return pair_lower(key) == sending_half(lower) ? (edge_row){lower, higher, time, weight}
                                                  : (edge_row){higher, lower, time, weight};
}

static dynemb_status add_increases(const dynemb_sequence *sequence, int32_t t,
                                   const snapshot *before, growing_array *rows) {
    const snapshot *graph = &sequence_view(sequence, sequence_finest_view(sequence))[t];
    int64_t count = graph->arcs / 2;
    keyed_item *pairs = memory_zeroed(count, sizeof *pairs);
    if (pairs == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    snapshot_to_pairs(graph, pairs);
    dynemb_status status = subtract(pairs, count, before);
    if (status == DYNEMB_OK) {
        status = growing_reserve(rows, rows->count + count, sizeof(edge_row));
    }
    double time = timeline_first_time(&sequence->time, sequence->first + t);
    for (int64_t i = 0; i < count && status == DYNEMB_OK; i++) {
        if (pairs[i].weight > 0) {
            ((edge_row *)rows->data)[rows->count++] =
                sequence->directed != NULL
                    ? directed_row(pairs[i].key, time, pairs[i].weight)
                    : sequence_edge_row(sequence, pairs[i].key, time, pairs[i].weight);
        }
    }
    free(pairs);
    return status;
}

dynemb_status sequence_increases(const dynemb_sequence *sequence, const dynemb_sequence *past,
                                 int32_t begin, growing_array *rows) {
    static const snapshot none = {0};
    dynemb_status status = DYNEMB_OK;
    for (int32_t t = begin; t < sequence->count && status == DYNEMB_OK; t++) {
        bool was_held = past != NULL && t < past->count;
        status = add_increases(
            sequence, t, was_held ? &sequence_view(past, sequence_finest_view(past))[t] : &none,
            rows);
    }
    return status == DYNEMB_OK ? rows_sort((row_list){rows->data, rows->count}) : status;
}
