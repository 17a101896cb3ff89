#include "forecast/period_panel.h"

#include "nn/perceptron_training.h"

period_panel period_panel_take(memory_pool *pool) {
    period_panel made = {.pairs = pool_take(pool, PANEL_CAPACITY, sizeof(panel_pair))};
    made.rows = pool_take(pool, PANEL_CAPACITY, PERIOD_COLUMNS);
    return made;
}

static trace trace_between(const history *past, int32_t source, int32_t target) {
    return history_pair_trace(past, history_find(past, source, target).forward);
}

static keyed_item *empty_table(const period_sampler *sampler) {
    _Static_assert(2 * PANEL_CAPACITY <= SAMPLER_SCRATCH, "the table fits");
    return memset(sampler->scratch, 0, sizeof(keyed_item) * 2 * PANEL_CAPACITY);
}

/* Puts a pair in a hash table. False if it was there. */
static bool enter(keyed_item *table, int32_t source, int32_t target) {
    uint64_t key = ~((uint64_t)source << 32 | (uint32_t)target);
    uint64_t slot = random_mix(key) % (2 * PANEL_CAPACITY);
    while (table[slot].key != 0 && table[slot].key != key) {
        slot = (slot + 1) % (2 * PANEL_CAPACITY);
    }
    bool is_fresh = table[slot].key == 0;
    table[slot].key = key;
    return is_fresh;
}

VECTORISED static void round_row(const real *row, uint8_t *bytes) {
#pragma omp simd
    for (int32_t k = 0; k < PERIOD_COLUMNS; k++) {
        bytes[k] = perceptron_pack(row[k]);
    }
}

void period_panel_add(period_panel *panel, const history *past, period_sampler *sampler,
                      period_sample sample, const real *log_odds, pair_kind kind, int64_t most) {
    keyed_item *order = sampler->requests;
    int64_t count = 0;
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        if (period_kind(matrix_row(sample.rows, i)) == kind) {
            real lowness = real_min(real_max(32 - log_odds[i], 0), 63);
            order[count++] = (keyed_item){.key = (uint64_t)(32 * lowness), .index = i};
        }
    }
    sort_by_key(order, sampler->scratch, count);
    keyed_item *table = empty_table(sampler);
    for (int64_t i = 0; i < panel->count; i++) {
        enter(table, panel->pairs[i].source, panel->pairs[i].target);
    }
    int64_t end = min64(panel->count + most, min64(PANEL_CAPACITY, sampler->capacity));
    for (int64_t i = 0; i < count && panel->count < end; i++) {
        sampled_pair pair = sample.pairs[order[i].index];
        if (enter(table, pair.source, pair.target)) {
            round_row(matrix_row(sample.rows, order[i].index),
                      panel->rows + panel->count * PERIOD_COLUMNS);
            panel->pairs[panel->count++] = (panel_pair){
                pair.source, pair.target, trace_between(past, pair.source, pair.target).count,
                history_role(past, pair.source, SENDER)->events.count};
        }
    }
}

/* Whether a trace that had `count` events when the panel was drawn has one in its period. */
static bool has_grown(const period_panel *panel, const trace *events, uint32_t count) {
    double period = (double)panel->period;
    return floor(events->last) > period ? trace_marks(events, period) : events->count > count;
}

period_sample period_panel_reap(period_panel *panel, const history *past, period_sampler *sampler) {
    period_sample sample = sampler->drawn;
    sample.rows.rows = min64(panel->count, sampler->capacity);
    sample.has_sources = past->directed || past->bipartite;
    keyed_item *sources = empty_table(sampler);
    for (int64_t i = 0; i < sample.rows.rows; i++) {
        panel_pair pair = panel->pairs[i];
        trace events = trace_between(past, pair.source, pair.target);
        const trace *sent = &history_role(past, pair.source, SENDER)->events;
        /* The choice did not depend on the outcome, so it leaves the odds as they are. */
        sample.pairs[i] = (sampled_pair){
            pair.source, pair.target, .linked = has_grown(panel, &events, pair.events),
            .is_source_active = has_grown(panel, sent, pair.source_events),
            .stands_for_source = enter(sources, pair.source, 0)};
        for (int32_t k = 0; k < PERIOD_COLUMNS; k++) {
            matrix_row(sample.rows, i)[k] = perceptron_unpack(panel->rows[i * PERIOD_COLUMNS + k]);
        }
    }
    panel->count = 0;
    return sample;
}

void period_panel_store(const period_panel *panel, archive *store) {
    archive_put(store, "period.panel.pairs", TENSOR_I32, panel->count, 4, panel->pairs);
    archive_put(store, "period.panel.rows", TENSOR_U8, panel->count, PERIOD_COLUMNS, panel->rows);
    archive_put_integer(store, "period.panel.period", panel->period);
}

void period_panel_restore(period_panel *panel, archive *store, int32_t nodes) {
    int64_t count = ANY_ROWS;
    const panel_pair *pairs = archive_get(store, "period.panel.pairs", TENSOR_I32, &count, 4);
    const uint8_t *rows =
        archive_get(store, "period.panel.rows", TENSOR_U8, &count, PERIOD_COLUMNS);
    panel->period = archive_get_integer(store, "period.panel.period", 0, INT64_MAX / 2);
    bool is_sound = store->status == DYNEMB_OK && count <= PANEL_CAPACITY;
    for (int64_t i = 0; is_sound && i < count; i++) {
        panel->pairs[i] = pairs[i];
        memcpy(panel->rows + i * PERIOD_COLUMNS, rows + i * PERIOD_COLUMNS, PERIOD_COLUMNS);
        is_sound = min32(pairs[i].source, pairs[i].target) >= 0 &&
                   max32(pairs[i].source, pairs[i].target) < nodes;
    }
    panel->count = archive_require(store, is_sound, "period.panel.pairs") ? count : 0;
}
