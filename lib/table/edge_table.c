/* Reads files of edges and of pairs. */
#include "graph/node_lookup.h"
#include "table/column_advice.h"
#include "table/edge_feed.h"
#include "table/plain_rows.h"
#include "table/table_layout.h"

#include <stdio.h>

typedef struct {
    table_reader table;
    edge_feed feed;
    edge_columns columns;
    bool is_open_ended;        /* a row may have more cells than the top one */
    int32_t checked_width;     /* of the latest row whose time was found whole */
    int32_t side_column;       /* in pairs: says which side the source column's node is on; or -1 */
    const dynemb_nodes *known; /* NULL to take any name */
    int64_t entries;           /* rows read, skipped ones too */
    int64_t next_plain_try;    /* in such rows */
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
    return !table->banner.is_matrix && table->row.count >= reader->columns.needed &&
           table->row.count <= table_width(table);
}

static dynemb_status check_cells(edge_reader *reader) {
    table_reader *table = &reader->table;
    const table_row *row = &table->row;
    if (row->count != reader->checked_width && reader->feed.form.ids != IDS_TEXT &&
        reader->feed.kind == FEED_EDGES &&
        check_time_is_whole(table, &reader->columns) != DYNEMB_OK) {
        return DYNEMB_BAD_DATA;
    }
    reader->checked_width = row->count;
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        int32_t column = reader->columns.of[role];
        if (column >= 0 && row_cell(row, column).length == 0) {
            return fail(DYNEMB_BAD_DATA, "'%.*s' has no %s in column %d; %s", ROW_TEXT(row),
                        edge_role_name(role), column + 1,
                        role <= ROLE_TARGET ? MISSING_END_REMEDY : "fill it in or remove the row");
        }
    }
    if (reader->is_open_ended || table_check_width(table) == DYNEMB_OK) {
        return DYNEMB_OK;
    }
    return reader->entries > 1 || !table->has_header
               ? DYNEMB_BAD_DATA
               : fail(DYNEMB_BAD_DATA,
                      "%s, or give roles by position with `columns` if every row has more cells "
                      "than headings",
                      dynemb_last_error());
}

/* A name takes its side from its place in the row. So a pair that opens with a target is turned
 * while it is read, and has this weight until turn_pairs_back. */
static const double TURNED_PAIR = 0;

static void turn_pairs_back(dynemb_edges *edges, int64_t first) {
    for (int64_t i = first; i < edges->count; i++) {
        edge_row *row = &edges->rows[i];
        if (row->weight == TURNED_PAIR) {
            *row = (edge_row){row->target, row->source, row->time, 1};
        }
    }
}

/* Puts a pair's source first, and looks both names up if they must be known. */
static dynemb_status settle_pair(const edge_reader *reader, edge_end ends[2], double *weight) {
    int32_t side = DYNEMB_SOURCE_SIDE;
    if (reader->side_column >= 0 &&
        cell_side(&reader->table, reader->side_column, &side) != DYNEMB_OK) {
        return DYNEMB_BAD_DATA;
    }
    *weight = side == DYNEMB_TARGET_SIDE ? TURNED_PAIR : 1;
    edge_end given[2] = {ends[0], ends[1]};
    for (int32_t end = 0; end < 2; end++) {
        char digits[NUMBER_TEXT_SIZE];
        int64_t number = 0;
        ends[end] = given[end ^ side];
        node_name name = ends[end].name;
        if (reader->feed.form.ids == IDS_INTEGERS &&
            name_kind(name.bytes, name.length, &number) == NAME_FLOAT) {
            name = (node_name){digits, number_format_integer(digits, number)};
        }
        if (reader->known != NULL && nodes_find(reader->known, end, name) < 0) {
            return refuse_unknown_node(reader->known, end, name);
        }
    }
    return DYNEMB_OK;
}

static dynemb_status check_matrix_entry(const table_banner *banner, const edge_end ends[2]) {
    for (int32_t end = 0; end < 2; end++) {
        if (ends[end].id < 1 || ends[end].id > banner->sizes[end]) {
            return fail(DYNEMB_BAD_DATA,
                        "the %s '%.40s' is not from 1 to %lld, as the matrix's size says it is; "
                        "correct the size, or remove it and the banner",
                        end == 0 ? "row" : "column", ends[end].name.bytes,
                        (long long)banner->sizes[end]);
        }
    }
    return DYNEMB_OK;
}

