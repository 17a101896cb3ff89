/* The columns that `predict --why` adds. */
#include "cli.h"

#include <string.h>

static const char *joined_names(job *work, const int32_t via[DYNEMB_MAX_VIA]) {
    static const char between[] = ", ";
    int32_t count = 0;
    while (count < DYNEMB_MAX_VIA && via[count] >= 0) {
        count++;
    }
    const char *names[DYNEMB_MAX_VIA];
    dynemb_nodes_pick(dynemb_model_nodes(work->model), count, via, names, NULL);
    size_t size = 1;
    for (int32_t i = 0; i < count; i++) {
        size += strlen(between) + strlen(names[i]);
    }
    char *text = job_take(work, (int64_t)size, 1);
    char *end = text;
    for (int32_t i = 0; i < count; i++) {
        end = stpcpy(stpcpy(end, i > 0 ? between : ""), names[i]);
    }
    return text;
}

exit_status explain_links(job *work, int64_t count, const int32_t *sources, const int32_t *targets,
                          column columns[WHY_COLUMNS]) {
    dynemb_evidence *evidence = job_take(work, count, sizeof *evidence);
    dynemb_status status = dynemb_model_explain(work->model, count, sources, targets, evidence);
    if (status != DYNEMB_OK) {
        return conclude(work, status);
    }
    double per_second = dynemb_model_date_scale(work->model);
    int64_t *events = job_take(work, count, sizeof *events);
    int64_t *reverse_events = job_take(work, count, sizeof *reverse_events);
    double *times = job_take(work, count, sizeof *times);
    double *popularity = job_take(work, count, sizeof *popularity);
    int64_t *steps = job_take(work, count, sizeof *steps);
    const char **via = job_take(work, count, sizeof *via);
    for (int64_t i = 0; i < count; i++) {
        events[i] = evidence[i].events;
        reverse_events[i] = evidence[i].reverse_events;
        times[i] = evidence[i].last_time / (per_second > 0 ? per_second : 1);
        popularity[i] = evidence[i].target_popularity;
        steps[i] = evidence[i].steps;
        via[i] = joined_names(work, evidence[i].via);
    }
    const column added[WHY_COLUMNS] = {
        {"events", DYNEMB_INT64, events},
        {"reverse_events", DYNEMB_INT64, reverse_events},
        {"last_time", per_second > 0 ? DYNEMB_DATE : DYNEMB_DOUBLE, times},
        {"target_popularity", DYNEMB_DOUBLE, popularity},
        {"steps", DYNEMB_INT64, steps},
        {"via", DYNEMB_TEXT, via}};
    memcpy(columns, added, sizeof added);
    return EXIT_OK;
}
