#include "base/alias.h"

#include <stdbool.h>

static int32_t next_with(bool heavy, const double *weights, int32_t from, int32_t count) {
    while (from < count && (weights[from] >= 1) != heavy) {
        from++;
    }
    return from;
}

/* With weights scaled to a mean of 1, each light slot is topped up from a heavy one. Two cursors
 * sweep the array, so no work list is needed. */
void alias_build(alias_slot *slots, double *weights, int32_t count) {
    double mean = 0;
    for (int32_t i = 0; i < count; i++) {
        mean += weights[i] / count;
    }
    for (int32_t i = 0; i < count; i++) {
        weights[i] /= mean;
        slots[i] = (alias_slot){UINT32_MAX, i};
    }
    int32_t swept = next_with(false, weights, 0, count);
    int32_t heavy = next_with(true, weights, 0, count);
    for (int32_t light = swept; light < count && heavy < count;) {
        slots[light] = (alias_slot){(uint32_t)(weights[light] * 0x1p32), heavy};
        weights[heavy] -= 1 - weights[light];
        if (weights[heavy] < 1 && heavy < swept) {
            light = heavy; /* it turned light behind the sweep */
        } else {
            light = swept = next_with(false, weights, swept + 1, count);
        }
        heavy = next_with(true, weights, heavy, count);
    }
}
