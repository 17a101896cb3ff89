/* Periods: where they start, and how far they have been read. */
#include "base/integers.h"
#include "sequence/timeline_units.h"

#include <float.h>

enum { EPOCH_YEAR = 1970 };

timeline timeline_begin(row_clock clock, int32_t time_unit) {
    return (timeline){.clock = clock,
                      .time_unit = time_unit,
                      .length = {.ticks = 1, .unit = NO_UNIT},
                      .grains = (1U << GRAIN_COUNT) - 1,
                      .elapsed = 1};
}

double timeline_units_per_second(const timeline *line) {
    static const double counts[] = {
        [TIME_UNIT_S] = 1, [TIME_UNIT_MS] = 1e3, [TIME_UNIT_US] = 1e6, [TIME_UNIT_NS] = 1e9};
    return counts[line->time_unit];
}

double timeline_ticks_per_second(const timeline *line) {
    return line->clock == ROWS_TIMED ? timeline_units_per_second(line) : 1;
}

double timeline_ticks_of(const timeline *line, row_clock given, double time) {
    if (given == ROWS_DATED && line->clock == ROWS_TIMED) {
        time *= timeline_units_per_second(line);
    } else if (given == ROWS_TIMED && line->clock == ROWS_DATED) {
        time /= timeline_units_per_second(line);
    }
    return time + 0.0; /* never -0 */
}

/* Periods of days and longer units are cut in wall time, and all others in ticks as they are. */
static bool follows_local_clock(const timeline *line) {
    return !local_clock_is_utc(&line->local) && line->length.unit != NO_UNIT &&
           (line->length.months > 0 || units[line->length.unit].seconds >= SECONDS_PER_DAY);
}

static double cutting_time(const timeline *line, double ticks) {
    return follows_local_clock(line) ? local_clock_wall(&line->local, ticks) : ticks;
}

static double ticks_of_cut(const timeline *line, double time) {
    return follows_local_clock(line) ? local_clock_time(&line->local, time) : time;
}

/* Months since January 1970. */
static int64_t month_at(const timeline *line, double ticks) {
    double days = floor(ticks / (timeline_ticks_per_second(line) * SECONDS_PER_DAY));
    civil_date date = date_from_days((int64_t)fmax(-1e12, fmin(days, 1e12)));
    return (date.year - EPOCH_YEAR) * 12 + date.month - 1;
}

static int64_t divide_down(int64_t count, int64_t size) {
    return count / size - (count % size < 0);
}

static double month_start(const timeline *line, int64_t month) {
    int64_t years = divide_down(month, 12);
    civil_date date = {EPOCH_YEAR + years, (int32_t)(month - 12 * years) + 1, 1};
    return (double)date_to_days(date) * SECONDS_PER_DAY * timeline_ticks_per_second(line);
}

/* The boundary of the length's unit at or before the oldest row. */
static double aligned_origin(const timeline *line) {
    if (line->length.unit == NO_UNIT) {
        return line->oldest;
    }
    const length_unit *unit = &units[line->length.unit];
    double oldest = cutting_time(line, line->oldest);
    if (unit->months > 0) {
        int64_t month = month_at(line, oldest);
        return month_start(line, divide_down(month, unit->months) * unit->months);
    }
    double size = unit->seconds * timeline_ticks_per_second(line);
    double phase = unit->phase * timeline_ticks_per_second(line);
    return fmin(oldest, floor((oldest + phase) / size) * size - phase);
}

static dynemb_status cut_by_length(timeline *line, const char *every, double start) {
    dynemb_status status = timeline_parse_length(line, every, &line->length);
    if (status != DYNEMB_OK) {
        return status;
    }
    if (!isfinite(start)) {
        line->origin = aligned_origin(line);
    } else {
        start = cutting_time(line, start);
        line->origin = line->length.months > 0 ? month_start(line, month_at(line, start)) : start;
    }
    return DYNEMB_OK;
}

