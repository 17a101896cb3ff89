#include "embedding/activity.h"

static const double KEPT_PER_PERIOD = 0.3;

/* The coordinate runs from 1.2 for a silent node to about 3 for a hub. */
static const double SILENT_LEVEL = 1.2, SCALE = 0.18, FAINTEST_COUNT = 0.01;

/* It balances the direction against that coordinate. */
static const double STRUCTURE_LENGTH = 2.6;

void activity_append(real *vector, const real *structure, int32_t width,
                     const dynemb_sequence *sequence, int32_t end, int32_t node) {
    double count = 0;
    for (int32_t t = 0; t < end; t++) {
        int32_t row = snapshot_find_row(&sequence->snapshots[t], node);
        count *=
            t == sequence->count - 1 ? pow(KEPT_PER_PERIOD, sequence->elapsed) : KEPT_PER_PERIOD;
        count += row >= 0 ? snapshot_degree(&sequence->snapshots[t], row) : 0;
    }
    double length = sqrt(reals_dot(structure, structure, width));
    double scale = length > 0 ? STRUCTURE_LENGTH / length : 0;
    for (int32_t i = 0; i < width; i++) {
        vector[i] = (real)(scale * structure[i]);
    }
    vector[width] = length > 0 ? (real)(SILENT_LEVEL + SCALE * log1p(count / FAINTEST_COUNT)) : 0;
}
