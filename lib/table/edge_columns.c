#include "table/edge_columns.h"

#include "base/integers.h"
#include "table/column_advice.h"
#include "table/heading_hints.h"

#include <stdio.h>

_Static_assert((int)FORM_ROLES == (int)EDGE_ROLES, "a form has a heading for each role");

static const edge_columns no_columns = {.of = {-1, -1, -1, -1, -1}};

const char *edge_role_name(column_role role) {
    static const char *const names[EDGE_ROLES] = {"source", "target", "time", "snapshot", "weight"};
    return names[role];
}

/* The heading that an option picks for a role; "" if none does. */
static const char *picked_heading(const dynemb_options *options, column_role role) {
    const char *const headings[EDGE_ROLES] = {options->source, options->target, options->time, "",
                                              options->weight};
    return headings[role];
}

/* Copies what comes before the next comma, and moves past that comma. */
static void take_item(const char **list, char item[OPTION_TEXT_SIZE]) {
    int length = (int)strcspn(*list, ",");
    (void)snprintf(item, OPTION_TEXT_SIZE, "%.*s", length, *list);
    *list += length + ((*list)[length] == ',');
}

/* The column with this heading or, for a time, those with the headings that it lists. Returns how
 * many, which is 0 if any is absent. */
static int32_t find_parts(const table_row *header, const char *headings, column_role role,
                          int32_t parts[MAX_TIME_PARTS]) {
    parts[0] = find_heading(header, headings);
    if (parts[0] >= 0 || role != ROLE_TIME) {
        return parts[0] >= 0;
    }
    int32_t count = 0;
    for (; *headings != '\0' && count < MAX_TIME_PARTS; count++) {
        char heading[OPTION_TEXT_SIZE];
        take_item(&headings, heading);
        parts[count] = find_heading(header, heading + strspn(heading, " "));
        if (parts[count] < 0) {
            return 0;
        }
    }
    return *headings == '\0' ? count : 0;
}

bool is_edge_header(const table_row *row, const dynemb_options *options) {
    int32_t parts[MAX_TIME_PARTS];
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        if (row->count > 1 && find_parts(row, picked_heading(options, role), role, parts) > 0) {
            return true;
        }
    }
    return count_values(row) == 0 && options->source[0] == '\0' && options->target[0] == '\0' &&
           find_role(row, ROLE_SOURCE) >= 0 && find_role(row, ROLE_TARGET) >= 0;
}

column_role edge_columns_role(const edge_columns *columns, int32_t column) {
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        if (columns->of[role] == column) {
            return role;
        }
    }
    for (int32_t part = 1; part < columns->time_parts; part++) {
        if (columns->time_columns[part] == column) {
            return ROLE_TIME;
        }
    }
    return ROLE_UNKNOWN;
}

static bool has_role(const edge_columns *columns, int32_t column) {
    return edge_columns_role(columns, column) != ROLE_UNKNOWN;
}

/* A time and a snapshot exclude each other. */
static void assign(edge_columns *columns, column_role role, const int32_t *parts, int32_t count) {
    columns->of[role] = parts[0];
    if (role == ROLE_TIME) {
        memcpy(columns->time_columns, parts, (size_t)count * sizeof *parts);
        columns->time_parts = count;
        columns->of[ROLE_SNAPSHOT] = -1;
    }
}

/* The column of a role, or of the one that it excludes. */
static int32_t column_for(const edge_columns *columns, column_role role) {
    return role == ROLE_TIME || role == ROLE_SNAPSHOT
               ? max32(columns->of[ROLE_TIME], columns->of[ROLE_SNAPSHOT])
               : columns->of[role];
}

static bool has_ends(const edge_columns *columns) {
    return columns->of[ROLE_SOURCE] >= 0 && columns->of[ROLE_TARGET] >= 0;
}

static int32_t cells_needed(const edge_columns *columns) {
    int32_t needed = 2;
    for (int32_t role = 0; role < EDGE_ROLES; role++) {
        needed = max32(needed, columns->of[role] + 1);
    }
    for (int32_t part = 0; part < columns->time_parts; part++) {
        needed = max32(needed, columns->time_columns[part] + 1);
    }
    return needed;
}

