/* What one update teaches the period head. All memory is taken before anything changes:
 *
 *     period_plan_make(&plan, ...)
 *     while there is a period_next_window:
 *         take the events before it into the history, and call period_visit
 *     take the other events, and call period_finish unless the plan is idle
 *
 * A window is the part of a period that the update's events cover. The head learns from the last
 * few that are long enough, and from those that straddle two of them, or else from its panel. */
#ifndef DYNEMB_FORECAST_PERIOD_PLAN_H
#define DYNEMB_FORECAST_PERIOD_PLAN_H

#include "forecast/period_head.h"

enum { MOST_PERIODS = 9, MOST_WINDOWS = 2 * MOST_PERIODS }; /* earlier ones would count little */

typedef struct {
    double origin; /* in ticks */
    const edge_row *events;
    int64_t count;
    double step; /* in periods, since the window before it */
} period_window;

typedef struct {
    period_head *head;
    const history *past;
    const forecast_context *context;
    random_stream random;
    thread_team *team;

    bool is_idle; /* then it has no memory, and the update costs the head nothing */
    bool renews;  /* a period closes, or enough comes that the head does more than calibrate */
    period_window windows[MOST_WINDOWS]; /* the latest first */
    int32_t window_count, unvisited;

    period_sampler sampler;
    period_learner learner;
    real *log_odds, *weights; /* of the pairs on which the head is calibrated */
    memory_pool pool;
} period_plan;

/* `past` has begun, and holds none of the sorted `events` yet. Changes the head only if `past` is
 * empty. Release the plan after a failure too. */
dynemb_status period_plan_make(period_plan *plan, period_head *head, const history *past,
                               const forecast_context *context, const edge_row *events,
                               int64_t count, random_stream random, thread_team *team);
void period_plan_release(period_plan *plan);

/* NULL if none is left. */
const period_window *period_next_window(const period_plan *plan);

/* Learns from the next window. `vectors` have seen nothing of it, and may be {0}. */
void period_visit(period_plan *plan, matrix vectors);

/* Learns from a ripe panel, calibrates the head, and draws the next panel. */
void period_finish(period_plan *plan);

/* An estimate of the bytes that the plan of a fit takes. */
int64_t period_plan_memory(int64_t events);

#endif