static dynemb_status cut_into_parts(timeline *line, int32_t parts, double start, double until,
                                    int32_t steps) {
    line->parts = parts;
    line->parts_end = line->newest;
    line->origin = isfinite(start) ? start : line->oldest;
    line->length.ticks = ((isfinite(until) ? until : line->newest) - line->origin) / parts;
    if (steps > 0 && steps % parts == 0 && !isfinite(start) && !isfinite(until)) {
        /* Each time stands in the middle of a step, so that later steps go on in the same rhythm.
         */
        double step = (line->newest - line->oldest) / (steps - 1);
        line->origin -= step / 2;
        line->length.ticks = step * steps / parts;
    }
    if (!isfinite(line->length.ticks) || !isfinite(line->origin)) {
        return fail(DYNEMB_OVER_LIMIT, "the times span more than 1.8e308; scale them down");
    }
    if (line->length.ticks == 0 && parts > 1) {
        char time[DATE_TEXT_SIZE];
        return fail(DYNEMB_BAD_DATA,
                    "every row has the time %s, so there cannot be %d snapshots; check which "
                    "column is the time, or pass `snapshots=1`",
                    timeline_format(line, time, line->newest), parts);
    }
    return DYNEMB_OK;
}

static const char *cutting_option(const dynemb_options *options) {
    return options->every[0] != '\0'           ? "`every`"
           : options->snapshots != OPTION_AUTO ? "`snapshots`"
                                               : NULL;
}

static dynemb_status check_cutting_options(const timeline *line, const dynemb_options *options) {
    if (options->every[0] != '\0' && options->snapshots != OPTION_AUTO) {
        return fail(DYNEMB_BAD_OPTION, "`every` and `snapshots` conflict; give one of them");
    }
    if (!clock_has_times(line->clock) && cutting_option(options) != NULL) {
        return fail(DYNEMB_BAD_OPTION,
                    "%s cuts times, but the rows have %s; leave it out, or name the time column "
                    "with `time` or `columns`",
                    cutting_option(options), row_clock_name(line->clock));
    }
    return DYNEMB_OK;
}

dynemb_status timeline_cut(timeline *line, const dynemb_options *options, double start,
                           double until, int32_t steps) {
    dynemb_status status = check_cutting_options(line, options);
    line->origin = line->reached = line->oldest;
    if (status != DYNEMB_OK || cutting_option(options) == NULL) {
        return status;
    }
    return options->every[0] != '\0'
               ? cut_by_length(line, options->every, start)
               : cut_into_parts(line, options->snapshots, start, until, steps);
}

