/* A timeline in an archive. */
#include "base/integers.h"
#include "sequence/timeline_units.h"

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
