/* A file that appears, or replaces the old one, only once it is whole.
 *
 *     output_file file;
 *     status = output_file_open(&file, path, OUTPUT_SYNCED);
 *     if (status == DYNEMB_OK) {
 *         status = output_file_close(&file, output_file_write(&file, bytes, size));
 *     }
 *
 * A replaced file keeps its permissions and ACL, and a symbolic link is followed. Standard output
 * ("-"), devices and pipes are written directly. */
#ifndef DYNEMB_FILE_OUTPUT_FILE_H
#define DYNEMB_FILE_OUTPUT_FILE_H

#include "dynemb.h"

#include <limits.h>
#include <stdbool.h>

/* Only a synced file is sure to survive a loss of power. */
typedef enum { OUTPUT_UNSYNCED, OUTPUT_SYNCED } output_durability;

typedef struct {
    const char *name; /* for messages; borrowed */
    output_durability durability;
    int descriptor;
    int folder;                /* where the file will appear; -1 if it is written directly */
    char target[NAME_MAX + 1]; /* its name in that folder */
    char temporary[48];        /* its name until then; empty while it has none */
} output_file;

/* After a failure there is nothing to close. */
dynemb_status output_file_open(output_file *file, const char *path, output_durability durability);

/* Fails as output_file_open would, so that a caller can know before long work. Changes nothing. */
dynemb_status output_file_check(const char *path);

/* Unbuffered. Raises neither SIGPIPE nor SIGXFSZ. */
dynemb_status output_file_write(output_file *file, const void *bytes, int64_t size);

/* Publishes the file if `status` is DYNEMB_OK, else discards it. Returns the first failure. */
dynemb_status output_file_close(output_file *file, dynemb_status status);

#endif
