/* Reads a frame of a node and its numbers. */
#include "table/feature_batch.h"
#include "table/frame.h"

#include <stdlib.h>

static dynemb_status read_side(const feature_batch *batch, const frame *table, int64_t row,
                               int32_t *side) {
    char text[TIME_TEXT_SIZE];
    return side_of_text(frame_cell(table, &batch->side_column, 1, row, text).text, true,
                        batch->side_column, side);
}

static dynemb_status read_value(const frame *table, int32_t column, int64_t row, cell_style *style,
                                float *value) {
    frame_value given;
    double number = 0;
    char text[TIME_TEXT_SIZE] = "";
    table->read(table, column, row, 1, &given);
    if (frame_value_is_missing(&given)) {
        *value = NAN;
        return DYNEMB_OK;
    }
    dynemb_status status = frame_number(table, column, row, &given, "feature", style, &number);
    if (status != DYNEMB_OK) {
        (void)frame_cell(table, &column, 1, row, text);
    }
    return feature_batch_value(status, number, text, column, value);
}

static dynemb_status gather_row(feature_batch *batch, const frame *table, int64_t row, int32_t side,
                                cell_style *style) {
    frame_value node;
    edge_end end;
    char digits[NUMBER_TEXT_SIZE];
    float *values = NULL;
    table->read(table, batch->node_column, row, 1, &node);
    dynemb_status status = frame_name(&node, "node", digits, &end);
    if (status == DYNEMB_OK && end.id != NO_ID) {
        end.name = (node_name){digits, number_format_integer(digits, end.id)};
    }
    if (status == DYNEMB_OK && batch->side_column >= 0) {
        status = read_side(batch, table, row, &side);
    }
    if (status == DYNEMB_OK) {
        status = feature_batch_add(batch, end.name, side, row, &values);
    }
    for (int32_t i = 0; status == DYNEMB_OK && i < batch->width; i++) {
        status = read_value(table, batch->columns[i], row, style, &values[i]);
    }
    return status == DYNEMB_OK
               ? DYNEMB_OK
               : fail(status, "at index %lld: %s", (long long)row, dynemb_last_error());
}

static bool holds_words(const frame *table, int32_t column) {
    char text[TIME_TEXT_SIZE];
    return table->rows > 0 && !looks_like_value(frame_cell(table, &column, 1, 0, text).text) &&
           text[0] != '\0';
}

static dynemb_status add_features(dynemb_edges *edges, int32_t side, const table_row *top,
                                  bool is_header, const frame *table) {
    feature_batch batch;
    cell_style style = cell_style_start(&edges->form, DATE_ORDER_AUTO);
    dynemb_status status =
        feature_batch_start(&batch, edges, top, is_header, top->count > 1 && holds_words(table, 1));
    if (status == DYNEMB_OK && batch.width == 0) {
        status =
            fail(DYNEMB_BAD_DATA, "the table '%.*s' has no numbers; give each node its features",
                 ROW_TEXT(top));
    }
    for (int64_t row = 0; status == DYNEMB_OK && row < table->rows; row++) {
        status = gather_row(&batch, table, row, side, &style);
    }
    status = status == DYNEMB_OK ? feature_batch_finish(&batch) : status;
    feature_batch_release(&batch);
    return status;
}

dynemb_status dynemb_edges_add_feature_frame(dynemb_edges *edges, int32_t side,
                                             int32_t column_count, const char *const *headers,
                                             const int32_t *types, const void *const *columns,
                                             int64_t row_count) {
    if (edges == NULL || types == NULL || columns == NULL) {
        return fail_null("edges, types and columns");
    }
    typed_arrays arrays = {types, columns};
    table_row top = {0};
    char shown[SHOWN_HEADER_BYTES];
    dynemb_status status = side == ANY_SIDE ? DYNEMB_OK : nodes_check_side(edges->nodes, side);
    for (int32_t column = 0; status == DYNEMB_OK && column < column_count; column++) {
        status = typed_arrays_check(&arrays, column, row_count, "feature");
    }
    if (status == DYNEMB_OK) {
        status = frame_header(&top, column_count, headers, shown);
    }
    if (status == DYNEMB_OK) {
        frame table = frame_of_arrays(&arrays, row_count);
        status = add_features(edges, side, &top, headers != NULL, &table);
    }
    free(top.cells);
    return status;
}
