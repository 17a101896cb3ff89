#include "forecast/period_head.h"

static const double FARTHEST_SHIFT = 100;

dynemb_status period_head_create(period_head *head, random_stream random) {
    *head = (period_head){.links = 1};
    head->odds = period_odds_take(&head->pool);
    head->panel = period_panel_take(&head->pool);
    head->level = pool_take(&head->pool, 1, sizeof *head->level);
    if (!head->pool.failed) {
        period_odds_reset(&head->odds, random);
    }
    return pool_status(&head->pool);
}

dynemb_status period_head_copy(period_head *copy, const period_head *head, double kept_share) {
    dynemb_status status = period_head_create(copy, random_seeded(0));
    if (status == DYNEMB_OK) {
        period_odds_copy(&copy->odds, &head->odds);
        *copy->level = *head->level;
        level_scale(copy->level, kept_share);
        copy->is_guess = head->is_guess;
        copy->shift = head->shift;
        copy->links = fmax(head->links * kept_share, fmin(head->links, 1));
        copy->closed = head->closed; /* and `pairs` is 0, so the next update calibrates it */
    }
    return status;
}

void period_head_release(period_head *head) {
    pool_release(&head->pool);
    *head = (period_head){0};
}

period_view period_head_view(const period_head *head, const history *past,
                             const forecast_context *context) {
    return period_view_at(past, context, context->now, head->level->cycle, context->vectors);
}

double period_head_shift(const period_head *head, const forecast_context *context) {
    return head->shift +
           log(level_forecast(head->level, context->time, context->now) / head->links);
}

void period_head_store(const period_head *head, archive *store) {
    period_odds_store(&head->odds, store);
    period_panel_store(&head->panel, store);
    level_store(head->level, store);
    archive_put_integer(store, "period.is_guess", head->is_guess);
    archive_put_double(store, "period.shift", head->shift);
    archive_put_double(store, "period.links", head->links);
    archive_put_integer(store, "period.closed", head->closed);
    archive_put_integer(store, "period.pairs", head->pairs);
    archive_put_integer(store, "period.events", head->events);
    archive_put_double(store, "period.time", head->time);
}

void period_head_restore(period_head *head, archive *store, int32_t nodes) {
    period_odds_restore(&head->odds, store);
    period_panel_restore(&head->panel, store, nodes);
    level_restore(head->level, store);
    head->is_guess = archive_get_integer(store, "period.is_guess", 0, 1) != 0;
    head->shift = archive_get_double(store, "period.shift");
    head->links = archive_get_double(store, "period.links");
    head->closed = archive_get_integer(store, "period.closed", 0, INT64_MAX);
    head->pairs = archive_get_integer(store, "period.pairs", 0, INT32_MAX);
    head->events = archive_get_integer(store, "period.events", 0, INT64_MAX);
    head->time = archive_get_double(store, "period.time");
    archive_require(store, fabs(head->shift) <= FARTHEST_SHIFT, "period.shift");
    archive_require(store, head->links >= 1e-100 && head->links <= 1e100, "period.links");
}
