/* The level of a network: how many pairs of known nodes will link within a period.
 *
 * In logarithms of counts, a period's usual level is the median of the five before it that stand at
 * the same place in the cycle, such as five Mondays. The forecast adds how far the last few periods
 * were from their usual, and trusts a deviation less the larger it is, so that a holiday does not
 * carry over. The cycle is the one that would have forecast the recent past best. */
#ifndef DYNEMB_FORECAST_LEVEL_H
#define DYNEMB_FORECAST_LEVEL_H

#include "sequence/timeline.h"
#include "store/archive.h"

enum { LEVEL_PERIODS = 1024 }; /* more than five weeks of hours */

typedef struct {
    int64_t period;
    int64_t links; /* distinct pairs; at least 1 */
    int64_t known; /* those whose ends both had events in earlier periods */
} period_tally;

/* Start from {0}. Holds no pointers. */
typedef struct {
    period_tally tallies[LEVEL_PERIODS]; /* the newest periods with links, ascending */
    int64_t count;
    int64_t cycle; /* in periods; 0 or 1 for none */
    double error;  /* the typical error of a forecast's logarithm; 0 until it is reviewed */
} network_level;

/* Counts a pair's first event in a period. Cost: O(1), unless the event is late. */
void level_count(network_level *level, int64_t period, bool are_ends_known);

/* Keeps this share of every count, for a network that has lost nodes. */
void level_scale(network_level *level, double share);

/* Chooses the cycle, and measures the error, on the periods before `closed`. */
void level_review(network_level *level, const timeline *line, int64_t closed);

/* The links among known nodes within one period from `now`; above 0. */
double level_forecast(const network_level *level, const timeline *line, double now);

void level_store(const network_level *level, archive *store);
void level_restore(network_level *level, archive *store);

#endif
