/* The drift of a model's nodes, in its newest closed snapshot. */
#include "drift/drift.h"
#include "model/model.h"

#include <stdlib.h>

const char *dynemb_drift_word(int32_t code) {
    static const char *const WORDS[] = {[DYNEMB_DRIFT_REPLACED] = "replaced",
                                        [DYNEMB_DRIFT_FAN_OUT] = "fan_out",
                                        [DYNEMB_DRIFT_VOLUME] = "volume",
                                        [DYNEMB_DRIFT_SILENT] = "silent",
                                        [DYNEMB_DRIFT_WOKE] = "woke",
                                        [DYNEMB_DRIFT_NEWCOMER] = "newcomer",
                                        [DYNEMB_DRIFT_KEPT_PARTNERS] = "kept_partners",
                                        [DYNEMB_DRIFT_KEPT_STRONG_PARTNERS] =
                                            "kept_strong_partners",
                                        [DYNEMB_DRIFT_NEW_PARTNERS] = "new_partners",
                                        [DYNEMB_DRIFT_WEIGHT] = "weight",
                                        [DYNEMB_DRIFT_PARTNERS] = "partners",
                                        [DYNEMB_DRIFT_SENDING] = "sending",
                                        [DYNEMB_DRIFT_RECEIVING] = "receiving"};
    return code >= 0 && code < COUNT_OF(WORDS) && WORDS[code] != NULL ? WORDS[code] : "";
}

typedef struct {
    drift_finding *findings; /* `nodes`, to be freed */
    int32_t nodes;           /* 0 after a failure */
    int64_t judged;
    double threshold;
} verdict;

static dynemb_status judge(const dynemb_model *model, const dynemb_options *options,
                           int64_t capacity, verdict *given) {
    const dynemb_sequence *sequence = model->sequence;
    int32_t closed = closed_snapshots(sequence);
    if (closed < 2) {
        return fail(DYNEMB_BAD_DATA, "drift needs two closed snapshots, and the model has %d%s",
                    closed, closed < sequence->count ? "; `until` closes the last period" : "");
    }
    drift_input input = {
        .snapshots = sequence_view(sequence, sequence_finest_view(sequence)),
        .count = closed,
        .nodes = model_node_count(model),
        .directed = sequence_finest_view(sequence) == DIRECTED_VIEW,
        .sides = nodes_are_bipartite(sequence->nodes) ? nodes_sides(sequence->nodes) : NULL,
        .past = forecaster_history(model->forecasts),
        .first_period = sequence->first};
    dynemb_status status = check_capacity(capacity, input.nodes);
    if (status != DYNEMB_OK) {
        return status;
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    given->findings = memory_zeroed(input.nodes, sizeof *given->findings);
    status = given->findings != NULL ? drift_judge(&input, resolved.false_alarms, given->findings)
                                     : DYNEMB_NO_MEMORY;
    given->nodes = status == DYNEMB_OK ? input.nodes : 0;
    given->judged = sequence->first + closed - 1;
    given->threshold = drift_threshold(resolved.false_alarms);
    return status;
}

dynemb_status dynemb_model_drift(const dynemb_model *model, const dynemb_options *options,
                                 double *scores, int32_t *flagged, int64_t capacity,
                                 int64_t *judged) {
    if (model == NULL || scores == NULL || flagged == NULL || judged == NULL) {
        return fail_null("model, scores, flagged and judged");
    }
    verdict given = {0};
    dynemb_status status = judge(model, options, capacity, &given);
    for (int32_t node = 0; node < given.nodes; node++) {
        scores[node] = given.findings[node].score;
        flagged[node] = given.findings[node].reason != DYNEMB_DRIFT_NONE;
    }
    if (status == DYNEMB_OK) {
        *judged = given.judged;
    }
    free(given.findings);
    return status;
}

dynemb_status dynemb_model_explain_drift(const dynemb_model *model, const dynemb_options *options,
                                         double *scores, int32_t *reasons, int32_t *measures,
                                         double *expected, double *seen, int32_t *roles,
                                         int64_t capacity, int64_t *judged, double *threshold) {
    if (model == NULL || scores == NULL || reasons == NULL || measures == NULL ||
        expected == NULL || seen == NULL || roles == NULL || judged == NULL || threshold == NULL) {
        return fail_null("model and every output");
    }
    verdict given = {0};
    dynemb_status status = judge(model, options, capacity, &given);
    for (int32_t node = 0; node < given.nodes; node++) {
        const drift_finding *found = &given.findings[node];
        scores[node] = found->score;
        reasons[node] = found->reason;
        measures[node] = found->measure;
        expected[node] = found->expected;
        seen[node] = found->seen;
        roles[node] = found->role;
    }
    if (status == DYNEMB_OK) {
        *judged = given.judged;
        *threshold = given.threshold;
    }
    free(given.findings);
    return status;
}
