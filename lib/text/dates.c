#include "text/dates.h"

#include "base/ascii.h"
#include "text/number.h"

#include <math.h>
#include <stdio.h>

/* The conversions count from 0000-03-01, so that a leap day ends its year, in eras of 400 years
 * (Howard Hinnant, "chrono-Compatible Low-Level Date Algorithms"). */
enum { DAYS_PER_ERA = 146097, DAYS_BEFORE_1970 = 719468 };

static int64_t floor_divide(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

static int64_t days_before_year(int64_t year_of_era) {
    return 365 * year_of_era + year_of_era / 4 - year_of_era / 100;
}

static int64_t days_before_month(int64_t months_since_march) {
    return (153 * months_since_march + 2) / 5;
}

int64_t date_to_days(civil_date date) {
    int64_t year = date.year - (date.month <= 2);
    int64_t era = floor_divide(year, 400);
    return era * DAYS_PER_ERA + days_before_year(year - 400 * era) +
           days_before_month((date.month + 9) % 12) + date.day - 1 - DAYS_BEFORE_1970;
}

civil_date date_from_days(int64_t days) {
    int64_t era = floor_divide(days + DAYS_BEFORE_1970, DAYS_PER_ERA);
    int64_t day = days + DAYS_BEFORE_1970 - era * DAYS_PER_ERA;
    int64_t year = (day - day / 1460 + day / 36524 - day / (DAYS_PER_ERA - 1)) / 365;
    day -= days_before_year(year);
    int64_t month = (5 * day + 2) / 153;
    return (civil_date){.year = 400 * era + year + (month >= 10),
                        .month = (int32_t)((month + 2) % 12 + 1),
                        .day = (int32_t)(day - days_before_month(month) + 1)};
}

bool date_exists(civil_date date) {
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           (date.day <= 28 || date_from_days(date_to_days(date)).day == date.day);
}

/* Each take_ function moves the cursor past what it names, if that comes next. */

static bool take_digits(const char **cursor, int32_t count, int32_t *value) {
    int32_t total = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!is_digit((*cursor)[i])) {
            return false;
        }
        total = 10 * total + ((*cursor)[i] - '0');
    }
    *cursor += count;
    *value = total;
    return true;
}

/* Minutes or seconds: two digits, with or without a colon before them. */
static bool take_sixtieths(const char **cursor, int32_t *value) {
    const char *text = *cursor + (**cursor == ':');
    if (!take_digits(&text, 2, value)) {
        return false;
    }
    *cursor = text;
    return true;
}

static double take_fraction(const char **cursor) {
    double numerator = 0;
    double denominator = 1;
    if ((**cursor == '.' || **cursor == ',') && is_digit((*cursor)[1])) {
        for (++*cursor; is_digit(**cursor); ++*cursor) {
            if (denominator < 1e15) {
                numerator = 10 * numerator + (**cursor - '0');
                denominator *= 10;
            }
        }
    }
    return numerator / denominator;
}

/* Turns an hour followed by AM or PM into one of 24. False if it was not one of 12. */
static bool take_half_of_day(const char **cursor, int32_t *hour) {
    bool is_morning = take_word(cursor, "am");
    if (!is_morning && !take_word(cursor, "pm")) {
        return true;
    }
    bool is_valid = *hour >= 1 && *hour <= 12;
    *hour = *hour % 12 + (is_morning ? 0 : 12);
    return is_valid;
}

bool zone_parse(const char *text, int32_t *offset) {
    (void)(take_word(&text, "z") || take_word(&text, "utc") || take_word(&text, "gmt"));
    int32_t hours = 0;
    int32_t minutes = 0;
    bool is_behind = take_word(&text, "-");
    if (is_behind || take_word(&text, "+")) {
        if (!take_digits(&text, 2, &hours)) {
            return false;
        }
        (void)take_sixtieths(&text, &minutes);
    }
    *offset = (is_behind ? -60 : 60) * (60 * hours + minutes);
    return *text == '\0' && hours < 24 && minutes < 60;
}

