#include "table/feature_batch.h"

#include "table/cell_values.h"
#include "table/heading_hints.h"
#include "text/name_kinds.h"

#include <stdlib.h>

#define DATED_REMEDY                                                                            \
    "features have no dates, so give each node one row here, and give later values to update, " \
    "with the rows of their time"

/* The side whose heading in the edges this one repeats; ANY_SIDE if neither's, or both's. */
static int32_t side_of_heading(const dynemb_edges *edges, const char *heading) {
    const column_form *ends = &edges->form.columns;
    for (int32_t side = 0; side < 2; side++) {
        if (*heading != '\0' && equal_ignoring_case(heading, ends->headings[side])) {
            return side;
        }
    }
    bool is_source = headings_name_one_thing(heading, ends->headings[DYNEMB_SOURCE_SIDE]);
    bool is_target = headings_name_one_thing(heading, ends->headings[DYNEMB_TARGET_SIDE]);
    if (is_source != is_target) {
        return is_target;
    }
    return role_of_heading(heading) <= ROLE_TARGET ? (int32_t)role_of_heading(heading) : ANY_SIDE;
}

/* The column headed as nodes are; else the first, or the one after an index if it holds names. */
static int32_t find_nodes(const dynemb_edges *edges, const table_row *header,
                          bool opens_with_words) {
    int32_t first = header->count > 2 && header->cells[0].length == 0;
    const char *heading = row_cell(header, first).bytes;
    bool is_like_an_end =
        role_of_heading(heading) > ROLE_TARGET && side_of_heading(edges, heading) != ANY_SIDE;
    if (!is_like_an_end && find_role(header, ROLE_NODE) >= 0) {
        return find_role(header, ROLE_NODE);
    }
    bool has_words = opens_with_words && role_of_heading(heading) != ROLE_SIDE &&
                     role_of_heading(heading) != ROLE_TIME;
    return is_like_an_end || has_words || heading_hints_node(heading) ? first : 0;
}

dynemb_status feature_batch_start(feature_batch *batch, dynemb_edges *edges, const table_row *top,
                                  bool is_header, bool opens_with_words) {
    *batch =
        (feature_batch){.edges = edges,
                        .header = is_header ? top : NULL,
                        .node_column = is_header ? find_nodes(edges, top, opens_with_words) : 0,
                        .side_column = is_header ? find_role(top, ROLE_SIDE) : -1};
    batch->columns = pool_take(&batch->pool, top->count, sizeof *batch->columns);
    for (int32_t column = 0; !batch->pool.failed && column < top->count; column++) {
        bool is_index = top->cells[column].length == 0 &&
                        (column == 0 || (is_header && column < batch->node_column));
        if (column != batch->node_column && column != batch->side_column && !is_index) {
            batch->columns[batch->width++] = column;
        }
    }
    return pool_status(&batch->pool);
}

void feature_batch_release(feature_batch *batch) {
    free(batch->entries);
    free(batch->values);
    free(batch->names);
    pool_release(&batch->pool);
}

/* Among integer ids, a name such as 29.0 or NULL would become a node of its own. */
static dynemb_status settle_name(const input_form *form, int32_t side, node_name *name,
                                 char digits[NUMBER_TEXT_SIZE]) {
    int64_t number = 0;
    int32_t kind = name_kind(name->bytes, name->length, &number);
    int32_t others =
        side == ANY_SIDE ? form->name_kinds[0] | form->name_kinds[1] : form->name_kinds[side];
    if (kind == NAME_FLOAT && form->ids == IDS_INTEGERS) {
        *name = (node_name){digits, number_format_integer(digits, number)};
    } else if ((kind == NAME_FLOAT || kind == NAME_PLACEHOLDER) && others == NAME_INTEGER &&
               form->ids != IDS_TEXT) {
        return fail(DYNEMB_BAD_DATA, "the node '%.*s' stands among integer ids; %s",
                    (int)name->length, name->bytes,
                    kind == NAME_FLOAT ? "give `ids=integers` to read it as one"
                                       : "remove the row, or give `ids=text` if it is a node");
    }
    return DYNEMB_OK;
}

