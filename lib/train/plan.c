#include "train/plan.h"

/* The last closed snapshots with edges from `earliest` on. */
static void choose_records(training_plan *plan, const dynemb_sequence *sequence, int32_t earliest) {
    int32_t t = closed_snapshots(sequence);
    for (int32_t wanted = MAX_RECORDS; wanted > 0 && t > earliest;) {
        wanted -= sequence->snapshots[--t].arcs > 0;
    }
    for (; t < closed_snapshots(sequence); t++) {
        if (sequence->snapshots[t].arcs > 0) {
            plan->recorded[plan->record_count++] = t;
        }
    }
}

/* `update_epochs` for each period that has edges, spread over the period so that frequent updates
 * cost no more in all than rare ones; or more, if much of the network is new. */
static int32_t catch_up_epochs(const dynemb_sequence *sequence, const dynemb_options *options,
                               prior_training prior, int32_t end) {
    double epochs = 0;
    for (int32_t t = prior.closed; t < end; t++) {
        if (sequence->snapshots[t].arcs > 0) {
            epochs +=
                floor(options->update_epochs * (t + 1 < sequence->count ? 1 : sequence->elapsed));
            epochs -= floor(options->update_epochs * (t == prior.closed ? prior.share_of_next : 0));
        }
    }
    double novelty = 1 - prior.nodes / fmax(1, sequence->known[end - 1]);
    int32_t most = max32(options->max_epochs, options->update_epochs);
    return (int32_t)fmin(most, fmax(epochs, novelty * options->max_epochs));
}

/* Moves `prior` past the new stage. */
static void add_stage(training_plan *plan, const dynemb_sequence *sequence,
                      const dynemb_options *options, prior_training *prior, int32_t end) {
    bool is_fresh = !prior->exists;
    int32_t begin = window_begin(options, end);
    plan->stages[plan->stage_count++] = (planned_stage){
        .span = {min32(begin, min32(prior->closed, prior->first_changed)), begin, end},
        .epochs = is_fresh ? options->max_epochs : catch_up_epochs(sequence, options, *prior, end),
        .is_fresh = is_fresh,
        .stops_early = is_fresh && end < closed_snapshots(sequence)};
    *prior = (prior_training){true, end, 0, end, sequence->known[end - 1], false};
}

/* The first snapshot that there can be vectors for. */
static int32_t earliest_record(const dynemb_sequence *sequence, prior_training prior) {
    int32_t earliest = prior.closed;
    while (!prior.exists && earliest < sequence->count &&
           (earliest == 0 || sequence->snapshots[earliest - 1].arcs == 0)) {
        earliest++;
    }
    return earliest;
}

training_plan plan_training(const dynemb_sequence *sequence, const dynemb_options *options,
                            int32_t epochs, prior_training prior) {
    int32_t earliest = earliest_record(sequence, prior);
    training_plan plan = {0};
    if (epochs != OPTION_AUTO) {
        add_stage(&plan, sequence, options, &prior, sequence->count);
        plan.stages[0].epochs = epochs;
        return plan;
    }
    bool is_fit = !prior.exists;
    choose_records(&plan, sequence, earliest);
    for (int32_t i = 0; i <= plan.record_count; i++) {
        int32_t pause = i < plan.record_count ? plan.recorded[i] : closed_snapshots(sequence);
        if (pause > prior.closed && pause >= earliest && pause < sequence->count) {
            add_stage(&plan, sequence, options, &prior, pause);
        }
    }
    add_stage(&plan, sequence, options, &prior, sequence->count);
    if (is_fit) { /* its vectors should not suffer from the pauses */
        planned_stage *last = &plan.stages[plan.stage_count - 1];
        last->epochs = max32(last->epochs, options->max_epochs / 2);
    }
    return plan;
}

/* The epochs of a stage that ends before snapshots[end], after one that ended at `begin`. */
static int32_t shared_epochs(const dynemb_sequence *sequence, const dynemb_options *options,
                             prior_training prior, int32_t begin, int32_t end) {
    if (!prior.exists || prior.is_untrained) {
        return end < sequence->count ? options->max_epochs / 2 : options->max_epochs;
    }
    for (int32_t t = begin; t < min32(end, closed_snapshots(sequence)); t++) {
        if (sequence->snapshots[t].arcs > 0) {
            return options->update_epochs;
        }
    }
    return 0;
}

training_plan plan_shared_training(const dynemb_sequence *sequence, const dynemb_options *options,
                                   int32_t epochs, prior_training prior) {
    training_plan plan = {0};
    if (epochs == OPTION_AUTO && options->forecast_vectors) {
        choose_records(&plan, sequence, earliest_record(sequence, prior));
    }
    planned_stage stage = {
        .span = {.since = min32(prior.closed, prior.first_changed), .end = prior.closed},
        .is_fresh = !prior.exists,
        .transitions = prior.exists ? 1 : max32(2, plan.record_count + 1)};
    for (int32_t i = 0; i <= plan.record_count; i++) {
        int32_t begin = stage.span.end;
        stage.span.end = i < plan.record_count ? plan.recorded[i] : sequence->count;
        stage.epochs = epochs != OPTION_AUTO
                           ? epochs
                           : shared_epochs(sequence, options, prior, begin, stage.span.end);
        /* The model's own vectors serve as the record of where it stood. */
        if (i == plan.record_count || stage.span.end > prior.closed || prior.share_of_next > 0) {
            plan.stages[plan.stage_count++] = stage;
        }
    }
    return plan;
}

int64_t plan_epochs(const training_plan *plan, int32_t end) {
    int64_t epochs = 0;
    for (int32_t stage = 0; stage < end; stage++) {
        epochs += plan->stages[stage].epochs;
    }
    return epochs;
}
