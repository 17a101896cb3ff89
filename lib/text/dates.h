/* The proleptic Gregorian calendar and ISO 8601 text, with no use of the locale or time zone. */
#ifndef DYNEMB_TEXT_DATES_H
#define DYNEMB_TEXT_DATES_H

#include <stdbool.h>
#include <stdint.h>

enum { SECONDS_PER_DAY = 86400, DATE_TEXT_SIZE = 48 };

typedef struct {
    int64_t year;
    int32_t month; /* 1 .. 12 */
    int32_t day;   /* 1 .. 31 */
} civil_date;

/* A point in time, and the clock that it was written on. */
typedef struct {
    double seconds;  /* Unix seconds */
    int32_t offset;  /* seconds by which that clock is ahead of UTC */
    bool has_offset; /* false if the text named no zone, and so was read as UTC */
} instant;

bool date_exists(civil_date date);

/* Days since 1970-01-01, negative before it, and back. Both hold within 10^15 years of it. */
int64_t date_to_days(civil_date date);
civil_date date_from_days(int64_t days);

/* Unix seconds from 2024-01-31, 2024-01, 2024-W05, 2024-W05-3 or 20240131T093000Z. A day may be
 * followed by a time, as date_at_time takes it. False for anything else, plain numbers included. */
bool date_parse(const char *text, double *seconds);
bool instant_parse(const char *text, instant *when);

/* The instant `time` on `date`; false if either does not exist. `time` is empty, or opens with
 * 'T' or a space: "T09:30", " 09:30:15.25+02:00", " 9:30 PM UTC". It is UTC unless it says not. */
bool date_at_time(civil_date date, const char *time, instant *when);

/* The seconds by which a zone such as "", "Z", "+02:00" or "GMT-0500" is ahead of UTC. */
bool zone_parse(const char *text, int32_t *offset);

/* Whether the text is a time of day with a colon in it, such as 9:30 or 09:30:15.25+02:00. */
bool is_time_of_day(const char *text);

/* Writes 2024-01-31 at midnight, else 2024-01-31T09:30:00Z, with microseconds if there are any.
 * Outside the years 0 to 9999 it writes the plain number. Returns `text`. */
const char *date_format(char text[DATE_TEXT_SIZE], double seconds);

#endif
