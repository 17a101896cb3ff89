/* How time is cut into periods, numbered from 0, and how far it has been read (docs/updates.md).
 *
 * Times are in ticks: seconds if the first rows had dates, else those rows' own numbers, which are
 * thus never rounded by a change of unit. Snapshot numbers are times with periods of length 1. */
#ifndef DYNEMB_SEQUENCE_TIMELINE_H
#define DYNEMB_SEQUENCE_TIMELINE_H

#include "graph/edges.h"
#include "options/options.h"
#include "sequence/local_clock.h"
#include "text/dates.h"

typedef struct {
    double ticks;   /* 0 if it is in months */
    int32_t months; /* or 0 */
    int32_t unit;   /* the suffix that it was written with, or NO_UNIT */
} period_length;

enum { NO_UNIT = -1 };

/* Holds no pointers, so it is copied by assignment. */
typedef struct {
    row_clock clock;
    int32_t time_unit;
    double origin; /* where period 0 starts; for days and longer units, as a wall time */
    period_length length;
    int32_t parts;    /* the option `snapshots`, or 0 */
    double parts_end; /* the newest row of that cut, which stays inside its last period */

    double oldest, newest; /* of the rows read */
    double reached;        /* the latest `until` that fell inside an open period */
    uint32_t grains;       /* bits for the coarse grids, such as whole days, that all rows lie on */

    int64_t periods; /* up to and including the newest row's */
    double elapsed;  /* the share of the last of them that has passed: 1 unless it is open */
    double now;      /* how far time is known to have come; past the last period, if `until` was */

    local_clock local; /* UTC unless the rows have dates with offsets */
} timeline;

static inline bool clock_has_times(row_clock clock) {
    return clock == ROWS_TIMED || clock == ROWS_DATED;
}

/* The number of periods that are closed. */
static inline int64_t timeline_closed(const timeline *line) {
    return line->periods - (line->elapsed < 1);
}

/* One that is not cut yet, but can read and show times. */
timeline timeline_begin(row_clock clock, int32_t time_unit);

/* The ticks in a second, and the plain numbers in a second. */
double timeline_ticks_per_second(const timeline *line);
double timeline_units_per_second(const timeline *line);

/* The ticks for the time of a row whose clock is `given`. */
double timeline_ticks_of(const timeline *line, row_clock given, double time);

/* Reads the value of the option `name` as a time. Empty text leaves `ticks` alone. */
dynemb_status timeline_parse_time(const timeline *line, const char *name, const char *text,
                                  double *ticks);

/* Reads a length, written as the option `every` takes it. Months count as 31 days. */
bool timeline_parse_span(const timeline *line, const char *text, double *ticks);

/* A date if the rows had dates, else a number. Returns `text`. */
const char *timeline_format(const timeline *line, char text[DATE_TEXT_SIZE], double ticks);

/* The length of a period as the option `every` takes it. Returns `text`. */
const char *timeline_format_length(const timeline *line, char text[DATE_TEXT_SIZE]);

/* Sets the periods from `every` or `snapshots`, for rows from `oldest` to `newest`. `start` and
 * `until` are infinite where they were not given. `steps` is how many times the rows have, if they
 * are evenly spaced, or 0. */
dynemb_status timeline_cut(timeline *line, const dynemb_options *options, double start,
                           double until, int32_t steps);

/* DYNEMB_BAD_OPTION if options that were given ask for another cut. */
dynemb_status timeline_check_options(const timeline *line, const dynemb_options *options);

/* The period that holds a time, clamped to +-2^60; and where a period starts. */
int64_t timeline_period(const timeline *line, double ticks);
double timeline_boundary(const timeline *line, int64_t period);

/* The time that stands for all of a period: its start, within the times read. */
double timeline_first_time(const timeline *line, int64_t period);

/* Whether all rows lie on whole hours, days, months or periods, so that many share each time. */
bool timeline_is_coarse(const timeline *line);

/* Lets the local clock go on through a later batch, before any of its rows is placed. Refuses dates
 * with no offset if periods follow another clock than UTC, since they could be on either. */
dynemb_status timeline_follow_clock(timeline *line, const dynemb_edges *edges);

/* Records that a row was read. */
void timeline_include(timeline *line, double ticks);

/* After some rows, sets `periods`, `elapsed` and `now`. `until` is infinite if it was not given.
 * One that is more than `longest_gap` ahead only closes the last period. */
void timeline_advance(timeline *line, double until, double longest_gap);

/* Forgets what was read from `period` on. */
void timeline_rewind(timeline *line, int64_t period);

void timeline_store(const timeline *line, archive *store);
timeline timeline_restore(archive *store);

#endif
