#include "text/time_zone.h"

#include "base/ascii.h"
#include "base/error.h"
#include "text/dates.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 1 << 16, HEADER_BYTES = 44, TYPE_BYTES = 6, PATH_SIZE = 512 };

static int64_t big_endian(const uint8_t *bytes, int32_t size) {
    uint64_t value = bytes[0] >= 0x80 ? UINT64_MAX : 0;
    for (int32_t i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return (int64_t)value;
}

/* ---- The rule for later years, such as GMT0BST,M3.5.0/1,M10.5.0 ------------------------------ */

static void skip_zone_name(const char **text) {
    *text += **text == '<' ? strcspn(*text, ">") : 0;
    while (is_letter(**text) || **text == '>') {
        ++*text;
    }
}

static int32_t take_number(const char **text) {
    int32_t number = 0;
    for (int32_t digits = 0; digits < 3 && is_digit(**text); digits++) {
        number = 10 * number + (*(*text)++ - '0');
    }
    return number;
}

/* [+-]hours[:minutes[:seconds]] */
static int32_t take_duration(const char **text) {
    int32_t sign = take_word(text, "-") ? -1 : 1;
    (void)take_word(text, "+");
    int32_t seconds = 3600 * take_number(text);
    for (int32_t unit = 60; unit > 0 && take_word(text, ":"); unit /= 60) {
        seconds += unit * take_number(text);
    }
    return sign * seconds;
}

static bool take_change(const char **text, yearly_change *change) {
    change->month = take_word(text, ",M") ? take_number(text) : 0;
    change->week = take_word(text, ".") ? take_number(text) : 0;
    change->weekday = take_word(text, ".") ? take_number(text) : 0;
    change->seconds = take_word(text, "/") ? take_duration(text) : 2 * 3600;
    return change->month >= 1 && change->month <= 12 && change->week >= 1 && change->week <= 5;
}

/* POSIX counts its offsets westwards. Without a rule of this form, the last offset stays. */
static void read_rule(time_zone *zone, const char *text) {
    skip_zone_name(&text);
    zone->rule_offsets[0] = -take_duration(&text);
    skip_zone_name(&text);
    zone->rule_offsets[1] = *text == ',' ? zone->rule_offsets[0] + 3600 : -take_duration(&text);
    zone->has_rule = take_change(&text, &zone->rule[0]) && take_change(&text, &zone->rule[1]) &&
                     abs(zone->rule_offsets[0]) < SECONDS_PER_DAY &&
                     abs(zone->rule_offsets[1]) < SECONDS_PER_DAY;
}

static double change_in_year(const time_zone *zone, int32_t which, int64_t year) {
    const yearly_change *change = &zone->rule[which];
    int64_t first = date_to_days((civil_date){year, change->month, 1});
    /* Day 0 was a Thursday. */
    int64_t day = first + ((change->weekday - first - 4) % 7 + 7) % 7 + 7 * (change->week - 1);
    day -= date_from_days(day).month != change->month ? 7 : 0;
    return (double)(day * SECONDS_PER_DAY + change->seconds - zone->rule_offsets[which]);
}

static int32_t offset_by_rule(const time_zone *zone, double seconds) {
    int64_t year = date_from_days((int64_t)floor(seconds / SECONDS_PER_DAY)).year;
    double start = change_in_year(zone, 0, year);
    double end = change_in_year(zone, 1, year);
    /* In the southern hemisphere, summer spans the new year. */
    return zone->rule_offsets[start < end ? seconds >= start && seconds < end
                                          : seconds >= start || seconds < end];
}

int32_t time_zone_offset(const time_zone *zone, double seconds) {
    int64_t passed = 0;
    for (int64_t high = zone->count; passed < high;) {
        int64_t middle = (passed + high) / 2;
        if ((double)zone->changes[middle] <= seconds) {
            passed = middle + 1;
        } else {
            high = middle;
        }
    }
    return passed == zone->count && zone->has_rule ? offset_by_rule(zone, seconds)
                                                   : zone->offsets[passed];
}

/* ---- The file -------------------------------------------------------------------------------- */

/* The counts that end a header. */
enum { UTC_FLAGS, STANDARD_FLAGS, LEAP_SECONDS, CHANGES, TYPES, NAME_BYTES };

static int64_t count_in(const uint8_t *header, int32_t which) {
    return big_endian(header + 20 + 4 * which, 4) & UINT32_MAX;
}

/* Of a header and its data, in which a time takes `time_bytes`. */
static int64_t block_size(const uint8_t *header, int32_t time_bytes) {
    return HEADER_BYTES + count_in(header, CHANGES) * (time_bytes + 1) +
           count_in(header, TYPES) * TYPE_BYTES + count_in(header, NAME_BYTES) +
           count_in(header, LEAP_SECONDS) * (time_bytes + 4) + count_in(header, STANDARD_FLAGS) +
           count_in(header, UTC_FLAGS);
}

/* The file has a block with 32-bit times, one with 64-bit times, and a line with the rule. */
static bool read_zone(time_zone *zone, const uint8_t *bytes, int64_t size, memory_pool *pool) {
    int64_t skipped = block_size(bytes, 4);
    if (memcmp(bytes, "TZif", 4) != 0 || skipped + HEADER_BYTES > size ||
        skipped + block_size(bytes + skipped, 8) >= size) {
        return false;
    }
    const uint8_t *header = bytes + skipped;
    zone->count = count_in(header, CHANGES);
    zone->changes = pool_take(pool, zone->count, sizeof *zone->changes);
    zone->offsets = pool_take(pool, zone->count + 1, sizeof *zone->offsets);
    const uint8_t *type_numbers = header + HEADER_BYTES + 8 * zone->count;
    for (int64_t i = 0; !pool->failed && i <= zone->count; i++) {
        int64_t type = i > 0 ? type_numbers[i - 1] : 0;
        int64_t offset = type < count_in(header, TYPES)
                             ? big_endian(type_numbers + zone->count + TYPE_BYTES * type, 4)
                             : SECONDS_PER_DAY;
        if (llabs(offset) >= SECONDS_PER_DAY) {
            return false;
        }
        zone->offsets[i] = (int32_t)offset;
        if (i < zone->count) {
            zone->changes[i] = big_endian(header + HEADER_BYTES + 8 * i, 8);
        }
    }
    read_rule(zone, (const char *)header + block_size(header, 8) + 1);
    return true;
}

/* The bytes read, or 0. A name cannot lead out of the database. */
static int64_t load_zone(const char *name, uint8_t *bytes) {
    const char *folder = getenv("TZDIR"); /* NOLINT(concurrency-mt-unsafe): as tzset does. */
    char path[PATH_SIZE];
    int length =
        snprintf(path, sizeof path, "%s/%s", folder != NULL ? folder : "/usr/share/zoneinfo", name);
    int file = length < PATH_SIZE && strchr(name, '.') == NULL
                   ? open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)
                   : -1;
    if (file < 0) {
        return 0;
    }
    ssize_t size = read(file, bytes, LARGEST_FILE);
    (void)close(file);
    return size > 0 ? size : 0;
}

dynemb_status time_zone_open(time_zone *zone, const char *name, memory_pool *pool) {
    *zone = (time_zone){.offsets = pool_take(pool, 1, sizeof *zone->offsets)};
    const char *fixed = strcmp(name, "Etc/UTC") == 0 ? "UTC" : name;
    if (pool->failed || zone_parse(fixed, zone->offsets)) {
        return pool_status(pool);
    }
    uint8_t *bytes = pool_take(pool, LARGEST_FILE + 1, 1);
    if (bytes == NULL || read_zone(zone, bytes, load_zone(name, bytes), pool)) {
        return pool_status(pool);
    }
    return fail(DYNEMB_BAD_DATA,
                "the time zone '%.80s' is not in this system's database; install the package "
                "tzdata, or convert the times to UTC",
                name);
}
