/* Times in a form that the user states, as for strptime(3). */
#ifndef DYNEMB_TEXT_TIME_FORMAT_H
#define DYNEMB_TEXT_TIME_FORMAT_H

#include "text/dates.h"

enum { TIME_TEXT_SIZE = 256, ZONE_NAME_SIZE = 8 };

/* Whether the format gives a whole date: it has a year, and no field that strptime would read and
 * then ignore, or take in the process's time zone. */
bool time_format_is_usable(const char *format);

/* False unless the whole text fits and the date exists. Names are English. Two fields are added to
 * strptime's: %f is the digits of a fraction of a second, and %Z is the name of a zone, which goes
 * to `zone` and does not move the time. */
bool time_format_parse(const char *format, const char *text, instant *when,
                       char zone[ZONE_NAME_SIZE]);

/* Whether two such names are one zone's, as EST and EDT are. */
bool zone_names_agree(const char *first, const char *second);

/* Enumerates common formats, to suggest one that fits. False past the last. */
bool time_format_candidate(int32_t index, char format[TIME_TEXT_SIZE]);

/* The format of the date that a number's digits spell, such as %Y%m%d for 20240131; else NULL. */
const char *time_format_of_digits(double number);

/* The same under each reading of digits: 0 for that one, and then rarer ones such as 240131 and
 * 31012024, which plain numbers fit more often by chance. */
enum { DIGIT_READINGS = 4 };
const char *time_format_in_reading(double number, int32_t reading);

#endif
