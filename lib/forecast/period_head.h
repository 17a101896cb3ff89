/* The head that forecasts whether a pair will link within one period (docs/forecasts.md).
 *
 * period_odds ranks the pairs, and network_level says how many will link. One shift of all log odds
 * makes the two agree. period_plan.h teaches the head. */
#ifndef DYNEMB_FORECAST_PERIOD_HEAD_H
#define DYNEMB_FORECAST_PERIOD_HEAD_H

#include "forecast/level.h"
#include "forecast/period_odds.h"
#include "forecast/period_panel.h"

typedef struct {
    period_odds odds;
    period_panel panel;
    network_level *level;
    bool is_guess; /* the odds come from an imagined period */

    /* As they were when the head was last calibrated. */
    double shift, links; /* the shift, and the level that it answered */
    int64_t closed, pairs, events;
    double time; /* a history_time */

    memory_pool pool;
} period_head;

/* Each leaves a head that must be released, even if it fails. A copy is for a history that lost
 * nodes and has `kept_share` of its pairs left; it holds nothing about any node. */
dynemb_status period_head_create(period_head *head, random_stream random);
dynemb_status period_head_copy(period_head *copy, const period_head *head, double kept_share);
void period_head_release(period_head *head);

/* The network as it looks for a forecast from context->now. */
period_view period_head_view(const period_head *head, const history *past,
                             const forecast_context *context);

/* What is added to all log odds in a forecast from context->now. */
double period_head_shift(const period_head *head, const forecast_context *context);

void period_head_store(const period_head *head, archive *store);

/* Into a head that was just created. */
void period_head_restore(period_head *head, archive *store, int32_t nodes);

#endif