void edge_columns_list(const edge_columns *columns, char text[OPTION_TEXT_SIZE]) {
    int length = 0;
    int32_t count = max32(cells_needed(columns), columns->listed);
    for (int32_t column = 0; column < count && length < OPTION_TEXT_SIZE; column++) {
        column_role role = edge_columns_role(columns, column);
        length +=
            snprintf(text + length, (size_t)(OPTION_TEXT_SIZE - length), "%s%s",
                     column > 0 ? "," : "", role == ROLE_UNKNOWN ? "_" : edge_role_name(role));
    }
}

/* ---- By position ----------------------------------------------------------------------------- */

/* From the option `columns`, such as "time,source,target,_". */
static dynemb_status assign_by_position(const char *roles, bool holds_pairs,
                                        edge_columns *columns) {
    *columns = no_columns;
    for (const char *rest = roles; *rest != '\0'; columns->listed++) {
        char word[OPTION_TEXT_SIZE];
        take_item(&rest, word);
        column_role role = role_of_heading(word);
        if (role == ROLE_TIME && columns->time_parts < MAX_TIME_PARTS) {
            columns->time_columns[columns->time_parts++] = columns->listed;
            columns->of[role] = columns->time_columns[0];
        } else if (role < EDGE_ROLES && columns->of[role] < 0) {
            columns->of[role] = columns->listed;
        } else if (word[strspn(word, "_ ")] != '\0') {
            return fail(DYNEMB_BAD_OPTION,
                        "`columns=%s`: '%s' is repeated or is not a role; the roles are source, "
                        "target, time, snapshot, weight and _",
                        roles, word);
        }
    }
    if (!has_ends(columns) || (columns->of[ROLE_TIME] >= 0 && columns->of[ROLE_SNAPSHOT] >= 0)) {
        return fail(DYNEMB_BAD_OPTION,
                    "`columns=%s`: name a source, a target, and at most one of time and snapshot",
                    roles);
    }
    for (int32_t role = ROLE_TIME; holds_pairs && role < EDGE_ROLES; role++) {
        columns->of[role] = -1;
        columns->time_parts = 0;
    }
    return DYNEMB_OK;
}

/* The columns of a model's fit; false if it read no table, or they are not for this one. */
static bool fitted_positions(const column_rules *rules, edge_columns *columns) {
    return rules->follows_model && !rules->holds_pairs && rules->earlier->width > 0 &&
           assign_by_position(rules->earlier->roles, false, columns) == DYNEMB_OK;
}

dynemb_status edge_columns_least(const column_rules *rules, int32_t *least) {
    edge_columns columns = no_columns;
    dynemb_status status = DYNEMB_OK;
    if (rules->options->columns[0] != '\0') {
        status = assign_by_position(rules->options->columns, rules->holds_pairs, &columns);
    } else if (!rules->earlier->is_by_position || !fitted_positions(rules, &columns)) {
        columns = no_columns;
    }
    *least = cells_needed(&columns);
    return status;
}

/* A file as wide as the fit's has its columns, even if the header was left off. A frame has them
 * only if the fit gave them by position. */
static dynemb_status assign_without_header(const column_rules *rules, const table_row *top,
                                           edge_columns *columns) {
    const column_form *earlier = rules->earlier;
    if (fitted_positions(rules, columns)) {
        bool had_header = earlier->headings[ROLE_SOURCE][0] != '\0';
        bool fits = had_header ? top->count == earlier->width : top->count >= cells_needed(columns);
        if (top->count == 0 || (fits && (earlier->is_by_position || rules->table != NULL))) {
            return DYNEMB_OK;
        }
    }
    *columns = no_columns;
    columns->of[ROLE_SOURCE] = 0;
    columns->of[ROLE_TARGET] = 1;
    if (rules->table != NULL && rules->table->banner.has_values && !rules->holds_pairs) {
        columns->of[ROLE_WEIGHT] = 2;
        return DYNEMB_OK;
    }
    return top->count <= 2 ? DYNEMB_OK
                           : refuse_unnamed_columns(top, rules->table, rules->holds_pairs);
}

/* ---- By heading ------------------------------------------------------------------------------ */

