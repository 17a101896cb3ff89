/* The drift of a model's nodes, in its newest closed snapshot. */
#include "drift/drift.h"
#include "model/model.h"

dynemb_status dynemb_model_drift(const dynemb_model *model, const dynemb_options *options,
                                 double *scores, int32_t *flagged, int64_t capacity,
                                 int64_t *judged) {
    if (model == NULL || scores == NULL || flagged == NULL || judged == NULL) {
        return fail_null("model, scores, flagged and judged");
    }
    const dynemb_sequence *sequence = model->sequence;
    int32_t closed = closed_snapshots(sequence);
    if (closed < 2) {
        return fail(DYNEMB_BAD_DATA, "drift needs two closed snapshots, and the model has %d%s",
                    closed, closed < sequence->count ? "; `until` closes the last period" : "");
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    int32_t nodes = dynemb_nodes_count(sequence->nodes);
    dynemb_status status = check_capacity(capacity, nodes);
    if (status == DYNEMB_OK) {
        status = drift_detect(sequence->snapshots, closed, nodes, resolved.false_alarms, scores,
                              flagged);
    }
    if (status == DYNEMB_OK) {
        *judged = sequence->first + closed - 1;
    }
    return status;
}