dynemb_status feature_batch_add(feature_batch *batch, node_name name, int32_t side, int64_t place,
                                float **values) {
    char digits[NUMBER_TEXT_SIZE];
    side = nodes_are_bipartite(batch->edges->nodes) ? side : DYNEMB_SOURCE_SIDE;
    dynemb_status status = nodes_check_name(name);
    if (status == DYNEMB_OK) {
        status = settle_name(&batch->edges->form, side, &name, digits);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    if (memory_reserve(&batch->entries, &batch->entry_capacity, batch->count + 1,
                       sizeof *batch->entries) != DYNEMB_OK ||
        memory_reserve(&batch->values, &batch->value_capacity, (batch->count + 1) * batch->width,
                       sizeof *batch->values) != DYNEMB_OK ||
        memory_reserve(&batch->names, &batch->name_capacity, batch->names_size + name.length, 1) !=
            DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    memcpy(batch->names + batch->names_size, name.bytes, (size_t)name.length);
    *values = batch->values + batch->count * batch->width;
    batch->entries[batch->count++] = (feature_entry){place, batch->names_size, name.length, side};
    batch->names_size += name.length;
    return DYNEMB_OK;
}

dynemb_status feature_batch_value(dynemb_status status, double number, const char *text,
                                  int32_t column, float *value) {
    if (status == DYNEMB_BAD_DATA && is_date(text)) {
        return fail(status, "'%.80s' in column %d is a date; " DATED_REMEDY, text, column + 1);
    }
    if (status != DYNEMB_OK) {
        return fail(status, "%s (column %d; all but the node's must hold numbers)",
                    dynemb_last_error(), column + 1);
    }
    *value = (float)number;
    if (!isfinite(*value)) {
        return fail(DYNEMB_BAD_DATA,
                    "the feature %g in column %d is not a finite number below 3.4e38 in size; "
                    "correct it or remove the row",
                    number, column + 1);
    }
    return DYNEMB_OK;
}

static node_name name_of(const feature_batch *batch, const feature_entry *entry) {
    return (node_name){batch->names + entry->start, entry->length};
}

static dynemb_status locate(const feature_batch *batch, const feature_entry *entry,
                            dynemb_status status) {
    if (status == DYNEMB_OK) {
        return status;
    }
    return batch->file == NULL
               ? fail(status, "at index %lld: %s", (long long)entry->place, dynemb_last_error())
               : fail(status, "%s, line %lld: %s", batch->file, (long long)entry->place,
                      dynemb_last_error());
}

/* ---- Which features a side has --------------------------------------------------------------- */

/* Some of the batch's features. Both arrays are the batch's. */
typedef struct {
    feature_columns columns;
    int32_t *places; /* by feature: where it is in a row of the batch */
} feature_choice;

/* Headings that only count, as a frame's do by default, name nothing. */
static bool has_names(const feature_batch *batch) {
    int64_t number = 0;
    for (int32_t i = 0; batch->header != NULL && i < batch->width; i++) {
        if (!number_parse_integer(batch->header->cells[batch->columns[i]].bytes, &number) ||
            number < 0 || number > batch->width) {
            return true;
        }
    }
    return false;
}

/* In a table with both sides, those that some row of `side` fills in. Else all of them. */
static dynemb_status choose_features(feature_batch *batch, int32_t side, feature_choice *choice) {
    bool *is_filled = pool_take(&batch->pool, batch->width, sizeof *is_filled);
    *choice = (feature_choice){.places = pool_take(&batch->pool, batch->width, sizeof(int32_t))};
    if (batch->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    bool has_both_sides = false;
    for (int64_t row = 0; side != ANY_SIDE && row < batch->count; row++) {
        has_both_sides |= batch->entries[row].side != side;
        for (int32_t i = 0; batch->entries[row].side == side && i < batch->width; i++) {
            is_filled[i] |= !isnan(batch->values[row * batch->width + i]);
        }
    }
    bool may_be_partial = side != ANY_SIDE && nodes_are_bipartite(batch->edges->nodes) &&
                          (has_both_sides || batch->edges->follows_model);
    bool is_named = has_names(batch);
    feature_columns *columns = &choice->columns;
    for (int32_t i = 0; i < batch->width; i++) {
        if (is_filled[i] || !may_be_partial) {
            choice->places[columns->width++] = i;
            columns->size += is_named ? batch->header->cells[batch->columns[i]].length + 1 : 0;
        }
    }
    char *end = columns->names = is_named ? pool_take(&batch->pool, columns->size, 1) : NULL;
    for (int32_t i = 0; end != NULL && i < columns->width; i++) {
        end = stpcpy(end, batch->header->cells[batch->columns[choice->places[i]]].bytes) + 1;
    }
    return pool_status(&batch->pool);
}

/* ---- Which side a row is on ------------------------------------------------------------------ */

/* The one side of a model that has features like the batch's; else ANY_SIDE. */
static dynemb_status side_by_features(feature_batch *batch, int32_t *side) {
    const feature_columns *fitted = batch->edges->fitted_features;
    feature_choice all;
    int32_t *positions = pool_take(&batch->pool, MAX_FEATURE_WIDTH, sizeof *positions);
    if (choose_features(batch, ANY_SIDE, &all) != DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    bool fits[2];
    for (int32_t i = 0; i < 2; i++) {
        fits[i] = fitted[i].width == batch->width &&
                  feature_columns_match(&fitted[i], &all.columns, "", positions) == DYNEMB_OK;
    }
    *side = fits[0] != fits[1] ? fits[1] : ANY_SIDE;
    return DYNEMB_OK;
}

/* Each name goes to the side that knows it. One that neither knows goes with all the others. */
static dynemb_status sides_by_names(feature_batch *batch) {
    const dynemb_nodes *nodes = batch->edges->nodes;
    bool has_side[2] = {false, false};
    for (int64_t row = 0; row < batch->count; row++) {
        feature_entry *entry = &batch->entries[row];
        bool is_source = nodes_find(nodes, DYNEMB_SOURCE_SIDE, name_of(batch, entry)) >= 0;
        bool is_target = nodes_find(nodes, DYNEMB_TARGET_SIDE, name_of(batch, entry)) >= 0;
        entry->side = is_source != is_target ? is_target : ANY_SIDE;
        has_side[0] |= is_source;
        has_side[1] |= is_target;
    }
    for (int64_t row = 0; row < batch->count; row++) {
        feature_entry *entry = &batch->entries[row];
        node_name name = name_of(batch, entry);
        if (entry->side == ANY_SIDE && has_side[0] == has_side[1]) {
            error_message("'%.*s' %s; add a column headed side, which says source or target",
                          (int)(name.length < 80 ? name.length : 80), name.bytes,
                          nodes_find(nodes, DYNEMB_SOURCE_SIDE, name) >= 0
                              ? "names both a source and a target"
                              : "is in none of these rows, so it may be on either side");
            return locate(batch, entry, DYNEMB_BAD_DATA);
        }
        entry->side = entry->side == ANY_SIDE ? has_side[1] : entry->side;
    }
    return DYNEMB_OK;
}

static dynemb_status settle_sides(feature_batch *batch) {
    if (batch->count == 0 || batch->entries[0].side != ANY_SIDE) {
        return DYNEMB_OK;
    }
    int32_t side =
        batch->header != NULL
            ? side_of_heading(batch->edges, batch->header->cells[batch->node_column].bytes)
            : ANY_SIDE;
    if (side == ANY_SIDE && side_by_features(batch, &side) != DYNEMB_OK) {
        return DYNEMB_NO_MEMORY;
    }
    for (int64_t row = 0; row < batch->count; row++) {
        batch->entries[row].side = side;
    }
    return side == ANY_SIDE ? sides_by_names(batch) : DYNEMB_OK;
}

/* ---- Into the edges -------------------------------------------------------------------------- */

static dynemb_status append_row(feature_batch *batch, int64_t row, const feature_choice *choice,
                                const int32_t *positions, float *values) {
    const feature_entry *entry = &batch->entries[row];
    for (int32_t i = 0; i < choice->columns.width; i++) {
        int32_t place = choice->places[positions[i]];
        values[i] = batch->values[row * batch->width + place];
        if (isnan(values[i])) {
            return fail(DYNEMB_BAD_DATA,
                        "the feature in column %d is missing; fill it in or remove the row",
                        batch->columns[place] + 1);
        }
    }
    dynemb_status status = edges_append_features(batch->edges, entry->side, name_of(batch, entry),
                                                 choice->columns.width, values);
    bool is_dated =
        status == DYNEMB_BAD_DATA && batch->header != NULL &&
        (find_role(batch->header, ROLE_TIME) >= 0 || find_role(batch->header, ROLE_SNAPSHOT) >= 0);
    return is_dated ? fail(status, "%s: " DATED_REMEDY, dynemb_last_error()) : status;
}

/* Features that the side has already set the order. */
static dynemb_status append_side(feature_batch *batch, int32_t side, int64_t first) {
    feature_columns *own = &batch->edges->features[side].columns;
    feature_choice choice;
    int32_t *positions = pool_take(&batch->pool, MAX_FEATURE_WIDTH, sizeof *positions);
    float *values = pool_take(&batch->pool, batch->width, sizeof *values);
    dynemb_status status = choose_features(batch, side, &choice);
    if (status == DYNEMB_OK && choice.columns.width > MAX_FEATURE_WIDTH) {
        status = fail(DYNEMB_OVER_LIMIT, "%d features are more than the limit of %d",
                      choice.columns.width, MAX_FEATURE_WIDTH);
    }
    if (status == DYNEMB_OK && own->width == 0) {
        status = feature_columns_copy(own, &choice.columns);
    }
    if (status == DYNEMB_OK) {
        status = feature_columns_match(own, &choice.columns, "earlier ones", positions);
    }
    status = locate(batch, &batch->entries[first], status);
    for (int64_t row = first; status == DYNEMB_OK && row < batch->count; row++) {
        if (batch->entries[row].side == side) {
            status = locate(batch, &batch->entries[row],
                            append_row(batch, row, &choice, positions, values));
        }
    }
    return status;
}

dynemb_status feature_batch_finish(feature_batch *batch) {
    edges_mark mark = edges_begin(batch->edges);
    dynemb_status status = settle_sides(batch);
    for (int32_t side = 0; status == DYNEMB_OK && side < 2; side++) {
        int64_t first = 0;
        while (first < batch->count && batch->entries[first].side != side) {
            first++;
        }
        status = first < batch->count ? append_side(batch, side, first) : DYNEMB_OK;
    }
    if (status != DYNEMB_OK) {
        edges_roll_back(batch->edges, mark);
    }
    return status;
}
