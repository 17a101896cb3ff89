#include "table/plain_rows.h"

/* Text is read eight bytes at a time, with the first in the lowest bits. The window has room after
 * its end for that, and ends in a NUL, which stops every scan. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words of text are little-endian");
enum { WORD_BYTES = 8 };
#define EACH_BYTE(value) (0x0101010101010101ULL * (uint8_t)(value))

static inline uint64_t word_at(const char *text) {
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    return word;
}

/* The high bit of the first byte below `limit`, and perhaps those of later bytes. */
static inline uint64_t bytes_below(uint64_t word, uint8_t limit) {
    return (word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80);
}

/* The first separator or control character. */
static inline const char *end_of_cell(const char *text, char separator) {
    for (;; text += WORD_BYTES) {
        uint64_t word = word_at(text);
        uint64_t stops = bytes_below(word, ' ') | bytes_below(word ^ EACH_BYTE(separator), 1);
        if (stops != 0) {
            return text + __builtin_ctzll(stops) / 8;
        }
    }
}

/* The number that 1 to 8 digits spell; -1 if they are not all digits. Pairs, fours and eights are
 * joined by one multiplication each (Lemire, "Number parsing at a gigabyte per second", 2021). */
static inline int64_t short_number(const char *text, int64_t length) {
    uint64_t digits = (word_at(text) ^ EACH_BYTE('0')) << 8 * (WORD_BYTES - length);
    if (((digits | (digits + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80)) != 0) {
        return -1;
    }
    digits = (digits * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffULL;
    digits = (digits * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffULL;
    return (int64_t)(digits * (1 + (10000ULL << 32)) >> 32);
}

/* The same for up to 15 digits, which a double holds exactly. */
static inline int64_t whole_number(node_name cell) {
    if (cell.length <= WORD_BYTES || cell.length >= 2 * WORD_BYTES) {
        return cell.length <= WORD_BYTES ? short_number(cell.bytes, cell.length) : -1;
    }
    int64_t high = short_number(cell.bytes, cell.length - WORD_BYTES);
    int64_t low = short_number(cell.bytes + cell.length - WORD_BYTES, WORD_BYTES);
    return (high | low) >= 0 ? 100000000 * high + low : -1;
}

/* Splits the row at `text`, and returns where its line end is; NULL if it is not plain. */
static inline const char *split_plain(const char *text, char separator, int32_t width,
                                      node_name *cells) {
    for (int32_t column = 0;; column++) {
        const char *end = end_of_cell(text, separator);
        /* Quotes, the formula guard, padding, and a row that ends in an empty cell. */
        bool is_odd = end > text ? *text == '"' || *text == '\'' || *text == ' ' || end[-1] == ' '
                                 : separator == ' ' || column + 1 == width;
        cells[column] = (node_name){text, end - text};
        if (is_odd || (*end == separator) != (column + 1 < width)) {
            return NULL;
        }
        if (column + 1 == width) {
            return end;
        }
        text = end + 1;
    }
}

static inline edge_end end_in(node_name cell) {
    bool may_be_id = cell.bytes[0] != '0' || cell.length == 1;
    return (edge_end){may_be_id ? whole_number(cell) : NO_ID, cell};
}

static bool copy_cell(node_name cell, char text[TIME_TEXT_SIZE]) {
    if (cell.length >= TIME_TEXT_SIZE) {
        return false;
    }
    memcpy(text, cell.bytes, (size_t)cell.length);
    text[cell.length] = '\0';
    return true;
}

static inline bool read_number(node_name cell, bool may_have_point, double *value) {
    char text[TIME_TEXT_SIZE];
    int64_t whole = cell.length > 0 ? whole_number(cell) : -1;
    *value = (double)whole;
    return whole >= 0 ||
           (may_have_point && copy_cell(cell, text) && number_parse_double(text, value));
}

static inline bool read_values(const node_name *cells, const int32_t *column,
                               const cell_style *style, instant *time, double *weight) {
    char text[TIME_TEXT_SIZE];
    bool has_point = style->decimal_mark == DECIMAL_POINT;
    bool is_read = true;
    if (column[ROLE_TIME] >= 0) {
        node_name cell = cells[column[ROLE_TIME]];
        is_read = style->has_dates ? copy_cell(cell, text) && instant_parse(text, time)
                                   : read_number(cell, has_point, &time->seconds);
    } else if (column[ROLE_SNAPSHOT] >= 0) {
        is_read = read_number(cells[column[ROLE_SNAPSHOT]], false, &time->seconds);
    }
    return is_read &&
           (column[ROLE_WEIGHT] < 0 || read_number(cells[column[ROLE_WEIGHT]], has_point, weight));
}

/* A comment, a byte order mark, or the header again. */
static inline bool may_be_no_data(const table_reader *table, const char *start, int64_t length) {
    return *start == '#' || *start == '%' || *start == BYTE_ORDER_MARK[0] ||
           (table->may_repeat_header && length == table->top.raw.length &&
            memcmp(start, table->top.raw.bytes, (size_t)length) == 0);
}

dynemb_status plain_rows_feed(table_reader *table, const edge_columns *columns, int32_t width,
                              edge_feed *feed, int64_t *count) {
    const char separator = table->separator[0];
    const int32_t *column = columns->of;
    text_cursor cursor = table->input.cursor;
    dynemb_status status = DYNEMB_OK;
    bool is_plain_table = table->separator[1] == '\0' && width >= columns->needed &&
                          width <= MAX_PLAIN_COLUMNS && columns->time_parts <= 1 &&
                          feed->style.time_format == NULL;
    while (is_plain_table && status == DYNEMB_OK) {
        node_name cells[MAX_PLAIN_COLUMNS];
        instant time = {0};
        double weight = 1;
        const char *end = split_plain(cursor.next, separator, width, cells);
        if (end == NULL || end[*end == '\r'] != '\n' || end - cursor.next > MAX_LINE_BYTES ||
            may_be_no_data(table, cursor.next, end - cursor.next) ||
            cells[column[ROLE_SOURCE]].length == 0 || cells[column[ROLE_TARGET]].length == 0 ||
            !read_values(cells, column, &feed->style, &time, &weight)) {
            break;
        }
        edge_end ends[2] = {end_in(cells[column[ROLE_SOURCE]]), end_in(cells[column[ROLE_TARGET]])};
        status = edge_feed_add(feed, ends, &time, weight, cursor.line);
        cursor.next = end + 1 + (*end == '\r');
        cursor.line++;
    }
    *count = cursor.line - table->input.cursor.line;
    table->input.cursor = cursor;
    return status == DYNEMB_OK ? DYNEMB_OK : edge_feed_locate(feed, status, cursor.line - 1);
}
