/* Readers and forked children never see half a commit, and nobody waits for ever. */
#include "base/access_lock.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, FORKS = 30 };

static access_lock lock;
static int64_t halves[2]; /* equal between commits */
static atomic_bool stopping, saw_half;
static atomic_long changes_made;

static void change_once(void) {
    access_begin_change(&lock);
    int64_t next = halves[0] + 1;
    usleep(50);
    access_begin_commit(&lock);
    halves[0] = next;
    usleep(50);
    halves[1] = next;
    access_end_commit(&lock);
    access_end_change(&lock);
    changes_made++;
}

static bool reads_whole(void) {
    access_begin_read(&lock);
    int64_t first = halves[0];
    usleep(50);
    bool is_whole = halves[1] == first;
    access_end_read(&lock);
    return is_whole;
}

static void *keep_changing(void *unused) {
    do {
        change_once();
    } while (!stopping);
    return unused;
}

static void *keep_reading(void *unused) {
    while (!stopping) {
        saw_half |= !reads_whole();
    }
    return unused;
}

START_TEST(children_forked_among_readers_and_changes_find_the_lock_free) {
    pthread_t threads[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        ck_assert_int_eq(
            pthread_create(&threads[i], NULL, i % 2 == 0 ? keep_changing : keep_reading, NULL), 0);
    }
    for (int32_t i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (child == 0) {
            bool was_whole = reads_whole();
            change_once();
            _exit(!was_whole || !reads_whole());
        }
        int status = -1;
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        ck_assert_int_eq(status, 0);
    }
    stopping = true;
    for (int32_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert(!saw_half);
    ck_assert_int_eq(halves[0], changes_made);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, children_forked_among_readers_and_changes_find_the_lock_free);
}
