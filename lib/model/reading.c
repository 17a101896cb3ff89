/* Edges that are read as a model's fit was. */
#include "model/model.h"

dynemb_status dynemb_edges_create_for(const dynemb_model *model, const dynemb_options *options,
                                      dynemb_edges **edges) {
    if (model == NULL || edges == NULL) {
        return fail_null("model and edges");
    }
    const dynemb_sequence *sequence = model->sequence;
    bool bipartite = nodes_are_bipartite(sequence->nodes);
    bool are_sides_given = options != NULL && options_given(options, "bipartite");
    if (are_sides_given && options->bipartite != bipartite) {
        return fail(DYNEMB_BAD_OPTION, "the fit was %sbipartite, which cannot change; leave %s out",
                    bipartite ? "" : "not ", bipartite ? "`bipartite=false`" : "`bipartite`");
    }
    dynemb_edges *created = edges_create(bipartite);
    if (created == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    created->follows_model = true;
    created->form = sequence->form;
    created->form.has_numeric_times = sequence->time.clock == ROWS_TIMED;
    created->form.is_directed = sequence->directed != NULL;
    created->form.are_sides_settled |= are_sides_given;
    input_form_take_options(&created->form, options);
    for (int32_t side = 0; side < 2; side++) {
        if (feature_columns_copy(&created->fitted_features[side], &sequence->feature_names[side]) !=
            DYNEMB_OK) {
            dynemb_edges_free(created);
            return DYNEMB_NO_MEMORY;
        }
    }
    *edges = created;
    return DYNEMB_OK;
}
