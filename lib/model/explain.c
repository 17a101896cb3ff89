/* Why a link is likely. */
#include "forecast/evidence.h"
#include "model/model.h"

dynemb_status dynemb_model_explain(const dynemb_model *model, int64_t count, const int32_t *sources,
                                   const int32_t *targets, dynemb_evidence *evidence) {
    if (model == NULL || (count != 0 && (sources == NULL || targets == NULL || evidence == NULL))) {
        return fail_null("model, sources, targets and evidence");
    }
    dynemb_status status = model_check_nodes(model, count, sources, INT32_MIN);
    if (status == DYNEMB_OK) {
        status = model_check_nodes(model, count, targets, INT32_MIN);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    const timeline *line = &model->sequence->time;
    const history *past = forecaster_history(model->forecasts);
    double ticks_per_unit = timeline_ticks_of(line, ROWS_TIMED, 1);
    memory_pool pool = {0};
    reach *scratch = pool_take(&pool, 1, sizeof *scratch);
    for (int64_t i = 0; scratch != NULL && i < count; i++) {
        evidence[i] = evidence_of_pair(past, line, past->newest, sources[i], targets[i], scratch);
        evidence[i].last_time *= round(1 / ticks_per_unit);
    }
    status = pool_status(&pool);
    pool_release(&pool);
    return status;
}
