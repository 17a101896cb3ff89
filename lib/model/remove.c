/* Taking nodes out of a model. */
#include "model/model.h"

#include <stdlib.h>

/* Gives `next` a copy of each part without those nodes. */
static dynemb_status copy_without(const dynemb_model *model, const int32_t *renumbered,
                                  thread_team *team, dynemb_model *next) {
    dynemb_status status = sequence_remove_nodes(model->sequence, renumbered, &next->sequence);
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status =
            embedding_without(model->embedding, next->sequence, renumbered, team, &next->embedding);
    }
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status = embedding_finish(next->embedding, next->sequence);
    }
    if (status == DYNEMB_OK) {
        status = forecaster_without(model->forecasts, renumbered, &next->forecasts);
    }
    return status;
}

dynemb_status dynemb_model_remove(dynemb_model *model, const dynemb_options *options, int64_t count,
                                  const int32_t *nodes) {
    if (model == NULL || (count != 0 && nodes == NULL)) {
        return fail_null("model and nodes");
    }
    dynemb_status status = model_check_nodes(model, count, nodes, 0);
    if (status != DYNEMB_OK || count == 0) {
        return status;
    }
    int32_t *renumbered = memory_zeroed(model_node_count(model), sizeof *renumbered);
    if (renumbered == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int64_t i = 0; i < count; i++) {
        renumbered[nodes[i]] = -1;
    }
    for (int32_t node = 0, kept = 0; node < model_node_count(model); node++) {
        renumbered[node] = renumbered[node] < 0 ? -1 : kept++;
    }
    dynemb_model next = {.options = model->options};
    thread_team team;
    team_start_for(&team, options);
    status = copy_without(model, renumbered, &team, &next);
    team_stop(&team);
    if (status == DYNEMB_OK) {
        model_swap_parts(model, &next);
    }
    model_release_parts(&next);
    free(renumbered);
    return status;
}
