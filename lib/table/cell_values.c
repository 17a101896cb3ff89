#include "table/cell_values.h"

#include "text/dates.h"

#include <math.h>

typedef bool (*spelling)(const char *text, convention rule, double *value);

/* What the two conventions make of a text. */
typedef enum { FITS_FIRST, FITS_SECOND, FITS_NEITHER, FITS_BOTH_ALIKE, FITS_BOTH_APART } fit;

static fit try_both(spelling parse, const char *text, double *value) {
    double other = 0;
    bool fits_first = parse(text, 0, value);
    bool fits_second = parse(text, 1, fits_first ? &other : value);
    if (fits_first && fits_second) {
        return *value < other || *value > other ? FITS_BOTH_APART : FITS_BOTH_ALIKE;
    }
    return fits_first ? FITS_FIRST : fits_second ? FITS_SECOND : FITS_NEITHER;
}

static convention told_by(spelling parse, const char *text) {
    double value = 0;
    fit found = try_both(parse, text, &value);
    return found <= FITS_SECOND ? (convention)found : UNSETTLED;
}

/* The convention of the next telling value in the column; in a file, within one window. */
static dynemb_status look_ahead(const column_cell *cell, spelling parse, convention *rule) {
    table_reader *table = cell->table;
    for (int64_t i = 0; *rule == UNSETTLED && i < cell->below_count; i++) {
        *rule = told_by(parse, cell->below[i]);
    }
    if (table == NULL) {
        return DYNEMB_OK;
    }
    dynemb_status status = input_file_refill(&table->input);
    text_cursor cursor = table->input.cursor;
    while (status == DYNEMB_OK && *rule == UNSETTLED && table_preview(table, &cursor)) {
        *rule = told_by(parse, row_cell(&table->ahead, cell->column).bytes);
    }
    return status;
}

/* Settles the convention if this cell or a later one can. `found` describes this cell. */
static dynemb_status settle(const column_cell *cell, spelling parse, convention *rule, fit *found,
                            double *value) {
    *found = try_both(parse, cell->text, value);
    if (*rule == UNSETTLED && *found <= FITS_SECOND) {
        *rule = (convention)*found;
    }
    return *rule == UNSETTLED && *found == FITS_BOTH_APART ? look_ahead(cell, parse, rule)
                                                           : DYNEMB_OK;
}

cell_style cell_style_start(const dynemb_options *options) {
    static const convention orders[] = {[DATE_ORDER_AUTO] = UNSETTLED,
                                        [DATE_ORDER_DMY] = DAY_FIRST,
                                        [DATE_ORDER_MDY] = MONTH_FIRST};
    return (cell_style){.decimal_mark = UNSETTLED,
                        .date_order = options != NULL ? orders[options->date_order] : UNSETTLED};
}

dynemb_status cell_number(const column_cell *cell, const char *what, cell_style *style,
                          double *value) {
    const char *text = cell->text;
    convention *mark = &style->decimal_mark;
    bool is_plain = number_parse_double(text, value);
    if (is_plain && (*mark == DECIMAL_POINT || strchr(text, '.') == NULL)) {
        return DYNEMB_OK;
    }
    fit found = FITS_NEITHER;
    dynemb_status status = settle(cell, parse_spelled_number, mark, &found, value);
    if (status != DYNEMB_OK || found == FITS_BOTH_ALIKE) {
        return status;
    }
    if (found == FITS_NEITHER) {
        return fail(DYNEMB_BAD_DATA, "the %s '%.80s' is not a number; correct it or remove the row",
                    what, text);
    }
    if (*mark == UNSETTLED && !is_plain) {
        return fail(DYNEMB_BAD_DATA,
                    "the %s '%.80s' may have a decimal comma or a thousands comma; write it with "
                    "a decimal point, or without the comma",
                    what, text);
    }
    *mark = *mark == UNSETTLED ? DECIMAL_POINT : *mark;
    if (!parse_spelled_number(text, *mark, value)) {
        return fail(DYNEMB_BAD_DATA,
                    "the %s '%.80s' does not fit the decimal %s of the other numbers; write them "
                    "all alike",
                    what, text, *mark == DECIMAL_POINT ? "point" : "comma");
    }
    return DYNEMB_OK;
}

