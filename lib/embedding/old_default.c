#include "embedding/old_default.h"

#include "dylfg/weights.h"
#include "embedding/activity.h"

bool old_default_is_stored(archive *store, const dynemb_options *options) {
    return options->model == MODEL_DYLFG && options->preset == PRESET_DEFAULT &&
           (archive_has(store, "table.values") ||
            archive_get_integer(store, "has_old_vectors", 0, 1) == 1);
}

void old_default_upgrade(dynemb_options *options) {
    static const char *const old_defaults[][2] = {
        {"max_epochs", "36"},   {"update_epochs", "5"}, {"rgru", "true"},
        {"hyperbolic", "true"}, {"curvature", "auto"},  {"learning_rate", "0.005"}};
    dynemb_options today;
    options_resolve(&today, NULL);
    for (int32_t i = 0; i < COUNT_OF(old_defaults); i++) {
        const char *name = old_defaults[i][0];
        if (strcmp(options_text(options, name), old_defaults[i][1]) == 0) {
            (void)dynemb_options_set(options, name, options_text(&today, name));
        }
    }
}

void old_default_restore(embedding *state, archive *store) {
    int32_t nodes = sequence_built_nodes(state->sequence);
    int32_t width = structure_width(&state->options);
    matrix old = archive_borrow_matrix(store, "vectors", nodes, width);
    if (store->status == DYNEMB_OK) {
        store->status = embedding_take_untrained(state);
    }
    for (int32_t node = 0; node < nodes && store->status == DYNEMB_OK; node++) {
        if (state->options.activity) {
            activity_append(matrix_row(state->vectors, node), matrix_row(old, node), width,
                            state->sequence, state->snapshots, node);
        } else {
            matrix_copy(matrix_rows(state->vectors, node, 1), matrix_rows(old, node, 1));
        }
        state->was_linked[node] = !matrix_row_is_zero(old, node);
    }
    state->epochs_run = archive_get_integer(store, "epochs_run", 0, INT64_MAX / 2);
    state->has_old_vectors = true;
}

const char *embedding_notice(const embedding *past) {
    return past->has_old_vectors
               ? "the model had the default DyLFG of release 0.1; its vectors now come from the "
                 "new design, aligned to the old ones"
               : NULL;
}
