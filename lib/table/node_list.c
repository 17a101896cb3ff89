/* Reads lists of nodes that are already known. */
#include "table/node_list.h"

#include "table/cell_values.h"
#include "table/header_words.h"
#include "table/table_layout.h"

typedef struct {
    table_reader table;
    const dynemb_nodes *nodes;
    int32_t side; /* of a name that the file gives none */
    int32_t node_column;
    int32_t side_column; /* or -1 */
    bool *is_listed;     /* by node */
    int32_t *listed;     /* in the order of the file */
    int32_t count;
    int64_t unknown; /* names; the first one has set the message */
} list_reader;

dynemb_status refuse_unknown_node(const dynemb_nodes *nodes, int32_t side, node_name name) {
    const char *kind = side == DYNEMB_SOURCE_SIDE ? "source node" : "target node";
    return fail(DYNEMB_UNKNOWN_NODE, "unknown %s '%.100s'",
                nodes_are_bipartite(nodes) ? kind : "node", name.bytes);
}

static bool is_list_header(const table_row *row, const dynemb_options *options) {
    (void)options;
    return row->count == 1 ? is_node_heading(row->cells[0].bytes) : find_node_column(row) >= 0;
}

static dynemb_status list_row(list_reader *reader) {
    const table_reader *table = &reader->table;
    int32_t side = reader->side;
    if (!table->has_header && table->row.count > 2) {
        return fail(DYNEMB_BAD_DATA,
                    "'%.*s' has %d cells; give one name to a line, or head their column 'node'",
                    ROW_TEXT(&table->row), table->row.count);
    }
    dynemb_status status = table->has_header ? table_check_width(table) : DYNEMB_OK;
    if (status == DYNEMB_OK && row_cell(&table->row, reader->side_column).length > 0) {
        status = cell_side(table, reader->side_column, &side);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    node_name name = table_name(table, reader->node_column);
    int32_t node = nodes_find(reader->nodes, side, name);
    if (node < 0 && reader->unknown++ == 0) {
        (void)table_locate(table, refuse_unknown_node(reader->nodes, side, name));
    }
    if (node >= 0 && !reader->is_listed[node]) {
        reader->is_listed[node] = true;
        reader->listed[reader->count++] = node;
    }
    return DYNEMB_OK;
}

/* A lone heading that also names a node is in doubt, unless that node is listed anyway. */
static dynemb_status check_heading(const list_reader *reader) {
    const table_reader *table = &reader->table;
    int32_t node = table->has_header && table->top.count == 1
                       ? nodes_find(reader->nodes, reader->side, table->top.cells[0])
                       : -1;
    if (node < 0 || reader->is_listed[node]) {
        return DYNEMB_OK;
    }
    return fail_row(table, &table->top, DYNEMB_BAD_DATA,
                    "'%.*s' may be a header or a node; start the file with a header that names no "
                    "node, such as 'node_name'",
                    ROW_TEXT(&table->top));
}

static dynemb_status list_rows(list_reader *reader) {
    table_reader *table = &reader->table;
    int32_t known = dynemb_nodes_count(reader->nodes);
    reader->node_column = table->has_header ? find_node_column(&table->top) : 0;
    reader->side_column = table->has_header ? find_role(&table->top, ROLE_SIDE) : 1;
    reader->is_listed = pool_take(&table->pool, known, sizeof *reader->is_listed);
    reader->listed = pool_take(&table->pool, known, sizeof *reader->listed);
    dynemb_status status = pool_status(&table->pool);
    while (status == DYNEMB_OK && table_next(table, &status)) {
        status = table_locate(table, list_row(reader));
    }
    return status == DYNEMB_OK ? check_heading(reader) : status;
}

dynemb_status dynemb_nodes_read(const dynemb_nodes *nodes, int32_t side, const char *path,
                                int32_t *rows, int64_t capacity, int64_t *count) {
    static const table_kind list = {1, is_list_header};
    if (nodes == NULL || path == NULL || rows == NULL || count == NULL) {
        return fail_null("nodes, path, rows and count");
    }
    if (nodes_check_side(nodes, side) != DYNEMB_OK) {
        return DYNEMB_BAD_ARGUMENT;
    }
    list_reader reader = {.nodes = nodes, .side = side};
    dynemb_status status = table_open(&reader.table, path, &list, NULL);
    if (status == DYNEMB_OK) {
        status = list_rows(&reader);
    }
    if (status == DYNEMB_OK) {
        status = check_capacity(capacity, reader.count);
    }
    if (status == DYNEMB_OK) {
        memcpy(rows, reader.listed, (size_t)reader.count * sizeof *rows);
        *count = reader.count;
    }
    if (status == DYNEMB_OK && reader.unknown > 0) {
        status = DYNEMB_UNKNOWN_NODE;
        if (reader.unknown > 1) {
            error_message("%s, and %lld more", dynemb_last_error(), (long long)reader.unknown - 1);
        }
    }
    table_close(&reader.table);
    return status;
}
