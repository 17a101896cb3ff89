#include "table/column_advice.h"

#include "base/integers.h"
#include "table/cell_values.h"
#include "table/header_guess.h"
#include "table/heading_hints.h"

#include <stdio.h>

enum { SURVEYED_COLUMNS = 8, ADVICE_SIZE = 3 * OPTION_TEXT_SIZE };

/* Unix seconds since 1973, and anything in a finer unit. */
#define LEAST_UNIX_TIME 1e8

/* The first row of data, in table->ahead; NULL if there is none to be had. */
static const table_row *first_row(table_reader *table) {
    if (table == NULL) {
        return NULL;
    }
    text_cursor cursor = table->input.cursor;
    return table_preview(table, &cursor) ? &table->ahead : NULL;
}

/* Whether the text opens as 31/1/24 or 2024-01-31 does, or is some other date. */
static bool seems_date(const char *text) {
    size_t lead = strspn(text, "0123456789");
    bool has_two_marks = lead > 0 && lead <= 4 && text[lead] != '\0' &&
                         strchr("/-", text[lead]) != NULL &&
                         strchr(text + lead + 1, text[lead]) != NULL && strlen(text) <= 10;
    return has_two_marks || is_date(text);
}

static bool seems_day(const char *text) {
    double number = 0;
    return seems_date(text) ||
           (number_parse_double(text, &number) && time_format_of_digits(number) != NULL);
}

/* Whether three cells from `column` on are a date with its month's name, as in 2 Oct 2023. */
static bool is_spread_date(const table_row *row, int32_t column) {
    char date[TIME_TEXT_SIZE] = "";
    for (int32_t part = 0; part < 3; part++) {
        join_part(date, row_cell(row, column + part));
    }
    return (is_letter(date[0]) || is_letter(row_cell(row, column + 1).bytes[0])) &&
           !is_date(row_cell(row, column).bytes) && column + 2 < row->count && is_date(date);
}

/* How many cells after `column` go on with the time in it: the rest of its date, a time of day, PM,
 * and a zone. */
static int32_t count_later_parts(const table_row *row, int32_t column) {
    const char *first = row_cell(row, column).bytes;
    int32_t last = column + (is_spread_date(row, column) ? 2 : 0);
    if (!is_time_of_day(first)) {
        if (!is_time_of_day(row_cell(row, last + 1).bytes) ||
            (last == column && !seems_day(first))) {
            return last - column;
        }
        last++;
    }
    char clock[TIME_TEXT_SIZE] = "";
    join_part(clock, row->cells[last]);
    for (; last + 1 < row->count && row->cells[last + 1].length > 0; last++) {
        /* A bare -05 might be a node or a weight. */
        const table_cell next = row->cells[last + 1];
        join_part(clock, next);
        if (!is_time_of_day(clock) || (!is_letter(next.bytes[0]) && next.length < 5)) {
            break;
        }
    }
    return last - column;
}

/* ---- Tables with no header ------------------------------------------------------------------- */

/* What the first rows of a column hold. */
typedef struct {
    double values[SAMPLE_ROWS];
    int32_t count; /* that are numbers */
    bool has_text, has_dates, descends;
    double lowest, highest;
} column_sample;

static void add_to_sample(column_sample *sample, const char *text) {
    double value = 0;
    if (!number_parse_double(text, &value)) {
        sample->has_text = true;
        sample->has_dates |= seems_date(text);
        return;
    }
    sample->descends |= sample->count > 0 && value < sample->highest;
    sample->lowest = sample->count > 0 ? fmin(sample->lowest, value) : value;
    sample->highest = sample->count > 0 ? fmax(sample->highest, value) : value;
    sample->values[sample->count++] = value;
}

static int32_t count_shared(const column_sample *first, const column_sample *second) {
    int32_t shared = 0;
    for (int32_t i = 0; i < first->count; i++) {
        int32_t k = 0;
        while (k < second->count && second->values[k] != first->values[i]) {
            k++;
        }
        shared += k < second->count;
    }
    return shared;
}

/* Dates are surely times, and Unix times probably. A first column that rises beside two that share
 * their ids is one too, as in the "t i j" of contact networks. */
