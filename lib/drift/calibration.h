/* Turns surprises into scores, by what the network's earlier steps showed. A surprise is first
 * scaled by the spread among the node's peers. Its score is then -log10 of the chance of one as
 * large: that of a standard normal, or the share seen in the earlier steps if that is higher. */
#ifndef DYNEMB_DRIFT_CALIBRATION_H
#define DYNEMB_DRIFT_CALIBRATION_H

#include "drift/conduct.h"
#include "drift/spread.h"

/* Growth is counted apart for busy nodes and for the rest, who may outnumber them by far. */
enum { STRATA = 2 };

/* Start from {0}. Step 0 has no surprises. */
typedef struct {
    surprise_histogram histograms[MEASURES][DRIFT_SNAPSHOTS]; /* by step */
    int64_t judged[DRIFT_SNAPSHOTS];                   /* whole nodes, which the caller counts */
    double spread[MEASURES][PEER_CLASSES];             /* by group */
    double share_above[MEASURES][STRATA][SPREAD_BINS]; /* by the bin of a scaled surprise */
} calibration;

void calibration_add(calibration *scales, int32_t step, int32_t peer_class, const float *surprises);

/* Finds the spreads and shares from the steps before `last`. */
void calibration_learn(calibration *scales, const int32_t *group_of, int32_t last);

/* Widens the spreads by those of the last step, once it is added: what much of a group does at once
 * is no one node's change. */
void calibration_allow_for_waves(calibration *scales, const int32_t *group_of, int32_t last);

/* A surprise in units of its group's spread, or of what the node has `shown_twice` before. */
double calibration_scale(const calibration *scales, measure kind, int32_t group, double surprise,
                         double shown_twice);

/* Unchanged nodes score above s, on any measure, with a chance of about 2 x 10^-s at most. */
double calibration_score(const calibration *scales, measure kind, int32_t peer_class,
                         double scaled);

#endif
