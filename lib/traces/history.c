#include "traces/history.h"

#include "base/integers.h"

/* A link's value is log2(1 + weight / unit), within these bounds. The unit is the geometric mean of
 * the weights so far, so that their scale is immaterial. */
static const double LEAST_VALUE = 0.05, MOST_VALUE = 12;

enum { MAX_TICKS = 2000000000 };
static const real MAX_TRACE = 1e11F;

/* What an arriving link carries in place of its weight. */
typedef struct {
    int32_t tick;
    float value;
} arrival;

_Static_assert(sizeof(arrival) == sizeof(int64_t), "it travels as the index of a keyed_item");

void traces_release(pair_traces *history) {
    pool_release(&history->pool);
    *history = (pair_traces){0};
}

/* The clock of `model`, with no pairs but room for `capacity`. */
static pair_traces history_like(const pair_traces *model, int64_t capacity) {
    pair_traces made = *model;
    made.pool = (memory_pool){0};
    made.count = 0;
    made.keys = pool_take(&made.pool, capacity, sizeof *made.keys);
    made.spans = pool_take(&made.pool, capacity, sizeof *made.spans);
    made.traces = matrix_take(&made.pool, capacity, TRACES);
    return made;
}

static void append_pair(pair_traces *to, const pair_traces *from, int64_t pair) {
    to->keys[to->count] = from->keys[pair];
    to->spans[to->count] = from->spans[pair];
    memmove(matrix_row(to->traces, to->count++), matrix_row(from->traces, pair),
            TRACES * sizeof(real));
}

/* Advances the clock by one snapshot, and writes its edges as arrivals. */
static void list_arrivals(pair_traces *clock, const snapshot *graph, double elapsed,
                          keyed_item *items) {
    int64_t count = graph->arcs / 2;
    snapshot_to_pairs(graph, items);
    clock->now = min32(clock->now + 1, MAX_TICKS);
    clock->pending = 1 - elapsed;
    if (elapsed == 1 || clock->links == 0) {
        double excess = 0;
        for (int64_t i = 0; i < count; i++) {
            excess += log(items[i].weight) - clock->log_unit;
        }
        clock->links += count;
        clock->log_unit += excess / (double)clock->links;
    }
    double unit = exp(clock->log_unit);
    for (int64_t i = 0; i < count; i++) {
        double value = fmin(MOST_VALUE, fmax(LEAST_VALUE, log2(1 + items[i].weight / unit)));
        arrival link = {clock->now, (float)value};
        memcpy(&items[i].index, &link, sizeof link);
    }
}

/* Adds a link to the last pair. A link in an open period may still grow, so it never leaves a
 * trace below what silence would. */
INLINED void add_link(pair_traces *history, arrival link) {
    pair_span *span = &history->spans[history->count - 1];
    real *traces = matrix_row(history->traces, history->count - 1);
    real age = (real)(link.tick - span->last);
    real decay[TRACES];
    real silent_decay[TRACES] = {0};
    trace_decay(decay, age);
    if (link.tick == history->now && history->pending > 0) {
        trace_decay(silent_decay, age - (real)history->pending);
    }
    for (int32_t k = 0; k < TRACES; k++) {
        real value = k < RATES ? link.value : 1;
        traces[k] = real_max(traces[k] * decay[k] + value, traces[k] * silent_decay[k]);
    }
    span->last = link.tick;
}

/* `items` are sorted by pair, then by tick. */
VECTORISED static void merge_arrivals(pair_traces *next, const pair_traces *past,
                                      const keyed_item *items, int64_t count) {
    int64_t old = 0;
    for (int64_t i = 0; i < count; i++) {
        while (old < past->count && past->keys[old] <= items[i].key) {
            append_pair(next, past, old++);
        }
        arrival link;
        memcpy(&link, &items[i].index, sizeof link);
        if (next->count == 0 || next->keys[next->count - 1] != items[i].key) {
            next->keys[next->count] = items[i].key;
            next->spans[next->count++] = (pair_span){link.tick, link.tick};
        }
        add_link(next, link);
    }
    while (old < past->count) {
        append_pair(next, past, old++);
    }
}

static dynemb_status deliver(pair_traces *made, bool failed, pair_traces *history) {
    if (failed || made->pool.failed) {
        traces_release(made);
        return DYNEMB_NO_MEMORY;
    }
    *history = *made;
    return DYNEMB_OK;
}