/* From the options that pick a heading, for the roles below `roles`. */
static dynemb_status assign_picked(const table_row *top, bool is_header,
                                   const dynemb_options *options, column_role roles,
                                   edge_columns *columns) {
    for (column_role role = ROLE_SOURCE; role < roles; role++) {
        const char *heading = picked_heading(options, role);
        int32_t parts[MAX_TIME_PARTS];
        int32_t count = is_header ? find_parts(top, heading, role, parts) : 0;
        if (count == 0 && *heading != '\0') {
            return fail(DYNEMB_BAD_DATA,
                        "'%.*s' has no heading '%s' for `%s`; pick one that it has, or give roles "
                        "by position with `columns`",
                        ROW_TEXT(top), heading, edge_role_name(role));
        }
        for (int32_t part = 0; part < count; part++) {
            if (has_role(columns, parts[part]) && edge_columns_role(columns, parts[part]) != role) {
                return fail(DYNEMB_BAD_OPTION, "`%s=%s` picks a column that has another role",
                            edge_role_name(role), heading);
            }
        }
        if (count > 0) {
            assign(columns, role, parts, count);
        }
    }
    return DYNEMB_OK;
}

/* From the headings of an earlier table, for the roles below `roles` that no option has filled.
 * True if that table had a header, and this one lacks none of those headings. */
static bool assign_earlier(const table_row *header, const column_form *earlier, column_role roles,
                           edge_columns *columns) {
    bool has_all = earlier->headings[ROLE_SOURCE][0] != '\0';
    for (column_role role = ROLE_SOURCE; role < roles; role++) {
        if (earlier->headings[role][0] == '\0' || column_for(columns, role) >= 0) {
            continue;
        }
        int32_t parts[MAX_TIME_PARTS];
        int32_t count = find_parts(header, earlier->headings[role], role, parts);
        if (count > 0 && !has_role(columns, parts[0])) {
            assign(columns, role, parts, count);
        } else {
            has_all = false;
        }
    }
    return has_all;
}

/* From the usual words, for the roles below `roles` that are not filled yet. */
static dynemb_status assign_known(const column_rules *rules, const table_row *header,
                                  column_role roles, edge_columns *columns) {
    const edge_columns picked = *columns;
    for (int32_t column = 0; column < header->count; column++) {
        column_role role = role_of_heading(header->cells[column].bytes);
        if (role >= roles || has_role(&picked, column) || column_for(&picked, role) >= 0) {
            continue;
        }
        if (column_for(columns, role) >= 0) {
            return refuse_rivals(header, column_for(columns, role), column, role, rules->table);
        }
        assign(columns, role, &column, 1);
    }
    return DYNEMB_OK;
}

/* The first column from `start` on that has a heading of no known meaning, or -1. */
static int32_t next_unknown(const table_row *header, const edge_columns *columns, int32_t start) {
    for (int32_t column = start; column < header->count; column++) {
        if (header->cells[column].length > 0 && !has_role(columns, column) &&
            role_of_heading(header->cells[column].bytes) >= EDGE_ROLES) {
            return column;
        }
    }
    return -1;
}

/* In a header such as "user,item,time", the two columns left over can only be the ends. Which is
 * which cannot be told, though, if a model was fitted under other headings. */
static void assign_leftovers(const column_rules *rules, const table_row *header,
                             edge_columns *columns) {
    int32_t unknown = next_unknown(header, columns, 0);
    if (columns->of[ROLE_SOURCE] >= 0 || columns->of[ROLE_TARGET] >= 0 || unknown < 0 ||
        next_unknown(header, columns, unknown + 1) != unknown + 1 ||
        next_unknown(header, columns, unknown + 2) >= 0) {
        return;
    }
    const char *fitted = rules->earlier->headings[ROLE_SOURCE];
    if (!rules->follows_model || *fitted == '\0' || role_of_heading(fitted) == ROLE_SOURCE ||
        headings_name_one_thing(fitted, header->cells[unknown].bytes)) {
        columns->of[ROLE_SOURCE] = unknown;
        columns->of[ROLE_TARGET] = unknown + 1;
    }
}

static bool may_hide_time(const table_row *header, const edge_columns *columns) {
    int32_t column = next_unknown(header, columns, 0);
    while (column >= 0 && heading_rules_out_time(header->cells[column].bytes)) {
        column = next_unknown(header, columns, column + 1);
    }
    return column >= 0 && column_for(columns, ROLE_TIME) < 0;
}

