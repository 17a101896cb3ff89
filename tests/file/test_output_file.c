/* What a replaced file keeps, what cannot be replaced, and writes that would raise a signal. */
#include "file/output_file.h"
#include "table/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>

enum { STRANGER = 1234, STRANGERS_GROUP = 1235 };

static const char ACCESS_LIST[] = "system.posix_acl_access";

/* The kernel's form of user::rw- user:1234:rw- group::--- mask::rw- other::---. */
static const struct {
    uint32_t version;
    struct {
        uint16_t tag, rights;
        int32_t id;
    } entries[5];
} SHARED_WITH_ONE = {2, {{1, 6, -1}, {2, 6, STRANGER}, {4, 0, -1}, {16, 6, -1}, {32, 0, -1}}};

static dynemb_status write_text(const char *path, const char *text) {
    output_file file;
    dynemb_status status = output_file_open(&file, path, OUTPUT_UNSYNCED);
    return status != DYNEMB_OK
               ? status
               : output_file_close(&file, output_file_write(&file, text, (int64_t)strlen(text)));
}

static mode_t mode_of(const char *path) {
    struct stat facts;
    ck_assert_int_eq(stat(path, &facts), 0);
    return facts.st_mode & 0777;
}

/* False on a file system without such lists. */
static bool set_list(const char *path, const char *name) {
    int outcome = setxattr(path, name, &SHARED_WITH_ONE, sizeof SHARED_WITH_ONE, 0);
    ck_assert(outcome == 0 || errno == ENOTSUP);
    return outcome == 0;
}

START_TEST(a_replaced_file_keeps_its_access_list) {
    if (set_list(save_bytes("listed", "old", 3), ACCESS_LIST)) {
        assert_ok(write_text("listed", "new"));
        char found[sizeof SHARED_WITH_ONE];
        ck_assert_int_eq(getxattr("listed", ACCESS_LIST, found, sizeof found), sizeof found);
        ck_assert_mem_eq(found, &SHARED_WITH_ONE, sizeof found);
        ck_assert_uint_eq(mode_of("listed"), 0660);
    }
}
END_TEST

START_TEST(only_a_new_file_takes_the_default_list_of_its_folder) {
    ck_assert_int_eq(chmod(save_bytes("unlisted", "old", 3), 0640), 0);
    if (set_list(".", "system.posix_acl_default")) {
        assert_ok(write_text("unlisted", "new"));
        assert_ok(write_text("fresh", "new"));
        ck_assert_int_eq(removexattr(".", "system.posix_acl_default"), 0);
        ck_assert_int_lt(getxattr("unlisted", ACCESS_LIST, NULL, 0), 0);
        ck_assert_uint_eq(mode_of("unlisted"), 0640);
        ck_assert_int_gt(getxattr("fresh", ACCESS_LIST, NULL, 0), 0);
    }
}
END_TEST

/* Only root can set these scenes. */
START_TEST(another_user_widens_nothing_and_is_told_what_cannot_be_replaced) {
    if (geteuid() != 0 || chown(save_bytes("own", "old", 3), STRANGER, 0) != 0) {
        return;
    }
    ck_assert(chmod("own", 0664) == 0 && chmod(save_bytes("roots", "old", 3), 0666) == 0);
    ck_assert_int_eq(chmod(".", S_ISVTX | 0777), 0);
    ck_assert(setgroups(0, NULL) == 0 && setegid(STRANGERS_GROUP) == 0 && seteuid(STRANGER) == 0);
    dynemb_status replaced = write_text("own", "new");
    dynemb_status checked = output_file_check("roots");
    ck_assert(seteuid(0) == 0 && setegid(0) == 0);
    assert_ok(replaced);
    ck_assert_uint_eq(mode_of("own"), 0644);
    assert_fails(checked, DYNEMB_FILE_ERROR, "not permitted");
}
END_TEST

/* The mount is in a namespace of the test's own, where the process may make one. */
START_TEST(a_mounted_file_is_refused_before_any_work) {
    save_bytes("outside", "old", 3);
    save_bytes("mounted", "", 0);
    if (unshare(CLONE_NEWNS) == 0 && mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
        mount("outside", "mounted", NULL, MS_BIND, NULL) == 0) {
        assert_fails(output_file_check("mounted"), DYNEMB_FILE_ERROR, "mount its folder");
        ck_assert_str_eq(contents("mounted", NULL), "old");
    }
}
END_TEST

START_TEST(a_check_changes_nothing) {
    assert_ok(output_file_check(save_bytes("kept", "old", 3)));
    ck_assert_str_eq(contents("kept", NULL), "old");
    assert_ok(output_file_check("planned"));
    ck_assert_int_ne(access("planned", F_OK), 0);
    ck_assert_int_eq(mkfifo("unread", 0600), 0);
    assert_ok(output_file_check("unread"));
    assert_fails(output_file_check("absent/file"), DYNEMB_FILE_ERROR, "No such file");
    assert_fails(output_file_check("."), DYNEMB_FILE_ERROR, "directory");
}
END_TEST

START_TEST(a_closed_pipe_and_a_cap_on_size_are_errors_and_not_signals) {
    ck_assert(signal(SIGPIPE, SIG_DFL) != SIG_ERR && signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
    int ends[2];
    ck_assert(pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0 && close(ends[0]) == 0);
    assert_fails(write_text("-", "lost"), DYNEMB_FILE_ERROR, "Broken pipe");
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, limit.rlim_max});
    dynemb_status status = write_text("capped", "too long");
    (void)setrlimit(RLIMIT_FSIZE, &limit);
    assert_fails(status, DYNEMB_FILE_ERROR, "too large");
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(sigismember(&blocked, SIGPIPE) == 0 && sigismember(&blocked, SIGXFSZ) == 0);
}
END_TEST

START_TEST(a_full_pipe_that_does_not_block_is_waited_for) {
    static char text[1 << 20];
    memset(text, 'x', sizeof text - 1);
    int ends[2];
    ck_assert(pipe(ends) == 0 && fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
    pid_t child = fork();
    if (child == 0) {
        _exit(dup2(ends[1], STDOUT_FILENO) < 0 || write_text("-", text) != DYNEMB_OK);
    }
    close(ends[1]);
    int64_t total = 0;
    for (ssize_t got = 1; got > 0; total += got) {
        got = read(ends[0], text, 1000);
    }
    ck_assert_int_eq(total, sizeof text - 1);
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
}
END_TEST

START_TEST(a_kill_while_writing_leaves_the_old_file) {
    save_bytes("killed", "old", 3);
    pid_t child = fork();
    if (child == 0) {
        output_file file;
        _exit(output_file_open(&file, "killed", OUTPUT_SYNCED) != DYNEMB_OK ||
              output_file_write(&file, "half", 4) != DYNEMB_OK || raise(SIGKILL) != 0);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFSIGNALED(status));
    ck_assert_str_eq(contents("killed", NULL), "old");
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_test(tests, a_replaced_file_keeps_its_access_list);
    tcase_add_test(tests, only_a_new_file_takes_the_default_list_of_its_folder);
    tcase_add_test(tests, another_user_widens_nothing_and_is_told_what_cannot_be_replaced);
    tcase_add_test(tests, a_mounted_file_is_refused_before_any_work);
    tcase_add_test(tests, a_check_changes_nothing);
    tcase_add_test(tests, a_closed_pipe_and_a_cap_on_size_are_errors_and_not_signals);
    tcase_add_test(tests, a_full_pipe_that_does_not_block_is_waited_for);
    tcase_add_test(tests, a_kill_while_writing_leaves_the_old_file);
}
