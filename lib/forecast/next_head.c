#include "forecast/next_head.h"

#include <stdlib.h>

/* These, and the figures in the plan and the schedule below, were tuned on validation events. */
enum { MOST_EXAMPLES = 30000, MOST_EXAMPLES_OF_SNAPSHOTS = 4000, EVENTS_FOR_EACH = 3 };
static const perceptron_shape SHAPE = {EVENT_FEATURES, 64, 32};

static const candidate_plan RIVALS = {.ties = 1.2F,
                                      .recent = 1.2F,
                                      .two_steps = 2,
                                      .follows = 2,
                                      .three_steps = 3,
                                      .partners = 2,
                                      .latest = 1.5F,
                                      .popular = 2,
                                      .any = 4,
                                      .all = 24};

enum { USUAL_EXAMPLE_ROWS = 28, MOST_WAITING = 1024, PASS_FOR_EACH_WAITING = 32 };

/* The rule before any learning: a recent or frequent pair, a busy target and paths all count. */
static void set_first_rule(real *weights) {
    weights[FEATURE_PAIR + TRACE_RECENCY] = 1.5F;
    weights[FEATURE_PAIR + TRACE_SUMS + 5] = 2;
    weights[FEATURE_SHARE_OF_SOURCE] = 1;
    weights[FEATURE_REVERSE_RECENCY] = 0.5F;
    weights[FEATURE_TARGET_RECEIVED + TRACE_RECENCY] = 0.5F;
    weights[FEATURE_TARGET_RECEIVED + TRACE_SUMS + 5] = 1.5F;
    weights[FEATURE_TWO_STEPS + STEP_RECENT] = 1;
    weights[FEATURE_THREE_STEPS + STEP_RECENT] = 0.5F;
}

dynemb_status next_head_begin(next_head *head, random_stream random) {
    *head = (next_head){0};
    head->network = perceptron_take(&head->pool, SHAPE);
    if (!head->pool.failed) {
        perceptron_randomise(&head->network, random);
        set_first_rule(head->network.direct);
    }
    return pool_status(&head->pool);
}

static void drop_examples(next_examples *examples) {
    growing_release(&examples->rows);
    growing_release(&examples->offsets);
    growing_release(&examples->starts);
}

void next_head_release(next_head *head) {
    drop_examples(&head->waiting);
    pool_release(&head->pool);
}

dynemb_status next_head_copy(const next_head *head, next_head *copy) {
    *copy = (next_head){.learned = head->learned};
    copy->network = perceptron_take(&copy->pool, SHAPE);
    if (!copy->pool.failed) {
        matrix_copy(copy->network.all, head->network.all);
    }
    return pool_status(&copy->pool);
}

void next_head_store(const next_head *head, archive *store) {
    const next_examples *waiting = &head->waiting;
    perceptron_store(&head->network, store, "next.network");
    archive_put_integer(store, "next.learned", head->learned);
    archive_put_integer(store, "next.passed_over", head->passed_over);
    archive_put_integer(store, "next.waiting", next_head_waiting(head));
    if (next_head_waiting(head) > 0) {
        archive_put(store, "next.rows", TENSOR_U8, waiting->rows.count, EVENT_FEATURES,
                    waiting->rows.data);
        archive_put(store, "next.offsets", TENSOR_REAL, waiting->rows.count, 1,
                    waiting->offsets.data);
        archive_put(store, "next.starts", TENSOR_I64, waiting->starts.count, 1,
                    waiting->starts.data);
    }
}

static bool examples_are_sound(const next_examples *examples) {
    const int64_t *starts = examples->starts.data;
    for (int64_t i = 1; i < examples->starts.count; i++) {
        if (starts[0] != 0 || starts[i] <= starts[i - 1] ||
            starts[i] > starts[i - 1] + MAX_EXAMPLE_ROWS) {
            return false;
        }
    }
    return starts[examples->starts.count - 1] == examples->rows.count &&

           matrix_is_finite((matrix){examples->offsets.data, examples->rows.count, 1});
}

