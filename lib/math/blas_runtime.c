/* Left to itself, OpenBLAS starts threads when it is loaded, maps 128 MB for each caller, retries
 * for ever if that fails, crashes past 128 callers, and has a lock that a forked child can inherit.
 * The functions here start no thread, hold no lock and cannot fail. */
#include "math/blas_runtime.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

/* A routine packs a block of one factor, of a few MB at most, and then a panel of the other, of a
 * few hundred rows. This holds a panel of 8192 columns. Few of its pages are ever touched. */
enum { BUFFER_BYTES = 32 << 20, PAGE_BYTES = 4096, CACHE_LINE = 64, PAUSE_NANOSECONDS = 50000 };

/* The first buffer comes with the library, so that there is always one to wait for. The others are
 * mapped when callers first overlap, and kept. */
static _Alignas(PAGE_BYTES) char first_buffer[BUFFER_BYTES];
static _Atomic(void *) buffers[MAX_BLAS_CALLERS] = {first_buffer};
static struct { _Alignas(CACHE_LINE) atomic_bool is_taken; } claims[MAX_BLAS_CALLERS];

/* Each CPU first tries the buffer that it last had, which is in its cache. */
static atomic_int last_of_cpu[MAX_BLAS_CALLERS];

static void release(int32_t slot) {
    atomic_store_explicit(&claims[slot].is_taken, false, memory_order_release);
}

/* A forked child has none of the threads that held a buffer. */
static void release_all(void) {
    for (int32_t slot = 0; slot < MAX_BLAS_CALLERS; slot++) {
        release(slot);
    }
}

__attribute__((constructor)) static void release_all_after_forks(void) {
    (void)pthread_atfork(NULL, NULL, release_all);
}

static bool claim(int32_t slot) {
    return !claims[slot].is_taken && !atomic_exchange(&claims[slot].is_taken, true);
}

/* The lowest slot that is free and has a buffer or can be given one; or -1. */
static int32_t claim_any(void) {
    bool may_map = true;
    for (int32_t slot = 0; slot < MAX_BLAS_CALLERS; slot++) {
        if (!claim(slot)) {
            continue;
        }
        if (buffers[slot] == NULL && may_map) {
            void *mapped = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            may_map = mapped != MAP_FAILED;
            buffers[slot] = may_map ? mapped : NULL;
        }
        if (buffers[slot] != NULL) {
            return slot;
        }
        release(slot);
    }
    return -1;
}

void *blas_take_buffer(int level) {
    (void)level;
    atomic_int *last = &last_of_cpu[(uint32_t)sched_getcpu() % MAX_BLAS_CALLERS];
    int32_t slot = *last;
    if (!claim(slot)) {
        while ((slot = claim_any()) < 0) {
            (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        }
        *last = slot;
    }
    return buffers[slot];
}

void blas_return_buffer(void *buffer) {
    for (int32_t slot = 0; buffer != NULL && slot < MAX_BLAS_CALLERS; slot++) {
        if (buffers[slot] == buffer) {
            release(slot);
            return;
        }
    }
}

void *blas_take_bytes(size_t size) {
    return size <= BUFFER_BYTES ? blas_take_buffer(0) : NULL;
}

void blas_return_bytes(void *bytes) {
    blas_return_buffer(bytes);
}

/* OpenBLAS goes by the processor's model, and gives one newer than itself slow kernels. */
static const char *widest_kernels(void) {
#ifdef __x86_64__
    __builtin_cpu_init(); /* OpenBLAS asks from a constructor */
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq")) {
        return "SkylakeX";
    }
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? "Haswell" : "Prescott";
#else
    return NULL;
#endif
}

/* Of the host's settings, only a choice of kernels is passed on. */
const char *blas_setting(const char *name) {
    if (strcmp(name, "OPENBLAS_CORETYPE") == 0) {
        const char *chosen = getenv(name); /* NOLINT(concurrency-mt-unsafe): once, on loading */
        return chosen != NULL && *chosen != '\0' ? chosen : widest_kernels();
    }
    return strcmp(name, "OPENBLAS_NUM_THREADS") == 0 ? "1" : NULL;
}

void blas_join_strings(size_t length, char *joined, size_t first_length, const char *first,
                       size_t second_length, const char *second) {
    memset(joined, ' ', length);
    for (size_t i = 0; i < length && i < first_length + second_length; i++) {
        joined[i] = *(i < first_length ? first + i : second + (i - first_length));
    }
}
