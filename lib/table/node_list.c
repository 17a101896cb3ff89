/* Reads lists of nodes to ask a model about. */
#include "graph/node_lookup.h"
#include "table/cell_values.h"
#include "table/header_words.h"
#include "table/table_layout.h"

typedef struct {
    table_reader table;
    node_lookup known;
    bool refuses_unknown;
    int32_t side; /* of a name that the file gives none */
    int32_t node_column;
    int32_t side_column;  /* or -1 */
    dynemb_nodes *listed; /* the distinct names, known or not, in the order of the file */
    int64_t refused;      /* names; the first one has set the message */
} list_reader;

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
    side = lookup_side(&reader->known, side, name);
    bool is_known = nodes_find(reader->known.nodes, side, name) >= 0;
    if (!is_known && reader->refuses_unknown) {
        if (reader->refused++ == 0) {
            (void)table_locate(table, refuse_unknown_node(reader->known.nodes, side, name));
        }
        return DYNEMB_OK;
    }
    int32_t position = 0;
    return nodes_add(reader->listed, side, name, &position);
}

/* A lone heading that also names a node is in doubt, unless that node is listed anyway. */
static dynemb_status check_heading(list_reader *reader) {
    const table_reader *table = &reader->table;
    if (!table->has_header || table->top.count != 1) {
        return DYNEMB_OK;
    }
    node_name heading = table->top.cells[0];
    int32_t side = lookup_side(&reader->known, reader->side, heading);
    if (nodes_find(reader->known.nodes, side, heading) < 0 ||
        nodes_find(reader->listed, side, heading) >= 0) {
        return DYNEMB_OK;
    }
    return fail_row(table, &table->top, DYNEMB_BAD_DATA,
                    "'%.*s' may be a header or a node; start the file with a header that names no "
                    "node, such as 'node_name'",
                    ROW_TEXT(&table->top));
}

static dynemb_status list_rows(list_reader *reader) {
    table_reader *table = &reader->table;
    reader->node_column = table->has_header ? find_node_column(&table->top) : 0;
    reader->side_column = table->has_header ? find_role(&table->top, ROLE_SIDE) : 1;
    reader->listed = nodes_create(nodes_are_bipartite(reader->known.nodes));
    dynemb_status status = reader->listed != NULL ? DYNEMB_OK : DYNEMB_NO_MEMORY;
    while (status == DYNEMB_OK && table_next(table, &status)) {
        status = table_locate(table, list_row(reader));
    }
    return status == DYNEMB_OK ? check_heading(reader) : status;
}

/* Leaves reader->listed for the caller to free. */
static dynemb_status read_list(list_reader *reader, const char *path) {
    static const table_kind list = {1, is_list_header};
    if (lookup_check_side(reader->known.nodes, reader->side) != DYNEMB_OK) {
        return DYNEMB_BAD_ARGUMENT;
    }
    dynemb_status status = table_open(&reader->table, path, &list, NULL);
    if (status == DYNEMB_OK) {
        status = list_rows(reader);
    }
    table_close(&reader->table);
    return status;
}

dynemb_status dynemb_nodes_read(const dynemb_nodes *nodes, int32_t side, const char *path,
                                int32_t *rows, int64_t capacity, int64_t *count) {
    if (nodes == NULL || path == NULL || rows == NULL || count == NULL) {
        return fail_null("nodes, path, rows and count");
    }
    list_reader reader = {.known.nodes = nodes, .refuses_unknown = true, .side = side};
    dynemb_status status = read_list(&reader, path);
    int32_t listed = dynemb_nodes_count(reader.listed);
    if (status == DYNEMB_OK) {
        status = check_capacity(capacity, listed);
    }
    if (status == DYNEMB_OK) {
        for (int32_t i = 0; i < listed; i++) {
            rows[i] = nodes_find(nodes, nodes_sides(reader.listed)[i],
                                 nodes_sized_name(reader.listed, i));
        }
        *count = listed;
        status = reader.refused > 0 ? refuse_unknown_nodes(NULL, reader.refused) : DYNEMB_OK;
    }
    nodes_free(reader.listed);
    return status;
}

dynemb_status dynemb_nodes_read_names(const dynemb_nodes *nodes, const dynemb_options *options,
                                      int32_t side, const char *path, dynemb_nodes **listed) {
    if (nodes == NULL || path == NULL || listed == NULL) {
        return fail_null("nodes, path and listed");
    }
    list_reader reader = {
        .known.nodes = nodes, .refuses_unknown = refuses_unknown_nodes(options), .side = side};
    dynemb_status status = read_list(&reader, path);
    if (status == DYNEMB_OK && reader.refused > 0) {
        status = refuse_unknown_nodes(options, reader.refused);
    }
    if (status != DYNEMB_OK) {
        nodes_free(reader.listed);
        return status;
    }
    *listed = reader.listed;
    return DYNEMB_OK;
}

void dynemb_nodes_free(dynemb_nodes *listed) {
    nodes_free(listed);
}
