/* An array that grows, and that may start out inside a loaded file. */
#ifndef DYNEMB_BASE_GROWING_H
#define DYNEMB_BASE_GROWING_H

#include "base/memory.h"

/* Start from {0}. Its user keeps `count`. */
typedef struct {
    void *data;
    int64_t count, capacity; /* in elements */
    bool is_borrowed;        /* writable, but not ours to free or enlarge */
} growing_array;

/* Makes room for `needed` elements of `size` bytes. Borrowed data is copied only if it is too
 * small. Elements past `count` are not initialised. On failure the array is as it was. */
dynemb_status growing_reserve(growing_array *array, int64_t needed, size_t size);

void growing_release(growing_array *array);

#endif
