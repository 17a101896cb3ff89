/* The first cut of rows into a sequence. */
#include "ingest/intake.h"
#include "ingest/plausibility.h"

static dynemb_status refuse_empty(const row_batch *batch, const timeline *line) {
    char from[DATE_TEXT_SIZE];
    char to[DATE_TEXT_SIZE];
    return fail(DYNEMB_BAD_DATA, "`start` and `until` leave no rows: they run from %s to %s",
                timeline_format(line, from, batch->oldest_given),
                timeline_format(line, to, batch->newest_given));
}

/* Features that reach no node of the network were surely misread. */
static dynemb_status check_features_apply(const dynemb_edges *edges) {
    for (int64_t i = 0; i < edges->count; i++) {
        if (edges->feature_count == 0 || edges_features(edges, edges->rows[i].source) != NULL ||
            edges_features(edges, edges->rows[i].target) != NULL) {
            return DYNEMB_OK;
        }
    }
    int32_t first = 0;
    while (edges_features(edges, first) == NULL) {
        first++;
    }
    return fail(DYNEMB_BAD_DATA,
                "the features name none of the nodes that have rows (the first is '%.60s'); check "
                "the node column",
                nodes_name(edges->nodes, first));
}

/* Chooses the periods for a fit. */
static dynemb_status cut_time(timeline *line, const row_batch *batch,
                              const dynemb_options *options) {
    if (batch->count == 0) {
        return refuse_empty(batch, line);
    }
    line->oldest = batch->oldest;
    line->newest = batch->newest;
    int32_t steps =
        clock_has_times(line->clock) && options->every[0] == '\0' ? batch_even_steps(batch) : 0;
    dynemb_status status = timeline_cut(line, options, batch->start, batch->until, steps);
    if (status != DYNEMB_OK || !clock_has_times(line->clock) || line->parts > 0) {
        return status;
    }
    if (options->every[0] == '\0') {
        return plausibility_refuse_uncut(line, steps);
    }
    status = plausibility_check_calendar(line, batch->oldest);
    return status == DYNEMB_OK
               ? plausibility_check_spread(line, batch->oldest_given, batch->newest_given)
               : status;
}

/* Takes the rows into `sequence`, which has none and is not cut yet. */
static dynemb_status take_first_rows(intake *job, dynemb_sequence *sequence,
                                     const dynemb_edges *edges) {
    dynemb_status status = intake_start_features(sequence, edges);
    if (status == DYNEMB_OK) {
        status = local_clock_start(&sequence->time.local, edges);
    }
    if (status == DYNEMB_OK) {
        status = batch_open(&job->batch, edges, &sequence->time, job->options, 0);
    }
    if (status == DYNEMB_OK) {
        status = cut_time(&sequence->time, &job->batch, job->options);
    }
    if (status == DYNEMB_OK) {
        status = batch_digest(&job->digests, &job->batch, sequence->directed != NULL);
    }
    if (status == DYNEMB_OK) {
        job->time = sequence->time;
        status = intake_choose_rows(job);
    }
    sequence->rows_left_out = edges->count - job->batch.count;
    sequence->rows_skipped = edges->skipped;
    status = status == DYNEMB_OK ? intake_build(job, sequence, &(int32_t){0}) : status;
    sequence->form = edges->form;
    input_form_survey_names(&sequence->form, sequence->nodes);
    return status;
}

dynemb_status dynemb_sequence_create(const dynemb_edges *edges, const dynemb_options *options,
                                     dynemb_sequence **sequence) {
    if (edges == NULL || sequence == NULL) {
        return fail_null("edges and sequence");
    }
    if (edges->count == 0) {
        return fail(DYNEMB_BAD_DATA, "there are no rows");
    }
    dynemb_status status = check_features_apply(edges);
    if (status == DYNEMB_OK) {
        status = intake_check_sides(edges);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    dynemb_options settings;
    options_resolve(&settings, options);
    bool bipartite = nodes_are_bipartite(edges->nodes);
    dynemb_sequence *made = sequence_allocate(0, settings.directed && !bipartite);
    if (made == NULL || (made->nodes = nodes_create(bipartite)) == NULL) {
        return sequence_deliver(made, DYNEMB_NO_MEMORY, sequence);
    }
    made->time = timeline_begin(edges->clock, settings.time_unit);
    made->totals.in_use = settings.totals;
    intake job = {.past = made, .options = &settings, .max_gap = settings.max_gap};
    status = take_first_rows(&job, made, edges);
    intake_release(&job);
    return sequence_deliver(made, status, sequence);
}
