#include "text/time_format.h"

#include "base/ascii.h"
#include "base/integers.h"
#include "text/c_locale.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { TM_FIRST_YEAR = 1900, EARLIEST_YEAR = 1000 };

/* The first field whose letter is among `letters`, or NULL. */
static const char *find_field(const char *format, const char *letters) {
    for (const char *field = strchr(format, '%'); field != NULL; field = strchr(field, '%')) {
        const char *letter = field + 1 + strspn(field + 1, "_-0^#EO");
        if (*letter == '\0') {
            break;
        }
        if (strchr(letters, *letter) != NULL) {
            return field;
        }
        field = letter + 1;
    }
    return NULL;
}

bool time_format_is_usable(const char *format) {
    return find_field(format, "YyFDcx") != NULL && find_field(format, "sGgVUW") == NULL;
}

static void cut_out(char *text, size_t length) {
    memmove(text, text + length, strlen(text + length) + 1);
}

/* Reads the %f or %Z at `field`, and cuts it out of both the format and the text. What stands
 * before it says where it is. */
static bool take_own_field(char *format, char *field, char *text, double *fraction, char *zone) {
    struct tm parts = {0};
    *field = '\0';
    char *value = strptime(text, format, &parts);
    *field = '%';
    size_t length = 0;
    if (value != NULL && field[1] == 'f') {
        length = strspn(value, "0123456789");
        for (size_t i = length; i > 0; i--) {
            *fraction = (*fraction + (value[i - 1] - '0')) / 10;
        }
    } else if (value != NULL && field[1] == 'Z') {
        for (; is_letter(value[length]) && length < ZONE_NAME_SIZE - 1; length++) {
            zone[length] = value[length];
        }
        zone[length] = '\0';
    }
    if (length == 0) {
        return false;
    }
    cut_out(value, length);
    cut_out(field, 2);
    return true;
}

static bool read_parts(char *format, char *text, struct tm *parts, double *fraction, char *zone) {
    for (const char *field = NULL; (field = find_field(format, "fZ")) != NULL;) {
        if (!take_own_field(format, format + (field - format), text, fraction, zone)) {
            return false;
        }
    }
    const char *rest = strptime(text, format, parts);
    return rest != NULL && *rest == '\0';
}

bool time_format_parse(const char *format, const char *text, instant *when,
                       char zone[ZONE_NAME_SIZE]) {
    char own_format[TIME_TEXT_SIZE];
    char own_text[TIME_TEXT_SIZE];
    if (memccpy(own_format, format, '\0', TIME_TEXT_SIZE) == NULL ||
        memccpy(own_text, text, '\0', TIME_TEXT_SIZE) == NULL) {
        return false;
    }
    struct tm parts = {.tm_mday = 1};
    double fraction = 0;
    zone[0] = '\0';
    locale_t previous = enter_c_locale();
    bool fits = read_parts(own_format, own_text, &parts, &fraction, zone);
    leave_c_locale(previous);
    civil_date date = {TM_FIRST_YEAR + parts.tm_year, parts.tm_mon + 1, parts.tm_mday};
    if (!fits || date.year < EARLIEST_YEAR || !date_exists(date) ||
        parts.tm_gmtoff <= -SECONDS_PER_DAY || parts.tm_gmtoff >= SECONDS_PER_DAY) {
        return false;
    }
    int64_t whole = date_to_days(date) * SECONDS_PER_DAY + 3600 * parts.tm_hour +
                    60 * parts.tm_min + parts.tm_sec - parts.tm_gmtoff;
    *when = (instant){(double)whole + fraction, (int32_t)parts.tm_gmtoff,
                      find_field(format, "z") != NULL};
    return true;
}

/* Without the letter for standard, daylight or summer time: EST and EDT give ET, and CEST CET. */
static void zone_stem(const char *name, char stem[ZONE_NAME_SIZE]) {
    (void)snprintf(stem, ZONE_NAME_SIZE, "%s", strcmp(name, "BST") == 0 ? "GMT" : name);
    size_t length = strlen(stem);
    if (length >= 3 && strchr("SD", stem[length - 2]) != NULL) {
        cut_out(stem + length - 2, 1);
    }
}

