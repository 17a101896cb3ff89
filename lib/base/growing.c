#include "base/growing.h"

#include <stdlib.h>
#include <string.h>

dynemb_status growing_reserve(growing_array *array, int64_t needed, size_t size) {
    if (needed <= array->capacity) {
        return DYNEMB_OK;
    }
    if (!array->is_borrowed) {
        return memory_reserve(&array->data, &array->capacity, needed, size);
    }
    growing_array own = {.count = array->count, .capacity = array->capacity};
    dynemb_status status = memory_reserve(&own.data, &own.capacity, needed, size);
    if (status == DYNEMB_OK) {
        if (own.count > 0) {
            memcpy(own.data, array->data, (size_t)own.count * size);
        }
        *array = own;
    }
    return status;
}

void growing_release(growing_array *array) {
    if (!array->is_borrowed) {
        free(array->data);
    }
    *array = (growing_array){0};
}
