/* Who may use a file. */
#ifndef DYNEMB_FILE_PERMISSIONS_H
#define DYNEMB_FILE_PERMISSIONS_H

#include <stdbool.h>
#include <sys/stat.h>

/* Gives a new, private file the owner, group, mode, access control list and security label of the
 * one at `old_path`, whose facts are `old`. Where the process may not give it all of those, nobody
 * gains access. A failure leaves its cause in errno. */
bool permissions_copy(int file, const char *old_path, const struct stat *old);

#endif
