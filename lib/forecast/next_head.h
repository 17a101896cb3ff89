/* The head that forecasts a source's next event. A perceptron gives each target a logit, and
 *
 *     P(target | source, time) = e^logit(target) / the sum of e^logit over all known targets.
 *
 * It learns by sampled softmax (Bengio and Senecal, IEEE TNN 2008). An example is one event's
 * target and a few rivals, described before that event, and any other of its time, entered the
 * history. */
#ifndef DYNEMB_FORECAST_NEXT_HEAD_H
#define DYNEMB_FORECAST_NEXT_HEAD_H

#include "forecast/features.h"
#include "forecast/next_candidates.h"
#include "nn/perceptron_training.h"

enum { MAX_EXAMPLE_ROWS = 48 };

/* Examples that wait to be learned from. The first row of each is the true target's. */
typedef struct {
    growing_array rows;    /* EVENT_FEATURES bytes each, from perceptron_pack */
    growing_array offsets; /* real by row: the log of how many targets it stands for */
    growing_array starts;  /* int64_t: the first row of each example, and then the end */
} next_examples;

typedef struct {
    memory_pool pool;
    perceptron network;
    next_examples waiting;
    int64_t learned;     /* examples so far */
    int64_t passed_over; /* events that were observed since the last example */
} next_head;

/* One that follows a plain rule until it has learned. Release it after a failure too. */
dynemb_status next_head_begin(next_head *head, random_stream random);
void next_head_release(next_head *head);

/* A copy without the waiting examples, since they describe nodes that may be gone. */
dynemb_status next_head_copy(const next_head *head, next_head *copy);

/* Restores into a head that was just begun, which then borrows the archive's tensors. */
void next_head_store(const next_head *head, archive *store);
void next_head_restore(next_head *head, archive *store);

/* ---- Learning. All memory is taken first, so that nothing fails once a change has begun. ------
 */

INLINED int64_t next_head_waiting(const next_head *head) {
    return max64(0, head->waiting.starts.count - 1);
}

/* Which of an update's events give examples: `count` of them, evenly spread from `first` on. */
typedef struct {
    int64_t first, count;
    double stride;
} example_choice;

example_choice next_head_choose(const history *past, int64_t events);

/* Whether so many examples are worth learning from. Fewer wait, since small steps are noisy. */
bool next_head_has_enough(const next_head *head, int64_t examples);

/* How many observed events go by before the next example; INT64_MAX if no more can wait. They grow
 * rarer as they pile up, so that few wait however long it is until the next update. */
int64_t next_head_events_to_pass(const next_head *head);

/* The most examples that observing this many events can give. */
int64_t next_head_most_observed(const next_head *head, int64_t events);

/* Makes room for more examples. It changes no answer and no stored byte. */
dynemb_status next_head_reserve(next_head *head, int64_t examples);

/* The scratch memory for taking examples. Start from zeros. */
typedef struct {
    reach from;
    candidates drawn;
    _Alignas(64) real rows[MAX_EXAMPLE_ROWS * EVENT_FEATURES];
} example_scratch;

/* An event, and the others that its source had at the same time, whose targets are no rivals. */
typedef struct {
    int32_t source, target;
    double time;                  /* a history_time, later than all in the history */
    const edge_row *simultaneous; /* sorted by target */
    int64_t simultaneous_count;
} next_event;

/* Adds an example, for which there is room. */
void next_head_add_example(next_head *head, example_scratch *scratch, const history *past,
                           const uint8_t *sides, matrix vectors, next_event event,
                           random_stream random);

/* The perceptron_loss of an example, whose context is the offsets of all rows. */
void next_loss_slopes(const void *all_offsets, int64_t first, int32_t count, const real *logits,
                      real *slopes);

/* Learns from the waiting examples, and drops them. The trainer was taken for at least as many.
 * Fails only if `progress` cancels it. */
dynemb_status next_head_learn(next_head *head, perceptron_trainer *trainer, random_stream random,
                              thread_team *team, progress_sink progress);

/* The bytes that learning from this many events takes. */
int64_t next_head_memory(const timeline *line, int64_t events);

#endif