dynemb_status timeline_check_options(const timeline *line, const dynemb_options *options) {
    period_length length = line->length;
    dynemb_status status = check_cutting_options(line, options);
    if (status == DYNEMB_OK && options->every[0] != '\0') {
        status = timeline_parse_length(line, options->every, &length);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    if (length.ticks != line->length.ticks || length.months != line->length.months ||
        (options->snapshots != OPTION_AUTO && options->snapshots != line->parts)) {
        char every[DATE_TEXT_SIZE];
        return fail(DYNEMB_BAD_OPTION, "an update cuts time as the fit did, every %s; leave %s out",
                    timeline_format_length(line, every), cutting_option(options));
    }
    if (options_given(options, "time_unit") && options->time_unit != line->time_unit) {
        return fail(DYNEMB_BAD_OPTION, "`time_unit` differs from the fit's; leave it out, and "
                                       "give times in the fit's unit or as dates");
    }
    return DYNEMB_OK;
}

int64_t timeline_period(const timeline *line, double ticks) {
    ticks = cutting_time(line, ticks);
    if (line->length.months > 0) {
        return divide_down(month_at(line, ticks) - month_at(line, line->origin),
                           line->length.months);
    }
    double offset = ticks - line->origin;
    if (!is_whole(line->length.ticks) || !is_whole(line->origin)) {
        /* 0.3 starts the fourth period of 0.1, although 0.3 / 0.1 rounds to less than 3. */
        offset += 2 * DBL_EPSILON * fmax(fabs(ticks), fabs(line->origin));
    }
    double periods = offset == 0 ? 0 : floor(offset / line->length.ticks);
    int64_t period = (int64_t)(periods < -0x1p60 ? -0x1p60 : periods < 0x1p60 ? periods : 0x1p60);
    return line->parts > 0 && ticks <= line->parts_end ? min64(period, line->parts - 1) : period;
}

double timeline_boundary(const timeline *line, int64_t period) {
    int32_t months = line->length.months;
    return ticks_of_cut(
        line, months > 0 ? month_start(line, month_at(line, line->origin) + period * months)
                         : line->origin + (double)period * line->length.ticks);
}

double timeline_first_time(const timeline *line, int64_t period) {
    return fmin(line->newest, fmax(line->oldest, timeline_boundary(line, period)));
}

/* The start of the step of a grid that holds a time, or of a later step. */
static double grain_start(const timeline *line, int32_t grain, double ticks, int32_t later) {
    if (grain == GRAIN_PERIOD) {
        return timeline_boundary(line, max64(-1, timeline_period(line, ticks)) + later);
    }
    if (grain == GRAIN_HOUR || grain == GRAIN_TICK) {
        double size = grain == GRAIN_TICK ? 1 : 3600 * timeline_ticks_per_second(line);
        return (floor(ticks / size) + later) * size;
    }
    double wall = local_clock_wall(&line->local, ticks);
    double day = SECONDS_PER_DAY * timeline_ticks_per_second(line);
    return local_clock_time(&line->local, grain == GRAIN_MONTH
                                              ? month_start(line, month_at(line, wall) + later)
                                              : (floor(wall / day) + later) * day);
}

dynemb_status timeline_follow_clock(timeline *line, const dynemb_edges *edges) {
    if (line->clock != ROWS_DATED || edges->clock != ROWS_DATED) {
        return DYNEMB_OK;
    }
    if (edges->count > 0 && edges->offset_count == 0 && follows_local_clock(line)) {
        return fail(
            DYNEMB_BAD_DATA,
            "these dates name no zone, but the fit's had UTC offsets, and its periods "
            "follow that clock; write them with their offset, as in 2024-01-31T09:30+01:00, "
            "or with Z if they are in UTC");
    }
    return local_clock_follow(&line->local, edges, line->newest);
}

bool timeline_is_coarse(const timeline *line) {
    return (line->grains & ~(1U << GRAIN_TICK)) != 0;
}

void timeline_include(timeline *line, double ticks) {
    line->oldest = ticks < line->oldest ? ticks : line->oldest;
    line->newest = ticks > line->newest ? ticks : line->newest;
    for (uint32_t left = line->grains; left != 0; left &= left - 1) {
        int32_t grain = __builtin_ctz(left);
        if (grain_start(line, grain, ticks, 0) != ticks) {
            line->grains &= ~(1U << grain);
        }
    }
}

/* A row stands for the whole step of the coarsest grid that all rows lie on. */
static double end_of_newest(const timeline *line) {
    double end = fmax(line->newest, line->reached);
    for (uint32_t left = line->grains; left != 0; left &= left - 1) {
        end = fmax(end, grain_start(line, __builtin_ctz(left), line->newest, 1));
    }
    return end;
}

void timeline_advance(timeline *line, double until, double longest_gap) {
    int64_t last = max64(timeline_period(line, line->newest), line->parts - 1);
    bool was_closed = last < timeline_closed(line);
    double begin = timeline_boundary(line, last);
    double end = timeline_boundary(line, last + 1);
    line->periods = last + 1;
    if (was_closed || !clock_has_times(line->clock) || last < line->parts ||
        (isfinite(until) && timeline_period(line, until) > last)) {
        line->elapsed = 1;
        line->now = fmax(was_closed ? line->now : end, line->newest);
        if (clock_has_times(line->clock) && isfinite(until) && until - end <= longest_gap) {
            line->now = fmax(line->now, until);
        }
        return;
    }
    if (isfinite(until)) {
        line->reached = fmax(line->reached, until);
    }
    line->now = fmax(line->newest, fmin(end_of_newest(line), end));
    line->elapsed = fmax(0.001, fmin((line->now - begin) / (end - begin), 0.999));
}

void timeline_rewind(timeline *line, int64_t period) {
    double end = timeline_boundary(line, period);
    double last = clock_has_times(line->clock) ? nextafter(end, -INFINITY) : end - 1;
    line->newest = fmin(line->newest, last);
    line->oldest = fmin(line->oldest, last);
    line->reached = line->oldest;
    line->parts_end = fmin(line->parts_end, last);
    line->grains = 0;
    line->periods = period;
    line->elapsed = 1;
    line->now = end;
}
