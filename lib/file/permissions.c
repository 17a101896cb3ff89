#include "file/permissions.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { GROUP_SHIFT = 3 };

static const char POSIX_ACL[] = "system.posix_acl_access";

/* True also if the old file has no such attribute. */
static bool copy_attribute(int file, const char *old_path, const char *name) {
    ssize_t size = getxattr(old_path, name, NULL, 0);
    if (size <= 0) {
        return size == 0 || errno == ENODATA || errno == ENOTSUP;
    }
    void *value = malloc((size_t)size);
    size = value != NULL ? getxattr(old_path, name, value, (size_t)size) : -1;
    bool is_copied = size >= 0 && fsetxattr(file, name, value, (size_t)size, 0) == 0;
    free(value);
    return is_copied;
}

bool permissions_copy(int file, const char *old_path, const struct stat *old) {
    mode_t mode = old->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
    bool keeps_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    if (!keeps_group) {
        /* Users move between the group and the others, so both get what both had. */
        mode_t shared = mode & (mode >> GROUP_SHIFT) & S_IRWXO;
        mode = (mode & S_IRWXU) | shared << GROUP_SHIFT | shared;
    }
    (void)fremovexattr(file, POSIX_ACL); /* what the folder's default list gave it */
    (void)copy_attribute(file, old_path, "security.selinux"); /* as far as the policy allows */
    if (!copy_attribute(file, old_path, POSIX_ACL)) {
        return false;
    }
    (void)fchmod(file, mode); /* some file systems have no modes */
    return copy_attribute(file, old_path, "system.nfs4_acl");
}
