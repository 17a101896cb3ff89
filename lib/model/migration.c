/* A forecaster for a model of format 1, which has no history of events. It holds its recent
 * snapshots, and for each pair that linked before them a summary, from which those links are
 * recovered. All become events at their snapshots' times, and the heads learn as in a fit.
 *
 * The summary counts time in steps, which are the snapshots that had an edge, from 1. It has the
 * pair's first and last step, and sums over its links of value x keep^(last - step). */
#include "model/model.h"

/* The sums with a value of 1 follow those with value = log2(1 + weight / unit). */
enum { SUMS = 8, VALUES_KEPT_WHOLLY = 3, LINKS_KEPT_BY_HALF = 5, LINKS_KEPT_WHOLLY = 7 };

/* The sum that keeps half spells the last links in binary, to about this many digits. */
enum { EXACT_STEPS = 16, MOST_LINKS = 1024 };

typedef struct {
    const dynemb_sequence *sequence;
    int64_t steps;
    double unit;
    growing_array events;
} recovery;

/* Empty snapshots left no record, so the steps are spread evenly over the dropped periods. */
static double time_of_step(const recovery *job, int64_t step) {
    double last_period = (double)(job->sequence->first - 1);
    double share = job->steps > 1 ? (double)(step - 1) / (double)(job->steps - 1) : 0;
    return timeline_first_time(&job->sequence->time, llround(share * last_period));
}

static dynemb_status recover_pair(recovery *job, uint64_t key, const int32_t span[2],
                                  const real sums[SUMS]) {
    int64_t first = span[0];
    int64_t step = span[1];
    int64_t links = min64(step - first + 1, llround(fmin(sums[LINKS_KEPT_WHOLLY], MOST_LINKS)));
    double value = fmin(64, fmax(0.01, sums[VALUES_KEPT_WHOLLY] / sums[LINKS_KEPT_WHOLLY]));
    double weight = job->unit * (exp2(value) - 1);
    dynemb_status status =
        growing_reserve(&job->events, job->events.count + links, sizeof(edge_row));
    double digits = sums[LINKS_KEPT_BY_HALF];
    for (int32_t age = 0; status == DYNEMB_OK && links > 0; age++, step--) {
        bool is_linked = age == 0 || digits >= 1 || links > step - first;
        if (age >= EXACT_STEPS || (links == 1 && age > 0)) { /* the rest lie evenly from `first` */
            step = first + (step - first + 1) * (links - 1) / links;
            is_linked = true;
        }
        digits = 2 * (digits - is_linked);
        if (is_linked) {
            ((edge_row *)job->events.data)[job->events.count++] =
                sequence_edge_row(job->sequence, key, time_of_step(job, step), weight);
            links--;
        }
    }
    return status;
}

static bool summary_is_valid(const recovery *job, uint64_t key, const int32_t span[2],
                             const real sums[SUMS]) {
    const dynemb_nodes *nodes = job->sequence->nodes;
    int32_t lower = pair_lower(key);
    int32_t higher = pair_higher(key);
    return lower >= 0 && lower < higher && higher < dynemb_nodes_count(nodes) &&
           (!nodes_are_bipartite(nodes) ||
            nodes_sides(nodes)[lower] != nodes_sides(nodes)[higher]) &&
           span[0] >= 1 && span[0] <= span[1] && span[1] <= job->steps &&
           sums[LINKS_KEPT_WHOLLY] >= 1;
}

static void recover_dropped_links(recovery *job, archive *store) {
    int64_t count = ANY_ROWS;
    job->steps = archive_get_integer(store, "forecast.ticks", 0, job->sequence->first);
    job->unit = exp(fmin(600, fmax(-600, archive_get_double(store, "forecast.log_unit"))));
    const uint64_t *keys = archive_get(store, "forecast.pairs", TENSOR_I64, &count, 1);
    const int32_t *spans = archive_get(store, "forecast.spans", TENSOR_I32, &count, 2);
    matrix sums = archive_borrow_matrix(store, "forecast.traces", count, SUMS);
    for (int64_t pair = 0; pair < count && store->status == DYNEMB_OK; pair++) {
        const int32_t *span = spans + 2 * pair;
        if (archive_require(store, summary_is_valid(job, keys[pair], span, matrix_row(sums, pair)),
                            "forecast.pairs")) {
            store->status = recover_pair(job, keys[pair], span, matrix_row(sums, pair));
        }
    }
}

void model_migrate_forecaster(dynemb_model *model, archive *store) {
    recovery job = {.sequence = model->sequence};
    recover_dropped_links(&job, store);
    if (store->status == DYNEMB_OK) {
        store->status = sequence_increases(model->sequence, NULL, 0, &job.events);
    }
    if (store->status == DYNEMB_OK) {
        model->forecasts = forecaster_create(model->options.seed);
        store->status = model->forecasts != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY;
    }
    if (store->status == DYNEMB_OK) {
        forecast_context context = model_context(model);
        thread_team team;
        team_start_for(&team, NULL);
        store->status = forecaster_update(model->forecasts, &context, job.events.data,
                                          job.events.count, NULL, 0, &team, (progress_sink){0});
        team_stop(&team);
    }
    growing_release(&job.events);
}
