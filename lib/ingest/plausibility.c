#include "ingest/plausibility.h"

#include "base/integers.h"

enum { SUGGESTED_SNAPSHOTS = 12, SHORTEST_DATE_JUMP = 69 /* from 20240131 to 20240201 */ };

/* Dates have no unit to mistake, so a cut of them this short may be as sparse as it likes. */
enum { SHORT_CUT_PERIODS = 200, SHORT_CUT_DAYS = 180 };

/* Unix seconds at the start of the year 10000. */
#define END_OF_CALENDAR 253402300800.0

static bool is_between(double number, double lowest, double highest) {
    return number == floor(number) && number >= lowest && number <= highest;
}

static bool looks_like_year(double number) {
    return is_between(number, 1000, 2200);
}

static bool looks_like_month(double number) {
    return looks_like_year(floor(number / 100)) && is_between(fmod(number, 100), 1, 12);
}

static bool looks_like_day(double number) {
    return looks_like_month(floor(number / 100)) && is_between(fmod(number, 100), 1, 31);
}

/* The advice for numbers that seem to spell dates, or NULL. */
static const char *spelled_dates(const timeline *line, double oldest, double newest) {
    if (line->clock == ROWS_DATED) {
        return NULL;
    }
    if (looks_like_day(oldest) && looks_like_day(newest)) {
        return "they look like days such as 20240131: read them from a table's time column, with "
               "`time_format=%Y%m%d`";
    }
    if (looks_like_month(oldest) && looks_like_month(newest)) {
        return "they look like months such as 202412: read them from a table's time column, with "
               "`time_format=%Y%m` and `every=1mo`";
    }
    if (line->clock == ROWS_TIMED && looks_like_year(oldest) && looks_like_year(newest)) {
        return "they look like years: pass `every=1`, with no unit";
    }
    return NULL;
}

/* The advice for a number that is a recent Unix time in some other unit, or NULL. */
static const char *other_unit(const timeline *line, double number) {
    static const char *const advice[] = {
        [TIME_UNIT_S] = "they look like seconds: fit with `time_unit=s`",
        [TIME_UNIT_MS] = "they look like milliseconds: fit with `time_unit=ms`",
        [TIME_UNIT_US] = "they look like microseconds: fit with `time_unit=us`",
        [TIME_UNIT_NS] = "they look like nanoseconds: fit with `time_unit=ns`"};
    for (int32_t unit = 0; clock_has_times(line->clock) && unit < COUNT_OF(advice); unit++) {
        if (number >= 1e8 && number < 1e10 && unit != line->time_unit) {
            return line->clock == ROWS_DATED && unit == TIME_UNIT_S ? NULL : advice[unit];
        }
        number /= 1000;
    }
    return NULL;
}

const char *plausibility_likely_cause(const timeline *line, double oldest, double newest,
                                      const char *otherwise) {
    const char *cause = spelled_dates(line, oldest, newest);
    cause = cause != NULL ? cause : other_unit(line, newest);
    return cause != NULL ? cause : otherwise;
}

/* The longest customary period that gives enough snapshots. */
static const char *suggested_cut(const timeline *line, double oldest, double newest) {
    static const struct {
        double days;
        const char *advice;
    } choices[] = {{365, "pass `every=1y`, or `snapshots=N`"},
                   {91, "pass `every=3mo`, or `snapshots=N`"},
                   {30, "pass `every=1mo`, or `snapshots=N`"},
                   {7, "pass `every=7d`, or `snapshots=N`"},
                   {1, "pass `every=1d`, or `snapshots=N`"},
                   {1.0 / 24, "pass `every=1h`, or `snapshots=N`"}};
    double days = (newest - oldest) / timeline_ticks_per_second(line) / SECONDS_PER_DAY;
    for (int32_t i = 0; i < COUNT_OF(choices); i++) {
        if (days >= SUGGESTED_SNAPSHOTS * choices[i].days) {
            return choices[i].advice;
        }
    }
    return oldest == newest ? "pass `snapshots=1`"
                            : "pass `snapshots=12`, or `every` with the length of one";
}

