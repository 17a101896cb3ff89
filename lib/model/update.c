/* Changes to a fitted model. Each builds a draft, which replaces the model only when it is whole.
 */
#include "ingest/append.h"
#include "model/footprint.h"
#include "model/model.h"
#include "options/option_table.h"

#include <stdlib.h>

/* An option that describes the model cannot change, and ignoring it would mislead. */
static dynemb_status check_kept_options(const dynemb_options *kept, const dynemb_options *given) {
    for (int32_t i = 0; i < option_definition_count; i++) {
        const char *name = option_definitions[i].name;
        if (given->given[i] && option_is_stored(&option_definitions[i]) &&
            strcmp(name, "epochs") != 0 && strcmp(name, "seed") != 0 &&
            strcmp(given->text[i], kept->text[i]) != 0) {
            return fail(DYNEMB_BAD_OPTION,
                        "the model was fitted with `%s=%s`, which an update cannot "
                        "change to %s; fit a new one",
                        name, kept->text[i], given->text[i]);
        }
    }
    return DYNEMB_OK;
}

/* Takes over `next`. */
static dynemb_status train_on(dynemb_model *model, dynemb_sequence *next, int32_t first_changed,
                              const dynemb_options *options, progress_sink progress) {
    dynemb_model *draft = NULL;
    embedding_trainer *trainer = NULL;
    thread_team team;
    team_start_for(&team, options);
    dynemb_status status = model_create(next, &model->options, &draft);
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status =
            trainer_for_update(next, model->embedding, first_changed, options->epochs, &trainer);
    }
    if (status == DYNEMB_OK && trainer != NULL) {
        status = trainer_run(trainer, &team, progress);
    }
    if (status == DYNEMB_OK) {
        status = model_learn(draft, trainer, model->forecasts, &team);
    }
    trainer_free(trainer);
    team_stop(&team);
    if (model_deliver(draft, status, &draft) == DYNEMB_OK) {
        model_replace(model, draft);
    }
    return status;
}

dynemb_status dynemb_model_update(dynemb_model *model, const dynemb_edges *edges,
                                  const dynemb_options *options, dynemb_progress progress,
                                  void *context, int64_t *taken, int32_t *repeated) {
    if (model == NULL) {
        return fail_null("model");
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    dynemb_sequence *next = NULL;
    append_report report = {0};
    dynemb_status status = check_kept_options(&model->options, &resolved);
    if (status == DYNEMB_OK) {
        status = sequence_append(model->sequence, edges, &resolved, &next, &report);
    }
    if (status == DYNEMB_OK && report.changed) {
        status = footprint_check(next, &model->options, resolved.memory_limit);
    }
    if (status == DYNEMB_OK && report.changed) {
        status = train_on(model, next, report.first_changed, &resolved,
                          (progress_sink){progress, context});
    } else {
        dynemb_sequence_free(next);
    }
    if (status == DYNEMB_OK && taken != NULL) {
        *taken = report.rows_added;
    }
    if (status == DYNEMB_OK && repeated != NULL) {
        *repeated = report.already_applied;
    }
    return status;
}

static dynemb_status draft_without(const dynemb_model *model, const int32_t *renumbered,
                                   thread_team *team, dynemb_model **made) {
    dynemb_sequence *next = NULL;
    dynemb_model *draft = NULL;
    dynemb_status status = sequence_remove_nodes(model->sequence, renumbered, &next);
    if (status == DYNEMB_OK) {
        status = model_create(next, &model->options, &draft);
    }
    if (status == DYNEMB_OK && model->embedding != NULL) {
        status = embedding_without(model->embedding, next, renumbered, team, &draft->embedding);
    }
    if (status == DYNEMB_OK) {
        draft->forecasts = trace_forecaster_copy(model->forecasts);
        status = draft->forecasts != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY;
    }
    if (status == DYNEMB_OK) {
        trace_forecaster_remove_nodes(draft->forecasts, renumbered);
        status = model_finish(draft, team);
    }
    return model_deliver(draft, status, made);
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
    dynemb_model *draft = NULL;
    thread_team team;
    team_start_for(&team, options);
    status = draft_without(model, renumbered, &team, &draft);
    team_stop(&team);
    free(renumbered);
    if (status == DYNEMB_OK) {
        model_replace(model, draft);
    }
    return status;
}
