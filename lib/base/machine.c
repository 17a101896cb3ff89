#include "base/machine.h"

#include "base/cgroup.h"
#include "base/integers.h"

#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static const char THIS_PROCESS[] = "/proc/self";

/* Reading the limits costs more than a small query does, so each is kept for up to a second. */
typedef struct {
    atomic_int_fast64_t value, second;
} recent_limit;

static int64_t recent(recent_limit *limit, int64_t (*read_limit)(const char *process)) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    if (limit->value == 0 || limit->second != now.tv_sec) {
        limit->value = read_limit(THIS_PROCESS);
        limit->second = now.tv_sec;
    }
    return limit->value;
}

int64_t machine_cpus(void) {
    static recent_limit quota;
    cpu_set_t allowed;
    int64_t cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : sysconf(_SC_NPROCESSORS_ONLN);
    return max64(1, min64(cpus, recent(&quota, cgroup_cpus)));
}

int64_t machine_memory(void) {
    static recent_limit limit;
    int64_t installed = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return min64(installed, recent(&limit, cgroup_memory));
}
