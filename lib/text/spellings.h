/* Numbers and dates as spreadsheets and people write them. Each kind has two rival conventions. */
#ifndef DYNEMB_TEXT_SPELLINGS_H
#define DYNEMB_TEXT_SPELLINGS_H

#include "text/dates.h"

typedef enum {
    UNSETTLED = -1,
    DECIMAL_POINT = 0,
    DECIMAL_COMMA = 1,
    DAY_FIRST = 0,
    MONTH_FIRST = 1
} convention;

/* 1234.5, 1,234.5 or 1 234.5; with a decimal comma, 1234,5, 1.234,5 or 1 234,5. */
bool parse_spelled_number(const char *text, convention mark, double *value);

/* An instant from ISO 8601, 2024/1/31, 31 Jan 2024, "Wed, January 31, 2024", and 31/01/2024 or
 * 31.1.2024 in the given order. Each may be followed by a time. Years have four digits. */
bool parse_spelled_date(const char *text, convention order, instant *when);

#endif
