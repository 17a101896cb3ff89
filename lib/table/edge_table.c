/* Reads tables of edges and of pairs. */
#include "graph/node_lookup.h"
#include "table/cell_values.h"
#include "table/edge_columns.h"
#include "table/edge_feed.h"
#include "table/table_layout.h"

typedef struct {
    table_reader table;
    edge_columns columns;
    cell_style style;
    bool holds_pairs;
    const dynemb_nodes *known; /* NULL to take any name */
} edge_reader;

static const char *cell_for(const edge_reader *reader, column_role role) {
    return row_cell(&reader->table.row, reader->columns.of[role]).bytes;
}

/* Whether a row that opens with # or % is data. */
static bool fits_table(const edge_reader *reader) {
    const table_reader *table = &reader->table;
    for (column_role role = ROLE_TIME; role < EDGE_ROLES; role++) {
        const char *cell = cell_for(reader, role);
        if (*cell != '\0' && !looks_like_value(cell) && strpbrk(cell, "0123456789") == NULL) {
            return false;
        }
    }
    return table->row.count >= reader->columns.needed && table->row.count <= table_width(table);
}

static dynemb_status check_cells(const edge_reader *reader) {
    const table_row *row = &reader->table.row;
    if (row->written == 1) {
        return table_refuse_lone_cell(&reader->table);
    }
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        int32_t column = reader->columns.of[role];
        if (column >= 0 && row_cell(row, column).length == 0) {
            return fail(DYNEMB_BAD_DATA,
                        "'%.*s' has no %s in column %d; fill it in or remove the row",
                        ROW_TEXT(row), edge_role_name(role), column + 1);
        }
    }
    return reader->columns.is_open_ended ? DYNEMB_OK : table_check_width(&reader->table);
}

static dynemb_status check_known(const dynemb_nodes *known, const fed_row *row) {
    for (int32_t side = DYNEMB_SOURCE_SIDE; side <= DYNEMB_TARGET_SIDE; side++) {
        node_name name = side == DYNEMB_SOURCE_SIDE ? row->source : row->target;
        if (nodes_find(known, side, name) < 0) {
            return refuse_unknown_node(known, side, name);
        }
    }
    return DYNEMB_OK;
}

static dynemb_status append_row(edge_reader *reader, edge_feed *feed) {
    table_reader *table = &reader->table;
    const int32_t *column = reader->columns.of;
    fed_row row = {table_name(table, column[ROLE_SOURCE]), table_name(table, column[ROLE_TARGET]),
                   .weight = 1, .place = table->row.line};
    dynemb_status status = check_cells(reader);
    if (status == DYNEMB_OK && reader->known != NULL) {
        status = check_known(reader->known, &row);
    }
    for (column_role role = ROLE_TIME; status == DYNEMB_OK && role < EDGE_ROLES; role++) {
        if (column[role] >= 0) {
            column_cell cell = cell_in_row(table, column[role]);
            status = cell_edge_value(&cell, role, &reader->style,
                                     role == ROLE_WEIGHT ? &row.weight : &row.time);
        }
    }
    return status == DYNEMB_OK ? edge_feed_add(feed, &row)
                               : edge_feed_refuse(feed, status, row.place);
}

static dynemb_status append_rows(edge_reader *reader, dynemb_edges *edges) {
    table_reader *table = &reader->table;
    const int32_t *column = reader->columns.of;
    edge_feed feed;
    edge_feed_start(&feed, edges, table->input.name);
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && table_next(table, &status)) {
        if (!row_is_marked(&table->row) || fits_table(reader)) {
            status = append_row(reader, &feed);
        }
    }
    return edge_feed_finish(
        &feed, status,
        clock_of(&reader->style, column[ROLE_TIME] >= 0, column[ROLE_SNAPSHOT] >= 0));
}

static dynemb_status open_table(edge_reader *reader, const char *path,
                                const dynemb_options *options) {
    bool pairs = reader->holds_pairs;
    table_reader *table = &reader->table;
    edge_columns *columns = &reader->columns;
    dynemb_status status = edge_columns_start(columns, options, pairs);
    if (status == DYNEMB_OK) {
        status = table_open(table, path, &(table_kind){columns->needed, is_edge_header}, options);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    status = edge_columns_finish(columns, options, pairs, &table->top, table->has_header);
    if (status != DYNEMB_OK) {
        table_place_message(table, table->top.line);
    }
    return status;
}

static dynemb_status read_table(dynemb_edges *edges, const char *path, const dynemb_options *given,
                                edge_reader reader) {
    dynemb_options options;
    options_resolve(&options, given);
    reader.style = cell_style_start(&options);
    dynemb_status status = open_table(&reader, path, &options);
    if (status == DYNEMB_OK) {
        status = append_rows(&reader, edges);
    }
    table_close(&reader.table);
    return status;
}

dynemb_status dynemb_edges_read(dynemb_edges *edges, const char *path,
                                const dynemb_options *options) {
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    return read_table(edges, path, options, (edge_reader){0});
}

dynemb_status dynemb_edges_read_pairs(dynemb_edges *edges, const char *path,
                                      const dynemb_options *options, const dynemb_nodes *known) {
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    return read_table(edges, path, options, (edge_reader){.holds_pairs = true, .known = known});
}
