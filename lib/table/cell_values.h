/* Reads cells as numbers and dates. A table keeps to one convention for each, which its first
 * telling value settles. A value such as 1,234 or 03/04/2021 looks ahead for one, and failing that
 * follows the tables before it. Messages leave the cell's place to the caller. */
#ifndef DYNEMB_TABLE_CELL_VALUES_H
#define DYNEMB_TABLE_CELL_VALUES_H

#include "graph/edges.h"
#include "table/header_words.h"
#include "table/table_reader.h"
#include "text/spellings.h"
#include "text/time_format.h"

/* Is shown one text after another, until it returns false. */
typedef bool (*text_visitor)(void *context, const char *text);

/* A cell, and the way to those below it in its file or frame. */
typedef struct column_cell {
    const char *text;
    dynemb_status (*visit_below)(const struct column_cell *cell, text_visitor visit, void *context);
    void *table;
    const int32_t *columns; /* a time may span several, whose texts are joined by spaces */
    int32_t parts;
    int64_t row; /* in a frame */
} column_cell;

/* A cell of the current row. Those below it reach to the end of one window. `joined` is needed only
 * if there are several parts. */
column_cell cell_in_row(table_reader *table, const int32_t *columns, int32_t parts,
                        char joined[TIME_TEXT_SIZE]);

/* Adds a part to `joined`, which starts as "". Text that does not fit is cut, and so is no time. */
void join_part(char joined[TIME_TEXT_SIZE], node_name part);

/* What a table's cells have settled so far. */
typedef struct {
    convention decimal_mark, date_order;
    const input_form *earlier; /* of the tables before; borrowed */
    const char *time_format;   /* for strptime, or NULL */
    bool has_times, has_dates; /* the first time settles whether all are dates */
    bool has_spelled_numbers;  /* with a comma, or in groups of digits */
    char zone[ZONE_NAME_SIZE]; /* the first that was named */
} cell_style;

/* `date_order` is that option's value. */
cell_style cell_style_start(const input_form *form, int32_t date_order);
void cell_style_record(const cell_style *style, input_form *form);

/* `what` names the value in messages. */
dynemb_status cell_number(const column_cell *cell, const char *what, cell_style *style,
                          double *value);

/* A number or a date, as the first one was. */
dynemb_status cell_time(const column_cell *cell, cell_style *style, instant *time);

/* A whole number, even if it is written as 3.0. */
dynemb_status cell_snapshot(const column_cell *cell, cell_style *style, double *time);

static inline row_clock clock_of(const cell_style *style, bool has_time, bool has_snapshot) {
    return has_time ? (style->has_dates ? ROWS_DATED : ROWS_TIMED)
                    : (has_snapshot ? ROWS_NUMBERED : ROWS_UNTIMED);
}

/* Whether a text is a date in either order of day and month. */
bool is_date(const char *text);

/* From "source" and "target" or, if `may_be_numbered`, 0 and 1. `column` is for the message. */
dynemb_status side_of_text(const char *text, bool may_be_numbered, int32_t column, int32_t *side);

/* The same from the current row, where a header allows numbers. */
dynemb_status cell_side(const table_reader *table, int32_t column, int32_t *side);

#endif
