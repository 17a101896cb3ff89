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

/* A trace marks this many periods, up to that of its newest event. */
enum { MARKED_PERIODS = 32 };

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

/* Whether an event fell in a period. False for one too old to be marked. */
INLINED bool trace_marks(const trace *events, double period) {
    double age = floor(events->last) - period;
    return age >= 0 && age < MARKED_PERIODS &&
           (events->periods >> (MARKED_PERIODS - 1 - (int32_t)age) & 1) != 0;
}

/* The bits of `periods` as seen from a period that is `later` than that of `last`. */
INLINED uint32_t periods_shifted(uint32_t periods, double later) {
    return (uint32_t)((uint64_t)periods >> (int32_t)(later > 0 ? later < 32 ? later : 32 : 0));
}

/* The sums as they stand at a time. One before `last` is taken for `last`. */
INLINED void trace_sums_at(const trace *events, const float *rates, double time, float *sums) {
    float age = time > events->last ? (float)(time - events->last) : 0;
#pragma omp simd
    for (int32_t k = 0; k < RATES; k++) {
        sums[k] = events->sums[k] * (float)real_exp(-age * rates[k]);
    }
}

/* A gap of 0 is none. */
INLINED float shorter_gap(float a, float b) {
    return a > 0 && (b == 0 || a < b) ? a : b;
}

/* Adds the events of `other`, which has some. `fading` receives what each rate left of the events
 * that `into` had. */
INLINED void trace_merge(trace *into, const trace *other, const float *rates, float *fading) {
    double ahead = into->count > 0 ? other->last - into->last : 0;
    float apart = (float)fabs(ahead);
    float decay[RATES] = {1, 1, 1, 1, 1, 1, 1, 1};
    if (ahead != 0) {
#pragma omp simd
        for (int32_t k = 0; k < RATES; k++) {
            decay[k] = (float)real_exp(-apart * rates[k]);
        }
    }
    double periods_ahead = floor(other->last) - floor(into->last);
    if (ahead >= 0) {
#pragma omp simd
        for (int32_t k = 0; k < RATES; k++) {
            fading[k] = decay[k];
            into->sums[k] = into->sums[k] * decay[k] + other->sums[k];
        }
        into->gap = shorter_gap(other->gap, apart > 0 ? apart : into->gap);
        into->span = other->span > apart + into->span ? other->span : apart + into->span;
        into->periods = other->periods | periods_shifted(into->periods, periods_ahead);
        into->last = other->last;
    } else {
#pragma omp simd
        for (int32_t k = 0; k < RATES; k++) {
            fading[k] = 1;
            into->sums[k] += other->sums[k] * decay[k];
        }
        into->gap = shorter_gap(into->gap, apart);
        into->span = into->span > apart + other->span ? into->span : apart + other->span;
        into->periods |= periods_shifted(other->periods, -periods_ahead);
    }
    into->count =
        into->count + other->count < other->count ? UINT32_MAX : into->count + other->count;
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
