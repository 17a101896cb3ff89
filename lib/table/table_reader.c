#include "table/table_reader.h"

#include "base/integers.h"

void table_place_message(const table_reader *table, int64_t line) {
    error_message("%s, line %lld: %s", table->input.name, (long long)line, dynemb_last_error());
}

static dynemb_status explain_fault(const table_row *row, split_result result) {
    switch (result) {
    case SPLIT_NUL:
        return fail(DYNEMB_BAD_DATA,
                    "there is a NUL byte, so this is not plain text; save the table as UTF-8 CSV");
    case SPLIT_OPEN_QUOTE:
        return fail(DYNEMB_BAD_DATA, "a quote in '%.*s' is never closed; close or remove it",
                    ROW_TEXT(row));
    case SPLIT_TEXT_AFTER_QUOTE:
        return fail(DYNEMB_BAD_DATA,
                    "text follows a closing quote in '%.*s'; quote the whole cell, and double "
                    "each quote inside it",
                    ROW_TEXT(row));
    case SPLIT_TOO_WIDE:
        return fail(DYNEMB_OVER_LIMIT, "the row has more columns than the limit of %d",
                    MAX_COLUMNS);
    default:
        return fail(DYNEMB_OVER_LIMIT,
                    "the row '%.40s...' is longer than the limit of %d bytes; check the line ends",
                    row->raw.bytes, MAX_LINE_BYTES);
    }
}

/* Whether a row that ended at `cursor` may go on past the window. */
static bool may_be_cut(const input_file *input, text_cursor cursor) {
    return cursor.next == cursor.end && !input->is_exhausted;
}

/* Splits the row at the input's cursor, which it leaves there, and gives the place after the row.
 * False at the end, and on a failure to read. */
static inline bool split_whole_row(table_reader *table, text_cursor *after, split_result *result,
                                   dynemb_status *status) {
    input_file *input = &table->input;
    while (input->cursor.next < input->cursor.end || !input->is_exhausted) {
        *after = input->cursor;
        *result = row_split(&table->row, after, table->separator);
        if (table->row.raw.length > MAX_LINE_BYTES) {
            *result = *result == SPLIT_DONE ? SPLIT_TOO_LONG : *result;
            return true;
        }
        if (!may_be_cut(input, *after)) {
            return true;
        }
        *status = input_file_refill(input);
        if (*status != DYNEMB_OK) {
            return false;
        }
    }
    return false;
}

dynemb_status table_skip_blank_rows(table_reader *table) {
    dynemb_status status = DYNEMB_OK;
    text_cursor after;
    split_result result = SPLIT_DONE;
    while (split_whole_row(table, &after, &result, &status) && result == SPLIT_DONE &&
           table->row.count == 0) {
        table->input.cursor = after;
    }
    return status == DYNEMB_OK ? input_file_refill(&table->input) : status;
}

bool table_next(table_reader *table, dynemb_status *status) {
    const table_row *row = &table->row;
    text_cursor after;
    split_result result = SPLIT_DONE;
    while (split_whole_row(table, &after, &result, status)) {
        if (result != SPLIT_DONE) {
            *status = table_locate(table, explain_fault(row, result));
            return false;
        }
        table->input.cursor = after;
        if (row->count > 0 && !(table->may_repeat_header && rows_are_equal(row, &table->top))) {
            return true;
        }
    }
    return false;
}

bool table_preview(table_reader *table, text_cursor *cursor) {
    while (cursor->next < cursor->end) {
        split_result result = row_split(&table->ahead, cursor, table->separator);
        if (result == SPLIT_NUL || may_be_cut(&table->input, *cursor)) {
            return false;
        }
        if (result == SPLIT_DONE && table->ahead.count > 0) {
            return true;
        }
    }
    return false;
}

dynemb_status table_check_width(const table_reader *table) {
    const table_row *top = &table->top;
    int32_t width = table_width(table);
    if (table->row.count <= width) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_DATA,
                "'%.*s' has %d cells, but line %lld has %d; put quotes around any cell that holds "
                "the separator",
                ROW_TEXT(&table->row), table->row.count, (long long)top->line, width);
}

const char *unusual_separator(const char *text) {
    static const char *const marks[] = {"|||", "||", "::", "->", "=>", "|", "~", "^", ":"};
    for (int32_t i = 0; i < COUNT_OF(marks); i++) {
        if (strstr(text, marks[i]) != NULL) {
            return marks[i];
        }
    }
    return NULL;
}

dynemb_status table_refuse_lone_cell(const table_reader *table) {
    const char *mark = unusual_separator(row_cell(&table->row, 0).bytes);
    if (mark != NULL && table->top.count < 2) {
        return fail(DYNEMB_BAD_DATA, "'%.*s' has only one cell; give `separator=%s`",
                    ROW_TEXT(&table->row), mark);
    }
    return fail(DYNEMB_BAD_DATA,
                "'%.*s' has only one cell; separate the cells of every row alike, by commas, "
                "tabs, semicolons, spaces or a `separator` that you give, or open the line with "
                "'# ' if it is a comment",
                ROW_TEXT(&table->row));
}

void table_close(table_reader *table) {
    input_file_close(&table->input);
    pool_release(&table->pool);
}
