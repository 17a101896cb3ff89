#include "table/preamble.h"

static bool has_word(const table_row *row, const char *word) {
    for (int32_t column = 0; column < row->count; column++) {
        if (equal_ignoring_case(row->cells[column].bytes, word)) {
            return true;
        }
    }
    return false;
}

/* From the line after the banner and its comments: rows, columns and entries. */
static dynemb_status read_matrix_sizes(table_reader *table) {
    const table_row *row = &table->row;
    table_banner *banner = &table->banner;
    dynemb_status status = DYNEMB_OK;
    bool has_row = false;
    do {
        has_row = table_next(table, &status);
    } while (has_row && row_is_marked(row));
    int64_t *numbers[] = {&banner->sizes[0], &banner->sizes[1], &banner->entries};
    bool has_sizes = has_row && row->count == 3;
    for (int32_t i = 0; has_sizes && i < 3; i++) {
        has_sizes = number_parse_integer(row->cells[i].bytes, numbers[i]) && *numbers[i] >= 0;
    }
    if (status == DYNEMB_OK && !has_sizes) {
        return fail_row(table, row, DYNEMB_BAD_DATA,
                        "a Matrix Market banner must be followed by the numbers of rows, columns "
                        "and entries; if this is a plain table, remove the banner");
    }
    if (status == DYNEMB_OK && (banner->sizes[0] > MAX_NODES || banner->sizes[1] > MAX_NODES)) {
        return fail_row(table, row, DYNEMB_OVER_LIMIT,
                        "the matrix has more nodes than the limit of %d", MAX_NODES);
    }
    banner->is_bipartite = banner->sizes[0] != banner->sizes[1];
    return status;
}

/* `words` is the banner after its marks, such as "MatrixMarket matrix coordinate real general". */
static dynemb_status read_matrix_banner(table_reader *table, text_cursor words) {
    const table_row *row = &table->ahead;
    (void)row_split(&table->ahead, &words, " ");
    if (has_word(row, "array") || has_word(row, "complex")) {
        return fail_row(table, row, DYNEMB_BAD_DATA,
                        "this Matrix Market file is dense or complex; write its real part in the "
                        "coordinate format, as scipy.io.mmwrite does for a sparse matrix");
    }
    table->banner = (table_banner){.is_matrix = true,
                                   .has_values = !has_word(row, "pattern"),
                                   .is_symmetric = has_word(row, "symmetric")};
    table->input.cursor = words;
    return read_matrix_sizes(table);
}

static dynemb_status read_banner(table_reader *table) {
    text_cursor words = table->input.cursor;
    (void)take_word(&words.next, BYTE_ORDER_MARK);
    for (; *words.next == '\n' || *words.next == '\r'; words.next++) {
        words.line += *words.next == '\n';
    }
    if (*words.next != '%') {
        return DYNEMB_OK;
    }
    words.next += strspn(words.next, "% ");
    const char *rest = words.next;
    if (take_word(&rest, "MatrixMarket")) {
        return read_matrix_banner(table, words);
    }
    table->banner.is_bipartite = take_word(&rest, "bip") && !is_letter(*rest);
    return DYNEMB_OK;
}

static void skip_excel_hint(table_reader *table) {
    text_cursor cursor = table->input.cursor;
    if (table_preview(table, &cursor)) {
        const char *rest = table->ahead.cells[0].bytes;
        if (take_word(&rest, "sep=") && strlen(rest) <= 1 && table->ahead.count == 1) {
            table->input.cursor = cursor;
        }
    }
}

dynemb_status preamble_read(table_reader *table) {
    dynemb_status status = read_banner(table);
    if (status == DYNEMB_OK) {
        status = table_skip_blank_rows(table);
    }
    if (status == DYNEMB_OK) {
        skip_excel_hint(table);
    }
    return status;
}
