#include "text/spellings.h"

#include "base/ascii.h"
#include "base/integers.h"
#include "text/number.h"

#include <string.h>

enum { LONGEST_NUMBER = 64 };

static size_t digit_run(const char *text) {
    size_t count = 0;
    while (is_digit(text[count])) {
        count++;
    }
    return count;
}

/* The other decimal mark, an apostrophe, or a plain, no-break or narrow space. */
static bool take_thousands_mark(const char **cursor, convention mark) {
    return take_word(cursor, mark == DECIMAL_POINT ? "," : ".") || take_word(cursor, "'") ||
           take_word(cursor, " ") || take_word(cursor, "\xc2\xa0") ||
           take_word(cursor, "\xe2\x80\xaf");
}

bool parse_spelled_number(const char *text, convention mark, double *value) {
    if (mark == DECIMAL_POINT && number_parse_double(text, value)) {
        return true;
    }
    if (strlen(text) >= LONGEST_NUMBER) {
        return false;
    }
    char plain[LONGEST_NUMBER];
    size_t sign = *text == '-' || *text == '+';
    size_t leading = digit_run(text + sign);
    bool may_be_grouped = leading >= 1 && leading <= 3 && text[sign] != '0';
    char *end = mempcpy(plain, text, sign + leading);
    for (text += sign + leading; may_be_grouped && take_thousands_mark(&text, mark); text += 3) {
        if (digit_run(text) != 3) {
            return false;
        }
        end = mempcpy(end, text, 3);
    }
    memcpy(end, text, strlen(text) + 1);
    if (mark == DECIMAL_COMMA && *end == '.') {
        return false;
    }
    if (mark == DECIMAL_COMMA && *end == ',') {
        *end = '.';
    }
    return number_parse_double(plain, value);
}

/* The position from 1 of the name that comes next, whole or cut to 3 letters or more; else 0. */
static int32_t take_name(const char **cursor, const char *const *names, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        size_t length = 0;
        while (names[i][length] != '\0' && lower_case((*cursor)[length]) == names[i][length]) {
            length++;
        }
        if (length >= 3) {
            *cursor += length;
            return i + 1;
        }
    }
    return 0;
}

typedef enum { PART_NONE, PART_YEAR, PART_MONTH_NAME, PART_NUMBER } part_kind;

/* One of a date's three parts, after any punctuation. */
static part_kind take_part(const char **cursor, int32_t *value) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    *cursor += strspn(*cursor, "/.-, ");
    size_t digits = digit_run(*cursor);
    if (digits == 0) {
        *value = take_name(cursor, months, COUNT_OF(months));
        return *value > 0 ? PART_MONTH_NAME : PART_NONE;
    }
    if (digits == 3 || digits > 4) {
        return PART_NONE;
    }
    for (*value = 0; is_digit(**cursor); ++*cursor) {
        *value = 10 * *value + (**cursor - '0');
    }
    return digits == 4 ? PART_YEAR : PART_NUMBER;
}

bool parse_spelled_date(const char *text, convention order, instant *when) {
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    if (instant_parse(text, when)) {
        return true;
    }
    (void)take_name(&text, weekdays, COUNT_OF(weekdays));
    int32_t values[3] = {0};
    part_kind kinds[3];
    for (int32_t i = 0; i < 3; i++) {
        kinds[i] = take_part(&text, &values[i]);
    }
    int32_t year = kinds[0] == PART_YEAR ? 0 : 2;
    bool month_leads =
        kinds[0] == PART_MONTH_NAME || (order == MONTH_FIRST && kinds[1] != PART_MONTH_NAME);
    int32_t month = year == 2 && month_leads ? 0 : 1;
    int32_t day = 3 - year - month;
    return kinds[year] == PART_YEAR && kinds[day] == PART_NUMBER &&
           (kinds[month] == PART_NUMBER || kinds[month] == PART_MONTH_NAME) &&
           date_at_time((civil_date){values[year], values[month], values[day]},
                        text + (*text == ','), when);
}
