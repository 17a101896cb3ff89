#include "base/access_lock.h"

#include <pthread.h>

/* One mutex guards the fields of all locks, for a few instructions at a time, so that a fork has
 * one thing to take. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int64_t generation;
static int32_t open_commits, waiting_forks;

static void wait_for_news(void) {
    pthread_cond_wait(&changed, &mutex);
}

static void announce_and_leave(void) {
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

static void before_fork(void) {
    pthread_mutex_lock(&mutex);
    waiting_forks++;
    while (open_commits > 0) {
        wait_for_news();
    }
    waiting_forks--;
}

static void after_fork_in_child(void) {
    generation++;
    waiting_forks = 0;
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER; /* its waiters are gone */
    pthread_mutex_unlock(&mutex);
}

__attribute__((constructor)) static void guard_forks(void) {
    (void)pthread_atfork(before_fork, announce_and_leave, after_fork_in_child);
}

/* Takes the mutex, and forgets the holders that stayed behind in a parent process. */
static void enter(access_lock *lock) {
    pthread_mutex_lock(&mutex);
    if (lock->generation != generation) {
        *lock = (access_lock){.generation = generation};
    }
}

void access_begin_read(access_lock *lock) {
    enter(lock);
    if (lock->is_closed_to_readers) {
        lock->waiting_readers++; /* the commit counts them in as it ends */
        for (int64_t commits = lock->commits; lock->commits == commits;) {
            wait_for_news();
        }
    } else {
        lock->readers++;
    }
    pthread_mutex_unlock(&mutex);
}

void access_end_read(access_lock *lock) {
    enter(lock);
    lock->readers -= lock->readers > 0; /* none, if this reader itself forked */
    announce_and_leave();
}

void access_begin_change(access_lock *lock) {
    enter(lock);
    while (lock->is_changing) {
        wait_for_news();
    }
    lock->is_changing = true;
    pthread_mutex_unlock(&mutex);
}

void access_end_change(access_lock *lock) {
    enter(lock);
    lock->is_changing = false;
    announce_and_leave();
}

void access_begin_commit(access_lock *lock) {
    enter(lock);
    lock->is_closed_to_readers = true;
    while (lock->readers > 0 || waiting_forks > 0) {
        wait_for_news();
    }
    open_commits++;
    pthread_mutex_unlock(&mutex);
}

void access_end_commit(access_lock *lock) {
    enter(lock);
    open_commits--;
    lock->commits++;
    lock->readers = lock->waiting_readers;
    lock->waiting_readers = 0;
    lock->is_closed_to_readers = false;
    announce_and_leave();
}
