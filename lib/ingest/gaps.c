#include "ingest/gaps.h"

#include "base/ascii.h"
#include "ingest/plausibility.h"

#include <stdio.h>

/* `max_gap=auto`. On a calendar it passes a summer's break and stops a mistyped year. Other times
 * have no known unit, so they may jump as far again as they have come. */
enum { CALENDAR_DAYS = 180, CALENDAR_PERIODS = 3, PLAIN_PERIODS = 10 };

/* In a fit, up to this many rows are strays if at least that many come before their jump. */
enum { MOST_STRAYS = 8, FEWEST_BEFORE_STRAYS = 100 };

static bool is_on_calendar(const timeline *line) {
    double seconds = line->newest / timeline_ticks_per_second(line);
    bool looks_like_unix_time = seconds >= 1e8 && seconds < 1e10;
    return line->clock == ROWS_DATED || line->length.unit != NO_UNIT ||
           (line->clock == ROWS_TIMED && looks_like_unix_time);
}

static double ticks_per_day(const timeline *line) {
    return SECONDS_PER_DAY * timeline_ticks_per_second(line);
}

dynemb_status gaps_allowed(const timeline *line, const char *max_gap, double *longest) {
    double period = timeline_boundary(line, 1) - timeline_boundary(line, 0);
    if (equal_ignoring_case(max_gap, "auto") && period > 0) {
        *longest = is_on_calendar(line)
                       ? fmax(CALENDAR_PERIODS * period, CALENDAR_DAYS * ticks_per_day(line))
                       : fmax(PLAIN_PERIODS * period, line->newest - line->oldest);
    } else if (equal_ignoring_case(max_gap, "auto") || equal_ignoring_case(max_gap, "none")) {
        *longest = INFINITY;
    } else if (!timeline_parse_span(line, max_gap, longest)) {
        return fail(DYNEMB_BAD_OPTION, "`max_gap` must be auto, none, or %s; it is '%s'",
                    clock_has_times(line->clock) ? "a length such as 90d" : "a number of snapshots",
                    max_gap);
    }
    return DYNEMB_OK;
}

static double rounded(double length) {
    return length < 10 ? length : round(length);
}

static dynemb_status refuse_jump(const timeline *line, double from, double to, double longest) {
    char before[DATE_TEXT_SIZE];
    char after[DATE_TEXT_SIZE];
    char jump[NUMBER_TEXT_SIZE];
    char allowed[NUMBER_TEXT_SIZE];
    bool in_days = is_on_calendar(line);
    double unit = in_days ? ticks_per_day(line) : 1;
    number_format_double(jump, rounded(fabs(to - from) / unit));
    number_format_double(allowed, rounded(longest / unit));
    return fail(
        DYNEMB_BAD_DATA,
        "time jumps from %s to %s, by %s%s, and `max_gap` allows %s; %s or, if the gap is "
        "real, pass `max_gap=none`",
        timeline_format(line, before, from), timeline_format(line, after, to), jump,
        in_days ? " days" : "", allowed,
        plausibility_likely_cause(line, fmin(from, to), fmax(from, to), "correct that time"));
}

dynemb_status gaps_check_time(const timeline *line, double ticks, double longest) {
    return ticks - line->newest > longest ? refuse_jump(line, line->newest, ticks, longest)
           : fmin(line->oldest, line->origin) - ticks > longest
               ? refuse_jump(line, line->oldest, ticks, longest)
               : DYNEMB_OK;
}

/* Follows the sorted rows from where `line` stands. */
static dynemb_status check_jumps(timeline line, const char *max_gap, row_list list) {
    double longest = 0;
    dynemb_status status = gaps_allowed(&line, max_gap, &longest);
    for (int64_t i = 0; i < list.count && status == DYNEMB_OK; i++) {
        status = gaps_check_time(&line, list.rows[i].time, longest);
        line.newest = fmax(line.newest, list.rows[i].time);
    }
    return status;
}

dynemb_status gaps_check_update(const intake *job) {
    timeline line = job->past->time;
    row_list list = intake_rows(job);
    if (job->options->late != LATE_MERGE) { /* rows before period 0 are then refused or dropped */
        list = row_list_part(list, rows_before(list, &line, 0), list.count);
    }
    edge_row first_file = {.time = job->batch.oldest}; /* files follow it with no gap */
    bool is_untimed = job->batch.edges->clock == ROWS_UNTIMED;
    return check_jumps(line, job->max_gap, is_untimed ? (row_list){&first_file, 1} : list);
}

dynemb_status gaps_check_fit(const intake *job) {
    timeline line = job->past->time;
    row_list list = intake_rows(job);
    if (job->batch.edges->clock == ROWS_UNTIMED) {
        return DYNEMB_OK;
    }
    dynemb_status status = DYNEMB_OK;
    if (equal_ignoring_case(job->max_gap, "auto")) {
        int64_t filled = 0;
        for (int64_t i = 0; i < list.count; filled++) {
            i = rows_before(list, &line, timeline_period(&line, list.rows[i].time) + 1);
        }
        int64_t periods = timeline_period(&line, line.newest) + 1;
        periods = periods > line.parts ? periods : line.parts;
        status = plausibility_check_calendar(&line, line.newest);
        if (status == DYNEMB_OK && periods > 1) {
            status = plausibility_check_gaps(&line, line.newest, periods, filled);
        }
    }
    if (status == DYNEMB_OK && list.count >= FEWEST_BEFORE_STRAYS + MOST_STRAYS) {
        line.newest = list.rows[list.count - MOST_STRAYS - 1].time;
        status = check_jumps(line, job->max_gap,
                             row_list_part(list, list.count - MOST_STRAYS, list.count));
    }
    return status;
}
