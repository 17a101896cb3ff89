#include "table/cell_values.h"

#include "base/ascii.h"
#include "base/integers.h"

#include <math.h>
#include <stdio.h>

void join_part(char joined[TIME_TEXT_SIZE], node_name part) {
    int64_t length = (int64_t)strlen(joined);
    if (length > 0 && part.length > 0 && length < TIME_TEXT_SIZE - 1) {
        joined[length++] = ' ';
    }
    int64_t copied = min64(part.length, TIME_TEXT_SIZE - 1 - length);
    memcpy(joined + length, part.bytes, (size_t)copied);
    joined[length + copied] = '\0';
}

static const char *text_in_row(const table_row *row, const int32_t *columns, int32_t parts,
                               char joined[TIME_TEXT_SIZE]) {
    if (parts == 1) {
        return row_cell(row, columns[0]).bytes;
    }
    joined[0] = '\0';
    for (int32_t part = 0; part < parts; part++) {
        join_part(joined, row_cell(row, columns[part]));
    }
    return joined;
}

static dynemb_status visit_rows_below(const column_cell *cell, text_visitor visit, void *context) {
    table_reader *table = cell->table;
    char joined[TIME_TEXT_SIZE];
    dynemb_status status = input_file_refill(&table->input);
    text_cursor cursor = table->input.cursor;
    while (status == DYNEMB_OK && table_preview(table, &cursor) &&
           visit(context, text_in_row(&table->ahead, cell->columns, cell->parts, joined))) {
    }
    return status;
}

column_cell cell_in_row(table_reader *table, const int32_t *columns, int32_t parts,
                        char joined[TIME_TEXT_SIZE]) {
    return (column_cell){.text = text_in_row(&table->row, columns, parts, joined),
                         .visit_below = visit_rows_below,
                         .table = table,
                         .columns = columns,
                         .parts = parts};
}

/* ---- Two conventions ------------------------------------------------------------------------- */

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

typedef struct {
    spelling parse;
    convention *rule;
} convention_search;

static bool is_not_telling(void *context, const char *text) {
    const convention_search *search = context;
    double value = 0;
    fit found = try_both(search->parse, text, &value);
    *search->rule = found <= FITS_SECOND ? (convention)found : UNSETTLED;
    return *search->rule == UNSETTLED;
}

/* Settles the convention if this cell or a later one can, and else takes the `earlier` one where
 * it matters. `found` describes this cell. */
static dynemb_status settle(const column_cell *cell, spelling parse, convention earlier,
                            convention *rule, fit *found, double *value) {
    *found = try_both(parse, cell->text, value);
    if (*rule == UNSETTLED && *found <= FITS_SECOND) {
        *rule = (convention)*found;
    }
    if (*rule != UNSETTLED || *found != FITS_BOTH_APART) {
        return DYNEMB_OK;
    }
    dynemb_status status =
        cell->visit_below(cell, is_not_telling, &(convention_search){parse, rule});
    *rule = *rule == UNSETTLED ? earlier : *rule;
    return status;
}

static const convention marks[] = {
    [MARK_UNKNOWN] = UNSETTLED, [MARK_POINT] = DECIMAL_POINT, [MARK_COMMA] = DECIMAL_COMMA};
static const convention orders[] = {
    [DATE_ORDER_AUTO] = UNSETTLED, [DATE_ORDER_DMY] = DAY_FIRST, [DATE_ORDER_MDY] = MONTH_FIRST};

cell_style cell_style_start(const input_form *form, int32_t date_order) {
    bool has_numbers = equal_ignoring_case(form->time_format, "number");
    bool has_format = form->time_format[0] != '\0' && !has_numbers;
    return (cell_style){.decimal_mark = UNSETTLED,
                        .date_order = orders[date_order],
                        .earlier = form,
                        .time_format = has_format ? form->time_format : NULL,
                        .has_times = has_numbers};
}

void cell_style_record(const cell_style *style, input_form *form) {
    if (style->decimal_mark != UNSETTLED && style->has_spelled_numbers) {
        form->decimal_mark = style->decimal_mark == DECIMAL_POINT ? MARK_POINT : MARK_COMMA;
    }
    if (style->date_order != UNSETTLED) {
        form->date_order = style->date_order == DAY_FIRST ? DATE_ORDER_DMY : DATE_ORDER_MDY;
    }
}

/* ---- Numbers --------------------------------------------------------------------------------- */

