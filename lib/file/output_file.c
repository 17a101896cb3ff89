#include "file/output_file.h"

#include "base/error.h"
#include "base/integers.h"
#include "file/permissions.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 10000, NEW_FILE_MODE = 0666, PRIVATE_MODE = 0600 };

/* A file that will be synced goes to the disk in steps of this size, while the rest is copied. */
enum { STEP_BYTES = 8 << 20 };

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

/* Whether a rename over a file that may be written will be allowed. EBUSY means a mount point. */
static bool can_replace(const output_file *file, const struct stat *old) {
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx facts;
    if (statx(file->folder, file->target, 0, 0, &facts) == 0 &&
        (facts.stx_attributes & (STATX_ATTR_MOUNT_ROOT | STATX_ATTR_APPEND)) != 0) {
        errno = (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0 ? EBUSY : EPERM;
        return false;
    }
#endif
    struct stat folder;
    uid_t user = geteuid();
    bool is_sticky = fstat(file->folder, &folder) == 0 && (folder.st_mode & S_ISVTX) != 0;
    errno = EPERM;
    return !is_sticky || user == 0 || user == old->st_uid || user == folder.st_uid;
}

static bool open_folder(output_file *file, char *path) {
    char *name = last_component(path);
    if (!copy_path(file->target, sizeof file->target, name)) {
        return false;
    }
    *name = '\0';
    file->folder = open(name == path ? "." : path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    *name = file->target[0];
    return file->folder >= 0;
}

/* An unnamed file vanishes with a killed process, but not every file system has them, and giving
 * one a name takes /proc. `old` is NULL if there is no file to replace. */
static bool open_replacement(output_file *file, char *path, const struct stat *old) {
    if (!open_folder(file, path) ||
        (old != NULL &&
         (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 || !can_replace(file, old)))) {
        return false;
    }
    mode_t mode = old != NULL ? PRIVATE_MODE : NEW_FILE_MODE;
    if (access("/proc/self/fd", X_OK) == 0) {
        file->descriptor = openat(file->folder, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    }
    return (file->descriptor >= 0 || claim_temporary_name(file, mode)) &&
           (old == NULL || permissions_copy(file->descriptor, path, old));
}

/* Opening a pipe waits for its reader, which a signal can interrupt. */
static bool open_directly(output_file *file, const char *path) {
    do {
        file->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    } while (file->descriptor < 0 && errno == EINTR);
    return file->descriptor >= 0;
}

static bool open_path(output_file *file, const char *given) {
    char path[PATH_MAX];
    struct stat old;
    bool exists = stat(given, &old) == 0;
    if (*given == '\0' || !copy_path(path, sizeof path, given) || !follow_links(path)) {
        return false;
    }
    if (exists && (!S_ISREG(old.st_mode) || names_a_descriptor(path))) {
        return open_directly(file, given);
    }
    return open_replacement(file, path, exists ? &old : NULL);
}

static bool open_standard_output(output_file *file) {
    file->name = "standard output";
    (void)fflush(stdout); /* what the host has printed comes first */
    file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return file->descriptor >= 0;
}

static dynemb_status fail_writing(const output_file *file) {
    if (file->folder >= 0 && errno == EBUSY) {
        return fail(DYNEMB_FILE_ERROR,
                    "cannot replace %s, because that file is a mount point; mount its folder "
                    "instead, or write to another name",
                    file->name);
    }
    return errno == ENOMEM ? fail(DYNEMB_NO_MEMORY, "out of memory while writing %s", file->name)
                           : fail_file("write", file->name);
}

dynemb_status output_file_open(output_file *file, const char *path, output_durability durability) {
    *file = (output_file){.name = path, .durability = durability, .descriptor = -1, .folder = -1};
    if (strcmp(path, "-") == 0 ? open_standard_output(file) : open_path(file, path)) {
        return DYNEMB_OK;
    }
    return output_file_close(file, fail_writing(file));
}

dynemb_status output_file_check(const char *path) {
    struct stat facts;
    if (strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode)) {
        /* Opening and closing it would end the reader's input. */
        return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? DYNEMB_OK
                                                                : fail_file("write", path);
    }
    output_file file;
    dynemb_status status = output_file_open(&file, path, OUTPUT_UNSYNCED);
    if (status == DYNEMB_OK) {
        (void)output_file_close(&file, DYNEMB_CANCELLED);
    }
    return status;
}

static bool write_all(const output_file *file, const char *bytes, int64_t size) {
    for (int64_t done = 0; done < size;) {
        ssize_t written =
            write(file->descriptor, bytes + done, (size_t)min64(size - done, STEP_BYTES));
        if (written == STEP_BYTES && file->durability == OUTPUT_SYNCED) {
            (void)sync_file_range(file->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE); /* only a hint */
        }
        if (written >= 0) {
            done += written;
        } else if (errno == EAGAIN) { /* the host's standard output need not block */
            (void)poll(&(struct pollfd){.fd = file->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* A closed pipe or `ulimit -f` also sends this thread a signal, which would end the host. So both
 * are blocked meanwhile, and the one that the write raised is taken off the thread. */
dynemb_status output_file_write(output_file *file, const void *bytes, int64_t size) {
    sigset_t signals;
    sigset_t previous;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    dynemb_status status = DYNEMB_OK;
    if (!write_all(file, bytes, size)) {
        int raised = errno == EPIPE ? SIGPIPE : errno == EFBIG ? SIGXFSZ : 0;
        status = fail_writing(file);
        if (raised != 0 &&
            sigismember(&previous, raised) == 0) { /* else it is the host's to take */
            sigemptyset(&signals);
            sigaddset(&signals, raised);
            (void)sigtimedwait(&signals, NULL, &(struct timespec){0});
        }
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return status;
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
        status = fail_writing(file);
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
