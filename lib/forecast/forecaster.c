/* A forecaster's life, apart from taking events (replay.c). */
#include "forecast/period_plan.h"
#include "forecast/state.h"

#include <stdlib.h>

forecaster *forecaster_create(int64_t seed) {
    forecaster *f = memory_zeroed(1, sizeof *f);
    if (f == NULL) {
        return NULL;
    }
    f->seed = seed;
    if (next_head_begin(&f->next, forecaster_random(f, FOR_NEXT_WEIGHTS, 0)) != DYNEMB_OK ||
        period_head_create(&f->period, forecaster_random(f, FOR_PERIOD_WEIGHTS, 0)) != DYNEMB_OK) {
        forecaster_free(f);
        return NULL;
    }
    return f;
}

void forecaster_free(forecaster *f) {
    if (f != NULL) {
        history_release(&f->past);
        next_head_release(&f->next);
        period_head_release(&f->period);
        free(f);
    }
}

const history *forecaster_history(const forecaster *f) {
    return &f->past;
}

dynemb_status forecaster_without(const forecaster *f, const int32_t *renumbered,
                                 forecaster **copy) {

    forecaster *made = memory_zeroed(1, sizeof *made);
    if (made == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    made->seed = f->seed;
    made->is_fitted = f->is_fitted;
    dynemb_status status = history_without(&f->past, renumbered, &made->past);
    if (status == DYNEMB_OK) {
        status = next_head_copy(&f->next, &made->next);
    }
    if (status == DYNEMB_OK) {
        double kept_share =
            (double)(made->past.pairs.count + 1) / (double)(f->past.pairs.count + 1);
        status = period_head_copy(&made->period, &f->period, kept_share);
        favourites_choose(&made->favourites, &made->past);
    }
    if (status != DYNEMB_OK) {
        forecaster_free(made);
        return status;
    }
    *copy = made;
    return DYNEMB_OK;
}

void forecaster_store(const forecaster *f, archive *store) {
    archive_put_integer(store, "forecaster.seed", f->seed);
    history_store(&f->past, store);
    next_head_store(&f->next, store);
    period_head_store(&f->period, store);
    favourites_store(&f->favourites, store);
}

forecaster *forecaster_restore(archive *store, const forecast_context *context) {
    forecaster *f =
        forecaster_create(archive_get_integer(store, "forecaster.seed", INT64_MIN, INT64_MAX));
    if (f == NULL) {
        store->status = DYNEMB_NO_MEMORY;
        return NULL;
    }
    f->is_fitted = true;
    history_restore(&f->past, store, context->directed, context->bipartite, context->nodes);
    next_head_restore(&f->next, store);
    period_head_restore(&f->period, store, context->nodes);
    favourites_restore(&f->favourites, store, context->nodes);
    if (store->status != DYNEMB_OK) {
        forecaster_free(f);
        return NULL;
    }
    return f;
}

int64_t forecaster_memory(const timeline *line, int64_t nodes, int64_t events,
                          int64_t distinct_pairs) {
    return history_memory(nodes, distinct_pairs) + next_head_memory(line, events) +
           period_plan_memory(events);
}
