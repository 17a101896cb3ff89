/* A named zone's offsets, from the system's database (RFC 8536). The C library knows them only for
 * the one zone of the whole process, which a guest must not change. */
#ifndef DYNEMB_TEXT_TIME_ZONE_H
#define DYNEMB_TEXT_TIME_ZONE_H

#include "base/memory.h"

/* A day of each year such as "the last Sunday of March", and a time on it. */
typedef struct {
    int32_t month, week, weekday; /* the week 5 is the last; the weekday 0 is Sunday */
    int32_t seconds;              /* after midnight, on the clock in force before */
} yearly_change;

/* Offsets are the seconds by which the clock is ahead of UTC. */
typedef struct {
    int64_t count;
    int64_t *changes; /* count, ascending, in Unix seconds */
    int32_t *offsets; /* count + 1: before each change, and after the last */

    bool has_rule;           /* for summer time in the years after the last change */
    int32_t rule_offsets[2]; /* in winter, and in summer */
    yearly_change rule[2];   /* into summer time, and out of it */
} time_zone;

/* `name` is such as Europe/London, UTC or +05:30. The zone's arrays are in `pool`.
 * DYNEMB_BAD_DATA if the system does not know it. */
dynemb_status time_zone_open(time_zone *zone, const char *name, memory_pool *pool);

int32_t time_zone_offset(const time_zone *zone, double seconds);

#endif
