/* One node's recent past, period by period, and when those periods were. */
#include "drift/drift.h"
#include "model/model.h"

#include <math.h>

/* Seconds from 1970, either way, within which every calendar library has dates. */
static const double FURTHEST_DATE = 6e10;

/* The time of the first event is rounded, so it is not compared with the period's own start. */
static bool first_linked_in(const trace *events, int64_t period) {
    return !trace_marks(events, (double)(period - 1)) &&
           events->last - events->span > (double)period - 0.5;
}

static double weight_in(const dynemb_sequence *sequence, int32_t node, int32_t role,
                        int64_t period) {
    if (period < sequence->first) {
        return NAN;
    }
    const snapshot *graph =
        &sequence_view(sequence, sequence_finest_view(sequence))[period - sequence->first];
    int32_t half = role == DYNEMB_DRIFT_SENDING ? sending_half(node) : receiving_half(node);
    int32_t row = snapshot_find_row(graph, role == DYNEMB_DRIFT_NONE ? node : half);
    return row >= 0 ? ties_total_weight(graph, row) : 0;
}

static dynemb_status check_role(const dynemb_sequence *sequence, int32_t role) {
    if (sequence_finest_view(sequence) == DIRECTED_VIEW) {
        return role == DYNEMB_DRIFT_SENDING || role == DYNEMB_DRIFT_RECEIVING
                   ? DYNEMB_OK
                   : fail(DYNEMB_BAD_ARGUMENT,
                          "in a directed model, the role must be sending or receiving");
    }
    return role == DYNEMB_DRIFT_NONE
               ? DYNEMB_OK
               : fail(DYNEMB_BAD_ARGUMENT, "only the nodes of a directed model have roles");
}

dynemb_status dynemb_model_story(const dynemb_model *model, int32_t node, int32_t role,
                                 int32_t *partners, int32_t *new_partners, double *weights,
                                 int64_t *first, int32_t *count) {
    if (model == NULL || partners == NULL || new_partners == NULL || weights == NULL ||
        first == NULL || count == NULL) {
        return fail_null("model and every output");
    }
    const dynemb_sequence *sequence = model->sequence;
    dynemb_status status = model_check_nodes(model, 1, &node, 0);
    status = status == DYNEMB_OK ? check_role(sequence, role) : status;
    if (status != DYNEMB_OK) {
        return status;
    }

    /* Events that were only observed may have pushed the oldest periods out of the traces. */
    int64_t end = sequence->first + closed_snapshots(sequence);
    int64_t oldest_marked = sequence->time.periods - MARKED_PERIODS + 1;
    *first = min64(end, max64(0, max64(end - DYNEMB_STORY_SNAPSHOTS, oldest_marked)));
    *count = (int32_t)(end - *first);
    for (int32_t i = 0; i < *count; i++) {
        partners[i] = new_partners[i] = 0;
        weights[i] = weight_in(sequence, node, role, *first + i);
    }
    const history *past = forecaster_history(model->forecasts);
    node_role end_role = role == DYNEMB_DRIFT_RECEIVING ? RECEIVER : SENDER;
    for (int32_t pair = history_role(past, node, end_role)->newest_pair; pair >= 0;
         pair = history_next_pair(past, pair, node, end_role)) {
        trace events = history_pair_trace(past, pair);
        for (int32_t i = 0; pair_partner(history_pair(past, pair), node) != node && i < *count;
             i++) {
            bool linked = trace_marks(&events, (double)(*first + i));
            partners[i] += linked;
            new_partners[i] += linked && first_linked_in(&events, *first + i);
        }
    }
    return DYNEMB_OK;
}

dynemb_status dynemb_sequence_snapshot_start(const dynemb_sequence *sequence, int64_t number,
                                             double *start, int32_t *is_date) {
    if (sequence == NULL || start == NULL || is_date == NULL) {
        return fail_null("the handle, start and is_date");
    }
    const timeline *line = &sequence->time;
    if (number < 0 || number > line->periods) {
        return fail(DYNEMB_BAD_ARGUMENT, "there is no snapshot %lld: the next is number %lld",
                    (long long)number, (long long)line->periods);
    }
    double ticks = timeline_boundary(line, number);
    double seconds = ticks / timeline_ticks_per_second(line);
    bool has_unit =
        line->clock == ROWS_DATED || (line->clock == ROWS_TIMED && line->length.unit != NO_UNIT);
    *is_date = has_unit && fabs(seconds) < FURTHEST_DATE;
    *start = *is_date ? seconds : ticks;
    return DYNEMB_OK;
}

dynemb_status dynemb_model_snapshot_start(const dynemb_model *model, int64_t number, double *start,
                                          int32_t *is_date) {
    return dynemb_sequence_snapshot_start(model != NULL ? model->sequence : NULL, number, start,
                                          is_date);
}
