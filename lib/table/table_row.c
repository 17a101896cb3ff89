#include "table/table_row.h"

enum { LINE_END = 1, SPACE = 2, TAB = 4, BLANK = SPACE | TAB };

static const uint8_t classes[256] = {
    ['\0'] = LINE_END, ['\n'] = LINE_END, ['\r'] = LINE_END, [' '] = SPACE, ['\t'] = TAB};

static inline bool is_in(char character, int32_t wanted) {
    return (classes[(uint8_t)character] & wanted) != 0;
}

static inline const char *skip(const char *text, int32_t wanted) {
    while (is_in(*text, wanted)) {
        text++;
    }
    return text;
}

table_row row_take(memory_pool *pool) {
    /* Each cell's terminator takes the place of a separator. */
    return (table_row){.cells = pool_take(pool, MAX_COLUMNS, sizeof(table_cell)),
                       .text = pool_take(pool, INPUT_WINDOW_BYTES + 1, 1),
                       .raw = {"", 0}};
}

bool opens_comment(const char *text) {
    const char *after = text;
    while (*after == '#' || *after == '%') {
        after++;
    }
    return after > text && is_in(*after, SPACE | LINE_END);
}

/* A row's text on its way into cells. */
typedef struct {
    const char *in;
    char *out;
    int64_t line_breaks; /* within quotes */
} transfer;

/* From the opening quote to past the closing one; false if there is none. */
static bool copy_quoted(transfer *at) {
    for (at->in++; *at->in != '\0'; *at->out++ = *at->in++) {
        if (*at->in == '"' && *++at->in != '"') {
            return true;
        }
        at->line_breaks += *at->in == '\n' || (*at->in == '\r' && at->in[1] != '\n');
    }
    return false;
}

/* The length of the separator that `text` opens with; else 0. */
static inline int64_t separator_length(const char *text, const char *separator) {
    if (is_spaces(separator)) {
        return is_in(*text, BLANK);
    }
    int64_t length = 0;
    while (separator[length] != '\0' && text[length] == separator[length]) {
        length++;
    }
    return separator[length] == '\0' ? length : 0;
}

static inline void copy_plain(transfer *at, const char *separator, int32_t padding) {
    const char *start = at->out;
    const char first = separator[0];
    int32_t stops = LINE_END | (is_spaces(separator) ? BLANK : 0);
    for (char character = *at->in;
         !is_in(character, stops) && (character != first || !separator_length(at->in, separator));
         character = *++at->in) {
        *at->out++ = character;
    }
    while (at->out > start && is_in(at->out[-1], padding)) {
        at->out--;
    }
}

static inline split_result split_cells(table_row *row, transfer *at, const char *separator) {
    /* What opens a separator is not skipped, unless runs of it count as one. */
    int32_t trailing = is_spaces(separator) ? 0 : BLANK & ~classes[(uint8_t)separator[0]];
    int32_t padding = is_spaces(separator) ? BLANK : trailing;
    while (row->written < MAX_COLUMNS) {
        const char *start = at->out;
        at->in = skip(at->in, padding);
        if (*at->in != '"') {
            copy_plain(at, separator, padding);
        } else if (copy_quoted(at)) {
            at->in = skip(at->in, trailing);
        } else {
            return SPLIT_OPEN_QUOTE;
        }
        row->cells[row->written++] = (table_cell){start, at->out - start};
        row->count = at->out > start ? row->written : row->count;
        *at->out++ = '\0';
        int64_t length = separator_length(at->in, separator);
        if (length == 0) {
            return is_in(*at->in, LINE_END) ? SPLIT_DONE : SPLIT_TEXT_AFTER_QUOTE;
        }
        at->in += length;
    }
    return SPLIT_TOO_WIDE;
}

split_result row_split(table_row *row, text_cursor *cursor, const char *separator) {
    /* Files that were joined together have a byte order mark at the start of each. */
    bool has_mark = strncmp(cursor->next, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
    const char *start = cursor->next + (has_mark ? strlen(BYTE_ORDER_MARK) : 0);
    transfer at = {start, row->text, 0};
    row->count = 0;
    row->written = 0;
    split_result result =
        opens_comment(skip(start, SPACE)) ? SPLIT_DONE : split_cells(row, &at, separator);
    const char *end = at.in;
    while (!is_in(*end, LINE_END)) {
        end++;
    }
    row->raw = (table_cell){start, end - start};
    row->line = cursor->line;
    cursor->line += 1 + at.line_breaks;
    cursor->next = end + (end < cursor->end) + (end[0] == '\r' && end[1] == '\n');
    return *end == '\0' && end < cursor->end ? SPLIT_NUL : result;
}
