#include "drift/habits.h"

#include "base/integers.h"

#include <math.h>
#include <string.h>

enum {
    ESTABLISHED_STEPS = 3,
    STEPS_PER_ABSENCE = 6,
    SMALLEST_GROUP = 100 /* nodes; so that no hub is its own standard */
};

/* A node counts for at most this many strangers per unit of its usual degree in its group's rate.
 */
static const double MOST_STRANGER_RATE = 3;
static const double LEAST_STRANGER_RATE = 0.01;
static const double MOST_CHANCE = 0.99;

/* A node's record starts from this many contacts that went just as its peers' did. */
static const double PRIOR_CONTACTS = 2;

/* Without an instruction for it, this is faster than the compiler's routine. */
static int32_t steps_in(unsigned steps) {
    steps -= steps >> 1 & 0x5555;
    steps = (steps & 0x3333) + (steps >> 2 & 0x3333);
    steps = (steps + (steps >> 4)) & 0x0f0f;
    return (int32_t)((steps + (steps >> 8)) & 0x1f);
}

/* 0 for a tie that was not linked before `step`. */
static int32_t tie_kind(step_set links, int32_t step) {
    unsigned earlier = links & steps_before(step);
    return 2 * steps_in(earlier) + (int32_t)(earlier << 1 >> step);
}

int32_t habits_active_steps(const node_habit *habit) {
    return steps_in(habit->active);
}

double habits_usual_degree(const node_habit *habit) {
    return habit->degrees / max32(steps_in(habit->active), 1);
}

int32_t habits_band(const node_habit *habit) {
    return ilogb(habits_usual_degree(habit));
}

static int32_t class_by_band(const habit_book *book, int32_t node) {
    return habits_side_classes(book, node) + habits_band(&book->of[node]);
}

static bool met_before(const habit_book *book, int64_t tie) {
    return book->met_before != NULL && book->met_before[tie];
}

bool habits_established(const habit_book *book, int32_t node) {
    return book->step > 0 &&
           steps_in(book->of[node].active) >= min32(book->step, ESTABLISHED_STEPS);
}

bool habits_regular(const habit_book *book, int32_t node) {
    step_set active = book->of[node].active;
    return active >> (book->step - 1) != 0 &&
           book->step - steps_in(active) <= book->step / STEPS_PER_ABSENCE;
}

void habits_open(habit_book *book, const tie_table *ties, const step_set *links,
                 const uint8_t *sides, node_habit *records) {
    memset(records, 0, (size_t)ties->nodes * sizeof *records);
    *book = (habit_book){.ties = ties, .links = links, .sides = sides, .of = records};
}

/* From the highest band down, each group takes bands until it is large enough. What is left over
 * joins the last group. The classes without habits stand alone. */
static void form_groups_of_side(int32_t *group_of, const int32_t *members, int32_t first) {
    int32_t left = 0;
    for (int32_t band = first; band < first + BANDS; band++) {
        left += members[band];
    }
    int32_t group = first + BANDS - 1;
    int32_t size = 0;
    for (int32_t band = group; band >= first; band--) {
        if (size >= SMALLEST_GROUP && left >= SMALLEST_GROUP) {
            group = band;
            size = 0;
        }
        group_of[band] = group;
        size += members[band];
        left -= members[band];
    }
    group_of[first + IDLE_CLASS] = first + IDLE_CLASS;
    group_of[first + NEW_CLASS] = first + NEW_CLASS;
}

static void form_groups(habit_book *book) {
    int32_t members[PEER_CLASSES] = {0};
    for (int32_t node = 0; node < book->ties->nodes; node++) {
        if (habits_established(book, node)) {
            members[class_by_band(book, node)]++;
        }
    }
    form_groups_of_side(book->group_of, members, 0);
    form_groups_of_side(book->group_of, members, SIDE_CLASSES);
}

/* Sums over a group's nodes, in which each tie weighs 1 / the node's usual degree. */
typedef struct {
    double ties[TIE_KINDS], linked[TIE_KINDS];
    double nodes, stranger_rates;
} group_tally;

