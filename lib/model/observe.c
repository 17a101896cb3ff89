/* Events that go into the history at once. Snapshots, vectors and heads wait for an update. */
#include "ingest/arrivals.h"
#include "model/model.h"

enum { SLICE_ROWS = 2048 };

/* Moves the surprises of the events to the places of their rows. */
static void spread_over_rows(double *surprises, int64_t events, row_list rows) {
    for (int64_t i = rows.count - 1; i >= 0; i--) {
        surprises[i] = rows.rows[i].weight > 0 ? surprises[--events] : NAN;
    }
}

/* `surprises` may be NULL. */
static dynemb_status observe(dynemb_model *model, const dynemb_options *options, given_events given,
                             double *surprises) {
    arrivals coming;
    dynemb_status status = model_check_sides(model, given.edges, options);
    if (status == DYNEMB_OK) {
        status = arrivals_prepare(&coming, model->sequence, given, model_max_gap(model, options));
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    memory_pool pool = {0};
    row_list events = model_events(coming.rows, &pool);
    forecast_context context = model_context_at(model, &coming.time);
    status = pool_status(&pool);
    if (status == DYNEMB_OK && given.edges == NULL) {
        status = model_check_arrays(model, coming.rows, coming.nodes_before, options);
    }
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status = embedding_reserve_newcomers(model->embedding, model_node_count(model));
    }
    if (status == DYNEMB_OK) {
        status =
            forecaster_observe(model->forecasts, &context, events.rows, events.count, surprises);
    }
    if (status == DYNEMB_OK && surprises != NULL) {
        spread_over_rows(surprises, events.count, coming.rows);
    }
    if (status == DYNEMB_OK && model->embedding != NULL) {
        embedding_place_newcomers(model->embedding, events.rows, events.count);
    }
    if (status == DYNEMB_OK) {
        arrivals_commit(&coming, model->sequence);
    } else {
        arrivals_abandon(&coming, model->sequence);
    }
    pool_release(&pool);
    return status;
}

dynemb_status dynemb_model_observe(dynemb_model *model, const dynemb_edges *edges,
                                   const dynemb_options *options) {
    if (model == NULL || edges == NULL) {
        return fail_null("model and edges");
    }
    return observe(model, options, (given_events){.edges = edges}, NULL);
}

/* Reports between slices. All the rows are checked first, so that bad data changes nothing. */
static dynemb_status observe_in_slices(dynemb_model *model, const dynemb_options *options,
                                       const dynemb_edges *edges, double *surprises) {
    arrivals trial;
    dynemb_status status = arrivals_prepare(&trial, model->sequence, (given_events){.edges = edges},
                                            model_max_gap(model, options));
    if (status == DYNEMB_OK) {
        arrivals_abandon(&trial, model->sequence);
    }
    dynemb_edges slice = *edges;
    for (int64_t first = 0; first < edges->count && status == DYNEMB_OK; first += SLICE_ROWS) {
        slice.rows = edges->rows + first;
        slice.count = min64(SLICE_ROWS, edges->count - first);
        slice.offset_count = max64(0, min64(slice.count, edges->offset_count - first));
        slice.offsets = slice.offset_count > 0 ? edges->offsets + first : NULL;
        status = progress_report(options->progress, "judging events", first, edges->count);
        if (status == DYNEMB_OK) {
            status = observe(model, options, (given_events){.edges = &slice}, surprises + first);
        }
    }
    return status;
}

dynemb_status dynemb_model_surprise(dynemb_model *model, const dynemb_edges *edges,
                                    const dynemb_options *options, double *surprises,
                                    int64_t capacity) {
    if (model == NULL || edges == NULL || (edges->count > 0 && surprises == NULL)) {
        return fail_null("model, edges and surprises");
    }
    dynemb_status status = check_capacity(capacity, edges->count);
    if (status != DYNEMB_OK) {
        return status;
    }
    /* Each slice of rows with no times would be a snapshot of its own. */
    bool is_sliced = options != NULL && options->progress.callback != NULL &&
                     edges->count > SLICE_ROWS && edges->clock != ROWS_UNTIMED;
    return is_sliced ? observe_in_slices(model, options, edges, surprises)
                     : observe(model, options, (given_events){.edges = edges}, surprises);
}

dynemb_status dynemb_model_observe_names(dynemb_model *model, const dynemb_options *options,
                                         int64_t count, const char *const *sources,
                                         const char *const *targets, const double *times,
                                         const double *weights) {
    if (model == NULL || (count != 0 && (sources == NULL || targets == NULL))) {
        return fail_null("model, sources and targets");
    }
    return observe(
        model, options,
        (given_events){NULL, count, {.texts = sources}, {.texts = targets}, times, weights}, NULL);
}

dynemb_status dynemb_model_observe_ids(dynemb_model *model, const dynemb_options *options,
                                       int64_t count, const int64_t *sources,
                                       const int64_t *targets, const double *times,
                                       const double *weights) {
    if (model == NULL || (count != 0 && (sources == NULL || targets == NULL))) {
        return fail_null("model, sources and targets");
    }
    return observe(model, options,
                   (given_events){NULL, count, {.ids = sources}, {.ids = targets}, times, weights},
                   NULL);
}
