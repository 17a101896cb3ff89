#include "graph/feature_columns.h"

#include "base/ascii.h"
#include "base/error.h"
#include "base/limits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STORED_NAME_SIZE = 64 };

void feature_columns_release(feature_columns *columns) {
    free(columns->names);
    *columns = (feature_columns){0};
}

dynemb_status feature_columns_copy(feature_columns *copy, const feature_columns *columns) {
    char *names = columns->size > 0 ? memory_zeroed(columns->size, 1) : NULL;
    if (columns->size > 0 && names == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    if (names != NULL) {
        memcpy(names, columns->names, (size_t)columns->size);
    }
    *copy = (feature_columns){columns->width, names, columns->size};
    return DYNEMB_OK;
}

bool feature_columns_are_equal(const feature_columns *a, const feature_columns *b) {
    return a->width == b->width && a->size == b->size &&
           (a->size == 0 || memcmp(a->names, b->names, (size_t)a->size) == 0);
}

static const char *next_name(const char *name) {
    return name + strlen(name) + 1;
}

/* The position of a name among those not yet taken, or -1. Its exact spelling wins. */
static int32_t find_name(const feature_columns *columns, const char *wanted, const bool *is_taken) {
    int32_t found = -1;
    const char *name = columns->names;
    for (int32_t i = 0; i < columns->width; i++, name = next_name(name)) {
        if (!is_taken[i] && strcmp(name, wanted) == 0) {
            return i;
        }
        found = found < 0 && !is_taken[i] && equal_ignoring_case(name, wanted) ? i : found;
    }
    return found;
}

static dynemb_status match_names(const feature_columns *wanted, const feature_columns *given,
                                 const char *whose, int32_t *positions) {
    bool is_taken[MAX_FEATURE_WIDTH] = {false};
    const char *name = wanted->names;
    for (int32_t i = 0; i < wanted->width; i++, name = next_name(name)) {
        positions[i] = find_name(given, name, is_taken);
        if (positions[i] < 0) {
            return fail(DYNEMB_BAD_DATA,
                        "these features have no column '%.80s', which %s had; give the same "
                        "columns, in any order",
                        name, whose);
        }
        is_taken[positions[i]] = true;
    }
    name = given->names;
    for (int32_t i = 0; i < given->width; i++, name = next_name(name)) {
        if (!is_taken[i]) {
            return fail(DYNEMB_BAD_DATA,
                        "these features have a column '%.80s', which %s lacked; leave it out", name,
                        whose);
        }
    }
    return DYNEMB_OK;
}

dynemb_status feature_columns_match(const feature_columns *wanted, const feature_columns *given,
                                    const char *whose, int32_t *positions) {
    if (wanted->size > 0 && given->size > 0 && !feature_columns_are_equal(wanted, given)) {
        return match_names(wanted, given, whose, positions);
    }
    if (wanted->width != given->width) {
        return fail(DYNEMB_BAD_DATA, "these nodes have %d features, but %s had %d", given->width,
                    whose, wanted->width);
    }
    for (int32_t i = 0; i < wanted->width; i++) {
        positions[i] = i;
    }
    return DYNEMB_OK;
}

const feature_columns *feature_layout_columns(const feature_columns sides[2], int32_t side) {
    return &sides[sides[side].width > 0 ? side : 1 - side];
}

int32_t feature_layout_start(const feature_columns sides[2], int32_t side) {
    bool is_apart = sides[1].width > 0 && !feature_columns_are_equal(&sides[0], &sides[1]);
    return side == 1 && is_apart ? sides[0].width : 0;
}

int32_t feature_layout_width(const feature_columns sides[2]) {
    return feature_layout_start(sides, 1) + feature_layout_columns(sides, 1)->width;
}

static const char *part_name(char text[STORED_NAME_SIZE], const char *name, const char *part) {
    (void)snprintf(text, STORED_NAME_SIZE, "%s.%s", name, part);
    return text;
}

void feature_columns_store(const feature_columns *columns, archive *store, const char *name) {
    char text[STORED_NAME_SIZE];
    archive_put_integer(store, part_name(text, name, "width"), columns->width);
    archive_put(store, part_name(text, name, "names"), TENSOR_U8, columns->size, 1,
                columns->size > 0 ? columns->names : "");
}

feature_columns feature_columns_restore(archive *store, const char *name) {
    char text[STORED_NAME_SIZE];
    feature_columns stored = {.size = ANY_ROWS};
    feature_columns copy = {0};
    stored.width =
        (int32_t)archive_get_integer(store, part_name(text, name, "width"), 0, MAX_FEATURE_WIDTH);
    stored.names =
        (char *)archive_get(store, part_name(text, name, "names"), TENSOR_U8, &stored.size, 1);
    if (store->status != DYNEMB_OK) {
        return copy;
    }
    int64_t count = 0;
    for (int64_t i = 0; i < stored.size; i++) {
        count += stored.names[i] == '\0';
    }
    bool is_whole = stored.size == 0 || (count == stored.width && !stored.names[stored.size - 1]);
    if (archive_require(store, is_whole, text)) {
        store->status = feature_columns_copy(&copy, &stored);
    }
    return copy;
}
