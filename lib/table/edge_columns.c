#include "table/edge_columns.h"

#include "base/integers.h"

#include <stdio.h>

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

/* A heading spelled exactly so wins over one in another letter case. -1 if there is neither. */
static int32_t find_heading(const table_row *header, const char *heading) {
    int32_t found = -1;
    for (int32_t column = 0; column < header->count; column++) {
        const char *cell = header->cells[column].bytes;
        const char *unmarked = cell + (column == 0 ? strspn(cell, "#%") : 0);
        if (strcmp(cell, heading) == 0) {
            return column;
        }
        found = found < 0 && equal_ignoring_case(unmarked, heading) ? column : found;
    }
    return found;
}

static bool names_role(const table_row *row, const dynemb_options *options, column_role role) {
    const char *picked = picked_heading(options, role);
    return (*picked != '\0' ? find_heading(row, picked) : find_role(row, role)) >= 0;
}

bool is_edge_header(const table_row *row, const dynemb_options *options) {
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        if (row->count > 1 && *picked_heading(options, role) != '\0' &&
            names_role(row, options, role)) {
            return true;
        }
    }
    return count_values(row) == 0 && names_role(row, options, ROLE_SOURCE) &&
           names_role(row, options, ROLE_TARGET);
}

static column_role role_at(const edge_columns *columns, int32_t column) {
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        if (columns->of[role] == column) {
            return role;
        }
    }
    return ROLE_UNKNOWN;
}

static bool has_role(const edge_columns *columns, int32_t column) {
    return role_at(columns, column) != ROLE_UNKNOWN;
}

static int32_t cells_needed(const edge_columns *columns) {
    int32_t needed = 2;
    for (int32_t role = 0; role < EDGE_ROLES; role++) {
        needed = max32(needed, columns->of[role] + 1);
    }
    return needed;
}

/* The reverse of assign_by_position, cut short if need be. */
static void list_roles(const edge_columns *columns, char text[OPTION_TEXT_SIZE]) {
    int length = 0;
    for (int32_t column = 0; column < cells_needed(columns) && length < OPTION_TEXT_SIZE;
         column++) {
        column_role role = role_at(columns, column);
        length +=
            snprintf(text + length, (size_t)(OPTION_TEXT_SIZE - length), "%s%s",
                     column > 0 ? "," : "", role == ROLE_UNKNOWN ? "_" : edge_role_name(role));
    }
}

/* From the option `columns`, such as "time,source,target,_". */
static dynemb_status assign_by_position(const char *roles, edge_columns *columns) {
    const char *rest = roles;
    for (int32_t column = 0; *rest != '\0'; column++) {
        char word[OPTION_TEXT_SIZE];
        int length = (int)strcspn(rest, ",");
        (void)snprintf(word, sizeof word, "%.*s", length, rest);
        rest += length + (rest[length] == ',');
        column_role role = role_of_heading(word);
        if (role < EDGE_ROLES && columns->of[role] < 0) {
            columns->of[role] = column;
        } else if (word[strspn(word, "_ ")] != '\0') {
            return fail(DYNEMB_BAD_OPTION,
                        "`columns=%s`: '%s' is repeated or is not a role; the roles are source, "
                        "target, time, snapshot, weight and _",
                        roles, word);
        }
    }
    if (columns->of[ROLE_SOURCE] < 0 || columns->of[ROLE_TARGET] < 0 ||
        (columns->of[ROLE_TIME] >= 0 && columns->of[ROLE_SNAPSHOT] >= 0)) {
        return fail(DYNEMB_BAD_OPTION,
                    "`columns=%s`: name a source, a target, and at most one of time and snapshot",
                    roles);
    }
    return DYNEMB_OK;
}

/* From the options that pick a heading, for the roles below `roles`. */
static dynemb_status assign_picked(const table_row *top, bool is_header,
                                   const dynemb_options *options, column_role roles,
                                   edge_columns *columns) {
    for (column_role role = ROLE_SOURCE; role < roles; role++) {
        const char *heading = picked_heading(options, role);
        if (*heading == '\0') {
            continue;
        }
        int32_t column = is_header ? find_heading(top, heading) : -1;
        if (column < 0) {
            return fail(DYNEMB_BAD_DATA,
                        "'%.*s' has no heading '%s' for `%s`; pick one that it has, or give roles "
                        "by position with `columns`",
                        ROW_TEXT(top), heading, edge_role_name(role));
        }
        if (has_role(columns, column) && columns->of[role] != column) {
            return fail(DYNEMB_BAD_OPTION, "`%s=%s` picks a column that has another role",
                        edge_role_name(role), heading);
        }
        columns->of[role] = column;
        if (role == ROLE_TIME) {
            columns->of[ROLE_SNAPSHOT] = -1;
        }
    }
    return DYNEMB_OK;
}

