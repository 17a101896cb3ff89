/* Reads cells as numbers and dates. A table keeps to one convention for each, which its first
 * telling value settles; a value such as 1,234 or 03/04/2021 looks ahead for one.
 * Messages leave the cell's place to the caller. */
#ifndef DYNEMB_TABLE_CELL_VALUES_H
#define DYNEMB_TABLE_CELL_VALUES_H

#include "graph/edges.h"
#include "options/options.h"
#include "table/header_words.h"
#include "table/table_reader.h"
#include "text/spellings.h"

/* A cell and the way to those below it: in a file, or else in an array. */
typedef struct {
    const char *text;
    table_reader *table;
    int32_t column;
    const char *const *below;
    int64_t below_count;
} column_cell;

static inline column_cell cell_in_row(table_reader *table, int32_t column) {
    return (column_cell){
        .text = row_cell(&table->row, column).bytes, .table = table, .column = column};
}

/* What a table's cells have settled so far. */
typedef struct {
    convention decimal_mark, date_order;
    bool has_times, has_dates; /* the first time settles whether all are dates */
} cell_style;

/* `options` may be NULL. Options: date_order. */
cell_style cell_style_start(const dynemb_options *options);

/* `what` names the value in messages. */
dynemb_status cell_number(const column_cell *cell, const char *what, cell_style *style,
                          double *value);

/* A weight; a time, which is a number or a date as the first one was; or a snapshot, which is a
 * whole number even if it is written as 3.0. */
dynemb_status cell_edge_value(const column_cell *cell, column_role role, cell_style *style,
                              double *value);

static inline row_clock clock_of(const cell_style *style, bool has_time, bool has_snapshot) {
    return has_time ? (style->has_dates ? ROWS_DATED : ROWS_TIMED)
                    : (has_snapshot ? ROWS_NUMBERED : ROWS_UNTIMED);
}

bool is_snapshot_number(double value);
dynemb_status refuse_snapshot(const char *text);

/* From "source" and "target" or, under a header, 0 and 1. */
dynemb_status cell_side(const table_reader *table, int32_t column, int32_t *side);

#endif