void next_head_restore(next_head *head, archive *store) {
    next_examples *waiting = &head->waiting;
    perceptron_restore(&head->network, store, "next.network");
    head->learned = archive_get_integer(store, "next.learned", 0, INT64_MAX / 2);
    head->passed_over = archive_get_integer(store, "next.passed_over", 0, INT64_MAX / 2);
    int64_t starts = 1 + archive_get_integer(store, "next.waiting", 0, MOST_WAITING);
    if (starts > 1) {
        int64_t rows = ANY_ROWS;
        waiting->rows = archive_get_growing(store, "next.rows", TENSOR_U8, &rows, EVENT_FEATURES);
        waiting->offsets = archive_get_growing(store, "next.offsets", TENSOR_REAL, &rows, 1);
        waiting->starts = archive_get_growing(store, "next.starts", TENSOR_I64, &starts, 1);
        archive_require(store, store->status == DYNEMB_OK && examples_are_sound(waiting),
                        "next.rows");
    }
}

example_choice next_head_choose(const history *past, int64_t events) {
    /* Where a period's events all tie, a period forecast is what matters, and fits stay quick. */
    int64_t most = past->grain < 1 ? MOST_EXAMPLES : MOST_EXAMPLES_OF_SNAPSHOTS;
    /* The first tenth of a stream has too little behind it to be like what follows. */
    int64_t unlike = max64(0, (past->events + events) / 10 - past->events);
    int64_t span = min64(events - unlike, EVENTS_FOR_EACH * MOST_EXAMPLES);
    int64_t count = min64(span, most);
    return (example_choice){events - span, count, (double)span / (double)max64(count, 1)};
}

bool next_head_has_enough(const next_head *head, int64_t examples) {
    enum { FEWEST = 32, LEARNED_FOR_EACH = 4 };
    return examples >= min64(FEWEST + head->learned / LEARNED_FOR_EACH, MOST_WAITING);
}

int64_t next_head_events_to_pass(const next_head *head) {
    int64_t waiting = next_head_waiting(head);
    if (waiting >= MOST_WAITING) {
        return INT64_MAX;
    }
    return max64(0, 1 + PASS_FOR_EACH_WAITING * waiting - head->passed_over);
}

int64_t next_head_most_observed(const next_head *head, int64_t events) {
    if (events <= next_head_events_to_pass(head)) {
        return 0;
    }
    /* The passes between n examples add up to more than PASS_FOR_EACH_WAITING (n - 1)^2 / 2. */
    return min64(2 + (int64_t)sqrt(2.0 * (double)events / PASS_FOR_EACH_WAITING),
                 MOST_WAITING - next_head_waiting(head));
}

dynemb_status next_head_reserve(next_head *head, int64_t examples) {
    if (examples == 0) {
        return DYNEMB_OK;
    }
    next_examples *waiting = &head->waiting;
    int64_t rows = waiting->rows.count + examples * MAX_EXAMPLE_ROWS;
    dynemb_status status = growing_reserve(&waiting->rows, rows, EVENT_FEATURES);
    if (status == DYNEMB_OK) {
        status = growing_reserve(&waiting->offsets, rows, sizeof(real));
    }
    if (status == DYNEMB_OK) {
        status = growing_reserve(&waiting->starts, next_head_waiting(head) + examples + 1,
                                 sizeof(int64_t));
    }
    return status;
}

static int compare_target(const void *target, const void *event) {
    int32_t sought = *(const int32_t *)target;
    int32_t found = ((const edge_row *)event)->target;
    return (sought > found) - (sought < found);
}

static bool is_rival(next_event event, int32_t node) {
    return node != event.target &&
           bsearch(&node, event.simultaneous, (size_t)event.simultaneous_count,
                   sizeof *event.simultaneous, compare_target) == NULL;
}

VECTORISED static void pack_rows(const real *rows, int32_t count, uint8_t *packed) {
#pragma omp simd
    for (int32_t i = 0; i < count * EVENT_FEATURES; i++) {
        packed[i] = perceptron_pack(rows[i]);
    }
}

