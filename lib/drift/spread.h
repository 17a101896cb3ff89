/* How much wider than a standard normal the surprises of a group of nodes spread. Real contacts
 * come in bursts, so without this scale the model of surprise.h would flag far too many. */
#ifndef DYNEMB_DRIFT_SPREAD_H
#define DYNEMB_DRIFT_SPREAD_H

#include "drift/habits.h"

enum { SPREAD_BINS = 400 };

/* Start from {0}. */
typedef struct {
    int32_t counts[PEER_CLASSES][SPREAD_BINS];
} surprise_histogram;

/* The upper `share` of a standard normal lies above `start`. A sample's `spared` highest values are
 * passed over too, or in a tiny group one change would set the scale. */
typedef struct {
    double share, start, spared;
} upper_tail;

static const upper_tail QUARTER = {0.25, 0.6745, 5}, TENTH = {0.1, 1.2816, 2},
                        HUNDREDTH = {0.01, 2.3263, 2}, THOUSANDTH = {0.001, 3.0902, 20};

/* Bins are equally wide. The first takes all below, and the last all above. */
int32_t spread_bin(double surprise);
double spread_bin_middle(int32_t bin);

/* Ignores NO_SURPRISE. */
void spread_add(surprise_histogram *histogram, int32_t peer_class, double surprise);

/* At least 1, over `count` histograms, for the classes whose `group_of` is `group`. It rests on a
 * quantile, so a few nodes that did change do not move it. */
double spread_of(const surprise_histogram *histograms, int32_t count, const int32_t *group_of,
                 int32_t group, upper_tail tail);

#endif