bool zone_names_agree(const char *first, const char *second) {
    if (strcmp(first, second) == 0) {
        return true;
    }
    char stems[2][ZONE_NAME_SIZE];
    zone_stem(first, stems[0]);
    zone_stem(second, stems[1]);
    return strcmp(stems[0], stems[1]) == 0;
}

bool time_format_candidate(int32_t index, char format[TIME_TEXT_SIZE]) {
    static const char *const dates[] = {
        "%Y-%m-%d",  "%Y/%m/%d",     "%Y %m %d", "%Y:%m:%d", "%Y_%m_%d", "%m/%d/%Y", "%d/%m/%Y",
        "%d.%m.%Y",  "%d-%m-%Y",     "%m-%d-%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%y",
        "%m-%d-%y",  "%y-%m-%d",     "%d-%b-%y", "%d-%b-%Y", "%d/%b/%Y", "%d%b%Y",   "%d %b %Y",
        "%b %d, %Y", "%a, %d %b %Y", "%a %b %d", "%b %Y",    "%m/%Y",    "%Y%m%d"};
    static const char *const clocks[] = {"",          " %H:%M",       " %H:%M:%S", " %H:%M:%S.%f",
                                         " %I:%M %p", " %I:%M:%S %p", "T%H:%M:%S", "T%H:%M:%S.%f",
                                         ":%H:%M:%S", " %H.%M.%S",    "_%H%M%S",   " %H"};
    static const char *const endings[] = {"", " %z", " %Z", " %z (%Z)", " %Y", " %z %Y", " %Z %Y"};
    int32_t clock = index / COUNT_OF(dates) % COUNT_OF(clocks);
    int32_t ending = index / COUNT_OF(dates) / COUNT_OF(clocks);
    if (ending >= COUNT_OF(endings)) {
        return false;
    }
    const char *date = dates[index % COUNT_OF(dates)];
    /* A year ends only a format that lacks one. The empty format fits nothing. */
    bool has_one_year = time_format_is_usable(date) != time_format_is_usable(endings[ending]);
    (void)snprintf(format, TIME_TEXT_SIZE, "%s%s%s", date, clocks[clock], endings[ending]);
    format[0] = (char)(has_one_year ? format[0] : '\0');
    return true;
}

const char *time_format_of_digits(double number) {
    enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };
    static const struct {
        int32_t lowest, highest;
        const char *format;
    } fields[] = {{1, 12, "%Y%m"},
                  {1, 31, "%Y%m%d"},
                  {0, 23, "%Y%m%d%H"},
                  {0, 59, "%Y%m%d%H%M"},
                  {0, 59, "%Y%m%d%H%M%S"}};
    if (!(number > 0 && number < 1e14) || number != floor(number)) {
        return NULL;
    }
    int32_t pairs[COUNT_OF(fields) + 2]; /* of digits after the year, last first */
    int32_t count = 0;
    int64_t year = (int64_t)number;
    for (; year >= 10000; year /= 100) {
        pairs[count++] = (int32_t)(year % 100);
    }
    bool is_date = count > 0 && year >= FIRST_YEAR && year <= LAST_YEAR;
    for (int32_t i = 0; is_date && i < count; i++) {
        int32_t value = pairs[count - 1 - i];
        is_date = value >= fields[i].lowest && value <= fields[i].highest;
    }
    return is_date ? fields[count - 1].format : NULL;
}

const char *time_format_in_reading(double number, int32_t reading) {
    static const char *const formats[DIGIT_READINGS] = {NULL, "%y%m%d", "%d%m%Y", "%m%d%Y"};
    if (reading == 0) {
        return time_format_of_digits(number);
    }
    if (!(number >= 1e5 && number < (reading == 1 ? 1e6 : 1e8)) || number != floor(number)) {
        return NULL;
    }
    int64_t digits = (int64_t)number;
    int64_t first = digits / 1000000;
    int64_t second = digits / 10000 % 100;
    int64_t day = reading == 1   ? 20000000 + digits
                  : reading == 2 ? digits % 10000 * 10000 + second * 100 + first
                                 : digits % 10000 * 10000 + first * 100 + second;
    return day >= 10000000 && time_format_of_digits((double)day) != NULL ? formats[reading] : NULL;
}