dynemb_status cell_number(const column_cell *cell, const char *what, cell_style *style,
                          double *value) {
    const char *text = cell->text;
    convention *mark = &style->decimal_mark;
    bool is_plain = number_parse_double(text, value);
    if (is_plain && (*mark == DECIMAL_POINT || strchr(text, '.') == NULL)) {
        return DYNEMB_OK;
    }
    fit found = FITS_NEITHER;
    dynemb_status status = settle(cell, parse_spelled_number, marks[style->earlier->decimal_mark],
                                  mark, &found, value);
    style->has_spelled_numbers |= !is_plain;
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

dynemb_status cell_snapshot(const column_cell *cell, cell_style *style, double *time) {
    int64_t number = 0;
    if (number_parse_integer(cell->text, &number)) {
        return edges_snapshot_time(number, time);
    }
    if (cell_number(cell, "snapshot", style, time) == DYNEMB_OK && *time == floor(*time) &&
        fabs(*time) <= (double)MAX_SNAPSHOT_NUMBER) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_DATA,
                "the snapshot '%.80s' is not a whole number of up to 15 digits; if the column "
                "holds times, pick it with `time` or `columns`",
                cell->text);
}

/* ---- Times ----------------------------------------------------------------------------------- */

static bool spells_date(const char *text, convention order, double *seconds) {
    instant when = {0};
    bool fits = parse_spelled_date(text, order, &when);
    *seconds = when.seconds;
    return fits;
}

bool is_date(const char *text) {
    double seconds = 0;
    return try_both(spells_date, text, &seconds) != FITS_NEITHER;
}

enum { MOST_SUGGESTIONS = 3 };

/* The common formats that fit every text so far. */
typedef struct {
    char formats[MOST_SUGGESTIONS][TIME_TEXT_SIZE];
    int32_t count;
} format_suggestions;

static bool fits_format(const char *format, const char *text) {
    instant when;
    char zone[ZONE_NAME_SIZE];
    return time_format_parse(format, text, &when, zone);
}

/* A text that fits none is some other fault, and rules nothing out. */
static bool narrow_suggestions(void *context, const char *text) {
    format_suggestions *all = context;
    int32_t kept = 0;
    for (int32_t i = 0; i < all->count; i++) {
        if (fits_format(all->formats[i], text)) {
            memmove(all->formats[kept++], all->formats[i], TIME_TEXT_SIZE);
        }
    }
    all->count = kept > 0 ? kept : all->count;
    return all->count > 1;
}

/* Writes "`time_format=A` or `time_format=B`", or "" if no common format fits. */
static void suggest_formats(const column_cell *cell, char advice[TIME_TEXT_SIZE]) {
    format_suggestions all = {0};
    for (int32_t i = 0;
         all.count < MOST_SUGGESTIONS && time_format_candidate(i, all.formats[all.count]); i++) {
        all.count += fits_format(all.formats[all.count], cell->text);
    }
    if (all.count > 1) {
        (void)cell->visit_below(cell, narrow_suggestions, &all);
    }
    int length = 0;
    advice[0] = '\0';
    for (int32_t i = 0; i < all.count; i++) {
        length += snprintf(advice + length, (size_t)(TIME_TEXT_SIZE - length),
                           "%s`time_format=%.60s`", i > 0 ? " or " : "", all.formats[i]);
    }
}

static dynemb_status refuse_date(const column_cell *cell, bool is_first) {
    char advice[TIME_TEXT_SIZE] = "";
    if (is_first) {
        suggest_formats(cell, advice);
    }
    if (advice[0] != '\0') {
        return fail(DYNEMB_BAD_DATA, "the time '%.80s' is in a form that must be stated; give %s",
                    cell->text, advice);
    }
    if (is_time_of_day(cell->text)) {
        return fail(DYNEMB_BAD_DATA,
                    "the time '%.80s' has no date; if another column has it, name both in `time`, "
                    "with a comma between, or give both the role time in `columns`",
                    cell->text);
    }
    return fail(DYNEMB_BAD_DATA,
                "the time '%.80s' is not a valid date; write every time as a number, or every one "
                "like 2024-01-31T09:30:00, or state their form with `time_format`, as for strptime",
                cell->text);
}

