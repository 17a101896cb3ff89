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

static dynemb_status read_archive(archive *store, const void *bytes, int64_t size,
                                  const char *kind) {
    dynemb_status status = safetensors_read(store, bytes, size);
    if (status != DYNEMB_OK) {
        return status;
    }
    const char *found = archive_get_text(store, KIND_KEY);
    if (store->status == DYNEMB_OK && strcmp(found, kind) != 0) {
        return fail(DYNEMB_BAD_MODEL, "this is a %s, not a %s", found, kind);
    }
    return store->status;
}

typedef struct {
    uint8_t *bytes; /* in `pool` */
    int64_t size;
    memory_pool pool;
} file_contents;

/* The model takes over the contents, so that its large arrays need no copy. */
static dynemb_status model_of_contents(file_contents *contents, dynemb_model **model) {
    archive store = {0};
    dynemb_status status = read_archive(&store, contents->bytes, contents->size, MODEL);
    if (status == DYNEMB_OK) {
        status = model_restore(&store, model);
    }
    if (status == DYNEMB_OK) {
        (*model)->file = contents->pool;
        *contents = (file_contents){0};
    }
    archive_release(&store);
    return status;
}

dynemb_status dynemb_model_from_bytes(const void *bytes, int64_t size, dynemb_model **model) {
    if (bytes == NULL || model == NULL) {
        return fail_null("bytes and model");
    }
    if (size < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "%s: size must not be negative", __func__);
    }
    file_contents contents = {.size = size};
    contents.bytes = pool_copy(&contents.pool, bytes, size, 1);
    dynemb_status status =
        contents.bytes != NULL ? model_of_contents(&contents, model) : DYNEMB_NO_MEMORY;
    pool_release(&contents.pool);
    return status;
}

/* Reads until there are `wanted` bytes, or the file ends. */
static dynemb_status read_up_to(int file, const char *path, int64_t wanted,
                                file_contents *contents) {
    file_contents larger = {.size = contents->size};
    larger.bytes = pool_take(&larger.pool, wanted, 1);
    if (larger.bytes == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    if (contents->size > 0) {
        memcpy(larger.bytes, contents->bytes, (size_t)contents->size);
    }
    pool_release(&contents->pool);
    *contents = larger;
    /* The last byte is wanted only to see whether the file ends before it. */
    contents->size +=
        bulk_read(file, contents->bytes + contents->size, wanted - 1 - contents->size);
    while (contents->size < wanted) {
        ssize_t got =
            read(file, contents->bytes + contents->size, (size_t)(wanted - contents->size));
        if (got == 0) {
            break;
        }
        if (got > 0) {
            contents->size += got;
        } else if (errno != EINTR) {
            return fail_file("read", path);
        }
    }
    return DYNEMB_OK;
}

/* Stops early if the file starts unlike a model. A pipe has no size, so its buffer doubles. */
static dynemb_status read_contents(int file, const char *path, file_contents *contents) {
    struct stat facts;
    int64_t expected = fstat(file, &facts) == 0 ? facts.st_size : 0;
    int64_t wanted = SAFETENSORS_START_SIZE;
    dynemb_status status = read_up_to(file, path, wanted, contents);
    while (status == DYNEMB_OK && contents->size == wanted &&
           safetensors_check_start(contents->bytes, contents->size) == DYNEMB_OK) {
        wanted = wanted <= expected ? expected + 1 : 2 * wanted;
        status = read_up_to(file, path, wanted, contents);
    }
    return status;
}

/* The file is read, not mapped, since a mapping kills the process if another truncates the file. */
static dynemb_status read_file(const char *path, file_contents *contents) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail_file("open", path);
    }
    dynemb_status status = read_contents(file, path, contents);
    close(file);
    return status;
}

static dynemb_status blame_file(dynemb_status status, const char *path) {
    return status == DYNEMB_BAD_MODEL ? fail(status, "%s: %s", path, dynemb_last_error()) : status;
}

dynemb_status dynemb_model_load(const char *path, dynemb_model **model) {
    if (path == NULL || model == NULL) {
        return fail_null("path and model");
    }
    file_contents contents = {0};
    dynemb_status status = read_file(path, &contents);
    if (status == DYNEMB_OK) {
        status = model_of_contents(&contents, model);
    }
    pool_release(&contents.pool);
    return blame_file(status, path);
}

dynemb_status dynemb_trainer_resume(dynemb_trainer *trainer, const char *path) {
    if (trainer == NULL || path == NULL) {
        return fail_null("trainer and path");
    }
    file_contents contents = {0};
    archive store = {0};
    dynemb_status status = read_file(path, &contents);
    if (status == DYNEMB_OK) {
        status = read_archive(&store, contents.bytes, contents.size, CHECKPOINT);
    }
    if (status == DYNEMB_OK) {
        status = checkpoint_restore(trainer, &store);
    }
    archive_release(&store);
    pool_release(&contents.pool);
    return blame_file(status, path);
}
