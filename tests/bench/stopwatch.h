#ifndef DYNEMB_TESTS_STOPWATCH_H
#define DYNEMB_TESTS_STOPWATCH_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The wall clock or, under CLOCK=cpu, the processor time of this process. */
static inline double seconds_now(void) {
    const char *clock = getenv("CLOCK"); /* NOLINT(concurrency-mt-unsafe): never set here */
    bool is_cpu = clock != NULL && strcmp(clock, "cpu") == 0;
    struct timespec now;
    clock_gettime(is_cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
