/* The formats are those of cgroups(7) and proc(5). */
#include "base/cgroup.h"

#include "base/integers.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOUNT_ROOT_FIELD = 3, OCTAL = 8 };

/* The limit that one group's folder sets, or INT64_MAX. */
typedef int64_t (*limit_reader)(const char *folder);

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    bool fits = (size_t)snprintf(path, sizeof path, "%s/%s", folder, name) < sizeof path;
    return fits ? fopen(path, "re") : NULL;
}

static bool next_line(FILE *file, char line[PATH_MAX]) {
    if (file == NULL || fgets(line, PATH_MAX, file) == NULL) {
        return false;
    }
    line[strcspn(line, "\n")] = '\0';
    return true;
}

static void close_if_open(FILE *file) {
    if (file != NULL) {
        (void)fclose(file);
    }
}

/* The positive integer after `key` at the start of a line, else INT64_MAX, as for "max" and -1. An
 * integer after that one goes to `second`. */
static int64_t read_number(const char *folder, const char *name, const char *key, int64_t *second) {
    char line[PATH_MAX];
    int64_t number = 0;
    FILE *file = open_in(folder, name);
    while (number == 0 && next_line(file, line)) {
        char *rest = line + strlen(key);
        number = strncmp(line, key, strlen(key)) == 0 ? strtoll(rest, &rest, 10) : 0;
        if (number > 0 && second != NULL) {
            *second = strtoll(rest, NULL, 10);
        }
    }
    close_if_open(file);
    return number > 0 ? number : INT64_MAX;
}

static int64_t memory_in_version_2(const char *folder) {
    return read_number(folder, "memory.max", "", NULL);
}

/* The second also covers groups above a container's view. */
static int64_t memory_in_version_1(const char *folder) {
    return min64(read_number(folder, "memory.limit_in_bytes", "", NULL),
                 read_number(folder, "memory.stat", "hierarchical_memory_limit ", NULL));
}

static int64_t cpus_paid_for(int64_t quota, int64_t period) {
    return quota < INT64_MAX && period > 0 && period < INT64_MAX ? (quota - 1) / period + 1
                                                                 : INT64_MAX;
}

static int64_t cpus_in_version_2(const char *folder) {
    int64_t period = 0;
    int64_t quota = read_number(folder, "cpu.max", "", &period);
    return cpus_paid_for(quota, period);
}

static int64_t cpus_in_version_1(const char *folder) {
    return cpus_paid_for(read_number(folder, "cpu.cfs_quota_us", "", NULL),
                         read_number(folder, "cpu.cfs_period_us", "", NULL));
}

/* Whether a list with commas has the word. An empty list has the empty word. */
static bool lists(char *list, const char *word) {
    for (const char *item = strsep(&list, ","); item != NULL; item = strsep(&list, ",")) {
        if (strcmp(item, word) == 0) {
            return true;
        }
    }
    return false;
}

/* Lines are "number:controllers:group". Version 2 has no controllers. */
static bool find_group(const char *process, const char *controller, char group[PATH_MAX]) {
    bool is_found = false;
    FILE *file = open_in(process, "cgroup");
    while (!is_found && next_line(file, group)) {
        char *rest = group;
        (void)strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        is_found = rest != NULL && lists(controllers, controller);
        if (is_found) {
            memmove(group, rest, strlen(rest) + 1);
        }
    }
    close_if_open(file);
    return is_found;
}

/* The next field of a line of mountinfo, where a space or a backslash is written as \ooo. */
static char *next_field(char **rest) {
    char *field = *rest != NULL ? strsep(rest, " ") : "";
    for (char *at = strchr(field, '\\'); at != NULL && strnlen(at, 4) == 4;
         at = strchr(at + 1, '\\')) {
        *at = (char)strtol((char[]){at[1], at[2], at[3], '\0'}, NULL, OCTAL);
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return field;
}

/* The least limit from the group up to the mount, if this line of mountinfo shows the group:
 * "id parent device root point options ... - type source options". */
static int64_t limit_in_mount(char *line, const char *controller, const char *group,
                              limit_reader read_limit) {
    char *tail = strstr(line, *controller == '\0' ? " - cgroup2 " : " - cgroup ");
    if (tail == NULL || (*controller != '\0' && !lists(strrchr(tail, ' ') + 1, controller))) {
        return INT64_MAX;
    }
    for (int32_t field = 0; field < MOUNT_ROOT_FIELD; field++) {
        (void)next_field(&line);
    }
    const char *root = next_field(&line);
    const char *point = next_field(&line);
    size_t shared = strcmp(root, "/") == 0 ? 0 : strlen(root);
    char folder[PATH_MAX];
    if (strncmp(group, root, shared) != 0 || (group[shared] != '/' && group[shared] != '\0') ||
        (size_t)snprintf(folder, sizeof folder, "%s%s", point, group + shared) >= sizeof folder) {
        return INT64_MAX;
    }
    int64_t least = read_limit(folder);
    char *below = folder + strlen(point);
    for (char *slash = strrchr(below, '/'); slash != NULL; slash = strrchr(below, '/')) {
        *slash = '\0';
        least = min64(least, read_limit(folder));
    }
    return least;
}

/* `controller` is empty for version 2. */
static int64_t least_limit(const char *process, const char *controller, limit_reader read_limit) {
    char group[PATH_MAX];
    char line[PATH_MAX];
    int64_t least = INT64_MAX;
    FILE *mounts = find_group(process, controller, group) ? open_in(process, "mountinfo") : NULL;
    while (next_line(mounts, line)) {
        least = min64(least, limit_in_mount(line, controller, group, read_limit));
    }
    close_if_open(mounts);
    return least;
}

int64_t cgroup_memory(const char *process) {
    return min64(least_limit(process, "", memory_in_version_2),
                 least_limit(process, "memory", memory_in_version_1));
}

int64_t cgroup_cpus(const char *process) {
    return min64(least_limit(process, "", cpus_in_version_2),
                 least_limit(process, "cpu", cpus_in_version_1));
}
