#include "graph/node_lookup.h"

#include "options/options.h"

dynemb_status lookup_check_side(const dynemb_nodes *nodes, int32_t side) {
    return side == DYNEMB_EITHER_SIDE ? DYNEMB_OK : nodes_check_side(nodes, side);
}

static bool sides_share_a_name(const dynemb_nodes *nodes) {
    const uint8_t *sides = nodes_sides(nodes);
    for (int32_t node = 0, count = dynemb_nodes_count(nodes); node < count; node++) {
        if (sides[node] == DYNEMB_TARGET_SIDE &&
            nodes_find(nodes, DYNEMB_SOURCE_SIDE, nodes_sized_name(nodes, node)) >= 0) {
            return true;
        }
    }
    return false;
}

/* Where the sides are numbered apart, user 9 may be missing while film 9 is there. So one shared
 * name makes every name a source, and not just the shared ones. */
int32_t lookup_side(node_lookup *lookup, int32_t side, node_name name) {
    const dynemb_nodes *nodes = lookup->nodes;
    if (side != DYNEMB_EITHER_SIDE) {
        return side;
    }
    if (!nodes_are_bipartite(nodes) || nodes_find(nodes, DYNEMB_SOURCE_SIDE, name) >= 0 ||
        nodes_find(nodes, DYNEMB_TARGET_SIDE, name) < 0) {
        return DYNEMB_SOURCE_SIDE;
    }
    if (!lookup->has_compared_sides) {
        lookup->sides_share_a_name = sides_share_a_name(nodes);
        lookup->has_compared_sides = true;
    }
    return lookup->sides_share_a_name ? DYNEMB_SOURCE_SIDE : DYNEMB_TARGET_SIDE;
}

dynemb_status refuse_unknown_node(const dynemb_nodes *nodes, int32_t side, node_name name) {
    if (!nodes_are_bipartite(nodes)) {
        return fail(DYNEMB_UNKNOWN_NODE, "unknown node '%.100s'", name.bytes);
    }
    static const char *const sides[] = {"source", "target"};
    if (nodes_find(nodes, 1 - side, name) >= 0) {
        return fail(DYNEMB_UNKNOWN_NODE, "unknown %s node '%.100s' (the %s side has that name)",
                    sides[side], name.bytes, sides[1 - side]);
    }
    return fail(DYNEMB_UNKNOWN_NODE, "unknown %s node '%.100s'", sides[side], name.bytes);
}

bool refuses_unknown_nodes(const dynemb_options *options) {
    return options == NULL || options->unknown == UNKNOWN_ERROR;
}

dynemb_status refuse_unknown_nodes(const dynemb_options *options, int64_t count) {
    if (count > 1) {
        error_message("%s, and %lld more", dynemb_last_error(), (long long)count - 1);
    }
    if (options != NULL) {
        error_message("%s; `unknown=nan` or `unknown=new` allows that", dynemb_last_error());
    }
    return DYNEMB_UNKNOWN_NODE;
}

int32_t dynemb_nodes_bipartite(const dynemb_nodes *nodes) {
    return nodes != NULL && nodes_are_bipartite(nodes);
}

static dynemb_status check_rows(const dynemb_nodes *nodes, int64_t count, const int32_t *rows) {
    if (count < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "the count %lld is negative", (long long)count);
    }
    int32_t known = dynemb_nodes_count(nodes);
    for (int64_t i = 0; i < count; i++) {
        if (rows[i] < 0 || rows[i] >= known) {
            return fail(DYNEMB_UNKNOWN_NODE, "there is no row %d among %d nodes", rows[i], known);
        }
    }
    return DYNEMB_OK;
}

dynemb_status dynemb_nodes_pick(const dynemb_nodes *nodes, int64_t count, const int32_t *rows,
                                const char **names, int32_t *sides) {
    if (nodes == NULL || (count > 0 && rows == NULL)) {
        return fail_null("nodes and rows");
    }
    dynemb_status status = check_rows(nodes, count, rows);
    for (int64_t i = 0; status == DYNEMB_OK && names != NULL && i < count; i++) {
        names[i] = nodes_name(nodes, rows[i]);
    }
    const uint8_t *all_sides = nodes_sides(nodes);
    for (int64_t i = 0; status == DYNEMB_OK && sides != NULL && i < count; i++) {
        sides[i] = all_sides[rows[i]];
    }
    return status;
}

/* Only the text that an id itself would get, so not 007 or +7. */
static bool spells_an_id(const char *name, int64_t *id) {
    char digits[NUMBER_TEXT_SIZE];
    return number_parse_integer(name, id) && number_format_integer(digits, *id) > 0 &&
           strcmp(digits, name) == 0;
}

dynemb_status dynemb_nodes_pick_ids(const dynemb_nodes *nodes, int64_t count, const int32_t *rows,
                                    int64_t *ids) {
    if (nodes == NULL || (count > 0 && (rows == NULL || ids == NULL))) {
        return fail_null("nodes, rows and ids");
    }
    dynemb_status status = check_rows(nodes, count, rows);
    for (int64_t i = 0; status == DYNEMB_OK && i < count; i++) {
        const char *name = nodes_name(nodes, rows[i]);
        if (!spells_an_id(name, &ids[i])) {
            status = fail(DYNEMB_BAD_DATA, "the name '%.100s' is not an integer id", name);
        }
    }
    return status;
}
