/* A trace sums up a set of events in constant space: those of a pair, or all that a node sent or
 * received. Times are in periods since the timeline's origin.
 *
 * Traces merge, and the result does not depend on the order but for rounding. So a late event
 * counts at its own time, and a node's trace can be put together again from those of its pairs. */
#ifndef DYNEMB_HISTORY_TRACE_H
#define DYNEMB_HISTORY_TRACE_H

#include "base/integers.h"
#include "math/logarithm.h"

#include <stdbool.h>

/* Rates of decay, from the fastest. The last is 0, so that its sum is a plain total. */
enum { RATES = 8, LASTING = RATES - 1 };

/* All zeros is a trace of no events. */
typedef struct {
    double last;       /* the time of the newest event */
    float span;        /* from the oldest event to the newest */
    float gap;         /* from the time before `last`; 0 if all events have one time */
    uint32_t count;    /* of events; it stops at UINT32_MAX */
    uint32_t periods;  /* bit 31 - k: whether an event fell k periods before the period of `last` */
    float sums[RATES]; /* of value x e^(-rate x (last - time)), over the events */
} trace;

INLINED trace trace_of_event(double time, float value) {
    trace made = {.last = time, .count = 1, .periods = 1U << 31};
    for (int32_t k = 0; k < RATES; k++) {
        made.sums[k] = value;
    }
    return made;
}

/* The bits of `periods` as seen from a period that is `later` than that of `last`. */
INLINED uint32_t periods_shifted(uint32_t periods, double later) {
    return later >= 32 ? 0 : later > 0 ? periods >> (int32_t)later : periods;
}

/* The sums as they stand at a time. One before `last` is taken for `last`. */
INLINED void trace_sums_at(const trace *events, const float *rates, double time, float *sums) {
    float age = time > events->last ? (float)(time - events->last) : 0;
#pragma omp simd
    for (int32_t k = 0; k < RATES; k++) {
        sums[k] = events->sums[k] * (float)real_exp(-age * rates[k]);
    }
}

/* Adds the events of `other`. Both have some. `fading` receives what each rate left of the older.
 */
INLINED void trace_merge(trace *into, const trace *other, const float *rates, float *fading) {
    const trace *newer = other->last >= into->last ? other : into;
    const trace *older = other->last >= into->last ? into : other;
    float apart = (float)(newer->last - older->last);
    float older_gap = apart > 0 ? apart : older->gap;
    bool keeps_gap = newer->gap > 0 && (older_gap == 0 || newer->gap < older_gap);
    uint32_t count = newer->count + older->count;
    trace merged = {.last = newer->last,
                    .span = newer->span > apart + older->span ? newer->span : apart + older->span,
                    .gap = keeps_gap ? newer->gap : older_gap,
                    .count = count < older->count ? UINT32_MAX : count,
                    .periods =
                        newer->periods |
                        periods_shifted(older->periods, floor(newer->last) - floor(older->last))};
#pragma omp simd
    for (int32_t k = 0; k < RATES; k++) {
        fading[k] = (float)real_exp(-apart * rates[k]);
        merged.sums[k] = newer->sums[k] + older->sums[k] * fading[k];
    }
    *into = merged;
}

/* log(1 + x) for x >= 0. It is finite whatever x is, by bounds on the bits, which vectorise. */
INLINED float log_of_1_plus(float x) {
    const int32_t one = 0x3f800000;
    const int32_t huge = 0x7e000000;
    int32_t bits = 0;
    x += 1;
    memcpy(&bits, &x, sizeof bits);
    bits = min32(max32(bits, one), huge);
    memcpy(&x, &bits, sizeof bits);
    return (float)real_log(x);
}

#endif