static int32_t likeliest_time(const column_sample *samples, int32_t width) {
    int32_t best = -1;
    int32_t best_score = 0;
    for (int32_t column = 0; column < width; column++) {
        const column_sample *own = &samples[column];
        bool are_numbers = !own->has_text && own->count > 0;
        bool rises = are_numbers && !own->descends && own->highest > own->lowest;
        bool is_large = are_numbers && (own->lowest >= LEAST_UNIX_TIME ||
                                        time_format_of_digits(own->lowest) != NULL);
        bool stands_apart =
            column == 0 && (samples[1].has_text || count_shared(&samples[1], &samples[2]) >
                                                       2 * (count_shared(own, &samples[1]) +
                                                            count_shared(own, &samples[2])));
        int32_t place = stands_apart ? 2 : column >= 2;
        int32_t score = own->has_dates ? 8 : 3 * is_large + rises * place;
        if (score > best_score || (score > 0 && score == best_score && !own->has_dates)) {
            best = column;
            best_score = score;
        }
    }
    return best;
}

static bool is_arrow(const char *text) {
    return strspn(text, "-=<>|") == strlen(text);
}

/* The roles that best fit the rows from the table's cursor on, of which `row` is one. */
static edge_columns likeliest_roles(const table_row *row, table_reader *table) {
    column_sample samples[SURVEYED_COLUMNS] = {0};
    int32_t width = min32(row->count, SURVEYED_COLUMNS);
    text_cursor cursor = table->input.cursor;
    for (int32_t i = 0; i < SAMPLE_ROWS && (i == 0 || table_preview(table, &cursor)); i++) {
        for (int32_t column = 0; column < width; column++) {
            add_to_sample(&samples[column], row_cell(i == 0 ? row : &table->ahead, column).bytes);
        }
        if (i == 0 && row == &table->top) {
            (void)table_preview(table, &cursor);
        }
    }
    edge_columns roles = {.of = {-1, -1, likeliest_time(samples, width), -1, -1}};
    if (roles.of[ROLE_TIME] < 0 && width > 2 && !samples[min32(width - 1, 3)].has_text) {
        roles.of[ROLE_TIME] = min32(width - 1, 3);
    }
    int32_t time = roles.of[ROLE_TIME];
    roles.time_parts = time < 0 ? 0 : min32(1 + count_later_parts(row, time), MAX_TIME_PARTS);
    for (int32_t part = 0; part < roles.time_parts; part++) {
        roles.time_columns[part] = time + part;
    }
    for (int32_t column = 0, ends = 0; column < width; column++) {
        const column_sample *own = &samples[column];
        if (edge_columns_role(&roles, column) == ROLE_TIME || is_arrow(row->cells[column].bytes)) {
            continue;
        }
        if (ends < 2) {
            roles.of[ends++] = column;
        } else if (column == 2 && time == 3 && !own->has_text && own->lowest >= 0) {
            roles.of[ROLE_WEIGHT] = column;
        }
    }
    return roles;
}

static void suggest_roles(const table_row *row, table_reader *table, char text[OPTION_TEXT_SIZE]) {
    edge_columns roles = table != NULL ? likeliest_roles(row, table) : (edge_columns){0};
    if (table != NULL && roles.of[ROLE_TARGET] >= 0) {
        edge_columns_list(&roles, text);
    } else {
        (void)snprintf(text, OPTION_TEXT_SIZE, "source,target,%stime",
                       row->count > 3 ? "weight," : "");
    }
}

dynemb_status refuse_unnamed_columns(const table_row *top, table_reader *table, bool holds_pairs) {
    char roles[OPTION_TEXT_SIZE] = "source,target";
    if (!holds_pairs) {
        suggest_roles(top, table, roles);
    }
    return fail(DYNEMB_BAD_DATA,
                "'%.*s' has %d columns and no header to name them; add their roles, such as "
                "`columns=%s` (also snapshot and weight; _ skips a column)",
                ROW_TEXT(top), top->count, roles);
}

/* ---- Times that the roles cut in two --------------------------------------------------------- */

