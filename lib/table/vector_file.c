#include "table/vector_file.h"

#include "base/error.h"
#include "file/path_ending.h"
#include "graph/nodes.h"
#include "table/table_writer.h"

#include <stdio.h>

static int64_t row_count(const vector_set *vectors) {
    return (int64_t)vectors->snapshots * dynemb_nodes_count(vectors->nodes);
}

static bool is_target(const vector_set *vectors, int32_t node) {
    return nodes_sides(vectors->nodes)[node] == DYNEMB_TARGET_SIDE;
}

static void write_header(table_writer *writer, const vector_set *vectors, int32_t width) {
    write_text(writer, "node");
    if (vectors->is_numbered) {
        write_text(writer, "snapshot");
    }
    if (nodes_are_bipartite(vectors->nodes)) {
        write_text(writer, "side");
    }
    for (int32_t i = 0; i < width; i++) {
        char heading[16];
        (void)snprintf(heading, sizeof heading, "x%d", i);
        write_text(writer, heading);
    }
    write_row_end(writer);
}

/* What each row stands for, and its first `width` coordinates. */
static dynemb_status write_table(const vector_set *vectors, const char *path, int32_t width) {
    table_writer writer;
    dynemb_status status = table_writer_open(&writer, path);
    if (status != DYNEMB_OK) {
        return status;
    }
    write_header(&writer, vectors, width);
    int32_t nodes = dynemb_nodes_count(vectors->nodes);
    for (int64_t row = 0; row < row_count(vectors) && writer.status == DYNEMB_OK; row++) {
        int32_t node = (int32_t)(row % nodes);
        write_text(&writer, nodes_name(vectors->nodes, node));
        if (vectors->is_numbered) {
            write_integer(&writer, vectors->first_snapshot + row / nodes);
        }
        if (nodes_are_bipartite(vectors->nodes)) {
            write_text(&writer, is_target(vectors, node) ? "target" : "source");
        }
        write_floats(&writer, vectors->values + row * vectors->width, width);
        write_row_end(&writer);
    }
    return table_writer_close(&writer);
}

/* NumPy's format 1.0: a signature, the length of a description, and that, padded with spaces. */
static dynemb_status write_array(output_file *file, const vector_set *vectors) {
    enum { SIGNATURE_BYTES = 10, HEADER_BYTES = 128 };
    char header[HEADER_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - SIGNATURE_BYTES, 0};
    int length = SIGNATURE_BYTES +
                 snprintf(header + SIGNATURE_BYTES, HEADER_BYTES - SIGNATURE_BYTES,
                          "{'descr': '%cf4', 'fortran_order': False, 'shape': (%lld, %d), }",
                          __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>',
                          (long long)row_count(vectors), vectors->width);
    memset(header + length, ' ', (size_t)(HEADER_BYTES - length));
    header[HEADER_BYTES - 1] = '\n';
    dynemb_status status = output_file_write(file, header, HEADER_BYTES);
    if (status != DYNEMB_OK) {
        return status;
    }
    return output_file_write(file, vectors->values,
                             row_count(vectors) * vectors->width * (int64_t)sizeof(float));
}

/* Neither file appears until both are written. */
static dynemb_status write_npy(const vector_set *vectors, const char *path) {
    output_file file;
    dynemb_status status = output_file_open(&file, path, OUTPUT_UNSYNCED);
    if (status != DYNEMB_OK) {
        return status;
    }
    status = write_array(&file, vectors);
    if (status == DYNEMB_OK) {
        char names_path[PATH_MAX + sizeof ".names.tsv"];
        (void)snprintf(names_path, sizeof names_path, "%.*s.names.tsv",
                       (int)(strlen(path) - strlen(".npy")), path);
        status = write_table(vectors, names_path, 0);
    }
    return output_file_close(&file, status);
}

/* The format has no quotes and one row for each key. */
static dynemb_status check_word2vec(const vector_set *vectors) {
    if (vectors->is_numbered) {
        return fail(DYNEMB_BAD_OPTION, "word2vec text has one vector for each node, so it cannot "
                                       "hold hindsight; write .npy, .tsv or .csv instead");
    }
    for (int32_t node = 0; node < dynemb_nodes_count(vectors->nodes); node++) {
        const char *name = nodes_name(vectors->nodes, node);
        if (strpbrk(name, " \t\n\v\f\r") != NULL) {
            return fail(DYNEMB_BAD_DATA,
                        "word2vec text cannot hold the name '%.100s', which has white space; "
                        "write .npy, .tsv or .csv instead",
                        name);
        }
    }
    return DYNEMB_OK;
}

static dynemb_status write_word2vec(const vector_set *vectors, const char *path) {
    table_writer writer;
    dynemb_status status = check_word2vec(vectors);
    if (status == DYNEMB_OK) {
        status = table_writer_open(&writer, path);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    writer.separator = ' ';
    write_integer(&writer, row_count(vectors));
    write_integer(&writer, vectors->width);
    write_row_end(&writer);
    for (int32_t node = 0; node < row_count(vectors) && writer.status == DYNEMB_OK; node++) {
        const char *side = is_target(vectors, node) ? "target:" : "source:";
        write_bare_text(&writer, nodes_are_bipartite(vectors->nodes) ? side : "",
                        nodes_name(vectors->nodes, node));
        write_floats(&writer, vectors->values + (int64_t)node * vectors->width, vectors->width);
        write_row_end(&writer);
    }
    return table_writer_close(&writer);
}

dynemb_status vectors_write(const vector_set *vectors, const char *path) {
    if (path_ends_with(path, ".npy")) {
        return write_npy(vectors, path);
    }
    if (path_ends_with(path, ".w2v") || path_ends_with(path, ".vec")) {
        return write_word2vec(vectors, path);
    }
    return write_table(vectors, path, vectors->width);
}
