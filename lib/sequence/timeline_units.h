/* What the timeline's own files share. */
#ifndef DYNEMB_SEQUENCE_TIMELINE_UNITS_H
#define DYNEMB_SEQUENCE_TIMELINE_UNITS_H

#include "sequence/timeline.h"

enum { MAX_MONTHS = 120000 };

typedef struct {
    const char *suffix;
    double seconds;
    double phase; /* seconds from a boundary to the epoch, which was a Thursday */
    int32_t months;
} length_unit;

/* Model files hold a position in this table. */
static const length_unit units[] = {
    {"s", 1, 0, 0},
    {"m", 60, 0, 0},
    {"h", 3600, 0, 0},
    {"d", SECONDS_PER_DAY, 0, 0},
    {"w", 7 * SECONDS_PER_DAY, 3 * SECONDS_PER_DAY, 0},
    {"mo", 0, 0, 1},
    {"y", 0, 0, 12},
};

/* A row on such a grid stands for the whole step that it starts: a date for its day. */
enum { GRAIN_PERIOD, GRAIN_MONTH, GRAIN_DAY, GRAIN_HOUR, GRAIN_TICK, GRAIN_COUNT };

static inline bool is_whole(double number) {
    return number == floor(number);
}

/* Reads the value of the option `every`. */
dynemb_status timeline_parse_length(const timeline *line, const char *text, period_length *length);

#endif
