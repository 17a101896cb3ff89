/* What the machine, or the container, lets this process use. */
#ifndef DYNEMB_BASE_MACHINE_H
#define DYNEMB_BASE_MACHINE_H

#include <stdint.h>

/* By CPU affinity and the quotas of its cgroups; at least 1. */
int64_t machine_cpus(void);

/* Bytes: the installed memory, or a limit of its cgroups if that is less. */
int64_t machine_memory(void);

#endif
