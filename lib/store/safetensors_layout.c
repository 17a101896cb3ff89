#include "store/safetensors_layout.h"

#include "file/bulk.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

dynemb_status add_to_checksum(void *context, const void *bytes, int64_t size) {
    uint32_t *checksum = context;
    *checksum = bulk_checksum(*checksum, bytes, size);
    return DYNEMB_OK;
}

void format_checksum(char text[CHECKSUM_SIZE + 1], uint32_t checksum) {
    (void)snprintf(text, CHECKSUM_SIZE + 1, "%08" PRIx32, checksum);
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The first name that comes twice, or NULL. Sorts them. */
static const char *find_repeated(const char **names, int64_t count) {
    qsort(names, (size_t)count, sizeof *names, compare_names);
    for (int64_t i = 1; i < count; i++) {
        if (strcmp(names[i - 1], names[i]) == 0) {
            return names[i];
        }
    }
    return NULL;
}

dynemb_status check_stored_names(const archive *store, dynemb_status blame) {
    const char **names = memory_zeroed(store->tensor_count + store->text_count, sizeof *names);
    if (names == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    const char **text_names = names + store->tensor_count;
    for (int64_t i = 0; i < store->tensor_count; i++) {
        names[i] = store->tensors[i].name;
    }
    for (int64_t i = 0; i < store->text_count; i++) {
        text_names[i] = store->texts[i].name;
    }
    const char *repeated = find_repeated(names, store->tensor_count);
    repeated = repeated != NULL ? repeated : find_repeated(text_names, store->text_count);
    free(names);
    return repeated == NULL ? DYNEMB_OK : fail(blame, "the model holds '%s' twice", repeated);
}
