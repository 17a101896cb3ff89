#include "base/error.h"

#include "base/ascii.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = 1024 };

static _Thread_local char message[MESSAGE_SIZE];

const char *dynemb_last_error(void) {
    return message;
}

void error_message(const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t length = 0;
    for (const char *next = text; *next != '\0'; length++) {
        int32_t hidden = control_length(next);
        message[length] = (char)(*next == '\t' ? ' ' : hidden > 0 ? '?' : *next);
        next += hidden > 0 ? hidden : 1;
    }
    message[length] = '\0';
}

void error_message_from_errno(const char *action, const char *path) {
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): it is safe in glibc and in musl */
    error_message("cannot %s %s: %s", action, path, strerror(errno));
}

dynemb_status check_capacity(int64_t capacity, int64_t needed) {
    if (capacity < needed) {
        return fail(DYNEMB_SHORT_BUFFER,
                    "the buffer holds %" PRId64 " elements, and the result needs %" PRId64,
                    capacity, needed);
    }
    return DYNEMB_OK;
}
