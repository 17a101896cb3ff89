/* How far what one node did in one step is from what was expected of it.
 *
 * Each measure is about standard normal if its model holds, and positive for a change. Most allow a
 * node to depart from the expectation by a fixed share before they turn positive, since with enough
 * partners the slightest departure would be significant. */
#ifndef DYNEMB_DRIFT_SURPRISE_H
#define DYNEMB_DRIFT_SURPRISE_H

typedef struct {
    double returned, strangers; /* the step's neighbours: from earlier steps, and new */
    double expected_returned;   /* sum p, over the earlier neighbours' chances p of returning */
    double chance;              /* sum p^2 / sum p, for a binomial of the same mean and variance */
    double expected_strangers;  /* above 0 */
    double acquaintances;       /* its other neighbours, who are known only from before the steps */
} contact_counts;

static inline double contact_degree(contact_counts counts) {
    return counts.returned + counts.strangers + counts.acquaintances;
}

/* For a measure that the counts say nothing about. */
#define NO_SURPRISE (-40.0)

/* A node whose scaled surprise is above this explains the changes in its ties to calmer nodes. */
#define SUSPECT 2.5

/* Whether strangers took the place of earlier neighbours, given how many neighbours there are.
 * Earlier neighbours return independently, and strangers arrive as a Poisson count. */
double surprise_of_move(contact_counts counts);

/* Whether there are more strangers than expected. */
double surprise_of_fan_out(contact_counts counts);

/* Whether the weight is several times what was expected. Both are in typical links. */
double surprise_of_volume(double weight, double expected);

/* Whether the degree is a small part of what was expected, taken as a Poisson count. */
double surprise_of_silence(double degree, double expected);

/* A stricter form, which needs the node to fall far below the least degree that it has had. */
double surprise_of_shortfall(contact_counts counts, double least_degree);

/* -log10 of the chance that a standard normal exceeds z. */
double normal_tail_score(double z);

#endif
