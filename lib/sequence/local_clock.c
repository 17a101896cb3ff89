#include "sequence/local_clock.h"

#include "base/integers.h"
#include "base/sort.h"

#include <stdlib.h>

enum {
    DAY_MINUTES = 24 * 60,
    LONGEST_SHIFT = 60, /* of summer time */
    /* One zone never changes four times within this; rows from two zones in turn do. */
    SHORTEST_FOUR_CHANGES = 60 * DAY_MINUTES,
    LAST_MINUTE = INT32_MAX - 1 /* in the year 6053 */
};

static int32_t changes_until(const local_clock *clock, double seconds) {
    int32_t low = 0;
    for (int32_t high = clock->count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (60.0 * clock->changes[middle] <= seconds) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* In seconds, after this many changes. */
static double offset_after(const local_clock *clock, int32_t changes) {
    return 60.0 * clock->offsets[changes % 2];
}

double local_clock_wall(const local_clock *clock, double seconds) {
    int32_t passed = changes_until(clock, seconds);
    double wall = seconds + offset_after(clock, passed);
    return passed > 0
               ? fmax(wall, 60.0 * clock->changes[passed - 1] + offset_after(clock, passed - 1))
               : wall;
}

double local_clock_time(const local_clock *clock, double wall) {
    double ahead = fmax(offset_after(clock, 0), offset_after(clock, clock->count > 0));
    double earliest = wall - ahead;
    if (local_clock_wall(clock, earliest) >= wall) {
        return earliest;
    }
    int32_t passed = changes_until(clock, earliest);
    return fmin(wall - offset_after(clock, passed),
                passed < clock->count ? 60.0 * clock->changes[passed] : INFINITY);
}

static int32_t offset_of_row(const dynemb_edges *edges, int64_t row, int32_t otherwise) {
    bool has_one = row < edges->offset_count && edges->offsets[row] != NO_OFFSET;
    return has_one ? edges->offsets[row] : otherwise;
}

/* False if one zone would not change so often. */
static bool add_change(local_clock *clock, int32_t minute, int32_t offset) {
    if (clock->count == MAX_CLOCK_CHANGES) {
        clock->count -= 2;
        memmove(clock->changes, clock->changes + 2, (size_t)clock->count * sizeof *clock->changes);
    }
    clock->changes[clock->count++] = minute;
    clock->offsets[clock->count % 2] = offset;
    return clock->count < 4 ||
           (int64_t)minute - clock->changes[clock->count - 4] >= SHORTEST_FOUR_CHANGES;
}

/* `rows` are sorted, with an offset for their index, and come after the minute `previous`. False
 * if they are not all on this clock. */
static bool walk_rows(local_clock *clock, const keyed_item *rows, int64_t count, int64_t previous) {
    for (int64_t i = 0; i < count; i++) {
        int64_t minute = (int64_t)(rows[i].key >> 16) - LAST_MINUTE;
        int32_t offset = (int32_t)rows[i].index;
        int32_t current = clock->offsets[clock->count % 2];
        bool is_other = clock->count == 0 ? abs(offset - current) <= LONGEST_SHIFT
                                          : offset == clock->offsets[1 - clock->count % 2];
        if (offset != current &&
            !(is_other && minute > previous &&
              add_change(clock, (int32_t)(offset > current ? minute : previous + 1), offset))) {
            return false;
        }
        previous = minute;
    }
    return true;
}

static double minute_of(double seconds) {
    return fmax(-LAST_MINUTE, fmin(floor(seconds / 60), LAST_MINUTE));
}

/* Walks the rows after the minute `previous`, or for a fit all rows, which then set the first
 * offset too. A row with no offset has `otherwise`. */
static dynemb_status walk_in_order(local_clock *clock, const dynemb_edges *edges, double previous,
                                   int32_t otherwise, bool *is_one_zone) {
    keyed_item *rows = memory_zeroed(2 * edges->count, sizeof *rows);
    if (rows == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    int64_t count = 0;
    for (int64_t i = 0; i < edges->count; i++) {
        double minute = minute_of(edges->rows[i].time);
        int32_t offset = offset_of_row(edges, i, otherwise);
        if (minute > previous && offset != NO_OFFSET) {
            /* With the offset in the key, the order of the rows is immaterial. */
            uint64_t key =
                (uint64_t)(minute + LAST_MINUTE) << 16 | (uint64_t)(offset + DAY_MINUTES);
            rows[count++] = (keyed_item){key, .index = offset};
        }
    }
    sort_by_key(rows, rows + count, count);
    if (previous < -LAST_MINUTE) {
        clock->offsets[0] = (int32_t)rows[0].index;
    }
    *is_one_zone = walk_rows(clock, rows, count, (int64_t)previous);
    free(rows);
    return DYNEMB_OK;
}

static bool has_other_offset(const dynemb_edges *edges, int32_t offset, int32_t otherwise) {
    bool has_other = false;
    for (int64_t row = 0; row < edges->count; row++) {
        has_other |= offset_of_row(edges, row, otherwise) != offset;
    }
    return has_other;
}

dynemb_status local_clock_start(local_clock *clock, const dynemb_edges *edges) {
    *clock = (local_clock){.offsets = {offset_of_row(edges, 0, 0)}};
    if (edges->offset_count == 0 || !has_other_offset(edges, clock->offsets[0], 0)) {
        return DYNEMB_OK;
    }
    bool is_one_zone = false;
    dynemb_status status = walk_in_order(clock, edges, -LAST_MINUTE - 1.0, 0, &is_one_zone);
    if (!is_one_zone) {
        *clock = (local_clock){.is_fixed = true};
    }
    return status;
}

dynemb_status local_clock_follow(local_clock *clock, const dynemb_edges *edges, double newest) {
    int32_t current = clock->offsets[clock->count % 2];
    if (clock->is_fixed || edges->offset_count == 0 || !has_other_offset(edges, current, current)) {
        return DYNEMB_OK;
    }
    local_clock next = *clock;
    double previous =
        fmax(minute_of(newest), clock->count > 0 ? clock->changes[clock->count - 1] : -LAST_MINUTE);
    bool is_one_zone = false;
    dynemb_status status = walk_in_order(&next, edges, previous, NO_OFFSET, &is_one_zone);
    *clock = is_one_zone ? next : *clock;
    return status;
}

void local_clock_store(const local_clock *clock, archive *store) {
    archive_put_integer(store, "clock.fixed", clock->is_fixed);
    archive_put_integer(store, "clock.offset", clock->offsets[0]);
    archive_put_integer(store, "clock.other_offset", clock->offsets[1]);
    archive_put(store, "clock.changes", TENSOR_I32, clock->count, 1, clock->changes);
}

void local_clock_restore(local_clock *clock, archive *store) {
    *clock = (local_clock){.is_fixed = true};
    if (store->format == 1) {
        return;
    }
    int64_t count = ANY_ROWS;
    clock->is_fixed = archive_get_integer(store, "clock.fixed", 0, 1) != 0;
    clock->offsets[0] =
        (int32_t)archive_get_integer(store, "clock.offset", -DAY_MINUTES, DAY_MINUTES);
    clock->offsets[1] =
        (int32_t)archive_get_integer(store, "clock.other_offset", -DAY_MINUTES, DAY_MINUTES);
    const int32_t *changes = archive_get(store, "clock.changes", TENSOR_I32, &count, 1);
    bool is_valid = store->status == DYNEMB_OK && count <= MAX_CLOCK_CHANGES;
    for (int32_t i = 0; is_valid && i < count; i++) {
        is_valid = changes[i] >= -LAST_MINUTE && (i == 0 || changes[i] > changes[i - 1]);
        clock->changes[clock->count++] = changes[i];
    }
    archive_require(store, is_valid, "clock.changes");
}