static void tally_node(group_tally *tally, const habit_book *book, int32_t node,
                       const float *blame) {
    double weight = 1 / habits_usual_degree(&book->of[node]);
    tally->linked[0] = 0;
    for (int64_t tie = book->ties->offsets[node]; tie < book->ties->offsets[node + 1]; tie++) {
        int32_t kind = tie_kind(book->links[tie], book->step);
        if ((kind > 0 || !met_before(book, tie)) &&
            (blame == NULL || blame[book->ties->partners[tie]] == 0)) {
            tally->ties[kind] += weight;
            tally->linked[kind] += weight * (book->links[tie] >> book->step & 1);
        }
    }
    tally->nodes++;
    tally->stranger_rates += fmin(tally->linked[0], MOST_STRANGER_RATE);
}

void habits_tally_peers(habit_book *book, const float *blame) {
    group_tally tallies[PEER_CLASSES] = {0};
    for (int32_t node = 0; node < book->ties->nodes; node++) {
        if (habits_established(book, node) && (blame == NULL || blame[node] == 0)) {
            tally_node(&tallies[book->group_of[class_by_band(book, node)]], book, node, blame);
        }
    }
    for (int32_t index = 0; index < PEER_CLASSES; index++) {
        const group_tally *tally = &tallies[index];
        peer_group *group = &book->groups[index];
        for (int32_t kind = 1; kind < TIE_KINDS; kind++) {
            group->return_chance[kind] =
                tally->ties[kind] > 0 ? tally->linked[kind] / tally->ties[kind] : 0;
        }
        group->stranger_rate =
            fmax(tally->stranger_rates / fmax(tally->nodes, 1), LEAST_STRANGER_RATE);
    }
}

void habits_advance(habit_book *book) {
    book->step++;
    form_groups(book);
    habits_tally_peers(book, NULL);
}

contact_counts habits_count(const habit_book *book, int32_t node, const float *blame) {
    const tie_table *ties = book->ties;
    const node_habit *habit = &book->of[node];
    const peer_group *peers =
        &book->groups[habit->active != 0 ? book->group_of[class_by_band(book, node)] : 0];
    int32_t degree = 0;
    int32_t unexpected = 0;
    int32_t acquaintances = 0;
    double expected = 0;
    double squares = 0;
    for (int64_t tie = ties->offsets[node]; tie < ties->offsets[node + 1]; tie++) {
        if (blame == NULL || blame[ties->partners[tie]] <= blame[node]) {
            int32_t kind = tie_kind(book->links[tie], book->step);
            int32_t linked = book->links[tie] >> book->step & 1;
            degree += linked;
            unexpected += linked & (kind == 0);
            acquaintances += linked & (kind == 0) & met_before(book, tie);
            expected += peers->return_chance[kind];
            squares += peers->return_chance[kind] * peers->return_chance[kind];
        }
    }
    return (contact_counts){.returned = degree - unexpected,
                            .strangers = unexpected - acquaintances,
                            .acquaintances = acquaintances,
                            .expected_returned = expected,
                            .chance = expected > 0 ? squares / expected : 0,
                            .expected_strangers =
                                peers->stranger_rate * habits_usual_degree(habit)};
}

void habits_record(habit_book *book, int32_t node, contact_counts counts) {
    node_habit *habit = &book->of[node];
    if (habit->active != 0) {
        habit->returned += counts.returned;
        habit->peer_returned += counts.expected_returned;
        habit->strangers += counts.strangers;
        habit->peer_strangers += counts.expected_strangers;
    }
    int32_t degree = (int32_t)contact_degree(counts);
    if (degree > 0) {
        habit->least_degree = habit->active != 0 ? min32(habit->least_degree, degree) : degree;
        habit->degrees += degree;
        habit->active |= (step_set)(1U << book->step);
    }
}

contact_counts habits_personalise(const node_habit *habit, contact_counts counts) {
    if (counts.chance > 0) {
        double loyalty =
            (habit->returned + PRIOR_CONTACTS) / (habit->peer_returned + PRIOR_CONTACTS);
        loyalty = fmin(loyalty, MOST_CHANCE / counts.chance);
        counts.expected_returned *= loyalty;
        counts.chance *= loyalty;
    }
    counts.expected_strangers *=
        (habit->strangers + PRIOR_CONTACTS) / (habit->peer_strangers + PRIOR_CONTACTS);
    return counts;
}