dynemb_status traces_extend(pair_traces *next, const pair_traces *past,
                            const dynemb_sequence *sequence, int32_t end) {
    int32_t begin = (int32_t)max64(0, past->end - sequence->first);
    int64_t count = 0;
    for (int32_t t = begin; t < end; t++) {
        count += sequence->snapshots[t].arcs / 2;
    }
    memory_pool work = {0};
    keyed_item *items = pool_take(&work, count, sizeof *items);
    keyed_item *scratch = pool_take(&work, count, sizeof *scratch);
    pair_traces made = history_like(past, past->count + count);
    bool failed = work.failed || made.pool.failed;
    if (!failed) {
        keyed_item *free_items = items;
        for (int32_t t = begin; t < end; t++) {
            const snapshot *graph = &sequence->snapshots[t];
            if (graph->arcs > 0) {
                double elapsed = t == sequence->count - 1 ? sequence->elapsed : 1;
                list_arrivals(&made, graph, elapsed, free_items);
                free_items += graph->arcs / 2;
            }
        }
        sort_by_key(items, scratch, count);
        merge_arrivals(&made, past, items, count);
        made.end = sequence->first + end;
    }
    pool_release(&work);
    return deliver(&made, failed, next);
}

dynemb_status traces_select(pair_traces *copy, const pair_traces *history, const bool *kept) {
    pair_traces made = history_like(history, history->count);
    for (int64_t pair = 0; !made.pool.failed && pair < history->count; pair++) {
        if (kept == NULL || kept[pair]) {
            append_pair(&made, history, pair);
        }
    }
    return deliver(&made, false, copy);
}

void traces_renumber(pair_traces *history, const int32_t *renumbered) {
    int64_t count = history->count;
    history->count = 0;
    for (int64_t pair = 0; pair < count; pair++) {
        int32_t lower = renumbered[pair_lower(history->keys[pair])];
        int32_t higher = renumbered[pair_higher(history->keys[pair])];
        if (lower >= 0 && higher >= 0) {
            history->keys[pair] = pair_key(lower, higher);
            append_pair(history, history, pair);
        }
    }
}

void traces_store(const pair_traces *history, archive *store) {
    archive_put_integer(store, "forecast.ticks", history->now);
    archive_put_integer(store, "forecast.links", history->links);
    archive_put_double(store, "forecast.log_unit", history->log_unit);
    archive_put(store, "forecast.pairs", TENSOR_I64, history->count, 1, history->keys);
    archive_put(store, "forecast.spans", TENSOR_I32, history->count, 2, history->spans);
    archive_put(store, "forecast.traces", TENSOR_REAL, history->count, TRACES,
                history->traces.data);
}

static bool pair_is_valid(const pair_traces *history, int64_t pair, const dynemb_nodes *nodes) {
    uint64_t key = history->keys[pair];
    int32_t lower = pair_lower(key);
    int32_t higher = pair_higher(key);
    pair_span span = history->spans[pair];
    const uint8_t *sides = nodes_sides(nodes);
    bool valid = (pair == 0 || history->keys[pair - 1] < key) && lower >= 0 && lower < higher &&
                 higher < dynemb_nodes_count(nodes) &&
                 (!nodes_are_bipartite(nodes) || sides[lower] != sides[higher]) &&
                 span.first >= 1 && span.first <= span.last && span.last <= history->now;
    for (int32_t k = 0; k < TRACES; k++) {
        real trace = matrix_row(history->traces, pair)[k];
        valid = valid && trace >= LEAST_VALUE / 2 && trace <= MAX_TRACE;
    }
    return valid;
}

void traces_restore(pair_traces *history, archive *store, const dynemb_sequence *sequence) {
    pair_traces stored = {.end = sequence->first, .count = ANY_ROWS};
    stored.now =
        (int32_t)archive_get_integer(store, "forecast.ticks", 0, min64(sequence->first, MAX_TICKS));
    stored.links = archive_get_integer(store, "forecast.links", 0, INT64_MAX / 2);
    stored.log_unit = archive_get_double(store, "forecast.log_unit");
    archive_require(store, fabs(stored.log_unit) <= 750, "forecast.log_unit");
    const void *keys = archive_get(store, "forecast.pairs", TENSOR_I64, &stored.count, 1);
    const void *spans = archive_get(store, "forecast.spans", TENSOR_I32, &stored.count, 2);
    if (store->status != DYNEMB_OK) {
        return;
    }
    stored.keys = pool_copy(&stored.pool, keys, stored.count, sizeof *stored.keys);
    stored.spans = pool_copy(&stored.pool, spans, stored.count, sizeof *stored.spans);
    stored.traces =
        archive_get_matrix(store, "forecast.traces", &stored.pool, stored.count, TRACES);
    *history = stored;
    if (stored.pool.failed) {
        store->status = DYNEMB_NO_MEMORY;
    }
    bool valid = store->status == DYNEMB_OK;
    for (int64_t pair = 0; valid && pair < stored.count; pair++) {
        valid = pair_is_valid(history, pair, sequence->nodes);
    }
    archive_require(store, valid, "forecast.pairs");
}
