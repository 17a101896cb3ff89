/* Pairs that were described ahead of a period, so that the head can learn from it even if its
 * events come a few at a time. By its end the history no longer shows how they looked before it,
 * but it does tell which of them linked. */
#ifndef DYNEMB_FORECAST_PERIOD_PANEL_H
#define DYNEMB_FORECAST_PERIOD_PANEL_H

#include "forecast/period_sample.h"

enum { PANEL_CAPACITY = 8192 };

typedef struct {
    int32_t source, target;
    uint32_t events, source_events; /* that the pair and its source had then */
} panel_pair;

typedef struct {
    panel_pair *pairs;
    uint8_t *rows; /* count x PERIOD_COLUMNS, rounded to a byte each */
    int64_t count;
    int64_t period; /* at whose end it is ripe */
} period_panel;

/* An empty one. Check the pool before use. */
period_panel period_panel_take(memory_pool *pool);

/* Adds the `most` pairs of one kind that have the highest log odds, but none that it holds already.
 * Uses the sampler's scratch memory. */
void period_panel_add(period_panel *panel, const history *past, period_sampler *sampler,
                      period_sample sample, const real *log_odds, pair_kind kind, int64_t most);

/* Empties a ripe panel into the sampler's sample, with each pair's outcome. */
period_sample period_panel_reap(period_panel *panel, const history *past, period_sampler *sampler);

void period_panel_store(const period_panel *panel, archive *store);
void period_panel_restore(period_panel *panel, archive *store, int32_t nodes);

#endif
