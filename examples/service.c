/* One thread observes events while others answer queries: service MODEL < EVENTS
 *
 * Each line of the input is a source, a target and a time in seconds, with spaces between. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT: for readers-writer locks under -std=c11 */
#endif
#include "check.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { QUERY_THREADS = 2, LINE_SIZE = 1024 };

/* Queries may run side by side, but dynemb_model_observe needs the model alone. Everyone passes
 * through the turnstile, so a waiting observer holds up later queries and is never starved. */
typedef struct {
    dynemb_model *model;
    dynemb_options *options;
    pthread_rwlock_t lock;
    pthread_mutex_t turnstile;
    atomic_bool is_closing;
    atomic_llong answered;
} service;

static void enter(service *live, int (*lock)(pthread_rwlock_t *)) {
    pthread_mutex_lock(&live->turnstile);
    lock(&live->lock);
    pthread_mutex_unlock(&live->turnstile);
}

/* A borrowed name lasts only until the next event, so it is copied under the lock. */
static double likeliest_target(service *live, int32_t node, char name[LINE_SIZE]) {
    int32_t source = 0;
    int32_t target = 0;
    double chance = 0;
    int64_t found = 0;
    const char *borrowed = "";
    enter(live, pthread_rwlock_rdlock);
    check(dynemb_model_predict_next(live->model, live->options, NAN, 1, 1, &node, 0, NULL, &source,
                                    &target, &chance, 1, &found));
    check(dynemb_nodes_pick(dynemb_model_nodes(live->model), found, &target, &borrowed, NULL));
    (void)snprintf(name, LINE_SIZE, "%s", borrowed);
    pthread_rwlock_unlock(&live->lock);
    return chance;
}

/* Stands in for a server's handlers. Rows last through any number of events. */
static void *answer_queries(void *context) {
    service *live = context;
    char name[LINE_SIZE];
    do {
        likeliest_target(live, 0, name);
        live->answered++;
    } while (!live->is_closing);
    return NULL;
}

/* An event that is refused changes nothing, so the service goes on. */
static int64_t observe_events(service *live, FILE *events) {
    int64_t observed = 0;
    char line[LINE_SIZE];
    while (fgets(line, sizeof line, events) != NULL) {
        char *rest = line;
        const char *source = strtok_r(line, " \t", &rest);
        const char *target = strtok_r(NULL, " \t", &rest);
        char *end = rest;
        double time = target != NULL && rest != NULL ? strtod(rest, &end) : 0;
        if (end == rest) {
            (void)fputs("skipping a line that is not SOURCE TARGET SECONDS\n", stderr);
            continue;
        }
        enter(live, pthread_rwlock_wrlock);
        dynemb_status status = dynemb_model_observe_names(live->model, live->options, 1, &source,
                                                          &target, &time, NULL);
        pthread_rwlock_unlock(&live->lock);
        if (status != DYNEMB_OK) {
            (void)fprintf(stderr, "%s\n", dynemb_last_error());
        }
        observed += status == DYNEMB_OK;
    }
    return observed;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: service MODEL < EVENTS\n", stderr);
        return EXIT_FAILURE;
    }
    static service live = {.lock = PTHREAD_RWLOCK_INITIALIZER,
                           .turnstile = PTHREAD_MUTEX_INITIALIZER};
    check(dynemb_model_load(argv[1], &live.model));
    check(dynemb_options_create(&live.options));
    check(dynemb_options_set(live.options, "threads", "1")); /* the service has its own */
    pthread_t threads[QUERY_THREADS];
    for (int i = 0; i < QUERY_THREADS; i++) {
        if (pthread_create(&threads[i], NULL, answer_queries, &live) != 0) {
            (void)fputs("cannot start a thread\n", stderr);
            return EXIT_FAILURE;
        }
    }
    int64_t observed = observe_events(&live, stdin);
    live.is_closing = 1;
    for (int i = 0; i < QUERY_THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    char name[LINE_SIZE];
    double chance = likeliest_target(&live, 0, name);
    printf("%lld events observed, %lld queries answered\n", (long long)observed,
           (long long)live.answered);
    printf("the first node's next event goes to %s (%.0f%%)\n", name, 100 * chance);
    dynemb_options_free(live.options);
    dynemb_model_free(live.model);
    return EXIT_SUCCESS;
}