static dynemb_status refuse_cut_time(const table_row *row, const edge_columns *columns,
                                     int32_t more) {
    edge_columns mended = *columns;
    int32_t last = columns->time_columns[columns->time_parts - 1];
    for (column_role role = ROLE_SOURCE; role < EDGE_ROLES; role++) {
        mended.of[role] += mended.of[role] > last ? more : 0;
    }
    for (int32_t i = 1; i <= more && mended.time_parts < MAX_TIME_PARTS; i++) {
        mended.time_columns[mended.time_parts++] = last + i;
    }
    char roles[OPTION_TEXT_SIZE];
    edge_columns_list(&mended, roles);
    return fail(DYNEMB_BAD_DATA,
                "the time in '%.*s' goes on into the next column, with '%.40s'; give `columns=%s`",
                ROW_TEXT(row), row->cells[last + 1].bytes, roles);
}

dynemb_status check_time_is_whole(table_reader *table, const edge_columns *columns) {
    const table_row *row = &table->row;
    int32_t last = columns->time_parts > 0 ? columns->time_columns[columns->time_parts - 1] : -1;
    int32_t more = last >= 0 ? count_later_parts(row, last) : 0;
    bool is_unnamed = table->has_header
                          ? row->count > table_width(table)
                          : last + 1 >= columns->listed && is_spaces(table->separator);
    if (more > 0 && (is_unnamed || edge_columns_role(columns, last + 1) != ROLE_UNKNOWN)) {
        return refuse_cut_time(row, columns, more);
    }
    for (column_role end = ROLE_SOURCE; end <= ROLE_TARGET; end++) {
        int32_t column = columns->of[end];
        const char *name = row_cell(row, column).bytes;
        bool is_clock = is_time_of_day(name) && seems_day(row_cell(row, column - 1).bytes);
        if (!is_clock && !table->has_header && is_spaces(table->separator) && row->count == 2 &&
            is_time_of_day(name) && !is_time_of_day(row_cell(row, 1 - column).bytes)) {
            return fail(DYNEMB_BAD_DATA,
                        "the %s '%.80s' is a time, so '%.*s' seems to be split in the wrong place; "
                        "give the `separator` of its cells (or give `ids=text` if it is a node)",
                        edge_role_name(end), name, ROW_TEXT(row));
        }
        /* Under a header, a date is a node only because the user said so. */
        bool is_stray_date = !table->has_header && strlen(name) >= 8 && is_date(name) &&
                             (last >= 0 || strchr(name, ':') != NULL);
        if (is_clock || is_stray_date) {
            char roles[OPTION_TEXT_SIZE];
            suggest_roles(row, table, roles);
            return fail(DYNEMB_BAD_DATA,
                        "the %s '%.80s' is a time; give the columns other roles, such as "
                        "`columns=%s` (or give `ids=text` if it is a node)",
                        edge_role_name(end), name, roles);
        }
    }
    return DYNEMB_OK;
}

/* ---- Headers of unknown words ---------------------------------------------------------------- */

static bool is_free(const edge_columns *columns, int32_t column) {
    return edge_columns_role(columns, column) == ROLE_UNKNOWN;
}

/* The first of the free columns that sound most like this end; -1 if none does. */
static int32_t likeliest_end(const table_row *header, const edge_columns *columns,
                             column_role end) {
    int32_t best = -1;
    int32_t best_score = 0;
    for (int32_t column = 0; column < header->count; column++) {
        const char *heading = header->cells[column].bytes;
        bool is_row_id = equal_ignoring_case(heading, "id");
        int32_t score = 2 * heading_hints_end(heading, end);
        score = score > 0 ? score : heading_hints_node(heading) && !is_row_id;
        if (score > best_score && is_free(columns, column)) {
            best = column;
            best_score = score;
        }
    }
    return best;
}

