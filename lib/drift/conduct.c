#include "drift/conduct.h"

#include "base/integers.h"
#include "drift/earlier.h"
#include "sequence/sequence.h"

#include <math.h>
#include <string.h>

/* Until newcomers have been seen, they are taken to be like this many ordinary nodes. */
static const double PRIOR_NEWCOMERS = 3;

/* A node counts for at most this many times its recent degree in its group's level. */
static const double MOST_LEVEL = 2;

/* A group's level may fall this far before less is expected of its members. */
static const double ORDINARY_LEVEL = 0.9;

/* A link counts for at most this many units, and at least its inverse, so that all stays finite. */
static const double MOST_WEIGHT = 1e30;

static const snapshot *current_graph(const conduct_book *book) {
    return book->ties->graphs[book->all.step];
}

static int32_t degree_now(const conduct_book *book, int32_t node) {
    int32_t row = book->activity[node].row;
    return row >= 0 ? snapshot_degree(current_graph(book), row) : 0;
}

static void find_rows(conduct_book *book) {
    const snapshot *graph = current_graph(book);
    for (int32_t node = 0; node < book->ties->nodes; node++) {
        book->activity[node].row = -1;
    }
    for (int32_t row = 0; row < graph->rows; row++) {
        book->activity[graph->nodes[row]].row = row;
    }
}

/* Senders and receivers are the two sides of a directed network. */
static const uint8_t *sides_of_halves(tie_table *ties) {
    uint8_t *sides = pool_take(&ties->pool, ties->nodes, sizeof *sides);
    for (int32_t node = 0; sides != NULL && node < ties->nodes / 2; node++) {
        sides[receiving_half(node)] = 1;
    }
    return sides;
}

void conduct_open(conduct_book *book, const drift_input *input, tie_table *ties) {
    memory_pool *pool = &ties->pool;
    const uint8_t *sides = input->directed ? sides_of_halves(ties) : input->sides;
    node_habit *habits = pool_take(pool, ties->nodes, sizeof *habits);
    bool *met_before = pool_take(pool, ties->offsets[ties->nodes], sizeof *met_before);
    *book = (conduct_book){.ties = ties};
    book->known_before = pool_take(pool, ties->nodes, sizeof *book->known_before);
    book->activity = pool_take(pool, ties->nodes, sizeof *book->activity);
    if (pool->failed) {
        return;
    }
    bool has_acquaintances =
        input->past != NULL && earlier_mark(input, ties, met_before, book->known_before);
    habits_open(&book->all, ties, ties->linked, sides, habits);
    book->all.met_before = met_before;
    find_rows(book);

    book->has_shift = ties->has_weak || has_acquaintances;
    habits = book->has_shift ? pool_take(pool, ties->nodes, sizeof *habits) : NULL;
    if (habits != NULL) {
        habits_open(&book->strong, ties, ties->strong, sides, habits);
    }
}

bool conduct_is_judged(const conduct_book *book, int32_t node) {
    return book->activity[node].row >= 0 || book->activity[node].degrees[0] > 0;
}

int32_t conduct_class(const conduct_book *book, int32_t node) {
    const node_habit *habit = &book->all.of[node];
    int32_t first = habits_side_classes(&book->all, node);
    if (habit->active >> max32(book->all.step - RECENT_STEPS, 0) != 0) {
        return first + habits_band(habit);
    }
    return first + (habit->active != 0 || book->known_before[node] ? IDLE_CLASS : NEW_CLASS);
}

/* The harmonic mean over the recent steps, which leans to the lowest. 0 unless the node is regular.
 */
static double recent_degree(const conduct_book *book, int32_t node) {
    const int32_t *degrees = book->activity[node].degrees;
    int32_t steps = min32(book->all.step, RECENT_STEPS);
    double inverses = 0;
    for (int32_t age = 0; age < steps; age++) {
        if (degrees[age] == 0) {
            return 0;
        }
        inverses += 1.0 / degrees[age];
    }
    return steps > 0 ? steps / inverses : 0;
}

/* What the idle or the new have typically met on their first step. */
static double typical_strangers(const conduct_book *book, int32_t peer_class) {
    log_mean own = book->strangers[peer_class];
    log_mean all = book->degrees[peer_class / SIDE_CLASSES];
    double prior = all.nodes > 0 ? all.sum / all.nodes : M_LN2;
    return expm1((own.sum + PRIOR_NEWCOMERS * prior) / (own.nodes + PRIOR_NEWCOMERS));
}

static double weight_now(const conduct_book *book, int32_t node, const float *blame) {
    const snapshot *graph = current_graph(book);
    int32_t row = book->activity[node].row;
    double unit = book->ties->units[book->all.step];
    double sum = 0;
    for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
        if (blame == NULL || blame[graph->nodes[graph->neighbours[arc]]] <= blame[node]) {
            double weight = graph->weights[arc] / unit;
            sum += weight > MOST_WEIGHT       ? MOST_WEIGHT
                   : weight < 1 / MOST_WEIGHT ? 1 / MOST_WEIGHT
                                              : weight;
        }
    }
    return sum;
}

