/* Edges that are read as a model's fit was. */
#include "graph/node_lookup.h"
#include "model/model.h"
#include "text/name_kinds.h"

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

/* While the sides are in doubt each node has one role, so any of its pairs shows which. */
static dynemb_status check_role(const dynemb_model *model, int32_t node, node_role role) {
    const history *past = forecaster_history(model->forecasts);
    node_role other = role == SENDER ? RECEIVER : SENDER;
    int32_t pair = history_role(past, node, other)->newest_pair;
    if (pair < 0 || history_pair(past, pair)->ends[other] != node) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_DATA,
                "the fit's headings seem to name two kinds of thing, and '%.80s' has now been both "
                "a source and a target; fit again with `bipartite=true` if those are two nodes, or "
                "give `bipartite=false` if they are one",
                nodes_name(model->sequence->nodes, node));
}

/* Headings cannot show this if they are the usual ones, or if the model's file kept none. Names
 * can, where the sides share none: no row has an end on its own side, and one has both across. */
static dynemb_status check_not_swapped(const dynemb_nodes *known, const dynemb_edges *edges) {
    int64_t crossed = -1;
    for (int64_t i = 0; i < edges->count; i++) {
        node_name source = nodes_sized_name(edges->nodes, edges->rows[i].source);
        node_name target = nodes_sized_name(edges->nodes, edges->rows[i].target);
        if (nodes_find(known, DYNEMB_SOURCE_SIDE, source) >= 0 ||
            nodes_find(known, DYNEMB_TARGET_SIDE, target) >= 0) {
            return DYNEMB_OK;
        }
        if (crossed < 0 && nodes_find(known, DYNEMB_TARGET_SIDE, source) >= 0 &&
            nodes_find(known, DYNEMB_SOURCE_SIDE, target) >= 0) {
            crossed = i;
        }
    }
    if (crossed < 0) {
        return DYNEMB_OK;
    }
    edge_row row = edges->rows[crossed];
    node_name source = nodes_sized_name(edges->nodes, row.source);
    if (lookup_side(&(node_lookup){.nodes = known}, DYNEMB_EITHER_SIDE, source) ==
        DYNEMB_SOURCE_SIDE) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_DATA,
                "the columns seem swapped, as the source '%.80s' is one of the model's targets and "
                "the target '%.80s' one of its sources; say which column is which, with `source` "
                "and `target` or with `columns`",
                source.bytes, nodes_name(edges->nodes, row.target));
}

dynemb_status model_check_sides(const dynemb_model *model, const dynemb_edges *edges,
                                const dynemb_options *options) {
    const input_form *fitted = &model->sequence->form;
    if (edges != NULL && nodes_are_bipartite(model->sequence->nodes)) {
        bool are_ends_picked =
            options != NULL && (options->source[0] != '\0' || options->target[0] != '\0' ||
                                options->columns[0] != '\0');
        return are_ends_picked ? DYNEMB_OK : check_not_swapped(model->sequence->nodes, edges);
    }
    if (edges == NULL || !fitted->are_sides_in_doubt || edges->form.are_sides_settled) {
        return DYNEMB_OK;
    }
    for (int64_t i = 0; i < edges->count; i++) {
        const int32_t ends[] = {
            [SENDER] = edges->rows[i].source, [RECEIVER] = edges->rows[i].target};
        for (node_role role = SENDER; role <= RECEIVER; role++) {
            node_name name = nodes_sized_name(edges->nodes, ends[role]);
            int32_t node = nodes_find(model->sequence->nodes, 0, name);
            if (check_role(model, node, role) != DYNEMB_OK) {
                return DYNEMB_BAD_DATA;
            }
        }
    }
    return DYNEMB_OK;
}

static dynemb_status check_newcomer(const dynemb_sequence *sequence, int32_t node) {
    node_name name = nodes_sized_name(sequence->nodes, node);
    int64_t number = 0;
    if (sequence->form.name_kinds[nodes_sides(sequence->nodes)[node]] != NAME_INTEGER ||
        (name_kind(name.bytes, name.length, &number) & (NAME_FLOAT | NAME_PLACEHOLDER)) == 0) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_DATA,
                "the name '%.80s' stands among integer ids; write it as one or leave the event "
                "out, or give `ids=text` if it is a node of its own",
                name.bytes);
}

dynemb_status model_check_arrays(const dynemb_model *model, row_list rows, int32_t nodes_before,
                                 const dynemb_options *options) {
    const input_form *fitted = &model->sequence->form;
    bool are_ids_text = fitted->ids == IDS_TEXT || (options != NULL && options->ids == IDS_TEXT);
    dynemb_status status = DYNEMB_OK;
    for (int32_t node = nodes_before;
         status == DYNEMB_OK && !are_ids_text && node < model_node_count(model); node++) {
        status = check_newcomer(model->sequence, node);
    }
    if (!fitted->are_sides_in_doubt || (options != NULL && options_given(options, "bipartite"))) {
        return status;
    }
    for (int64_t i = 0; status == DYNEMB_OK && i < rows.count; i++) {
        edge_row row = rows.rows[i];
        status = row.source < nodes_before ? check_role(model, row.source, SENDER) : DYNEMB_OK;
        if (status == DYNEMB_OK && row.target < nodes_before) {
            status = check_role(model, row.target, RECEIVER);
        }
    }
    return status;
}
