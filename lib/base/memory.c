#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

struct pool_block {
    struct pool_block *older;
};

/* count * size + extra, or 0 if that cannot be allocated on any machine. */
static size_t byte_count(int64_t count, size_t size, size_t extra) {
    size_t bytes = 0;
    if (count < 0 || __builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - extra) {
        return 0;
    }
    return bytes + extra;
}

static void *report_if_null(void *memory, int64_t count, size_t size) {
    if (memory == NULL) {
        error_message("out of memory: could not allocate %.0f bytes", (double)count * (double)size);
    }
    return memory;
}

/* Huge pages spare a large array most of its page faults and TLB misses. It is only a hint. It
 * covers the pages at both ends, since realloc cannot move a mapping that it has split. */
static void advise_huge_pages(char *memory, size_t bytes) {
    if (memory != NULL && bytes >= 2 * (size_t)HUGE_PAGE) {
        size_t head = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise(memory - head, head + bytes, MADV_HUGEPAGE);
    }
}

static void *allocate(int64_t count, size_t size, size_t extra) {
    size_t bytes = byte_count(count, size, extra);
    void *memory = bytes > 0 ? calloc(1, bytes) : NULL;
    advise_huge_pages(memory, bytes);
    return report_if_null(memory, count, size);
}

void *memory_zeroed(int64_t count, size_t size) {
    return allocate(count, size, 1);
}

dynemb_status memory_reserve(void *array_address, int64_t *capacity, int64_t needed, size_t size) {
    if (needed <= *capacity) {
        return DYNEMB_OK;
    }
    int64_t doubled = *capacity < 8 ? 16 : 2 * *capacity;
    int64_t count = needed > doubled ? needed : doubled;
    size_t bytes = byte_count(count, size, 0);
    void *array = NULL;
    memcpy(&array, array_address, sizeof array);
    array = report_if_null(bytes > 0 ? realloc(array, bytes) : NULL, count, size);
    if (array == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    advise_huge_pages(array, bytes);
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return DYNEMB_OK;
}

void *pool_take(memory_pool *pool, int64_t count, size_t size) {
    /* calloc leaves untouched pages unmapped, which an aligned allocation and memset would not. */
    struct pool_block *block = pool->failed ? NULL : allocate(count, size, CACHE_LINE);
    if (block == NULL) {
        pool->failed = true;
        return NULL;
    }
    block->older = pool->newest;
    pool->newest = block;
    return (char *)block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE);
}

void *pool_copy(memory_pool *pool, const void *source, int64_t count, size_t size) {
    void *copy = pool_take(pool, count, size);
    if (copy != NULL && count > 0) {
        memcpy(copy, source, (size_t)count * size);
    }
    return copy;
}

void pool_release(memory_pool *pool) {
    struct pool_block *block = pool->newest;
    *pool = (memory_pool){0};
    while (block != NULL) {
        struct pool_block *older = block->older;
        free(block);
        block = older;
    }
}
