#include "sequence/timeline.h"

#include "base/ascii.h"
#include "base/integers.h"
#include "base/limits.h"

#include <float.h>
#include <stdio.h>

enum { EPOCH_YEAR = 1970, MAX_MONTHS = 120000, MAX_SUFFIXED = 40 };

typedef struct {
    const char *suffix;
    double seconds;
    double phase; /* seconds from a boundary to the epoch, which was a Thursday */
    int32_t months;
} length_unit;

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

static double ticks_of_number(const timeline *line, double number) {
    return timeline_ticks_of(line, ROWS_TIMED, number);
}

static bool is_whole(double number) {
    return number == floor(number);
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

static dynemb_status parse_length(const timeline *line, const char *text, period_length *length) {
    if (read_length(line, text, length)) {
        return DYNEMB_OK;
    }
    return fail(DYNEMB_BAD_OPTION,
                "`every` must be a positive number, plain or with s, m (minutes), h, d, w, or with "
                "mo or y (in whole months), such as 7d; it is '%s'",
                text);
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
    dynemb_status status = parse_length(line, every, &line->length);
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
        status = parse_length(line, options->every, &length);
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

void timeline_store(const timeline *line, archive *store) {
    archive_put_integer(store, "time.clock", line->clock);
    archive_put_integer(store, "time.unit", line->time_unit);
    archive_put_double(store, "time.origin", line->origin);
    archive_put_double(store, "time.length", line->length.ticks);
    archive_put_integer(store, "time.length_months", line->length.months);
    archive_put_integer(store, "time.length_unit", line->length.unit);
    archive_put_integer(store, "time.parts", line->parts);
    archive_put_double(store, "time.parts_end", line->parts_end);
    archive_put_double(store, "time.oldest", line->oldest);
    archive_put_double(store, "time.newest", line->newest);
    archive_put_double(store, "time.reached", line->reached);
    archive_put_integer(store, "time.grains", line->grains);
    archive_put_integer(store, "time.periods", line->periods);
    archive_put_double(store, "time.elapsed", line->elapsed);
    archive_put_double(store, "time.now", line->now);
    local_clock_store(&line->local, store);
}

static double restore_time(archive *store, const char *name) {
    double ticks = archive_get_double(store, name);
    return archive_require(store, isfinite(ticks), name) ? ticks : 0;
}

timeline timeline_restore(archive *store) {
    timeline line = {0};
    period_length *length = &line.length;
    line.clock = (row_clock)archive_get_integer(store, "time.clock", ROWS_UNTIMED, ROWS_DATED);
    line.time_unit = (int32_t)archive_get_integer(store, "time.unit", TIME_UNIT_S, TIME_UNIT_NS);
    line.origin = restore_time(store, "time.origin");
    length->ticks = restore_time(store, "time.length");
    length->months = (int32_t)archive_get_integer(store, "time.length_months", 0, MAX_MONTHS);
    length->unit =
        (int32_t)archive_get_integer(store, "time.length_unit", NO_UNIT, COUNT_OF(units) - 1);
    line.parts = (int32_t)archive_get_integer(store, "time.parts", 0, MAX_SNAPSHOTS);
    line.parts_end = restore_time(store, "time.parts_end");
    line.oldest = restore_time(store, "time.oldest");
    line.newest = restore_time(store, "time.newest");
    line.reached = restore_time(store, "time.reached");
    line.grains = (uint32_t)archive_get_integer(store, "time.grains", 0, (1 << GRAIN_COUNT) - 1);

    local_clock_restore(&line.local, store);
    archive_require(store, line.clock == ROWS_DATED || local_clock_is_utc(&line.local),
                    "clock.offset");

    bool in_months = length->unit != NO_UNIT && units[length->unit].months > 0;
    bool valid = in_months ? length->months > 0 && length->ticks == 0
                           : length->months == 0 &&
                                 (length->ticks > 0 || (length->ticks == 0 && line.parts == 1));
    if (!clock_has_times(line.clock)) {
        valid = valid && length->ticks == 1 && line.parts == 0 && is_whole(line.origin) &&
                fabs(line.origin) <= MAX_SNAPSHOT_NUMBER;
    }
    archive_require(store, valid && line.oldest <= line.newest, "time.length");
    if (store->format != 1) {
        line.periods = archive_get_integer(store, "time.periods", 1, MAX_SNAPSHOT_NUMBER);
        line.elapsed = archive_get_double(store, "time.elapsed");
        line.now = restore_time(store, "time.now");
        archive_require(store, line.now >= line.newest, "time.now");
    }
    return line;
}