dynemb_status plausibility_refuse_uncut(const timeline *line, int32_t steps) {
    char from[DATE_TEXT_SIZE];
    char to[DATE_TEXT_SIZE];
    const char *cause = plausibility_likely_cause(line, line->oldest, line->newest, NULL);
    double days = (line->newest - line->oldest) / timeline_ticks_per_second(line) / SECONDS_PER_DAY;
    timeline_format(line, from, line->oldest);
    timeline_format(line, to, line->newest);
    if (cause != NULL) {
        return fail(DYNEMB_BAD_DATA,
                    "the times run from %s to %s, and need `every` or `snapshots` to cut them; %s",
                    from, to, cause);
    }
    /* Equal parts would slip against the calendar as updates go on. */
    if (steps > 0 && line->clock == ROWS_DATED && days > 29 * (steps - 1) &&
        days <= 31 * (steps - 1)) {
        return fail(DYNEMB_BAD_DATA,
                    "the times run from %s to %s by months, and must be cut into snapshots; pass "
                    "`every=1mo`",
                    from, to);
    }
    if (steps > 0 && steps <= SUGGESTED_SNAPSHOTS) {
        return fail(DYNEMB_BAD_DATA,
                    "the times run from %s to %s in %d even steps, and must be cut into "
                    "snapshots; pass `snapshots=%d`",
                    from, to, steps, steps);
    }
    return fail(DYNEMB_BAD_DATA,
                "the times run from %s to %s (%.0f days), and must be cut into snapshots; %s", from,
                to, days, suggested_cut(line, line->oldest, line->newest));
}

dynemb_status plausibility_check_spread(const timeline *line, double oldest, double newest) {
    /* Spelled dates read as seconds may straddle a boundary by chance. */
    bool misread = line->length.unit != NO_UNIT && spelled_dates(line, oldest, newest) != NULL &&
                   newest - oldest < timeline_boundary(line, 1) - timeline_boundary(line, 0);
    bool is_one_date = line->clock == ROWS_DATED && oldest == newest; /* no length could split it */
    if (is_one_date ||
        (!misread && timeline_period(line, oldest) != timeline_period(line, newest))) {
        return DYNEMB_OK;
    }
    char every[DATE_TEXT_SIZE];
    char from[DATE_TEXT_SIZE];
    char to[DATE_TEXT_SIZE];
    return fail(
        DYNEMB_BAD_DATA, "`every=%s` fits all the times, %s to %s, into one snapshot; %s",
        timeline_format_length(line, every), timeline_format(line, from, oldest),
        timeline_format(line, to, newest),
        plausibility_likely_cause(line, oldest, newest,
                                  "pass a shorter `every`, or `snapshots=1` if one is meant"));
}

dynemb_status plausibility_check_calendar(const timeline *line, double ticks) {
    if (line->length.unit == NO_UNIT ||
        fabs(ticks) < END_OF_CALENDAR * timeline_ticks_per_second(line)) {
        return DYNEMB_OK;
    }
    char time[DATE_TEXT_SIZE];
    return fail(
        DYNEMB_BAD_DATA, "times such as %s lie thousands of years from now; %s",
        timeline_format(line, time, ticks),
        plausibility_likely_cause(line, ticks, ticks,
                                  "check their `time_unit`, or give `every` as a plain number"));
}

/* Whether the empty periods are those between numbers such as 202412 and 202501. */
static bool jumps_like_dates(const timeline *line, double newest, int64_t empty) {
    return line->length.unit == NO_UNIT && line->length.ticks == 1 && line->parts == 0 &&
           empty >= SHORTEST_DATE_JUMP && floor(line->oldest / 100) != floor(newest / 100) &&
           !looks_like_year(newest) && spelled_dates(line, line->oldest, newest) != NULL;
}

dynemb_status plausibility_check_gaps(const timeline *line, double newest, int64_t periods,
                                      int64_t filled) {
    double days = (newest - line->origin) / timeline_ticks_per_second(line) / SECONDS_PER_DAY;
    bool is_short = line->clock == ROWS_DATED && line->parts == 0 && periods <= SHORT_CUT_PERIODS &&
                    days <= SHORT_CUT_DAYS;
    if (is_short || (periods / 10 < filled && !jumps_like_dates(line, newest, periods - filled))) {
        return DYNEMB_OK;
    }
    char from[DATE_TEXT_SIZE];
    char to[DATE_TEXT_SIZE];
    bool timed = clock_has_times(line->clock);
    const char *otherwise =
        !timed ? "if they are times, give their column the role time and pass `every`"
        : line->parts > 0
            ? "fit with fewer `snapshots`, or leave stray times out with `start` and `until`"
        : line->clock == ROWS_DATED
            ? "fit with a longer `every`, or leave stray times out with `start` and `until`"
            : "fit with a longer `every`, check the `time_unit` (milliseconds read as seconds?), "
              "or leave stray times out with `start` and `until`";
    return fail(DYNEMB_BAD_DATA,
                "the %s from %s to %s give %lld snapshots, of which %s are empty; %s. If the gaps "
                "are real, pass `max_gap=none`",
                timed ? "times" : "numbers", timeline_format(line, from, line->origin),
                timeline_format(line, to, newest), (long long)periods,
                periods / 10 < filled ? "many" : "nine in ten or more",
                plausibility_likely_cause(line, line->oldest, newest, otherwise));
}
