/* The limits of the process's control groups, version 1 or 2, and of every group above them. */
#ifndef DYNEMB_BASE_CGROUP_H
#define DYNEMB_BASE_CGROUP_H

#include <stdint.h>

/* The least limit on the way up, or INT64_MAX for none. `process` is "/proc/self", or a folder with
 * files `cgroup` and `mountinfo` like those there. */
int64_t cgroup_memory(const char *process); /* bytes */
int64_t cgroup_cpus(const char *process);   /* rounded up */

#endif
