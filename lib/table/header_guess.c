#include "table/header_guess.h"

#include "base/integers.h"
#include "table/header_words.h"

/* One bit of a mask for each. */
enum { JUDGED_COLUMNS = 32 };

typedef struct {
    bool has_rows;
    bool has_value_column;  /* one column holds numbers or dates in every row */
    bool has_top_name;      /* a cell of the top row comes again */
    bool has_heading_words; /* such as "user7" */
    bool has_stem;          /* a cell starts with the top row's twin stem, which may be empty */
} evidence;

/* The length of the stem of a pair such as "gene_a", "gene_b" or "id1", "id2"; else 0. */
static size_t twin_stem(const table_row *row) {
    table_cell first = row_cell(row, 0);
    table_cell second = row_cell(row, 1);
    if (first.length < 3 || first.length != second.length) {
        return 0;
    }
    size_t stem = (size_t)first.length - 1;
    bool are_twins = memcmp(first.bytes, second.bytes, stem) == 0 &&
                     strchr("1aA", first.bytes[stem]) != NULL &&
                     second.bytes[stem] == first.bytes[stem] + 1;
    return are_twins ? stem : 0;
}

static bool has_name(const table_row *row, const char *name) {
    return strcmp(row_cell(row, 0).bytes, name) == 0 || strcmp(row_cell(row, 1).bytes, name) == 0;
}

static evidence gather_evidence(table_reader *table, text_cursor cursor) {
    const table_row *top = &table->top;
    const table_row *row = &table->ahead;
    size_t stem = twin_stem(top);
    evidence found = {0};
    uint32_t value_columns = UINT32_MAX;
    for (int32_t i = 0; i < SAMPLE_ROWS && table_preview(table, &cursor); i++) {
        if (row_is_marked(row) || rows_are_equal(row, top)) {
            continue;
        }
        uint32_t values = 0;
        for (int32_t column = 0; column < min32(row->count, JUDGED_COLUMNS); column++) {
            const char *cell = row->cells[column].bytes;
            values |= (uint32_t)(row_cell(top, column).length > 0 && looks_like_value(cell))
                      << column;
            found.has_top_name |= *cell != '\0' && has_name(top, cell);
            found.has_heading_words |= column < 2 && is_heading_word(cell);
            found.has_stem |= strncmp(cell, top->cells[0].bytes, stem) == 0;
        }
        value_columns &= values;
        found.has_rows = true;
        found.has_value_column = value_columns != 0;
    }
    return found;
}

header_guess guess_header(table_reader *table, text_cursor below) {
    const table_row *top = &table->top;
    if (count_values(top) > 0) {
        return GUESS_DATA;
    }
    evidence rows = gather_evidence(table, below);
    if (!rows.has_rows || rows.has_top_name) {
        return GUESS_DATA;
    }
    bool all_heading_words = true;
    bool all_plain_words = true;
    for (int32_t column = 0; column < top->count; column++) {
        const char *cell = top->cells[column].bytes;
        bool is_heading = is_heading_word(cell);
        all_heading_words &= is_heading;
        all_plain_words &= is_heading || strpbrk(cell, "0123456789") == NULL;
    }
    if (rows.has_value_column) {
        /* Two unknown words above numbers may still be two nodes. */
        return all_heading_words || (all_plain_words && top->count > 2) ? GUESS_HEADER
                                                                        : GUESS_DOUBT;
    }
    return (all_heading_words && !rows.has_heading_words) || !rows.has_stem ? GUESS_DOUBT
                                                                            : GUESS_DATA;
}
