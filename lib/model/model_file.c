/* Models and checkpoints, to and from files and memory. */
#include "base/error.h"
#include "file/bulk.h"
#include "file/output_file.h"
#include "model/fit.h"
#include "store/safetensors.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char KIND_KEY[] = "dynemb.kind";
static const char MODEL[] = "model";
static const char CHECKPOINT[] = "checkpoint";

/* ---- Saving ---------------------------------------------------------------------------------- */

static archive archive_of_model(const dynemb_model *model) {
    archive store = {0};
    archive_put_text(&store, KIND_KEY, MODEL);
    model_store(model, &store);
    return store;
}

static dynemb_status send_to_file(void *file, const void *bytes, int64_t size) {
    return output_file_write(file, bytes, size);
}

/* Releases the archive. */
static dynemb_status save_archive(archive *store, const char *path) {
    output_file file;
    dynemb_status status = output_file_open(&file, path, OUTPUT_SYNCED);
    if (status == DYNEMB_OK) {
        status = output_file_close(&file, safetensors_write(store, send_to_file, &file));
    }
    archive_release(store);
    return status;
}

dynemb_status dynemb_model_save(const dynemb_model *model, const char *path) {
    if (model == NULL || path == NULL) {
        return fail_null("model and path");
    }
    archive store = archive_of_model(model);
    return save_archive(&store, path);
}

dynemb_status dynemb_trainer_save(const dynemb_trainer *trainer, const char *path) {
    if (trainer == NULL || path == NULL) {
        return fail_null("trainer and path");
    }
    archive store = {0};
    archive_put_text(&store, KIND_KEY, CHECKPOINT);
    checkpoint_store(trainer, &store);
    return save_archive(&store, path);
}

static dynemb_status send_to_memory(void *context, const void *bytes, int64_t size) {
    char **end = context;
    memcpy(*end, bytes, (size_t)size);
    *end += size;
    return DYNEMB_OK;
}

dynemb_status dynemb_model_to_bytes(const dynemb_model *model, void *bytes, int64_t capacity,
                                    int64_t *size) {
    if (model == NULL || size == NULL) {
        return fail_null("model and size");
    }
    archive store = archive_of_model(model);
    dynemb_status status = safetensors_size(&store, size);
    if (status == DYNEMB_OK && bytes != NULL) {
        status = check_capacity(capacity, *size);
    }
    if (status == DYNEMB_OK && bytes != NULL) {
        char *end = bytes;
        status = safetensors_write(&store, send_to_memory, &end);
    }
    archive_release(&store);
    return status;
}

/* ---- Loading --------------------------------------------------------------------------------- */

static dynemb_status read_archive(archive *store, byte_source source, const char *kind) {
    dynemb_status status = safetensors_read(store, source);
    if (status != DYNEMB_OK) {
        return status;
    }
    const char *found = archive_get_text(store, KIND_KEY);
    if (store->status == DYNEMB_OK && strcmp(found, kind) != 0) {
        return fail(DYNEMB_BAD_MODEL, "this is a %s, not a %s", found, kind);
    }
    return store->status;
}

/* Takes the status of reading the archive, and releases it. The model takes over its memory, so
 * that large arrays need no copy. */
static dynemb_status model_of_archive(archive *store, dynemb_status status, dynemb_model **model) {
    if (status == DYNEMB_OK) {
        status = model_restore(store, model);
    }
    if (status == DYNEMB_OK) {
        (*model)->file = store->pool;
        store->pool = (memory_pool){0};
    }
    archive_release(store);
    return status;
}

dynemb_status dynemb_model_from_bytes(const void *bytes, int64_t size, dynemb_model **model) {
    if (bytes == NULL || model == NULL) {
        return fail_null("bytes and model");
    }
    if (size < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "%s: size must not be negative", __func__);
    }
    archive store = {0};
    return model_of_archive(&store, read_archive(&store, source_of_memory(bytes, size), MODEL),
                            model);
}

typedef struct {
    int descriptor;
    const char *path;
} opened_file;

static dynemb_status read_from_file(byte_source *source, void *bytes, int64_t size) {
    const opened_file *file = source->context;
    int64_t done = bulk_read(file->descriptor, bytes, size);
    while (done < size) {
        ssize_t got = read(file->descriptor, (char *)bytes + done, (size_t)(size - done));
        if (got == 0) {
            break;
        }
        if (got > 0) {
            done += got;
        } else if (errno != EINTR) {
            return fail_file("read", file->path);
        }
    }
    source->position += done;
    return DYNEMB_OK;
}

/* The file is read, not mapped, since a mapping kills the process if another truncates the file. */
static dynemb_status read_file(archive *store, const char *path, const char *kind) {
    opened_file file = {open(path, O_RDONLY | O_CLOEXEC), path};
    if (file.descriptor < 0) {
        return fail_file("open", path);
    }
    struct stat facts;
    bool has_size = fstat(file.descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
    byte_source source = {read_from_file, &file, 0, has_size ? facts.st_size : -1};
    dynemb_status status = read_archive(store, source, kind);
    close(file.descriptor);
    return status;
}

static dynemb_status blame_file(dynemb_status status, const char *path) {
    return status == DYNEMB_BAD_MODEL ? fail(status, "%s: %s", path, dynemb_last_error()) : status;
}

dynemb_status dynemb_model_load(const char *path, dynemb_model **model) {
    if (path == NULL || model == NULL) {
        return fail_null("path and model");
    }
    archive store = {0};
    return blame_file(model_of_archive(&store, read_file(&store, path, MODEL), model), path);
}

dynemb_status dynemb_trainer_resume(dynemb_trainer *trainer, const char *path) {
    if (trainer == NULL || path == NULL) {
        return fail_null("trainer and path");
    }
    archive store = {0};
    dynemb_status status = read_file(&store, path, CHECKPOINT);
    if (status == DYNEMB_OK) {
        status = checkpoint_restore(trainer, &store);
    }
    archive_release(&store);
    return blame_file(status, path);
}
