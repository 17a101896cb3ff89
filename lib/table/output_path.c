#include "table/output_path.h"

#include "base/error.h"
#include "base/integers.h"
#include "file/output_file.h"
#include "file/path_ending.h"

static dynemb_status check_text_ending(const char *path) {
    static const char *const compressed[] = {".gz", ".bz2", ".xz", ".zst", ".lz4", ".zip"};
    static const char *const binary[] = {
        ".parquet", ".pq",  ".feather", ".arrow",  ".ipc",    ".orc",        ".avro", ".xlsx",
        ".xls",     ".ods", ".npy",     ".npz",    ".h5",     ".hdf5",       ".pkl",  ".pickle",
        ".pt",      ".mat", ".rds",     ".sqlite", ".duckdb", ".safetensors"};
    for (int32_t i = 0; i < COUNT_OF(compressed); i++) {
        if (path_ends_with(path, compressed[i])) {
            return fail(DYNEMB_BAD_OPTION,
                        "cannot write %s: output is not compressed; drop the %s, or pipe it to a "
                        "compressor",
                        path, compressed[i]);
        }
    }
    for (int32_t i = 0; i < COUNT_OF(binary); i++) {
        if (path_ends_with(path, binary[i])) {
            return fail(DYNEMB_BAD_OPTION,
                        "cannot write %s: this output is text, not %s; write .csv or .tsv, and "
                        "convert that",
                        path, binary[i]);
        }
    }
    return DYNEMB_OK;
}

dynemb_status check_table_ending(const char *path) {
    if (path_ends_with(path, ".json") || path_ends_with(path, ".jsonl") ||
        path_ends_with(path, ".ndjson")) {
        return fail(DYNEMB_BAD_OPTION,
                    "cannot write %s: this output is a table, not JSON; write .csv or .tsv", path);
    }
    return check_text_ending(path);
}

static dynemb_status check_ending(const char *path, int32_t form) {
    switch (form) {
    case DYNEMB_MODEL_FILE:
        return DYNEMB_OK;
    case DYNEMB_TEXT_FILE:
        return check_text_ending(path);
    case DYNEMB_TABLE_FILE:
        return check_table_ending(path);
    case DYNEMB_VECTOR_FILE:
        return path_ends_with(path, ".npy") ? DYNEMB_OK : check_table_ending(path);
    default:
        return fail(DYNEMB_BAD_ARGUMENT, "there is no form of file %d", form);
    }
}

dynemb_status dynemb_write_check(const char *path, int32_t form) {
    if (path == NULL) {
        return fail_null("path");
    }
    dynemb_status status = check_ending(path, form);
    return status == DYNEMB_OK ? output_file_check(path) : status;
}

dynemb_status dynemb_write_text(const char *path, const char *text) {
    if (path == NULL || text == NULL) {
        return fail_null("path and text");
    }
    output_file file;
    dynemb_status status = check_text_ending(path);
    if (status == DYNEMB_OK) {
        status = output_file_open(&file, path, OUTPUT_UNSYNCED);
    }
    return status == DYNEMB_OK
               ? output_file_close(&file, output_file_write(&file, text, (int64_t)strlen(text)))
               : status;
}