static dynemb_status cell_date(const column_cell *cell, cell_style *style, bool is_first,
                               instant *time) {
    const char *text = cell->text;
    convention *order = &style->date_order;
    if (*order == UNSETTLED ? instant_parse(text, time) : parse_spelled_date(text, *order, time)) {
        return DYNEMB_OK;
    }
    fit found = FITS_NEITHER;
    dynemb_status status = settle(cell, spells_date, orders[style->earlier->date_order], order,
                                  &found, &time->seconds);
    if (status != DYNEMB_OK || found == FITS_NEITHER) {
        return status != DYNEMB_OK ? status : refuse_date(cell, is_first);
    }
    if (*order == UNSETTLED && found == FITS_BOTH_APART) {
        return fail(DYNEMB_BAD_DATA,
                    "the date '%.80s' may have its day or its month first; give `date_order=dmy` "
                    "or `date_order=mdy`",
                    text);
    }
    if (!parse_spelled_date(text, *order == UNSETTLED ? DAY_FIRST : *order, time)) {
        return fail(DYNEMB_BAD_DATA,
                    "the date '%.80s' cannot have its %s first, as `date_order` or the other dates "
                    "say; write them all in one order",
                    text, *order == DAY_FIRST ? "day" : "month");
    }
    return DYNEMB_OK;
}

static dynemb_status refuse_format(const column_cell *cell, const char *format, bool is_first) {
    char advice[TIME_TEXT_SIZE] = "";
    double number = 0;
    bool is_plain = number_parse_double(cell->text, &number) && !time_format_of_digits(number);
    if (is_first && (is_plain || is_date(cell->text))) {
        (void)snprintf(advice, sizeof advice, "`time_format=auto`");
    } else if (is_first) {
        suggest_formats(cell, advice);
    }
    return fail(DYNEMB_BAD_DATA, "the time '%.80s' does not fit `time_format=%s`; %s%s", cell->text,
                format, advice[0] != '\0' ? "give " : "correct the one or the other", advice);
}

static dynemb_status cell_in_format(const column_cell *cell, cell_style *style, bool is_first,
                                    instant *time) {
    char zone[ZONE_NAME_SIZE];
    if (is_first && !time_format_is_usable(style->time_format)) {
        return fail(DYNEMB_BAD_OPTION,
                    "`time_format=%s` must be auto, number, or a format for strptime such as "
                    "%%d/%%m/%%y %%H:%%M, with a year, and with neither weeks nor %%s",
                    style->time_format);
    }
    if (!time_format_parse(style->time_format, cell->text, time, zone)) {
        return refuse_format(cell, style->time_format, is_first);
    }
    if (is_first) {
        memcpy(style->zone, zone, sizeof zone);
    } else if (!time->has_offset && !zone_names_agree(style->zone, zone)) {
        return fail(DYNEMB_BAD_DATA,
                    "the time '%.80s' is in %s, but the first was in %s, and a zone's name does "
                    "not give its offset; write the times in one zone, or with offsets such as "
                    "-0500",
                    cell->text, zone, style->zone);
    }
    return DYNEMB_OK;
}

dynemb_status cell_time(const column_cell *cell, cell_style *style, instant *time) {
    bool is_first = !style->has_times;
    if (is_first) {
        style->has_times = true;
        style->has_dates =
            style->time_format != NULL || cell->parts > 1 ||
            try_both(parse_spelled_number, cell->text, &time->seconds) == FITS_NEITHER;
    }
    return style->time_format != NULL ? cell_in_format(cell, style, is_first, time)
           : style->has_dates         ? cell_date(cell, style, is_first, time)
                                      : cell_number(cell, "time", style, &time->seconds);
}

/* ---- Sides ----------------------------------------------------------------------------------- */

dynemb_status side_of_text(const char *text, bool may_be_numbered, int32_t column, int32_t *side) {
    column_role role = role_of_heading(text);
    bool is_numbered = may_be_numbered && (strcmp(text, "0") == 0 || strcmp(text, "1") == 0);
    if (role > ROLE_TARGET && !is_numbered) {
        return fail(DYNEMB_BAD_DATA,
                    "'%.80s' in column %d is not a side; write source or target there", text,
                    column + 1);
    }
    *side = role == ROLE_TARGET || *text == '1' ? DYNEMB_TARGET_SIDE : DYNEMB_SOURCE_SIDE;
    return DYNEMB_OK;
}

dynemb_status cell_side(const table_reader *table, int32_t column, int32_t *side) {
    return side_of_text(row_cell(&table->row, column).bytes, table->has_header, column, side);
}
