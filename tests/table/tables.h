/* Files in a scratch folder, and tables as text that is easy to compare. */
#ifndef DYNEMB_TESTS_IO_TABLES_H
#define DYNEMB_TESTS_IO_TABLES_H

#include "base/integers.h"
#include "graph/edges.h"
#include "support/testing.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/dynemb-test-XXXXXX";

static inline void enter_scratch_folder(void) {
    ck_assert(mkdtemp(scratch_folder) != NULL && chdir(scratch_folder) == 0);
}

/* NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread. */
static inline void remove_scratch_folder(void) {
    char pattern[sizeof scratch_folder + 2];
    glob_t files;
    (void)snprintf(pattern, sizeof pattern, "%s/*", scratch_folder);
    if (glob(pattern, 0, NULL, &files) == 0) {
        for (size_t i = 0; i < files.gl_pathc; i++) {
            (void)remove(files.gl_pathv[i]);
        }
        globfree(&files);
    }
    ck_assert_msg(rmdir(scratch_folder) == 0, "a temporary file is left in %s", scratch_folder);
}
/* NOLINTEND(concurrency-mt-unsafe) */

static inline void use_scratch_folder(TCase *tests) {
    tcase_add_unchecked_fixture(tests, enter_scratch_folder, remove_scratch_folder);
}

static inline const char *save_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    ck_assert(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

static inline const char *save(const char *text) {
    return save_bytes("table", text, strlen(text));
}

enum { SHOWN_BYTES = 4096 };

/* A small file, until the next call. `size` may be NULL. */
static inline const char *contents(const char *path, size_t *size) {
    static char text[SHOWN_BYTES];
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file != NULL, "%s is missing", path);
    size_t length = fread(text, 1, sizeof text - 1, file);
    (void)fclose(file);
    text[length] = '\0';
    if (size != NULL) {
        *size = length;
    }
    return text;
}

static inline dynemb_edges *new_edges(const char *settings) {
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    dynemb_options_free(options);
    return edges;
}

/* "source>target@time*weight " for each row, without a time of 0 or a weight of 1. */
static inline const char *show_rows(const dynemb_edges *edges) {
    static char text[SHOWN_BYTES];
    text[0] = '\0';
    FILE *stream = fmemopen(text, sizeof text, "w");
    for (int64_t i = 0; i < edges->count; i++) {
        edge_row row = edges->rows[i];
        (void)fprintf(stream, "%s%s>%s", i > 0 ? " " : "", nodes_name(edges->nodes, row.source),
                      nodes_name(edges->nodes, row.target));
        if (row.time != 0) {
            (void)fprintf(stream, "@%.15g", row.time);
        }
        if (row.weight != 1) {
            (void)fprintf(stream, "*%.15g", row.weight);
        }
    }
    (void)fclose(stream);
    return text;
}

#endif
