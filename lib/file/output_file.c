#include "file/output_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 10000, NEW_FILE_MODE = 0666 };

/* The functions here that return a bool leave the cause of a failure in errno. */

static bool copy_path(char *copy, size_t capacity, const char *path) {
    errno = ENAMETOOLONG;
    return (size_t)snprintf(copy, capacity, "%s", path) < capacity;
}

static char *last_component(char *path) {
    char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

/* Such a path, where /dev/stdout leads, stands for a file that the process already has open. */
static bool names_a_descriptor(const char *path) {
    return strstr(path, "/dev/fd/") == path || strstr(path, "/proc/self/fd/") == path;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX]) {
    for (int32_t links = 0; links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = names_a_descriptor(path) ? -1 : readlink(path, link, sizeof link - 1);
        if (length < 0) {
            return true;
        }
        link[length] = '\0';
        char *replaced = link[0] == '/' ? path : last_component(path);
        if (!copy_path(replaced, (size_t)(path + PATH_MAX - replaced), link)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

static bool link_unnamed(const output_file *file) {
    char source[32];
    (void)snprintf(source, sizeof source, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, source, file->folder, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static bool create_named(output_file *file, mode_t mode) {
    file->descriptor =
        openat(file->folder, file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return file->descriptor >= 0;
}

/* Finds a free temporary name, for the unnamed file if one is open, else for a new file. */
static bool claim_temporary_name(output_file *file, mode_t mode) {
    for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
        (void)snprintf(file->temporary, sizeof file->temporary, ".dynemb-%d-%d.tmp", getpid(),
                       attempt);
        if (file->descriptor >= 0 ? link_unnamed(file) : create_named(file, mode)) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    file->temporary[0] = '\0';
    return false;
}

/* An unnamed file vanishes with a killed process, but not every file system has them, and giving
 * one a name takes /proc. `old` is NULL if there is no file to replace. */
static bool open_replacement(output_file *file, char *path, const struct stat *old) {
    char *name = last_component(path);
    if (!copy_path(file->target, sizeof file->target, name) ||
        (old != NULL && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)) {
        return false;
    }
    *name = '\0';
    file->folder = open(name == path ? "." : path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (file->folder < 0) {
        return false;
    }
    mode_t mode = old != NULL ? old->st_mode & ACCESSPERMS : NEW_FILE_MODE;
    if (access("/proc/self/fd", X_OK) == 0) {
        file->descriptor = openat(file->folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    }
    if (file->descriptor < 0 && !claim_temporary_name(file, mode)) {
        return false;
    }
    if (old != NULL) {
        /* As far as the process's rights and the file system allow. */
        (void)(fchown(file->descriptor, old->st_uid, old->st_gid) == 0 ||
               fchown(file->descriptor, (uid_t)-1, old->st_gid) == 0);
        (void)fchmod(file->descriptor, mode);
    }
    return true;
}

static bool open_path(output_file *file, const char *given) {
    char path[PATH_MAX];
    struct stat old;
    bool exists = stat(given, &old) == 0;
    if (*given == '\0' || !copy_path(path, sizeof path, given) || !follow_links(path)) {
        return false;
    }
    if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path))) {
        file->descriptor = open(given, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
        return file->descriptor >= 0;
    }
    return open_replacement(file, path, exists ? &old : NULL);
}

static bool open_standard_output(output_file *file) {
    file->name = "standard output";
    (void)fflush(stdout); /* what the host has printed comes first */
    file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return file->descriptor >= 0;
}

dynemb_status output_file_open(output_file *file, const char *path, output_durability durability) {
    *file = (output_file){.name = path, .durability = durability, .descriptor = -1, .folder = -1};
    if (strcmp(path, "-") == 0 ? open_standard_output(file) : open_path(file, path)) {
        return DYNEMB_OK;
    }
    return output_file_close(file, fail_file("write", file->name));
}

dynemb_status output_file_write(output_file *file, const void *bytes, int64_t size) {
    for (int64_t done = 0; done < size;) {
        ssize_t written =
            write(file->descriptor, (const char *)bytes + done, (size_t)(size - done));
        if (written < 0 && errno != EINTR) {
            return fail_file("write", file->name);
        }
        done += written > 0 ? written : 0;
    }
    return DYNEMB_OK;
}

/* The file is in place by now, so a folder that cannot be synced is no failure. */
static void sync_folder(int folder) {
    int readable = openat(folder, ".", O_RDONLY | O_CLOEXEC);
    if (readable >= 0) {
        (void)fsync(readable);
        (void)close(readable);
    }
}

static bool publish(output_file *file) {
    bool is_synced = file->durability == OUTPUT_SYNCED;
    if ((is_synced && fsync(file->descriptor) != 0) ||
        (file->temporary[0] == '\0' && !claim_temporary_name(file, 0))) {
        return false;
    }
    /* A network file system may report a failed write only on closing. */
    int closed = close(file->descriptor);
    file->descriptor = -1;
    if (closed != 0 || renameat(file->folder, file->temporary, file->folder, file->target) != 0) {
        return false;
    }
    file->temporary[0] = '\0';
    if (is_synced) {
        sync_folder(file->folder);
    }
    return true;
}

dynemb_status output_file_close(output_file *file, dynemb_status status) {
    if (status == DYNEMB_OK && file->folder >= 0 && !publish(file)) {
        status = fail_file("write", file->name);
    }
    if (file->temporary[0] != '\0') {
        (void)unlinkat(file->folder, file->temporary, 0);
    }
    if (file->descriptor >= 0) {
        (void)close(file->descriptor);
    }
    if (file->folder >= 0) {
        (void)close(file->folder);
    }
    return status;
}