static dynemb_status read_values(edge_reader *reader, instant *time, double *weight) {
    table_reader *table = &reader->table;
    const edge_columns *columns = &reader->columns;
    cell_style *style = &reader->feed.style;
    char joined[TIME_TEXT_SIZE];
    dynemb_status status = DYNEMB_OK;
    if (columns->time_parts > 0) {
        column_cell cell = cell_in_row(table, columns->time_columns, columns->time_parts, joined);
        status = cell_time(&cell, style, time);
    } else if (columns->of[ROLE_SNAPSHOT] >= 0) {
        column_cell cell = cell_in_row(table, &columns->of[ROLE_SNAPSHOT], 1, NULL);
        status = cell_snapshot(&cell, style, &time->seconds);
    }
    if (status == DYNEMB_OK && columns->of[ROLE_WEIGHT] >= 0) {
        column_cell cell = cell_in_row(table, &columns->of[ROLE_WEIGHT], 1, NULL);
        status = cell_number(&cell, "weight", style, weight);
    }
    return status;
}

static dynemb_status append_row(edge_reader *reader) {
    table_reader *table = &reader->table;
    edge_feed *feed = &reader->feed;
    edge_end ends[2] = {end_of_text(table_name(table, reader->columns.of[ROLE_SOURCE])),
                        end_of_text(table_name(table, reader->columns.of[ROLE_TARGET]))};
    instant time = {0};
    double weight = 1;
    reader->entries++;
    if (table->row.written == 1) {
        return table_refuse_lone_cell(table);
    }
    if ((end_is_missing(ends[0]) || end_is_missing(ends[1])) && edge_feed_skips(feed)) {
        return DYNEMB_OK;
    }
    dynemb_status status = check_cells(reader);
    if (status == DYNEMB_OK && feed->kind == FEED_PAIRS) {
        status = settle_pair(reader, ends, &weight);
    }
    if (status == DYNEMB_OK && table->banner.is_matrix) {
        status = check_matrix_entry(&table->banner, ends);
    }
    if (status == DYNEMB_OK) {
        status = read_values(reader, &time, &weight);
    }
    if (status == DYNEMB_OK) {
        status = edge_feed_add(feed, ends, &time, weight, table->row.line);
    }
    /* A symmetric matrix lists one entry for both directions. */
    if (status == DYNEMB_OK && table->banner.is_symmetric && feed->form.is_directed &&
        feed->kind == FEED_EDGES && ends[0].id != ends[1].id) {
        status =
            edge_feed_add(feed, (edge_end[]){ends[1], ends[0]}, &time, weight, table->row.line);
    }
    return status;
}

/* A matrix has as many entries as it says, and a node for each row and column, linked or not. */
static dynemb_status finish_matrix(edge_reader *reader) {
    const table_banner *banner = &reader->table.banner;
    dynemb_edges *edges = reader->feed.edges;
    if (reader->entries != banner->entries) {
        return fail(DYNEMB_BAD_DATA, "%s declares %lld entries, but has %lld; %s",
                    reader->table.input.name, (long long)banner->entries,
                    (long long)reader->entries,
                    reader->entries < banner->entries ? "it seems cut short, so copy it again"
                                                      : "correct the line of sizes");
    }
    dynemb_status status = edges_make_room(edges); /* so that the rows' nodes come first */
    for (int32_t side = 0; reader->feed.kind == FEED_EDGES && side < 2; side++) {
        for (int64_t id = 1; status == DYNEMB_OK && id <= banner->sizes[side]; id++) {
            char digits[NUMBER_TEXT_SIZE];
            int32_t node = 0;
            status = nodes_add(edges->nodes, side,
                               (node_name){digits, number_format_integer(digits, id)}, &node);
        }
    }
    return status;
}

/* After a row that was taken. In a table whose rows are not plain, it is seldom tried again. */
static dynemb_status append_plain_rows(edge_reader *reader) {
    enum { ROWS_BETWEEN_TRIES = 32 };
    if (reader->entries < reader->next_plain_try || reader->feed.kind != FEED_EDGES ||
        reader->table.banner.is_matrix) {
        return DYNEMB_OK;
    }
    int64_t count = 0;
    dynemb_status status = plain_rows_feed(&reader->table, &reader->columns, reader->checked_width,
                                           &reader->feed, &count);
    reader->entries += count;
    reader->next_plain_try = reader->entries + (count == 0 ? ROWS_BETWEEN_TRIES : 0);
    return status;
}