/* Each link is expected to weigh what the node's links usually do, starting from one unit. The
 * weight that strangers bring is a fan-out, but more earlier partners than usual are volume. */
static double expected_weight(const conduct_book *book, int32_t node, contact_counts contacts) {
    const node_habit *habit = &book->all.of[node];
    double link = exp(book->activity[node].log_weights / (habits_active_steps(habit) + 1.0));
    double usual = fmax(habits_usual_degree(habit), 1);
    return link * fmin(contact_degree(contacts), usual + contacts.strangers);
}

static float surprise_if_established(const habit_book *book, int32_t node, contact_counts counts) {
    return (float)(habits_established(book, node) ? surprise_of_move(counts) : NO_SURPRISE);
}

conduct conduct_of(const conduct_book *book, int32_t node, const float *blame) {
    conduct done = {.by_peers = habits_count(&book->all, node, blame)};
    for (int32_t kind = 0; kind < MEASURES; kind++) {
        done.surprises[kind] = (float)NO_SURPRISE;
    }
    done.contacts = habits_personalise(&book->all.of[node], done.by_peers);
    if (book->has_shift) {
        done.strong_by_peers = habits_count(&book->strong, node, blame);
        done.strong = habits_personalise(&book->strong.of[node], done.strong_by_peers);
    }

    int32_t peer_class = conduct_class(book, node);
    if (peer_class % SIDE_CLASSES >= BANDS) {
        done.contacts.expected_strangers =
            fmax(done.contacts.expected_strangers, typical_strangers(book, peer_class));
    } else {
        done.expected_degree =
            recent_degree(book, node) * book->level[book->all.group_of[peer_class]];
        /* A habit of one or two steps is less to be relied on. */
        double trust = fmin((book->all.step + 1.0) / RECENT_STEPS, 1);
        done.surprises[SILENCE] =
            (float)surprise_of_silence(degree_now(book, node), trust * done.expected_degree);
        done.surprises[MOVE] = surprise_if_established(&book->all, node, done.contacts);
        if (book->has_shift) {
            done.surprises[SHIFT] = surprise_if_established(&book->strong, node, done.strong);
        }
    }
    if (contact_degree(done.contacts) > 0) {
        done.weight = weight_now(book, node, blame);
        done.expected_weight = expected_weight(book, node, done.contacts);
        done.surprises[FAN_OUT] = (float)surprise_of_fan_out(done.contacts);
        done.surprises[VOLUME] = (float)surprise_of_volume(done.weight, done.expected_weight);
    }
    return done;
}

static void log_mean_add(log_mean *mean, double count) {
    mean->sum += log1p(count);
    mean->nodes++;
}

void conduct_record(conduct_book *book, int32_t node, const conduct *done) {
    int32_t degree = degree_now(book, node);
    int32_t peer_class = conduct_class(book, node);
    if (degree > 0) {
        book->activity[node].log_weights += (float)log(done->weight / degree);
        log_mean_add(&book->next_degrees[peer_class / SIDE_CLASSES], degree);
    }
    if (degree > 0 && book->all.step > 0 && peer_class % SIDE_CLASSES >= BANDS) {
        log_mean_add(&book->next_strangers[peer_class], done->contacts.strangers);
    }
    habits_record(&book->all, node, done->by_peers);
    if (book->has_shift) {
        habits_record(&book->strong, node, done->strong_by_peers);
    }
}

/* On a holiday, less is expected of everyone. */
static void find_levels(conduct_book *book) {
    double sums[PEER_CLASSES] = {0};
    double regulars[PEER_CLASSES] = {0};
    for (int32_t node = 0; node < book->ties->nodes; node++) {
        double recent = recent_degree(book, node);
        if (recent > 0) {
            int32_t group = book->all.group_of[conduct_class(book, node)];
            sums[group] += fmin(degree_now(book, node) / recent, MOST_LEVEL);
            regulars[group]++;
        }
    }
    for (int32_t group = 0; group < PEER_CLASSES; group++) {
        book->level[group] = fmin(sums[group] / fmax(regulars[group], 1) / ORDINARY_LEVEL, 1);
    }
}

void conduct_advance(conduct_book *book) {
    for (int32_t node = 0; node < book->ties->nodes; node++) {
        int32_t *degrees = book->activity[node].degrees;
        memmove(degrees + 1, degrees, (RECENT_STEPS - 1) * sizeof *degrees);
        degrees[0] = degree_now(book, node);
    }
    memcpy(book->strangers, book->next_strangers, sizeof book->strangers);
    memcpy(book->degrees, book->next_degrees, sizeof book->degrees);
    habits_advance(&book->all);
    if (book->has_shift) {
        habits_advance(&book->strong);
    }
    find_rows(book);
    find_levels(book);
}

void conduct_tally_peers(conduct_book *book, const float *blame) {
    habits_tally_peers(&book->all, blame);
    if (book->has_shift) {
        habits_tally_peers(&book->strong, blame);
    }
}