/* The first of the free columns whose heading and first cell are most like a time's; or -1. */
static int32_t likeliest_time_heading(const table_row *header, const edge_columns *columns,
                                      table_reader *table) {
    const table_row *row = first_row(table);
    int32_t best = -1;
    int32_t best_score = 0;
    for (int32_t column = 0; column < header->count; column++) {
        const char *text = row != NULL ? row_cell(row, column).bytes : "";
        double number = 0;
        bool is_unix = number_parse_double(text, &number) && number >= 5 * LEAST_UNIX_TIME &&
                       number < 25 * LEAST_UNIX_TIME;
        int32_t score =
            2 * heading_hints_time(header->cells[column].bytes) + (seems_date(text) ? 3 : is_unix);
        if (score > best_score && header->cells[column].length > 0 && is_free(columns, column)) {
            best = column;
            best_score = score;
        }
    }
    return best;
}

dynemb_status refuse_unknown_ends(const table_row *header, const edge_columns *columns,
                                  table_reader *table, bool holds_pairs) {
    edge_columns likely = *columns;
    char advice[ADVICE_SIZE] = "";
    int length = 0;
    bool lacks_time = !holds_pairs && likely.of[ROLE_TIME] < 0 && likely.of[ROLE_SNAPSHOT] < 0;
    for (column_role role = ROLE_SOURCE; role <= (lacks_time ? ROLE_TIME : ROLE_TARGET); role++) {
        if (likely.of[role] >= 0) {
            continue;
        }
        likely.of[role] = role == ROLE_TIME ? likeliest_time_heading(header, &likely, table)
                                            : likeliest_end(header, &likely, role);
        if (likely.of[role] >= 0) {
            length += snprintf(advice + length, sizeof advice - (size_t)length, "%s`%s=%.200s`",
                               length > 0 ? " and " : ", such as ", edge_role_name(role),
                               header->cells[likely.of[role]].bytes);
        }
    }
    bool is_whole = likely.of[ROLE_SOURCE] >= 0 && likely.of[ROLE_TARGET] >= 0;
    return fail(DYNEMB_BAD_DATA,
                "the header '%.*s' names no %s column; pick the columns by their headings%s (or "
                "give roles by position with `columns`)",
                ROW_TEXT(header), columns->of[ROLE_SOURCE] < 0 ? "source" : "target",
                is_whole ? advice : " with `source` and `target`");
}

dynemb_status refuse_unknown_time(const table_row *header, const edge_columns *columns,
                                  table_reader *table) {
    int32_t best = likeliest_time_heading(header, columns, table);
    char roles[OPTION_TEXT_SIZE];
    edge_columns_list(columns, roles);
    if (best < 0) {
        return fail(DYNEMB_BAD_DATA,
                    "the header '%.*s' has no known time column; give `columns=%s` if the rows "
                    "have no time, or else pick it with `time`",
                    ROW_TEXT(header), roles);
    }
    return fail(DYNEMB_BAD_DATA,
                "the header '%.*s' has no known time column; give `time=%.200s` if that is it, or "
                "`columns=%s` if the rows have no time",
                ROW_TEXT(header), header->cells[best].bytes, roles);
}

dynemb_status refuse_rivals(const table_row *header, int32_t first, int32_t second,
                            column_role role, table_reader *table) {
    const char *name = edge_role_name(role == ROLE_SNAPSHOT ? ROLE_TIME : role);
    const table_row *row = first_row(table);
    const char *headings[2] = {header->cells[first].bytes, header->cells[second].bytes};
    for (int32_t date = 0; role == ROLE_TIME && date < 2; date++) {
        bool are_parts = row != NULL
                             ? is_time_of_day(row_cell(row, date == 0 ? second : first).bytes)
                             : equal_ignoring_case(headings[date], "date") &&
                                   equal_ignoring_case(headings[!date], "time");
        if (are_parts) {
            return fail(DYNEMB_BAD_DATA,
                        "both '%.80s' and '%.80s' could be the time; give `time=%.80s,%.80s` to "
                        "join a date and a time of day, or pick one with `time`",
                        headings[0], headings[1], headings[date], headings[!date]);
        }
    }
    return fail(DYNEMB_BAD_DATA,
                "both '%.80s' and '%.80s' could be the %s; pick one with `%s` or `columns`",
                headings[0], headings[1], name, name);
}
