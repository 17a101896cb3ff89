#include "embedding/activity.h"

static const double KEPT_PER_PERIOD = 0.3;

/* The coordinate runs from 1.2 for a silent node to about 3 for a hub. */
static const double SILENT_LEVEL = 1.2, SCALE = 0.18, FAINTEST_COUNT = 0.01;

void activity_advance(double *counts, const dynemb_sequence *sequence, int32_t t) {
    double kept = pow(KEPT_PER_PERIOD, t == sequence->count - 1 ? sequence->elapsed : 1);
    for (int32_t node = 0; node < sequence->known[t]; node++) {
        counts[node] *= kept;
    }
    const snapshot *graph = &sequence->snapshots[t];
    for (int32_t row = 0; row < graph->rows; row++) {
        counts[graph->nodes[row]] += snapshot_degree(graph, row);
    }
}

float activity_coordinate(double count) {
    return (float)(SILENT_LEVEL + SCALE * log1p(count / FAINTEST_COUNT));
}
