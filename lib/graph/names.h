/* Node names as callers give them: as text, or as integer ids that stand for their decimal text. */
#ifndef DYNEMB_GRAPH_NAMES_H
#define DYNEMB_GRAPH_NAMES_H

#include "base/error.h"
#include "text/number.h"

#include <string.h>

/* A name's bytes, which need no terminator. */
typedef struct {
    const char *bytes;
    int64_t length;
} node_name;

static inline node_name node_name_of(const char *text) {
    return (node_name){text, (int64_t)strlen(text)};
}

/* A caller's array: one of the two is NULL. */
typedef struct {
    const char *const *texts;
    const int64_t *ids;
} name_list;

/* DYNEMB_BAD_ARGUMENT for a negative count or a NULL text. */
static inline dynemb_status name_list_check(name_list list, int64_t count) {
    if (count < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "the count %lld is negative", (long long)count);
    }
    for (int64_t i = 0; list.texts != NULL && i < count; i++) {
        if (list.texts[i] == NULL) {
            return fail(DYNEMB_BAD_ARGUMENT, "the name at index %lld is NULL", (long long)i);
        }
    }
    return DYNEMB_OK;
}

/* A terminated name; that of an id is written to `digits`. */
static inline node_name name_list_get(name_list list, int64_t index,
                                      char digits[NUMBER_TEXT_SIZE]) {
    if (list.texts != NULL) {
        return node_name_of(list.texts[index]);
    }
    return (node_name){digits, number_format_integer(digits, list.ids[index])};
}

#endif
