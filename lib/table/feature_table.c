/* Reads tables of a node and its numbers. */
#include "graph/edges.h"
#include "table/cell_values.h"
#include "table/header_words.h"
#include "table/table_layout.h"

#include <float.h>
#include <math.h>

typedef struct {
    table_reader table;
    int32_t node_column;
    int32_t side_column; /* or -1 */
    int32_t width;
    int32_t *columns; /* width: where each feature is */
    float *values;    /* width: those of the current row */
    double *sums;     /* width: over the rows before it */
    cell_style style;
} feature_reader;

/* Whether the headings after the first are 0, 1, 2 ... or 1, 2, 3 ..., as a data frame's are. */
static bool has_counted_headings(const table_row *row) {
    int64_t first = strcmp(row_cell(row, 1).bytes, "0") == 0 ? 0 : 1;
    for (int32_t column = 1; column < row->count; column++) {
        int64_t number = 0;
        if (!number_parse_integer(row->cells[column].bytes, &number) ||
            number != first + column - 1) {
            return false;
        }
    }
    return row->cells[0].length == 0 || role_of_heading(row->cells[0].bytes) == ROLE_NODE;
}

static bool is_feature_header(const table_row *row, const dynemb_options *options) {
    (void)options;
    /* Beside an unknown first cell, text such as "about 5" is a spoilt number. */
    const char *second = row_cell(row, 1).bytes;
    bool is_spoilt = row->count == 2 && strchr(second, ' ') != NULL &&
                     !is_heading_word(row->cells[0].bytes) && strpbrk(second, "0123456789") != NULL;
    return row->count >= 2 && ((count_values(row) == 0 && !is_spoilt) || has_counted_headings(row));
}

static dynemb_status find_columns(feature_reader *reader) {
    table_reader *table = &reader->table;
    const table_row *top = &table->top;
    int32_t named = table->has_header ? find_role(top, ROLE_NODE) : -1;
    reader->node_column = named >= 0 ? named : 0;
    reader->side_column = table->has_header ? find_role(top, ROLE_SIDE) : -1;
    reader->columns = pool_take(&table->pool, top->count, sizeof *reader->columns);
    reader->values = pool_take(&table->pool, top->count, sizeof *reader->values);
    reader->sums = pool_take(&table->pool, top->count, sizeof *reader->sums);
    for (int32_t column = 0; !table->pool.failed && column < top->count; column++) {
        bool is_index = column == 0 && top->cells[0].length == 0;
        if (column != reader->node_column && column != reader->side_column && !is_index) {
            reader->columns[reader->width++] = column;
        }
    }
    return pool_status(&table->pool);
}

/* From the side column, or else from the side that knows the name. */
static dynemb_status find_side(const feature_reader *reader, const dynemb_nodes *nodes,
                               node_name name, int32_t *side) {
    if (reader->side_column >= 0) {
        return cell_side(&reader->table, reader->side_column, side);
    }
    *side = nodes_are_bipartite(nodes) && nodes_find(nodes, DYNEMB_TARGET_SIDE, name) >= 0;
    if (*side == DYNEMB_TARGET_SIDE && nodes_find(nodes, DYNEMB_SOURCE_SIDE, name) >= 0) {
        return fail(DYNEMB_BAD_DATA,
                    "'%.80s' names both a source and a target; add a column headed side, which "
                    "says source or target",
                    name.bytes);
    }
    return DYNEMB_OK;
}

static dynemb_status read_values(feature_reader *reader) {
    for (int32_t i = 0; i < reader->width; i++) {
        double value = 0;
        column_cell cell = cell_in_row(&reader->table, reader->columns[i]);
        dynemb_status status = cell_number(&cell, "feature", &reader->style, &value);
        if (status != DYNEMB_OK) {
            return fail(status, "%s (column %d; all but the node's must hold numbers)",
                        dynemb_last_error(), cell.column + 1);
        }
        reader->values[i] = (float)value;
        if (!isfinite(reader->values[i])) {
            return fail(DYNEMB_BAD_DATA,
                        "the feature '%.80s' is not a finite number below 3.4e38 in size; correct "
                        "it or remove the row",
                        cell.text);
        }
    }
    return DYNEMB_OK;
}

static bool is_totals_row(const feature_reader *reader, node_name name) {
    bool is_total =
        equal_ignoring_case(name.bytes, "total") || equal_ignoring_case(name.bytes, "sum");
    for (int32_t i = 0; is_total && i < reader->width; i++) {
        is_total = fabs((double)reader->values[i] - reader->sums[i]) <=
                   0.01 * fabs(reader->sums[i]) + FLT_EPSILON;
    }
    return is_total;
}

static dynemb_status append_row(feature_reader *reader, dynemb_edges *edges) {
    node_name name = table_name(&reader->table, reader->node_column);
    int32_t side = DYNEMB_SOURCE_SIDE;
    if (reader->table.row.written == 1) {
        return table_refuse_lone_cell(&reader->table);
    }
    if (reader->width == 0) {
        return fail(DYNEMB_BAD_DATA, "'%.*s' has no numbers; give each node its features",
                    ROW_TEXT(&reader->table.row));
    }
    dynemb_status status = table_check_width(&reader->table);
    if (status == DYNEMB_OK) {
        status = read_values(reader);
    }
    if (status == DYNEMB_OK) {
        status = find_side(reader, edges->nodes, name, &side);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    if (is_totals_row(reader, name)) {
        return fail(DYNEMB_BAD_DATA, "the row '%.80s' sums the rows above it; remove it",
                    name.bytes);
    }
    for (int32_t i = 0; i < reader->width; i++) {
        reader->sums[i] += (double)reader->values[i];
    }
    return edges_append_features(edges, side, name, reader->width, reader->values);
}

static dynemb_status append_rows(feature_reader *reader, dynemb_edges *edges) {
    table_reader *table = &reader->table;
    const table_row *row = &table->row;
    edges_mark mark = edges_begin(edges);
    dynemb_status status = find_columns(reader);
    while (status == DYNEMB_OK && table_next(table, &status)) {
        if (!row_is_marked(row) || (row->count == table->top.count && count_values(row) > 0)) {
            status = table_locate(table, append_row(reader, edges));
        }
    }
    if (status == DYNEMB_OK && edges->feature_count == mark.features) {
        status = fail(DYNEMB_BAD_DATA, "%s has no rows; give each node and its numbers on a line",
                      table->input.name);
    }
    if (status != DYNEMB_OK) {
        edges_roll_back(edges, mark);
    }
    return status;
}

dynemb_status dynemb_edges_read_features(dynemb_edges *edges, const char *path) {
    static const table_kind features = {2, is_feature_header};
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    feature_reader reader = {.style = cell_style_start(NULL)};
    dynemb_status status = table_open(&reader.table, path, &features, NULL);
    if (status == DYNEMB_OK) {
        status = append_rows(&reader, edges);
    }
    table_close(&reader.table);
    return status;
}
