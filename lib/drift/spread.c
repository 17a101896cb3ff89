#include "drift/spread.h"

#include <math.h>

static const double BIN_WIDTH = 0.05;

int32_t spread_bin(double surprise) {
    return surprise > 0 ? (int32_t)fmin(surprise / BIN_WIDTH, SPREAD_BINS - 1) : 0;
}

double spread_bin_middle(int32_t bin) {
    return (bin + 0.5) * BIN_WIDTH;
}

void spread_add(surprise_histogram *histogram, int32_t peer_class, double surprise) {
    if (surprise > NO_SURPRISE) {
        histogram->counts[peer_class][spread_bin(surprise)]++;
    }
}

double spread_of(const surprise_histogram *histograms, int32_t count, const int32_t *group_of,
                 int32_t group, upper_tail tail) {
    int64_t counts[SPREAD_BINS] = {0};
    int64_t total = 0;
    for (const surprise_histogram *one = histograms; one < histograms + count; one++) {
        for (int32_t member = 0; member < PEER_CLASSES; member++) {
            for (int32_t bin = 0; group_of[member] == group && bin < SPREAD_BINS; bin++) {
                counts[bin] += one->counts[member][bin];
                total += one->counts[member][bin];
            }
        }
    }
    int32_t bin = SPREAD_BINS - 1;
    int64_t above = counts[bin];
    while (bin > 0 && (double)above <= tail.share * (double)total + tail.spared) {
        above += counts[--bin];
    }
    return fmax(1, bin * BIN_WIDTH / tail.start);
}