static dynemb_status assign_by_header(const column_rules *rules, const table_row *header,
                                      column_role roles, edge_columns *columns) {
    const column_form *earlier = rules->earlier;
    edge_columns known = *columns;
    bool is_like_earlier =
        assign_earlier(header, earlier, rules->follows_model ? roles : ROLE_TIME, &known);
    bool is_like_fit = is_like_earlier && rules->follows_model;
    *columns = is_like_earlier || rules->follows_model ? known : *columns;
    if (is_like_fit && earlier->is_by_position) {
        return DYNEMB_OK;
    }
    dynemb_status status = assign_known(rules, header, roles, columns);
    if (status != DYNEMB_OK) {
        return status;
    }
    assign_leftovers(rules, header, columns);
    if (!has_ends(columns) && rules->follows_model && earlier->headings[ROLE_SOURCE][0] != '\0') {
        return fail(DYNEMB_BAD_DATA,
                    "the header '%.*s' lacks the fit's columns, '%.80s' for the source and '%.80s' "
                    "for the target; pick the two ends with `source` and `target`",
                    ROW_TEXT(header), earlier->headings[ROLE_SOURCE],
                    earlier->headings[ROLE_TARGET]);
    }
    if (!has_ends(columns)) {
        return refuse_unknown_ends(header, columns, rules->table, rules->holds_pairs);
    }
    return roles > ROLE_TIME && !is_like_fit && may_hide_time(header, columns)
               ? refuse_unknown_time(header, columns, rules->table)
               : DYNEMB_OK;
}

static dynemb_status check_weight_is_kept(const column_rules *rules, const table_row *top,
                                          const edge_columns *columns) {
    if (!rules->follows_model || rules->holds_pairs || !rules->earlier->has_weight ||
        columns->of[ROLE_WEIGHT] >= 0 || top->count == 0) {
        return DYNEMB_OK;
    }
    char roles[OPTION_TEXT_SIZE];
    const char *heading = rules->earlier->headings[ROLE_WEIGHT];
    edge_columns_list(columns, roles);
    return fail(DYNEMB_BAD_DATA,
                "the fit read weights%s%.80s%s, but '%.*s' has no such column; pick it with "
                "`weight`, or give `columns=%s` to let every row weigh 1",
                *heading != '\0' ? " from '" : "", heading, *heading != '\0' ? "'" : "",
                ROW_TEXT(top), roles);
}

dynemb_status edge_columns_find(edge_columns *columns, const column_rules *rules,
                                const table_row *top, bool is_header) {
    const dynemb_options *options = rules->options;
    column_role roles = rules->holds_pairs ? ROLE_TIME : EDGE_ROLES;
    bool is_by_position = options->columns[0] != '\0';
    *columns = no_columns;
    dynemb_status status = is_by_position
                               ? assign_by_position(options->columns, rules->holds_pairs, columns)
                               : DYNEMB_OK;
    if (status == DYNEMB_OK && top->count > 0) {
        status = assign_picked(top, is_header, options, roles, columns);
    }
    if (status == DYNEMB_OK && !is_by_position) {
        status = is_header ? assign_by_header(rules, top, roles, columns)
                           : assign_without_header(rules, top, columns);
    }
    if (status == DYNEMB_OK && !is_by_position) {
        status = check_weight_is_kept(rules, top, columns);
    }
    columns->needed = cells_needed(columns);
    return status;
}

void edge_columns_record(const edge_columns *columns, const dynemb_options *options,
                         const table_row *header, int32_t width, column_form *form) {
    *form = (column_form){.width = width,
                          .is_by_position = options->columns[0] != '\0',
                          .has_weight = columns->of[ROLE_WEIGHT] >= 0};
    form->are_ends_picked = form->is_by_position || options->source[0] != '\0';
    edge_columns_list(columns, form->roles);
    for (column_role role = ROLE_SOURCE; header != NULL && role < EDGE_ROLES; role++) {
        const int32_t *parts = role == ROLE_TIME ? columns->time_columns : &columns->of[role];
        int32_t count = role == ROLE_TIME ? columns->time_parts : columns->of[role] >= 0;
        for (int32_t part = 0, length = 0; part < count && length < OPTION_TEXT_SIZE; part++) {
            const char *heading = row_cell(header, parts[part]).bytes;
            length += snprintf(form->headings[role] + length, (size_t)(OPTION_TEXT_SIZE - length),
                               "%s%s", part > 0 ? "," : "",
                               heading + (parts[part] == 0 ? strspn(heading, "#%") : 0));
        }
    }
}
