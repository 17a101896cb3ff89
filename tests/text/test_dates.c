#include "base/integers.h"
#include "support/testing.h"
#include "text/dates.h"

#include <stdlib.h>
#include <time.h>

START_TEST(the_calendar_agrees_with_libc) {
    for (int64_t days = -800000; days < 3000000; days += llabs(days) < 50000 ? 1 : 97) {
        time_t seconds = days * SECONDS_PER_DAY;
        struct tm parts;
        gmtime_r(&seconds, &parts);
        civil_date date = date_from_days(days);
        if (date.year != parts.tm_year + 1900 || date.month != parts.tm_mon + 1 ||
            date.day != parts.tm_mday || date_to_days(date) != days) {
            ck_abort_msg("day %lld", (long long)days);
        }
    }
}
END_TEST

static const struct {
    const char *text;
    double seconds;
} known[] = {
    {"1970-01-01", 0},
    {"1872-11-30", -3063744000},
    {"2024-02", 1706745600},
    {"2024-02-29", 1709164800},
    {"2024-01-31T09:30", 1706693400},
    {"2024-01-31 09:30:15.25", 1706693415.25},
    {"2024-01-31t09:30:15,5z", 1706693415.5},
    {"2024-01-31T15:00:00+05:30", 1706693400},
    {"2024-01-31 04:30:00 GMT-0500", 1706693400},
    {"2024-01-31 9:30 PM UTC", 1706736600},
    {"2024-01-31 12:00 am", 1706659200},
    {"2024-01-31T24:00:00", 1706745600},
    {"20240131T093000Z", 1706693400},
    {"2024-W05-3", 1706659200},
    {"2020-W53", 1609113600},
    {"2025-W01", 1735516800},
};

START_TEST(dates_are_utc_in_any_time_zone) {
    ck_assert_int_eq(setenv("TZ", "NZST-12NZDT", 1), 0); /* NOLINT(concurrency-mt-unsafe) */
    tzset();
    double seconds = -1;
    ck_assert_msg(date_parse(known[_i].text, &seconds), "%s", known[_i].text);
    ck_assert_double_eq(seconds, known[_i].seconds);
    char text[DATE_TEXT_SIZE];
    ck_assert(date_parse(date_format(text, known[_i].seconds), &seconds));
    ck_assert_double_eq(seconds, known[_i].seconds);
}
END_TEST

START_TEST(other_text_is_no_date) {
    static const char *const others[] = {"",
                                         "2024",
                                         "20240131",
                                         "1706659200",
                                         "2023-02-29",
                                         "1900-02-29",
                                         "2024-13-01",
                                         "2024-01-00",
                                         "2024-01-31T",
                                         "2024-01-31x",
                                         "2024-01-31T24:01",
                                         "2024-01-31T09:60",
                                         "2024-01-31 13:00 PM",
                                         "2024-01-31 09:30 EST",
                                         "2024-01-31T09:30+2",
                                         "2024-W00",
                                         "2024-W53",
                                         "2024-W05-8",
                                         "2024-W5"};
    for (int32_t i = 0; i < COUNT_OF(others); i++) {
        double seconds = 0;
        ck_assert_msg(!date_parse(others[i], &seconds), "%s", others[i]);
    }
}
END_TEST

START_TEST(dates_are_written_no_longer_than_needed) {
    char text[DATE_TEXT_SIZE];
    ck_assert_str_eq(date_format(text, 1706659200), "2024-01-31");
    ck_assert_str_eq(date_format(text, 1706693400), "2024-01-31T09:30:00Z");
    ck_assert_str_eq(date_format(text, -0.75), "1969-12-31T23:59:59.250000Z");
    ck_assert_str_eq(date_format(text, 1706693400000), "1706693400000");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_calendar_agrees_with_libc);
    tcase_add_loop_test(tests, dates_are_utc_in_any_time_zone, 0, COUNT_OF(known));
    tcase_add_test(tests, other_text_is_no_date);
    tcase_add_test(tests, dates_are_written_no_longer_than_needed);
}