/* Seconds from midnight, UTC. */
static bool parse_time(const char *text, instant *when) {
    int32_t hour = 0;
    int32_t minute = 0;
    int32_t second = 0;
    double fraction = 0;
    if (!take_digits(&text, 2, &hour) && !take_digits(&text, 1, &hour)) {
        return false;
    }
    if (take_sixtieths(&text, &minute) && take_sixtieths(&text, &second)) {
        fraction = take_fraction(&text);
    }
    /* Newer locale data puts a narrow no-break space before AM and PM. */
    (void)(take_word(&text, " ") || take_word(&text, "\xe2\x80\xaf"));
    if (!take_half_of_day(&text, &hour)) {
        return false;
    }
    (void)take_word(&text, " ");
    int32_t whole = 3600 * hour + 60 * minute + second;
    bool is_valid = zone_parse(text, &when->offset) && minute < 60 && second <= 60 &&
                    whole + fraction <= SECONDS_PER_DAY;
    when->has_offset = *text != '\0';
    when->seconds = whole - when->offset + fraction;
    return is_valid;
}

bool is_time_of_day(const char *text) {
    instant when = {0};
    return is_digit(text[0]) && text[1 + is_digit(text[1])] == ':' && parse_time(text, &when);
}

bool date_at_time(civil_date date, const char *time, instant *when) {
    *when = (instant){0};
    bool has_time = take_word(&time, "t") || take_word(&time, " ");
    if (!date_exists(date) || !(has_time ? parse_time(time, when) : *time == '\0')) {
        return false;
    }
    when->seconds += (double)date_to_days(date) * SECONDS_PER_DAY;
    return true;
}

/* What follows "2024-W". Weeks start on Monday, and belong to the year of their Thursday. */
static bool parse_week(int32_t year, const char *text, instant *when) {
    int32_t week = 0;
    int32_t weekday = 1;
    if (!take_digits(&text, 2, &week) ||
        (take_word(&text, "-") && !take_digits(&text, 1, &weekday))) {
        return false;
    }
    /* Day 0 was a Thursday. */
    int64_t thursday = 7 * (floor_divide(date_to_days((civil_date){year, 1, 7}), 7) + week - 1);
    return weekday >= 1 && weekday <= 7 && date_from_days(thursday).year == year &&
           date_at_time(date_from_days(thursday + weekday - 4), text, when);
}

bool instant_parse(const char *text, instant *when) {
    int32_t year = 0;
    int32_t month = 0;
    int32_t day = 1;
    if (!take_digits(&text, 4, &year)) {
        return false;
    }
    if (take_word(&text, "-w")) {
        return parse_week(year, text, when);
    }
    bool is_date = false;
    if (take_word(&text, "-")) {
        is_date = take_digits(&text, 2, &month) &&
                  (*text == '\0' || (take_word(&text, "-") && take_digits(&text, 2, &day)));
    } else {
        is_date = take_digits(&text, 2, &month) && take_digits(&text, 2, &day) && *text != '\0';
    }
    return is_date && date_at_time((civil_date){year, month, day}, text, when);
}

bool date_parse(const char *text, double *seconds) {
    instant when = {0};
    bool is_date = instant_parse(text, &when);
    *seconds = is_date ? when.seconds : *seconds;
    return is_date;
}

const char *date_format(char text[DATE_TEXT_SIZE], double seconds) {
    const double year_0 = -62167219200;
    const double year_10000 = 253402300800;
    if (!(seconds >= year_0 && seconds < year_10000)) {
        number_format_double(text, seconds);
        return text;
    }
    int64_t whole = (int64_t)floor(seconds);
    int microseconds = (int)fmin(round((seconds - (double)whole) * 1e6), 999999);
    int64_t days = floor_divide(whole, SECONDS_PER_DAY);
    int time = (int)(whole - days * SECONDS_PER_DAY);
    civil_date date = date_from_days(days);
    int length =
        snprintf(text, DATE_TEXT_SIZE, "%04d-%02d-%02d", (int)date.year, date.month, date.day);
    if (time > 0 || microseconds > 0) {
        /* With a precision of 0, the number 0 prints nothing. */
        (void)snprintf(text + length, (size_t)(DATE_TEXT_SIZE - length), "T%02d:%02d:%02d%s%.*dZ",
                       time / 3600, time / 60 % 60, time % 60, microseconds > 0 ? "." : "",
                       microseconds > 0 ? 6 : 0, microseconds);
    }
    return text;
}