/* The column of a role, or of the one that it excludes. */
static int32_t column_for(const edge_columns *columns, column_role role) {
    return role == ROLE_TIME || role == ROLE_SNAPSHOT
               ? max32(columns->of[ROLE_TIME], columns->of[ROLE_SNAPSHOT])
               : columns->of[role];
}

/* From the usual words, for the roles below `roles` that no option has filled. */
static dynemb_status assign_known(const table_row *header, column_role roles,
                                  edge_columns *columns) {
    const edge_columns picked = *columns;
    for (int32_t column = 0; column < header->count; column++) {
        column_role role = role_of_heading(header->cells[column].bytes);
        if (role >= roles || has_role(&picked, column) || column_for(&picked, role) >= 0) {
            continue;
        }
        int32_t rival = column_for(columns, role);
        if (rival >= 0) {
            const char *name = edge_role_name(role == ROLE_SNAPSHOT ? ROLE_TIME : role);
            return fail(DYNEMB_BAD_DATA,
                        "both '%.80s' and '%.80s' could be the %s; pick one with `%s` or `columns`",
                        header->cells[rival].bytes, header->cells[column].bytes, name, name);
        }
        columns->of[role] = column;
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

static dynemb_status assign_by_header(const table_row *header, column_role roles,
                                      edge_columns *columns) {
    dynemb_status status = assign_known(header, roles, columns);
    if (status != DYNEMB_OK) {
        return status;
    }
    /* In a header such as "user,item,time", the two columns left over can only be the ends. */
    int32_t unknown = next_unknown(header, columns, 0);
    if (columns->of[ROLE_SOURCE] < 0 && columns->of[ROLE_TARGET] < 0 && unknown >= 0 &&
        next_unknown(header, columns, unknown + 1) == unknown + 1 &&
        next_unknown(header, columns, unknown + 2) < 0) {
        columns->of[ROLE_SOURCE] = unknown;
        columns->of[ROLE_TARGET] = unknown + 1;
        return DYNEMB_OK;
    }
    if (columns->of[ROLE_SOURCE] < 0 || columns->of[ROLE_TARGET] < 0) {
        return fail(DYNEMB_BAD_DATA,
                    "the header '%.*s' names no %s column; pick the two ends with `source` and "
                    "`target`, or give roles by position with `columns`",
                    ROW_TEXT(header), columns->of[ROLE_SOURCE] < 0 ? "source" : "target");
    }
    if (roles > ROLE_TIME && unknown >= 0 && column_for(columns, ROLE_TIME) < 0) {
        char listed[OPTION_TEXT_SIZE];
        list_roles(columns, listed);
        const char *heading = header->cells[unknown].bytes;
        return fail(DYNEMB_BAD_DATA,
                    "the header '%.*s' has no known time column: is it '%.80s'? Pick it with "
                    "`time`, or give `columns=%s` if the rows have no time",
                    ROW_TEXT(header), heading, listed);
    }
    return DYNEMB_OK;
}

static dynemb_status assign_without_header(const table_row *first, bool pairs,
                                           edge_columns *columns) {
    columns->of[ROLE_SOURCE] = 0;
    columns->of[ROLE_TARGET] = 1;
    if (first->count <= 2) {
        return DYNEMB_OK;
    }
    const char *example = pairs              ? "source,target"
                          : first->count > 3 ? "source,target,weight,time"
                                             : "source,target,time";
    return fail(DYNEMB_BAD_DATA,
                "'%.*s' has %d columns and no header to name them; add their roles, such as "
                "`columns=%s` (also snapshot and weight; _ skips a column)",
                ROW_TEXT(first), first->count, example);
}

dynemb_status edge_columns_start(edge_columns *columns, const dynemb_options *options, bool pairs) {
    *columns = (edge_columns){.of = {-1, -1, -1, -1, -1}};
    dynemb_status status =
        options->columns[0] != '\0' ? assign_by_position(options->columns, columns) : DYNEMB_OK;
    for (int32_t role = ROLE_TIME; pairs && role < EDGE_ROLES; role++) {
        columns->of[role] = -1;
    }
    columns->needed = cells_needed(columns);
    return status;
}

dynemb_status edge_columns_finish(edge_columns *columns, const dynemb_options *options, bool pairs,
                                  const table_row *top, bool is_header) {
    column_role roles = pairs ? ROLE_TIME : EDGE_ROLES;
    bool is_positional = options->columns[0] != '\0';
    dynemb_status status =
        top->count > 0 ? assign_picked(top, is_header, options, roles, columns) : DYNEMB_OK;
    if (status == DYNEMB_OK && !is_positional) {
        status = is_header ? assign_by_header(top, roles, columns)
                           : assign_without_header(top, pairs, columns);
    }
    columns->needed = cells_needed(columns);
    columns->is_open_ended = is_positional && !is_header;
    return status;
}
