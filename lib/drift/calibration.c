#include "drift/calibration.h"

#include "base/integers.h"

#include <math.h>

/* All are from tuning. The measures of growth have long tails, so they look further into them. */
static const struct {
    double allowance; /* its part of the false alarms; they sum to 2 */
    bool grows;
} RULES[MEASURES] = {[MOVE] = {0.1875, false},
                     [SHIFT] = {0.0625, false},
                     [FAN_OUT] = {0.375, true},
                     [VOLUME] = {0.125, true},
                     [SILENCE] = {1.25, false}};

/* However often the earlier steps showed as much, a surprise counts for this part of itself. So a
 * few nodes that misbehave in every step cannot hide the next. */
static const double LEAST_CREDIT = 0.5;

/* The part of its own earlier growth that sets a node's scale. */
static const double OWN_GROWTH = 0.5;

/* Before this step, the earlier ones show too little of the tails, so its own count for more. */
enum { STEPS_TO_LEARN = 3 };

/* A busy node is in this band or a higher one. */
enum { BUSY_BAND = 3 };

static int32_t stratum_of(measure kind, int32_t peer_class) {
    int32_t band = peer_class % SIDE_CLASSES;
    return RULES[kind].grows && band >= BUSY_BAND && band < BANDS;
}

void calibration_add(calibration *scales, int32_t step, int32_t peer_class,
                     const float *surprises) {
    for (int32_t kind = 0; kind < MEASURES; kind++) {
        spread_add(&scales->histograms[kind][step], peer_class, surprises[kind]);
    }
}

/* No calendar makes newcomers act together, and a wave of them is worth knowing of. */
static double spread_with_wave(const calibration *scales, measure kind, int32_t step,
                               const int32_t *group_of, int32_t group) {
    double usual = scales->spread[kind][group];
    upper_tail tail = RULES[kind].grows && step >= STEPS_TO_LEARN ? QUARTER : TENTH;
    return group % SIDE_CLASSES == NEW_CLASS
               ? usual
               : fmax(usual, spread_of(&scales->histograms[kind][step], 1, group_of, group, tail));
}

/* How many of a step's scaled surprises lie in each bin or above it. */
static void count_above(const calibration *scales, measure kind, int32_t step,
                        const int32_t *group_of, int32_t stratum, int64_t *above) {
    double spread = 1;
    for (int32_t member = PEER_CLASSES - 1; member >= 0; member--) {
        const int32_t *counts = scales->histograms[kind][step].counts[member];
        if (group_of[member] == member) {
            spread = spread_with_wave(scales, kind, step, group_of, member);
        }
        for (int32_t bin = 0; stratum_of(kind, member) == stratum && bin < SPREAD_BINS; bin++) {
            if (counts[bin] > 0) {
                above[spread_bin(spread_bin_middle(bin) / spread)] += counts[bin];
            }
        }
    }
    for (int32_t bin = SPREAD_BINS - 2; bin >= 0; bin--) {
        above[bin] += above[bin + 1];
    }
}

/* The step with the most is left out of each count, since it may have held real changes. */
static void find_shares(calibration *scales, measure kind, const int32_t *group_of, int32_t stratum,
                        int32_t last) {
    int64_t total[SPREAD_BINS] = {0};
    int64_t most[SPREAD_BINS] = {0};
    double judged = 0;
    for (int32_t step = 1; step < last; step++) {
        int64_t above[SPREAD_BINS] = {0};
        count_above(scales, kind, step, group_of, stratum, above);
        for (int32_t bin = 0; bin < SPREAD_BINS; bin++) {
            total[bin] += above[bin];
            most[bin] = max64(most[bin], above[bin]);
        }
        judged += (double)scales->judged[step] * (last - 2) / (last - 1);
    }
    for (int32_t bin = 0; judged > 0 && bin < SPREAD_BINS; bin++) {
        scales->share_above[kind][stratum][bin] = (double)(total[bin] - most[bin]) / judged;
    }
}

/* A large group with a long tail, such as the newcomers of a public forum, would otherwise use up
 * the false alarms of all the others. */
static double usual_spread(const calibration *scales, measure kind, const int32_t *group_of,
                           int32_t group, int32_t last) {
    const upper_tail tails[] = {TENTH, HUNDREDTH, THOUSANDTH};
    double spread = 1;
    for (int32_t i = 0; i < (RULES[kind].grows ? COUNT_OF(tails) : 1); i++) {
        spread = fmax(spread,
                      spread_of(scales->histograms[kind] + 1, last - 1, group_of, group, tails[i]));
    }
    return spread;
}

void calibration_learn(calibration *scales, const int32_t *group_of, int32_t last) {
    for (measure kind = 0; kind < MEASURES; kind++) {
        for (int32_t group = 0; group < PEER_CLASSES; group++) {
            if (group_of[group] == group) {
                scales->spread[kind][group] = usual_spread(scales, kind, group_of, group, last);
            }
        }
        for (int32_t stratum = 0; stratum < (RULES[kind].grows ? STRATA : 1); stratum++) {
            find_shares(scales, kind, group_of, stratum, last);
        }
    }
}

void calibration_allow_for_waves(calibration *scales, const int32_t *group_of, int32_t last) {
    for (measure kind = 0; kind < MEASURES; kind++) {
        for (int32_t group = 0; group < PEER_CLASSES; group++) {
            if (group_of[group] == group) {
                scales->spread[kind][group] = spread_with_wave(scales, kind, last, group_of, group);
            }
        }
    }
}

double calibration_scale(const calibration *scales, measure kind, int32_t group, double surprise,
                         double shown_twice) {
    double own = RULES[kind].grows ? OWN_GROWTH * shown_twice : shown_twice;
    return surprise > NO_SURPRISE ? surprise / fmax(scales->spread[kind][group], own) : NO_SURPRISE;
}

double calibration_score(const calibration *scales, measure kind, int32_t peer_class,
                         double scaled) {
    double normal = normal_tail_score(scaled);
    double allowance = RULES[kind].allowance / (RULES[kind].grows ? STRATA : 1);
    double share =
        scales->share_above[kind][stratum_of(kind, peer_class)][spread_bin(scaled)] / allowance;
    return share > 0 ? fmin(normal, fmax(-log10(share), normal_tail_score(LEAST_CREDIT * scaled)))
                     : normal;
}