static dynemb_status cell_date(const column_cell *cell, convention *order, double *seconds) {
    const char *text = cell->text;
    if (*order == UNSETTLED ? date_parse(text, seconds)
                            : parse_spelled_date(text, *order, seconds)) {
        return DYNEMB_OK;
    }
    fit found = FITS_NEITHER;
    dynemb_status status = settle(cell, parse_spelled_date, order, &found, seconds);
    if (status != DYNEMB_OK || found == FITS_BOTH_ALIKE) {
        return status;
    }
    if (found == FITS_NEITHER) {
        return fail(DYNEMB_BAD_DATA,
                    "the time '%.80s' is not a valid date; write every time as a number, or every "
                    "one like 2024-01-31 or 2024-01-31T09:30:00, with a four-digit year",
                    text);
    }
    if (*order == UNSETTLED) {
        return fail(DYNEMB_BAD_DATA,
                    "the date '%.80s' may have its day or its month first; give `date_order=dmy` "
                    "or `date_order=mdy`",
                    text);
    }
    if (!parse_spelled_date(text, *order, seconds)) {
        return fail(DYNEMB_BAD_DATA,
                    "the date '%.80s' cannot have its %s first, as `date_order` or the other dates "
                    "say; write them all in one order",
                    text, *order == DAY_FIRST ? "day" : "month");
    }
    return DYNEMB_OK;
}

static dynemb_status cell_time(const column_cell *cell, cell_style *style, double *time) {
    if (!style->has_times) {
        style->has_times = true;
        style->has_dates = try_both(parse_spelled_number, cell->text, time) == FITS_NEITHER;
    }
    return style->has_dates ? cell_date(cell, &style->date_order, time)
                            : cell_number(cell, "time", style, time);
}

bool is_snapshot_number(double value) {
    return value == floor(value) && fabs(value) <= (double)MAX_SNAPSHOT_NUMBER;
}

dynemb_status refuse_snapshot(const char *text) {
    return fail(DYNEMB_BAD_DATA,
                "the snapshot '%.80s' is not a whole number of up to 15 digits; if the column "
                "holds times, pick it with `time` or `columns`",
                text);
}

static dynemb_status cell_snapshot(const column_cell *cell, cell_style *style, double *time) {
    int64_t number = 0;
    if (number_parse_integer(cell->text, &number)) {
        return edges_snapshot_time(number, time);
    }
    return cell_number(cell, "snapshot", style, time) == DYNEMB_OK && is_snapshot_number(*time)
               ? DYNEMB_OK
               : refuse_snapshot(cell->text);
}

dynemb_status cell_edge_value(const column_cell *cell, column_role role, cell_style *style,
                              double *value) {
    return role == ROLE_TIME       ? cell_time(cell, style, value)
           : role == ROLE_SNAPSHOT ? cell_snapshot(cell, style, value)
                                   : cell_number(cell, "weight", style, value);
}

dynemb_status cell_side(const table_reader *table, int32_t column, int32_t *side) {
    const char *text = row_cell(&table->row, column).bytes;
    column_role role = role_of_heading(text);
    bool is_numbered = table->has_header && (strcmp(text, "0") == 0 || strcmp(text, "1") == 0);
    if (role > ROLE_TARGET && !is_numbered) {
        return fail(DYNEMB_BAD_DATA,
                    "'%.80s' in column %d is not a side; write source or target there", text,
                    column + 1);
    }
    *side = role == ROLE_TARGET || *text == '1' ? DYNEMB_TARGET_SIDE : DYNEMB_SOURCE_SIDE;
    return DYNEMB_OK;
}
