/* Reads tables of a node and its labels. */
#include "base/integers.h"
#include "table/edge_feed.h"
#include "table/header_words.h"
#include "table/table_layout.h"

typedef struct {
    table_reader table;
    int32_t node_column;
    int32_t width;      /* of the header, or 2; the cells past it are like its last */
    bool *holds_labels; /* width */
} label_reader;

static bool is_label_header(const table_row *row, const dynemb_options *options) {
    (void)options;
    /* Beside an unknown first cell, a word such as "community" may be a label itself. */
    return row->count >= 2 && count_values(row) == 0 &&
           (find_node_column(row) >= 0 || equal_ignoring_case(row->cells[1].bytes, "label"));
}

/* Those headed as labels are, or else the only one beside the node's. */
static dynemb_status find_columns(label_reader *reader) {
    table_reader *table = &reader->table;
    const table_row *top = &table->top;
    reader->width = table->has_header ? top->count : 2;
    reader->node_column = table->has_header ? max32(find_node_column(top), 0) : 0;
    reader->holds_labels = pool_take(&table->pool, reader->width, sizeof *reader->holds_labels);
    if (table->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    bool has_labels = false;
    for (int32_t column = 0; column < reader->width; column++) {
        reader->holds_labels[column] =
            column != reader->node_column &&
            (reader->width == 2 || role_of_stem(top->cells[column].bytes) == ROLE_LABEL);
        has_labels |= reader->holds_labels[column];
    }
    if (!has_labels || (table->has_header && find_role(top, ROLE_SIDE) >= 0)) {
        return fail_row(table, top, DYNEMB_BAD_DATA,
                        "the header '%.*s' has %s; give the columns node and label", ROW_TEXT(top),
                        has_labels ? "a side, which labels cannot have" : "no label column");
    }
    return DYNEMB_OK;
}

static dynemb_status append_row(const label_reader *reader, edge_feed *feed, bool *has_labels) {
    const table_reader *table = &reader->table;
    const table_row *row = &table->row;
    int32_t last = reader->width - 1;
    dynemb_status status = row->written == 1            ? table_refuse_lone_cell(table)
                           : reader->holds_labels[last] ? DYNEMB_OK
                                                        : table_check_width(table);
    node_name node = table_name(table, reader->node_column);
    for (int32_t column = 0; status == DYNEMB_OK && column < row->count; column++) {
        if (reader->holds_labels[min32(column, last)] && row->cells[column].length > 0) {
            edge_end ends[2] = {end_of_text(node), end_of_text(table_name(table, column))};
            status = edge_feed_add(feed, ends, &(instant){0}, 1, row->line);
            *has_labels = true;
        }
    }
    return status;
}

static dynemb_status append_rows(label_reader *reader, dynemb_edges *edges) {
    table_reader *table = &reader->table;
    edge_feed feed;
    edge_feed_start(&feed, edges, NULL, FEED_LABELS);
    feed.file = table->input.name;
    bool has_labels = false;
    dynemb_status status = find_columns(reader);
    while (status == DYNEMB_OK && table_next(table, &status)) {
        if (!row_is_marked(&table->row) || table->row.count >= 2) {
            status = table_locate(table, append_row(reader, &feed, &has_labels));
        }
    }
    if (status == DYNEMB_OK && !has_labels) {
        status = fail(DYNEMB_BAD_DATA, "%s has no labels; give each node and its labels on a line",
                      table->input.name);
    }
    return edge_feed_finish(&feed, status, ROWS_UNTIMED);
}

dynemb_status dynemb_edges_read_labels(dynemb_edges *edges, const char *path) {
    static const table_kind labels = {2, is_label_header};
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    if (!nodes_are_bipartite(edges->nodes)) {
        return fail(DYNEMB_BAD_ARGUMENT, "labels need edges made with the option bipartite, so "
                                         "that the label 1 is not the node 1");
    }
    label_reader reader = {0};
    dynemb_status status = table_open_in_form(&reader.table, path, &labels, NULL, &edges->form);
    if (status == DYNEMB_OK) {
        status = append_rows(&reader, edges);
    }
    table_close(&reader.table);
    return status;
}