void next_head_add_example(next_head *head, example_scratch *scratch, const history *past,
                           const uint8_t *sides, matrix vectors, next_event event,
                           random_stream random) {
    /* One row stands for the targets that are still unknown: this many for each known one. */
    const float unknown_share = 0.25F;
    next_examples *waiting = &head->waiting;
    reach_move(&scratch->from, past, event.source, event.time);
    candidates_draw(&scratch->drawn, &scratch->from, sides, &RIVALS, random);

    int32_t targets[MAX_EXAMPLE_ROWS] = {event.target, -1};
    real *offsets = (real *)waiting->offsets.data + waiting->rows.count;
    offsets[0] = 0;
    offsets[1] =
        log_of_1_plus(unknown_share * (float)known_targets(past, sides, event.source)->count);
    int32_t count = 2;
    for (int32_t i = 0; i < scratch->drawn.count && count < MAX_EXAMPLE_ROWS; i++) {
        if (is_rival(event, scratch->drawn.nodes[i])) {
            offsets[count] = log_of_1_plus(1 / scratch->drawn.chances[i] - 1);
            targets[count++] = scratch->drawn.nodes[i];
        }
    }
    features_describe_events(&scratch->from, vectors, count, targets, scratch->rows);
    pack_rows(scratch->rows, count,
              (uint8_t *)waiting->rows.data + waiting->rows.count * EVENT_FEATURES);
    int64_t *starts = waiting->starts.data;
    int64_t example = next_head_waiting(head);
    starts[example] = waiting->rows.count;
    starts[example + 1] = waiting->offsets.count = waiting->rows.count += count;
    waiting->starts.count = example + 2;
    head->passed_over = 0;
}

/* L = -log softmax(logits + offsets)[0], so dL/dlogit = softmax - [the row is the first]. */
VECTORISED void next_loss_slopes(const void *all_offsets, int64_t first, int32_t count,
                                 const real *logits, real *slopes) {
    const real *offsets = (const real *)all_offsets + first;
    real highest = logits[0] + offsets[0];
    for (int32_t i = 1; i < count; i++) {
        highest = real_max(highest, logits[i] + offsets[i]);
    }
    real total = 0;
#pragma omp simd reduction(+ : total)
    for (int32_t i = 0; i < count; i++) {
        slopes[i] = real_exp(real_max(logits[i] + offsets[i] - highest, -30));
        total += slopes[i];
    }
    reals_scale(slopes, 1 / total, slopes, count);
    slopes[0] -= 1;
}

/* The more of all that was ever learned the new examples are, the harder they are learned. */
static perceptron_schedule schedule_for(int64_t examples, int64_t learned) {
    double share = (double)examples / (double)(examples + min64(learned, MOST_EXAMPLES));
    double epochs = 1 + 3 * pow(share, 0.3);
    int32_t batch = (int32_t)min64(max64(examples / 64, 8), 64);
    return (perceptron_schedule){.steps = (int64_t)ceil(epochs * (double)examples / batch),
                                 .batch = batch,
                                 .rate = 0.01 * pow(share, 0.3) * sqrt(batch / 64.0),
                                 .decay = 0.02};
}

dynemb_status next_head_learn(next_head *head, perceptron_trainer *trainer, random_stream random,
                              thread_team *team, progress_sink progress) {
    next_examples *waiting = &head->waiting;
    perceptron_samples samples = {.inputs = {NULL, waiting->rows.count, EVENT_FEATURES},
                                  .groups = next_head_waiting(head),
                                  .starts = waiting->starts.data,
                                  .loss = next_loss_slopes,
                                  .context = waiting->offsets.data,
                                  .packed = waiting->rows.data};
    dynemb_status status = DYNEMB_OK;
    if (samples.groups > 0) {
        status =
            perceptron_train(&head->network, trainer, &samples,
                             schedule_for(samples.groups, head->learned), random, team, progress);
    }
    head->learned += samples.groups;
    drop_examples(waiting);
    return status;
}

int64_t next_head_memory(const timeline *line, int64_t events) {
    int64_t most = clock_has_times(line->clock) ? MOST_EXAMPLES : MOST_EXAMPLES_OF_SNAPSHOTS;
    return min64(events, most) * USUAL_EXAMPLE_ROWS * (EVENT_FEATURES + (int64_t)sizeof(real));
}
