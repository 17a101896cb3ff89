/* Reads tables of a node and its numbers. */
#include "table/cell_values.h"
#include "table/feature_batch.h"
#include "table/table_layout.h"

#include <float.h>

typedef struct {
    table_reader table;
    feature_batch batch;
    double *sums; /* by feature: over the rows before the current one */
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

static dynemb_status read_values(feature_reader *reader, float *values) {
    const feature_batch *batch = &reader->batch;
    dynemb_status status = DYNEMB_OK;
    for (int32_t i = 0; status == DYNEMB_OK && i < batch->width; i++) {
        double number = 0;
        column_cell cell = cell_in_row(&reader->table, &batch->columns[i], 1, NULL);
        values[i] = NAN;
        if (*cell.text != '\0') {
            status = cell_number(&cell, "feature", &reader->style, &number);
            status = feature_batch_value(status, number, cell.text, batch->columns[i], &values[i]);
        }
    }
    return status;
}

static dynemb_status check_for_totals(feature_reader *reader, node_name name, const float *values) {
    bool is_total =
        equal_ignoring_case(name.bytes, "total") || equal_ignoring_case(name.bytes, "sum");
    for (int32_t i = 0; i < reader->batch.width; i++) {
        is_total &=
            fabs((double)values[i] - reader->sums[i]) <= 0.01 * fabs(reader->sums[i]) + FLT_EPSILON;
        reader->sums[i] += (double)values[i];
    }
    return is_total ? fail(DYNEMB_BAD_DATA, "the row '%.80s' sums the rows above it; remove it",
                           name.bytes)
                    : DYNEMB_OK;
}

static dynemb_status gather_row(feature_reader *reader) {
    const table_reader *table = &reader->table;
    feature_batch *batch = &reader->batch;
    node_name name = table_name(table, batch->node_column);
    int32_t side = ANY_SIDE;
    float *values = NULL;
    if (table->row.written == 1) {
        return table_refuse_lone_cell(table);
    }
    if (batch->width == 0) {
        return fail(DYNEMB_BAD_DATA, "'%.*s' has no numbers; give each node its features",
                    ROW_TEXT(&table->row));
    }
    dynemb_status status = table_check_width(table);
    if (status == DYNEMB_OK && batch->side_column >= 0) {
        status = cell_side(table, batch->side_column, &side);
    }
    if (status == DYNEMB_OK) {
        status = feature_batch_add(batch, name, side, table->row.line, &values);
    }
    status = status == DYNEMB_OK ? read_values(reader, values) : status;
    return status == DYNEMB_OK ? check_for_totals(reader, name, values) : status;
}

static bool has_words_in_second_column(table_reader *table) {
    text_cursor cursor = table->input.cursor;
    return table_preview(table, &cursor) && row_cell(&table->ahead, 1).length > 0 &&
           !looks_like_value(table->ahead.cells[1].bytes);
}

static dynemb_status read_rows(feature_reader *reader, dynemb_edges *edges) {
    table_reader *table = &reader->table;
    const table_row *row = &table->row;
    dynemb_status status = feature_batch_start(
        &reader->batch, edges, &table->top, table->has_header, has_words_in_second_column(table));
    reader->batch.file = table->input.name;
    reader->sums = pool_take(&table->pool, table->top.count, sizeof *reader->sums);
    status = status == DYNEMB_OK ? pool_status(&table->pool) : status;
    while (status == DYNEMB_OK && table_next(table, &status)) {
        if (!row_is_marked(row) || (row->count == table->top.count && count_values(row) > 0)) {
            status = table_locate(table, gather_row(reader));
        }
    }
    if (status == DYNEMB_OK && reader->batch.count == 0) {
        status = fail(DYNEMB_BAD_DATA, "%s has no rows; give each node and its numbers on a line",
                      table->input.name);
    }
    return status == DYNEMB_OK ? feature_batch_finish(&reader->batch) : status;
}

dynemb_status dynemb_edges_read_features(dynemb_edges *edges, const char *path) {
    static const table_kind features = {2, is_feature_header};
    if (edges == NULL || path == NULL) {
        return fail_null("edges and path");
    }
    feature_reader reader = {.style = cell_style_start(&edges->form, DATE_ORDER_AUTO)};
    dynemb_status status = table_open_in_form(&reader.table, path, &features, NULL, &edges->form);
    if (status == DYNEMB_OK) {
        status = read_rows(&reader, edges);
    }
    feature_batch_release(&reader.batch);
    table_close(&reader.table);
    return status;
}
