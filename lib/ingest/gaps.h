/* Far jumps in time. One mistyped year would otherwise close every period up to it, and make all
 * real rows late. */
#ifndef DYNEMB_INGEST_GAPS_H
#define DYNEMB_INGEST_GAPS_H

#include "ingest/intake.h"

/* The longest jump, in ticks, that this value of the option `max_gap` lets `line` make. */
dynemb_status gaps_allowed(const timeline *line, const char *max_gap, double *longest);

/* Refuses a time that is more than `longest` after those that `line` has read, or before them. */
dynemb_status gaps_check_time(const timeline *line, double ticks, double longest);

/* For rows that are sorted by time. An update may make no jump that is too long. A fit's history
 * may have real ones, so it is refused only for a few stray rows after one, or if most of its
 * snapshots would be empty. */
dynemb_status gaps_check_update(const intake *job);
dynemb_status gaps_check_fit(const intake *job);

#endif
