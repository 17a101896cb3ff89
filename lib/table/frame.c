/* Reads edges from columns in memory, such as a data frame's, by the rules for files. */
#include "table/cell_values.h"
#include "table/edge_columns.h"
#include "table/edge_feed.h"

#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_HEADER_BYTES = 128 };

/* Makes `top`, which has its cells and its count, read as the header of a file would. */
static void fill_header(table_row *top, const char *const *headers,
                        char shown[SHOWN_HEADER_BYTES]) {
    int length = 0;
    for (int32_t column = 0; column < top->count; column++) {
        top->cells[column] = node_name_of(headers != NULL ? headers[column] : "_");
        if (length < SHOWN_HEADER_BYTES) {
            length += snprintf(shown + length, (size_t)(SHOWN_HEADER_BYTES - length), "%s%s",
                               column > 0 ? "," : "", top->cells[column].bytes);
        }
    }
    top->raw = node_name_of(shown);
}

dynemb_status dynemb_columns_find(const dynemb_options *options, int32_t count,
                                  const char *const *headers, int32_t pairs, int32_t *found) {
    if (found == NULL) {
        return fail_null("found");
    }
    if (name_list_check((name_list){.texts = headers}, count) != DYNEMB_OK) {
        return DYNEMB_BAD_ARGUMENT;
    }
    dynemb_options resolved;
    options_resolve(&resolved, options);
    edge_columns columns;
    dynemb_status status = edge_columns_start(&columns, &resolved, pairs != 0);
    if (status != DYNEMB_OK) {
        return status;
    }
    if (count < columns.needed) {
        return fail(DYNEMB_BAD_DATA, "the table needs %d columns, and has %d", columns.needed,
                    count);
    }
    table_row top = {.count = count, .cells = memory_zeroed(count, sizeof(table_cell))};
    if (top.cells == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    char shown[SHOWN_HEADER_BYTES] = "";
    fill_header(&top, headers, shown);
    status = edge_columns_finish(&columns, &resolved, pairs != 0, &top, headers != NULL);
    free(top.cells);
    if (status == DYNEMB_OK) {
        memcpy(found, columns.of, sizeof columns.of);
    }
    return status;
}

typedef struct {
    int64_t count;
    const int32_t *types;       /* by role */
    const void *const *columns; /* by role; NULL for one that is absent */
    cell_style style;
} frame_reader;

static dynemb_status check_column(const frame_reader *frame, column_role role) {
    const void *column = frame->columns[role];
    bool is_name = role <= ROLE_TARGET;
    if (column == NULL) {
        return is_name && frame->count > 0
                   ? fail(DYNEMB_BAD_ARGUMENT, "the %s column is NULL", edge_role_name(role))
                   : DYNEMB_OK;
    }
    int32_t type = frame->types[role];
    int32_t last_type = is_name ? DYNEMB_INT64 : role == ROLE_TIME ? DYNEMB_DATE : DYNEMB_DOUBLE;
    if (type < DYNEMB_TEXT || type > last_type) {
        return fail(DYNEMB_BAD_ARGUMENT, "the %s column cannot have the type %d",
                    edge_role_name(role), type);
    }
    return name_list_check((name_list){.texts = type == DYNEMB_TEXT ? column : NULL}, frame->count);
}

static node_name name_at(const frame_reader *frame, column_role role, int64_t row,
                         char digits[NUMBER_TEXT_SIZE]) {
    const void *column = frame->columns[role];
    if (frame->types[role] == DYNEMB_TEXT) {
        return node_name_of(((const char *const *)column)[row]);
    }
    return (node_name){digits, number_format_integer(digits, ((const int64_t *)column)[row])};
}

/* Of a time, a snapshot or a weight. */
static dynemb_status value_at(frame_reader *frame, column_role role, int64_t row, double *value) {
    const void *column = frame->columns[role];
    int32_t type = frame->types[role];
    if (type == DYNEMB_TEXT) {
        const char *const *texts = (const char *const *)column + row;
        column_cell cell = {
            .text = *texts, .below = texts + 1, .below_count = frame->count - row - 1};
        return cell_edge_value(&cell, role, &frame->style, value);
    }
    *value = type == DYNEMB_INT64 ? (double)((const int64_t *)column)[row]
                                  : ((const double *)column)[row];
    frame->style.has_dates |= type == DYNEMB_DATE;
    if (role == ROLE_SNAPSHOT && !is_snapshot_number(*value)) {
        char text[NUMBER_TEXT_SIZE];
        number_format_double(text, *value);
        return refuse_snapshot(text);
    }
    return DYNEMB_OK;
}

static dynemb_status append_row(frame_reader *frame, int64_t index, edge_feed *feed) {
    char digits[2][NUMBER_TEXT_SIZE];
    fed_row row = {name_at(frame, ROLE_SOURCE, index, digits[0]),
                   name_at(frame, ROLE_TARGET, index, digits[1]), .weight = 1, .place = index};
    dynemb_status status = DYNEMB_OK;
    for (column_role role = ROLE_TIME; status == DYNEMB_OK && role < EDGE_ROLES; role++) {
        if (frame->columns[role] != NULL) {
            status = value_at(frame, role, index, role == ROLE_WEIGHT ? &row.weight : &row.time);
        }
    }
    return status == DYNEMB_OK ? edge_feed_add(feed, &row) : edge_feed_refuse(feed, status, index);
}

dynemb_status dynemb_edges_add_columns(dynemb_edges *edges, const dynemb_options *options,
                                       int64_t count, const int32_t *types,
                                       const void *const *columns) {
    if (edges == NULL || types == NULL || columns == NULL) {
        return fail_null("edges, types and columns");
    }
    if (count < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "the count %lld is negative", (long long)count);
    }
    if (edges_check_room(edges, count) != DYNEMB_OK) {
        return DYNEMB_OVER_LIMIT;
    }
    if (columns[ROLE_TIME] != NULL && columns[ROLE_SNAPSHOT] != NULL) {
        return fail(DYNEMB_BAD_ARGUMENT, "give times or snapshots, not both");
    }
    frame_reader frame = {count, types, columns, cell_style_start(options)};
    dynemb_status status = DYNEMB_OK;
    for (column_role role = ROLE_SOURCE; status == DYNEMB_OK && role < EDGE_ROLES; role++) {
        status = check_column(&frame, role);
    }
    edge_feed feed;
    edge_feed_start(&feed, edges, NULL);
    for (int64_t row = 0; status == DYNEMB_OK && row < count; row++) {
        status = append_row(&frame, row, &feed);
    }
    return edge_feed_finish(
        &feed, status,
        clock_of(&frame.style, columns[ROLE_TIME] != NULL, columns[ROLE_SNAPSHOT] != NULL));
}
