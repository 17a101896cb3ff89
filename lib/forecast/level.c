#include "forecast/level.h"

#include "base/integers.h"

/* From tuning on daily and weekly counts of six streams. */
enum { LIKE_PERIODS = 5, DEVIATIONS = 3, REVIEWED_PERIODS = 64 };
static const double DEVIATION_KEEP = 0.5; /* a deviation's weight, against the next one's */
static const double USUAL_WEIGHT = 0.5;   /* of the belief that there is no deviation */
static const double HALF_TRUSTED_LULL = 0.5, HALF_TRUSTED_SURGE = 1;
static const double CYCLE_ADVANTAGE = 0.85; /* a cycle must cut the error to this share */
static const double WHOLE_ENOUGH = 0.8;     /* coverage, for the first period to count */
static const double PRIOR_ERROR = 0.3, PRIOR_KNOWN_SHARE = 0.85;
static const double LINK_GROWTH = 0.7; /* distinct links grow as time to this power */

/* The number of tallies of periods before `period`. */
static int64_t tallies_before(const network_level *level, int64_t period) {
    int64_t low = 0;
    for (int64_t high = level->count; low < high;) {
        int64_t middle = (low + high) / 2;
        if (level->tallies[middle].period < period) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void level_count(network_level *level, int64_t period, bool are_ends_known) {
    if (level->count == 0 || period > level->tallies[level->count - 1].period) {
        if (level->count == LEVEL_PERIODS) {
            memmove(level->tallies, level->tallies + 1,
                    (size_t)--level->count * sizeof(period_tally));
        }
        level->tallies[level->count++] = (period_tally){.period = period};
    }
    period_tally *tally = &level->tallies[level->count - 1];
    if (tally->period != period) {
        tally = &level->tallies[tallies_before(level, period)];
    }
    if (tally->period == period) {
        tally->links++;
        tally->known += are_ends_known;
    }
}

void level_scale(network_level *level, double share) {
    for (period_tally *tally = level->tallies; tally < level->tallies + level->count; tally++) {
        tally->links = max64(1, llround(share * (double)tally->links));
        tally->known = llround(share * (double)tally->known);
    }
}

/* The share of a period that follows the oldest event: below 1 only for the first. */
static double coverage_of(const timeline *line, int64_t period) {
    double begin = timeline_boundary(line, period);
    double end = timeline_boundary(line, period + 1);
    return line->oldest > begin ? fmax(0, (end - line->oldest) / (end - begin)) : 1;
}

/* The tallies first .. end - 1, of whole periods, from which a forecast is made. */
typedef struct {
    const network_level *level;
    int64_t first, end, cycle;
} count_series;

static count_series series_before(const network_level *level, const timeline *line, int64_t period,
                                  int64_t cycle) {
    count_series series = {level, 0, tallies_before(level, period), max64(cycle, 1)};
    series.first = series.end > 0 && coverage_of(line, level->tallies[0].period) < WHOLE_ENOUGH;
    return series;
}

static double log_links(const period_tally *tally) {
    return log((double)tally->links + 0.5);
}

/* Writes the logarithms of the last few like periods, and returns how many. An empty period counts,
 * as a weekend should, unless a whole cycle around it was empty: that is a gap in the data. */
static int32_t list_like_periods(count_series series, int64_t period, double *logs) {
    const period_tally *tallies = series.level->tallies;
    int32_t found = 0;
    for (int64_t like = period - series.cycle; found < LIKE_PERIODS;) {
        int64_t at = min64(tallies_before(series.level, like + 1), series.end) - 1;
        if (at < series.first) {
            break;
        }
        int64_t next = at + 1 < series.end ? tallies[at + 1].period : period;
        if (tallies[at].period == like || next - tallies[at].period <= series.cycle) {
            logs[found++] =
                log_links(tallies[at].period == like ? &tallies[at] : &(period_tally){0});
            like -= series.cycle;
        } else {
            like -= divide_up(like - tallies[at].period, series.cycle) * series.cycle;
        }
    }
    return found;
}

/* NaN if there is no like period. */
static double usual_level(count_series series, int64_t period) {
    double logs[LIKE_PERIODS];
    int32_t count = list_like_periods(series, period, logs);
    for (int32_t i = 1; i < count; i++) {
        for (int32_t j = i; j > 0 && logs[j] < logs[j - 1]; j--) {
            double lower = logs[j];
            logs[j] = logs[j - 1];
            logs[j - 1] = lower;
        }
    }
    return count > 0 ? (logs[(count - 1) / 2] + logs[count / 2]) / 2 : NAN;
}

/* The logarithm of all links in `period`; NaN if there is no like period. */
static double forecast_log(count_series series, int64_t period) {
    double usual = usual_level(series, period);
    double deviations = 0;
    double weights = USUAL_WEIGHT;
    double recency = 1;
    for (int64_t i = series.end - 1; i >= max64(series.first, series.end - DEVIATIONS); i--) {
        const period_tally *tally = &series.level->tallies[i];
        double its_usual = series.cycle > 1 ? usual_level(series, tally->period) : usual;
        if (!isnan(its_usual)) {
            double deviation = log_links(tally) - its_usual;
            double size = deviation / (deviation < 0 ? HALF_TRUSTED_LULL : HALF_TRUSTED_SURGE);
            deviations += recency / (1 + size * size) * deviation;
            weights += recency / (1 + size * size);
        }
        recency *= DEVIATION_KEEP;
    }
    return usual + deviations / weights;
}

/* Falls back on no cycle while this one has not come round. */
static double forecast_log_anyhow(count_series series, int64_t period) {
    double forecast = forecast_log(series, period);
    series.cycle = 1;
    return isnan(forecast) ? forecast_log(series, period) : forecast;
}

static double error_for(count_series series, period_tally tally) {
    return fmin(2, fabs(forecast_log_anyhow(series, tally.period) - log_links(&tally)));
}

/* The mean absolute error of the logarithm, had each recent period been forecast in its turn. The
 * first of some empty periods counts too, but not where snapshots merely skip a number. */
static double backtest_error(count_series series, const timeline *line) {
    double errors = PRIOR_ERROR;
    double count = 1;
    int64_t stop = max64(series.first, series.end - 1 - REVIEWED_PERIODS);
    while (--series.end > stop) {
        const period_tally *tally = &series.level->tallies[series.end];
        errors += error_for(series, *tally);
        count++;
        if (clock_has_times(line->clock) && tally[-1].period + 1 < tally->period) {
            errors += error_for(series, (period_tally){.period = tally[-1].period + 1});
            count++;
        }
    }
    return errors / count;
}

void level_review(network_level *level, const timeline *line, int64_t closed) {
    double days = (timeline_boundary(line, closed + 1) - timeline_boundary(line, closed)) /
                  timeline_ticks_per_second(line) / 86400;
    /* A day, a week and a year, and what they come to in snapshots that carry no unit. */
    const double cycles[] = {1 / days, 7 / days, 365.25 / days, 7, 24, 12, 4};
    level->cycle = 1;
    level->error = backtest_error(series_before(level, line, closed, 1), line);
    double bar = CYCLE_ADVANTAGE * level->error;
    for (int32_t i = 0; i < COUNT_OF(cycles); i++) {
        if (cycles[i] > 1.5 && cycles[i] < LEVEL_PERIODS) {
            double error =
                backtest_error(series_before(level, line, closed, llround(cycles[i])), line);
            if (error < bar) {
                level->cycle = llround(cycles[i]);
                level->error = bar = error;
            }
        }
    }
}

/* The first whole period is left out, since few nodes or none were known at its start. */
static double known_share(count_series series) {
    double links = 1;
    double known = PRIOR_KNOWN_SHARE;
    double weight = 1;
    for (int64_t i = series.end - 1; i > max64(series.first, series.end - 1 - LIKE_PERIODS); i--) {
        links += weight * (double)series.level->tallies[i].links;
        known += weight * (double)series.level->tallies[i].known;
        weight *= DEVIATION_KEEP;
    }
    return known / links;
}

/* With no whole period to go by, stretches the links so far to a period's length. */
static double stretch_first_links(const network_level *level, const timeline *line, double now,
                                  double length) {
    double links = 0.5;
    for (int64_t i = 0; i < level->count; i++) {
        links += (double)level->tallies[i].links;
    }
    return links / pow(fmin(fmax((now - line->oldest) / length, 0.02), 2), LINK_GROWTH);
}

double level_forecast(const network_level *level, const timeline *line, double now) {
    int64_t period = timeline_period(line, now);
    double begin = timeline_boundary(line, period);
    double length = timeline_boundary(line, period + 1) - begin;
    count_series series = series_before(level, line, period, level->cycle);
    if (series.end <= series.first) {
        return PRIOR_KNOWN_SHARE * stretch_first_links(level, line, now, length);
    }
    double passed = fmin(fmax((now - begin) / length, 0), 1);
    double links = exp(forecast_log_anyhow(series, period));
    if (passed > 0 && series.cycle > 1) {
        links += passed * (exp(forecast_log_anyhow(series, period + 1)) - links);
    }
    return known_share(series) * links;
}

void level_store(const network_level *level, archive *store) {
    archive_put(store, "level.tallies", TENSOR_I64, level->count, 3, level->tallies);
    archive_put_integer(store, "level.cycle", level->cycle);
    archive_put_double(store, "level.error", level->error);
}

void level_restore(network_level *level, archive *store) {
    const int64_t most = (int64_t)1 << 60;
    int64_t count = ANY_ROWS;
    const period_tally *tallies = archive_get(store, "level.tallies", TENSOR_I64, &count, 3);
    level->cycle = archive_get_integer(store, "level.cycle", 0, LEVEL_PERIODS);
    level->error = archive_get_double(store, "level.error");
    bool is_sound = count <= LEVEL_PERIODS && level->error >= 0 && level->error <= 2;
    for (int64_t i = 0; store->status == DYNEMB_OK && is_sound && i < count; i++) {
        period_tally tally = level->tallies[i] = tallies[i];
        is_sound = tally.period > (i > 0 ? tallies[i - 1].period : -most - 1) &&
                   tally.period <= most && tally.links > 0 && tally.links <= most &&
                   tally.known >= 0 && tally.known <= tally.links;
    }
    level->count = archive_require(store, is_sound, "level.tallies") ? count : 0;
}
