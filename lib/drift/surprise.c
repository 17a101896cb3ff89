#include "drift/surprise.h"

#include <math.h>

/* The share of its expected returns that a node may lose, or gain in strangers, as a matter of
 * course. */
static const double TOLERANCE = 0.15;

/* A quiet step is not silence: the neighbours that remain count this many times over. */
static const double SILENCE_FACTOR = 6, SHORTFALL_FACTOR = 3;

/* Nor is a busy step a burst, up to this many times the expected weight. */
static const double VOLUME_FACTOR = 3;

/* One stranger more than expected is no fan-out, however few were expected. */
static const double FREE_STRANGERS = 1;

/* The size k of a negative binomial, whose variance is mean + mean^2 / k. Both are from tuning. */
static const double STRANGER_SIZE = 30, WEIGHT_SIZE = 4;

static double poisson_deviance(double count, double mean) {
    return 2 * ((count > 0 ? count * log(count / mean) : 0) - count + mean);
}

static double binomial_deviance(double count, double mean, double trials) {
    return poisson_deviance(count, mean) + poisson_deviance(fmax(trials - count, 0), trials - mean);
}

/* Positive if `count` falls short of `mean`. */
static double signed_root(double deviance, double count, double mean) {
    return copysign(sqrt(fmax(deviance, 0)), mean - count);
}

/* A busier step multiplies the odds of each return, and the rate of strangers, by one factor a.
 * With n trials of chance p and a rate v, the likeliest a for a degree d solves
 *
 *     n a p / (1 - p + a p) + a v = d,  or  v p a^2 + (n p + v (1 - p) - d p) a - d (1 - p) = 0.
 *
 * Returns the first term: the returns to expect at that degree. */
static double returns_at_degree(contact_counts counts, double degree) {
    double p = counts.chance;
    double v = counts.expected_strangers;
    double linear = counts.expected_returned + v * (1 - p) - degree * p;
    double root = sqrt(linear * linear + 4 * v * p * degree * (1 - p));
    double a = linear > 0 ? 2 * degree * (1 - p) / (linear + root) : (root - linear) / (2 * v * p);
    return counts.expected_returned * a / (1 - p + a * p);
}

double surprise_of_move(contact_counts counts) {
    double degree = counts.returned + counts.strangers;
    if (degree == 0 || counts.expected_returned == 0) {
        return NO_SURPRISE;
    }
    double trials = counts.expected_returned / counts.chance;
    counts.expected_strangers += TOLERANCE * counts.expected_returned;
    counts.expected_returned *= 1 - TOLERANCE;
    counts.chance *= 1 - TOLERANCE;
    double mean = returns_at_degree(counts, degree);
    double deviance = binomial_deviance(counts.returned, mean, trials) +
                      poisson_deviance(counts.strangers, degree - mean);
    return signed_root(deviance, counts.returned, mean);
}

/* Gives a negative binomial a variance near 1 (Anscombe's transform): a square root for small
 * counts, and a logarithm for large ones. */
static double stabilised(double count, double size) {
    return 2 * sqrt(size) * asinh(sqrt(count / size));
}

double surprise_of_fan_out(contact_counts counts) {
    double allowed =
        counts.expected_strangers + TOLERANCE * counts.expected_returned + FREE_STRANGERS;
    return stabilised(counts.strangers, STRANGER_SIZE) - stabilised(allowed, STRANGER_SIZE);
}

double surprise_of_volume(double weight, double expected) {
    return stabilised(weight, WEIGHT_SIZE) - stabilised(VOLUME_FACTOR * expected, WEIGHT_SIZE);
}

double surprise_of_silence(double degree, double expected) {
    double count = SILENCE_FACTOR * degree;
    return expected > 0 ? signed_root(poisson_deviance(count, expected), count, expected)
                        : NO_SURPRISE;
}

/* The degree is taken as one binomial, with the mean and variance of the returns and strangers. */
double surprise_of_shortfall(contact_counts counts, double least_degree) {
    double degree = SHORTFALL_FACTOR * (counts.returned + counts.strangers);
    double expected = counts.expected_returned + counts.expected_strangers;
    double squares = counts.expected_returned * counts.chance;
    double usual = fmin(expected, least_degree);
    double trials = usual / fmax(squares / expected, 1e-3);
    double mean = (1 - TOLERANCE) * usual;
    return signed_root(binomial_deviance(degree, mean, trials), degree, mean);
}

/* By the asymptote, before erfc underflows. */
double normal_tail_score(double z) {
    return z < 30 ? log10(2 / erfc(z / M_SQRT2)) : (z * z / 2 + log(z * sqrt(2 * M_PI))) / M_LN10;
}
