#include "table/frame.h"

#include <stdio.h>
#include <stdlib.h>

/* What pandas calls an index once it has become a column. In a file, it has no heading. */
static bool is_index_heading(const char *heading) {
    return strcmp(heading, "Unnamed: 0") == 0 || take_word(&heading, "__index_level_");
}

dynemb_status frame_header(table_row *top, int32_t count, const char *const *headings,
                           char shown[SHOWN_HEADER_BYTES]) {
    *top = (table_row){.count = count, .written = count};
    if (name_list_check((name_list){.texts = headings}, count) != DYNEMB_OK) {
        return DYNEMB_BAD_ARGUMENT;
    }
    top->cells = memory_zeroed(count, sizeof *top->cells);
    if (top->cells == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    shown[0] = '\0';
    for (int32_t column = 0, length = 0; column < count; column++) {
        const char *heading = headings != NULL ? headings[column] : "_";
        top->cells[column] = node_name_of(is_index_heading(heading) ? "" : heading);
        if (length < SHOWN_HEADER_BYTES) {
            length += snprintf(shown + length, (size_t)(SHOWN_HEADER_BYTES - length), "%s%s",
                               column > 0 ? "," : "", heading);
        }
    }
    top->raw = node_name_of(shown);
    return DYNEMB_OK;
}

dynemb_status frame_find_columns(edge_feed *feed, int32_t count, const char *const *headings,
                                 edge_columns *columns) {
    table_row top;
    char shown[SHOWN_HEADER_BYTES];
    column_rules rules = edge_feed_rules(feed, NULL);
    dynemb_status status = frame_header(&top, count, headings, shown);
    if (status == DYNEMB_OK) {
        status = edge_columns_find(columns, &rules, &top, headings != NULL);
    }
    if (status == DYNEMB_OK && count < columns->needed) {
        status =
            fail(DYNEMB_BAD_DATA, "the table needs %d columns, and has %d", columns->needed, count);
    }
    if (status == DYNEMB_OK) {
        edge_feed_note_columns(feed, columns, headings != NULL ? &top : NULL, count);
    }
    free(top.cells);
    return status;
}

bool frame_value_is_missing(const frame_value *value) {
    return value->kind == VALUE_MISSING || (value->kind == VALUE_TEXT && value->text.length == 0) ||
           (value->kind >= VALUE_NUMBER && isnan(value->number));
}

dynemb_status frame_name(const frame_value *value, const char *role, char digits[NUMBER_TEXT_SIZE],
                         edge_end *end) {
    *end = (edge_end){NO_ID, {"", 0}};
    if (frame_value_is_missing(value)) {
        return DYNEMB_OK;
    }
    if (value->kind == VALUE_TEXT) {
        *end = end_of_text(value->text);
    } else if (value->kind == VALUE_HUGE) {
        end->name = (node_name){
            digits, snprintf(digits, NUMBER_TEXT_SIZE, "%llu", (unsigned long long)value->huge)};
    } else if (value->kind > VALUE_NUMBER) {
        return fail(DYNEMB_BAD_DATA, "the %s is a time; pick the column that holds the names",
                    role);
    } else if (value->kind == VALUE_INTEGER || is_exact_integer(value->number)) {
        int64_t id = value->kind == VALUE_INTEGER ? value->integer : (int64_t)value->number;
        *end = id >= 0 ? (edge_end){.id = id}
                       : (edge_end){NO_ID, {digits, number_format_integer(digits, id)}};
    } else {
        number_format_double(digits, value->number);
        return fail(DYNEMB_BAD_DATA,
                    "the %s %s is not an exact integer; give names as integers or strings", role,
                    digits);
    }
    return DYNEMB_OK;
}

/* ---- Values as the text of a cell ------------------------------------------------------------ */

static node_name value_text(const frame_value *value, char text[DATE_TEXT_SIZE]) {
    if (frame_value_is_missing(value) || value->kind == VALUE_TEXT) {
        return frame_value_is_missing(value) ? node_name_of("") : value->text;
    }
    if (value->kind == VALUE_INTEGER) {
        number_format_integer(text, value->integer);
    } else if (value->kind == VALUE_TIME_OF_DAY && value->number >= 0 &&
               value->number < SECONDS_PER_DAY) {
        /* What stands between the T and the Z of that time on some day. */
        const char *clock = strchr(date_format(text, value->number), 'T');
        return clock != NULL ? (node_name){clock + 1, (int64_t)strlen(clock) - 2}
                             : node_name_of("00:00:00");
    } else if (value->kind == VALUE_DATE || value->kind == VALUE_ZONED_DATE) {
        date_format(text, value->number + value->offset);
    } else {
        number_format_double(text, value->kind == VALUE_HUGE ? (double)value->huge : value->number);
    }
    return node_name_of(text);
}

static const char *row_text(const frame *table, const int32_t *columns, int32_t parts, int64_t row,
                            char joined[TIME_TEXT_SIZE]) {
    joined[0] = '\0';
    for (int32_t part = 0; part < parts; part++) {
        frame_value value;
        char text[DATE_TEXT_SIZE];
        table->read(table, columns[part], row, 1, &value);
        join_part(joined, value_text(&value, text));
    }
    return joined;
}

static dynemb_status visit_rows_below(const column_cell *cell, text_visitor visit, void *context) {
    const frame *table = cell->table;
    char text[TIME_TEXT_SIZE];
    for (int64_t row = cell->row + 1;
         row < table->rows &&
         visit(context, row_text(table, cell->columns, cell->parts, row, text));
         row++) {
    }
    return DYNEMB_OK;
}

column_cell frame_cell(const frame *table, const int32_t *columns, int32_t parts, int64_t row,
                       char text[TIME_TEXT_SIZE]) {
    return (column_cell){row_text(table, columns, parts, row, text),
                         visit_rows_below,
                         (void *)table,
                         columns,
                         parts,
                         row};
}

dynemb_status refuse_missing_value(const char *what) {
    return fail(DYNEMB_BAD_DATA, "the %s is missing; fill it in or drop the row", what);
}

dynemb_status frame_number(const frame *table, int32_t column, int64_t row,
                           const frame_value *value, const char *what, cell_style *style,
                           double *number) {
    if (frame_value_is_missing(value)) {
        return refuse_missing_value(what);
    }
    if (value->kind == VALUE_INTEGER || value->kind == VALUE_NUMBER) {
        *number = frame_value_number(value);
        return DYNEMB_OK;
    }
    char text[TIME_TEXT_SIZE];
    column_cell cell = frame_cell(table, &column, 1, row, text);
    return cell_number(&cell, what, style, number);
}