static dynemb_status append_rows(edge_reader *reader) {
    table_reader *table = &reader->table;
    const int32_t *column = reader->columns.of;
    dynemb_edges *edges = reader->feed.edges;
    dynemb_status status = DYNEMB_OK;
    while (status == DYNEMB_OK && table_next(table, &status)) {
        if (!row_is_marked(&table->row) || fits_table(reader)) {
            status = table_locate(table, append_row(reader));
            status = status == DYNEMB_OK ? append_plain_rows(reader) : status;
        }
    }
    if (status == DYNEMB_OK && table->banner.is_matrix) {
        status = finish_matrix(reader);
    }
    status = edge_feed_finish(
        &reader->feed, status,
        clock_of(&reader->feed.style, column[ROLE_TIME] >= 0, column[ROLE_SNAPSHOT] >= 0));
    if (status == DYNEMB_OK && reader->side_column >= 0) {
        turn_pairs_back(edges, reader->feed.mark.rows);
    }
    if (status == DYNEMB_OK && table->banner.is_matrix) {
        edges->declared_nodes = dynemb_nodes_count(edges->nodes);
    }
    return status;
}

/* Whether the first row ends in numbers that share the last heading, as JODIE's features do. One
 * extra cell alone may as well be a row name in front, or a comma that lacks its quotes. */
static bool ends_in_list(const table_reader *table, const edge_columns *columns) {
    const table_row *row = &table->ahead;
    int32_t last = table_width(table) - 1;
    bool is_list = last >= columns->needed &&
                   (row->count > last + 2 || strstr(row_cell(&table->top, last).bytes, "feature"));
    for (int32_t column = last; is_list && column < row->count; column++) {
        is_list = looks_like_value(row->cells[column].bytes);
    }
    return is_list;
}

/* Settles how wide a row may be, and tells the feed which columns are read. */
static void note_layout(edge_reader *reader) {
    table_reader *table = &reader->table;
    const edge_columns *columns = &reader->columns;
    text_cursor cursor = table->input.cursor;
    bool is_wider = table->has_header && table_preview(table, &cursor) &&
                    table->ahead.count > table_width(table);
    bool has_list = is_wider && ends_in_list(table, columns);
    bool is_shifted = is_wider && !has_list && columns->listed > 0;
    reader->is_open_ended = has_list || (columns->listed > 0 && (is_wider || !table->has_header));
    bool has_headings = table->has_header && !is_shifted;
    if (table->top.count > 0) {
        edge_feed_note_columns(&reader->feed, columns, has_headings ? &table->top : NULL,
                               table->top.count);
    }
    if (table->banner.is_bipartite) {
        reader->feed.is_weakly_two_kinds = false;
        (void)snprintf(reader->feed.two_kinds, sizeof reader->feed.two_kinds, "%s",
                       table->banner.is_matrix ? "the matrix is not square"
                                               : "the first line declares two sides");
    }
    bool has_sides = reader->feed.kind == FEED_PAIRS && has_headings &&
                     nodes_are_bipartite(reader->feed.edges->nodes);
    reader->side_column = has_sides ? find_role(&table->top, ROLE_SIDE) : -1;
}

static dynemb_status open_table(edge_reader *reader, const char *path) {
    table_reader *table = &reader->table;
    edge_feed *feed = &reader->feed;
    column_rules rules = edge_feed_rules(feed, table);
    table_kind kind = {2, is_edge_header};
    dynemb_status status = edge_columns_least(&rules, &kind.least_cells);
    if (status == DYNEMB_OK) {
        status = table_open_in_form(table, path, &kind, &feed->options, &feed->form);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    feed->file = table->input.name;
    status = edge_columns_find(&reader->columns, &rules, &table->top, table->has_header);
    if (status != DYNEMB_OK) {
        table_place_message(table, table->top.line);
        return status;
    }
    note_layout(reader);
    return DYNEMB_OK;
}

static dynemb_status read_table(dynemb_edges *edges, const char *path,
                                const dynemb_options *options, feed_kind kind,
                                const dynemb_nodes *known) {
    edge_reader reader = {.known = known};
    edge_feed_start(&reader.feed, edges, options, kind);
    dynemb_status status = open_table(&reader, path);
    if (status == DYNEMB_OK) {
        status = append_rows(&reader);
    }
    table_close(&reader.table);
    return status;
}

dynemb_status dynemb_edges_read(dynemb_edges *edges, const char *path,
                                const dynemb_options *options) {
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    return read_table(edges, path, options, FEED_EDGES, NULL);
}

dynemb_status dynemb_edges_read_pairs(dynemb_edges *edges, const char *path,
                                      const dynemb_options *options, const dynemb_nodes *known) {
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    return read_table(edges, path, options, FEED_PAIRS, known);
}
