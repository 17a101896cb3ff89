/* The ending of a path, which picks a file's form. */
#ifndef DYNEMB_FILE_PATH_ENDING_H
#define DYNEMB_FILE_PATH_ENDING_H

#include "base/ascii.h"

#include <string.h>

/* In either letter case. */
static inline bool path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && equal_ignoring_case(path + length - strlen(ending), ending);
}

#endif
