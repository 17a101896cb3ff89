/* Times and lengths as options and messages spell them. */
#include "base/ascii.h"
#include "base/integers.h"
#include "sequence/timeline_units.h"

#include <stdio.h>

enum { MAX_SUFFIXED = 40 };

static double ticks_of_number(const timeline *line, double number) {
    return timeline_ticks_of(line, ROWS_TIMED, number);
}

dynemb_status timeline_parse_time(const timeline *line, const char *name, const char *text,
                                  double *ticks) {
    int64_t whole = 0;
    double number = 0;
    instant date = {0};
    if (text[0] == '\0') {
        return DYNEMB_OK;
    }
    if (!clock_has_times(line->clock)) {
        if (!number_parse_integer(text, &whole) || whole < -MAX_SNAPSHOT_NUMBER ||
            whole > MAX_SNAPSHOT_NUMBER) {
            return fail(DYNEMB_BAD_OPTION,
                        "`%s` must be a snapshot's number, as the rows have %s; it is '%s'", name,
                        row_clock_name(line->clock), text);
        }
        *ticks = (double)whole;
    } else if (instant_parse(text, &date)) {
        number = date.has_offset ? date.seconds : local_clock_time(&line->local, date.seconds);
        *ticks = number * timeline_ticks_per_second(line);
    } else if (!number_parse_double(text, &number) || !isfinite(number)) {
        return fail(DYNEMB_BAD_OPTION,
                    "`%s` must be a number or a date such as 2024-01-31; it is '%s'", name, text);
    } else if (line->clock == ROWS_DATED && number >= 1000 && number < 1e8) {
        return fail(DYNEMB_BAD_OPTION,
                    "`%s=%s` would be read as a Unix time, but the rows have dates; write it as "
                    "a date, such as 2024-01-01",
                    name, text);
    } else {
        *ticks = ticks_of_number(line, number);
    }
    return DYNEMB_OK;
}

const char *timeline_format(const timeline *line, char text[DATE_TEXT_SIZE], double ticks) {
    if (line->clock == ROWS_DATED) {
        return date_format(text, ticks);
    }
    if (is_whole(ticks) && fabs(ticks) < 0x1p63) {
        number_format_integer(text, (int64_t)ticks);
    } else {
        number_format_double(text, ticks);
    }
    return text;
}

const char *timeline_format_length(const timeline *line, char text[DATE_TEXT_SIZE]) {
    period_length length = line->length;
    char number[NUMBER_TEXT_SIZE];
    const char *suffix = "";
    double count = length.ticks / ticks_of_number(line, 1);
    if (length.unit != NO_UNIT) {
        const length_unit *unit = &units[length.unit];
        suffix = unit->suffix;
        count = unit->months > 0 ? (double)length.months / unit->months
                                 : length.ticks / (unit->seconds * timeline_ticks_per_second(line));
    }
    number_format_double(number, count);
    (void)snprintf(text, DATE_TEXT_SIZE, "%s%s", number, suffix);
    return text;
}

/* Capitals are allowed, as in pandas, except for M: there it is a month, and elsewhere a minute. */
static bool spells_suffix(const char *text, const char *suffix) {
    return strcmp(suffix, "m") == 0 ? strcmp(text, suffix) == 0 : equal_ignoring_case(text, suffix);
}

/* The number before `suffix`, or NaN if the text is not of that form. */
static double count_before(const char *text, const char *suffix) {
    char digits[MAX_SUFFIXED + 1] = "";
    int64_t size = (int64_t)strlen(text) - (int64_t)strlen(suffix);
    double count = 0;
    if (size < 1 || size > MAX_SUFFIXED || !spells_suffix(text + size, suffix)) {
        return NAN;
    }
    memcpy(digits, text, (size_t)size);
    return number_parse_double(digits, &count) ? count : NAN;
}

static bool read_length(const timeline *line, const char *text, period_length *length) {
    *length = (period_length){ticks_of_number(line, count_before(text, "")), 0, NO_UNIT};
    for (int32_t i = 0; i < COUNT_OF(units) && isnan(length->ticks); i++) {
        double count = count_before(text, units[i].suffix);
        double months = count * units[i].months;
        if (months >= 1 && months <= MAX_MONTHS && is_whole(months)) {
            *length = (period_length){0, (int32_t)months, i};
            return true;
        }
        *length = (period_length){count * units[i].seconds * timeline_ticks_per_second(line), 0, i};
    }
    return length->ticks > 0 && isfinite(length->ticks);
}

bool timeline_parse_span(const timeline *line, const char *text, double *ticks) {
    period_length length;
    bool valid = read_length(line, text, &length);
    *ticks =
        length.ticks + length.months * 31.0 * SECONDS_PER_DAY * timeline_ticks_per_second(line);
    return valid && (clock_has_times(line->clock) || length.unit == NO_UNIT);
}

dynemb_status timeline_parse_length(const timeline *line, const char *text, period_length *length) {
    if (read_length(line, text, length)) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_OPTION,
                "`every` must be a positive number, plain or with s, m (minutes), h, d, w, or with "
                "mo or y (in whole months), such as 7d; it is '%s'",
                text);
}
