#include "math/logistic.h"

#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"
#include "base/real.h"

#include <cblas.h>
#include <lapacke.h>

enum { TILE = 64, MAX_STEPS = 200, MAX_HALVINGS = 64 };

/* On the gain that a step promises: for each unit of weight, and in all when revising. */
static const double TOLERANCE = 1e-13, REVISING_TOLERANCE = 0.5;
static const double LEAST_VARIANCE = 1e-14; /* so that a saturated example still bounds a step */

/* `size` is width + 1: the intercept is a last feature that is always 1. */
typedef struct {
    const logistic_problem *problem;
    int32_t size;
    double tolerance;
    double *earlier;                 /* the evidence before these examples */
    double *evidence;                /* that and the examples', as of the last step; or NULL */
    double *point, *gradient, *step; /* size */
    double *hessian;                 /* size x size, of which the lower triangle is used */
    double *packed;                  /* that triangle, row by row */
    double *tile;                    /* TILE x size */
    double *margins, *margin_steps;  /* count: z, and its change along the step */
} newton;

INLINED double dot(const double *a, const double *b, int64_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int64_t j = 0; j < count; j++) {
        sum += a[j] * b[j];
    }
    return sum;
}

VECTORISED double logistic_margin(const double *coefficients, const double *features,
                                  int32_t width) {
    return dot(coefficients, features, width) + coefficients[width];
}

static double entry_or(const double *values, int64_t index, double fallback) {
    return values != NULL ? values[index] : fallback;
}

static void compute_margins(const logistic_problem *problem, const double *coefficients,
                            const double *offsets, double *margins) {
    for (int64_t i = 0; i < problem->count; i++) {
        const double *features = problem->features + i * problem->width;
        margins[i] =
            entry_or(offsets, i, 0) + logistic_margin(coefficients, features, problem->width);
    }
}

static double penalty_of(const logistic_problem *problem, int32_t j) {
    return j < problem->width ? entry_or(problem->penalties, j, problem->penalty)
                              : problem->intercept_penalty;
}

static double prior_of(const logistic_problem *problem, int32_t j) {
    return j < problem->width ? entry_or(problem->priors, j, 0) : 0;
}

/* The objective at point + length x step. */
static double loss_along(const newton *solver, double length) {
    const logistic_problem *problem = solver->problem;
    double loss = 0;
    for (int64_t i = 0; i < problem->count; i++) {
        double margin = solver->margins[i] + length * solver->margin_steps[i];
        double against = problem->labels[i] != 0 ? -margin : margin;
        loss += entry_or(problem->weights, i, 1) * (fmax(against, 0) + log1p(exp(-fabs(against))));
    }
    int64_t size = solver->size;
    for (int32_t j = 0; j < size; j++) {
        double coefficient = solver->point[j] + length * solver->step[j];
        double gap = coefficient - prior_of(problem, j);
        loss += penalty_of(problem, j) * gap * gap / 2;
        if (solver->evidence != NULL) {
            const double *row = solver->earlier + j * size;
            double product = dot(row, solver->point, size) + length * dot(row, solver->step, size);
            loss += coefficient * (product / 2 - solver->earlier[size * size + j]);
        }
    }
    return loss;
}

/* Adds an example's share of the gradient, and writes the row whose outer product is its share of
 * the Hessian. */
VECTORISED static void add_example(const newton *solver, int64_t example, double *row) {
    const logistic_problem *problem = solver->problem;
    const double *features = problem->features + example * problem->width;
    double weight = entry_or(problem->weights, example, 1);
    double sign = problem->labels[example] != 0 ? -1 : 1;
    double miss = 1 / (1 + exp(-sign * solver->margins[example])); /* P(the other label) */
    double residual = weight * sign * miss;
    double scale = sqrt(weight * fmax(miss * (1 - miss), LEAST_VARIANCE));
    double *gradient = solver->gradient;
#pragma omp simd
    for (int32_t j = 0; j < problem->width; j++) {
        gradient[j] += residual * features[j];
        row[j] = scale * features[j];
    }
    gradient[problem->width] += residual;
    row[problem->width] = scale;
}

/* hessian += tile' tile, on and below the diagonal. */
static void add_tile(const newton *solver, int32_t rows) {
    int32_t size = solver->size;
    for (int32_t i = 0; i < size; i += TILE) {
        for (int32_t j = 0; j <= i; j += TILE) {
            cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, min32(TILE, size - i),
                        min32(TILE, size - j), rows, 1, solver->tile + i, size, solver->tile + j,
                        size, 1, solver->hessian + (int64_t)i * size + j, size);
        }
    }
}

/* Joins the earlier evidence to the examples' derivatives, and records the sum as evidence. */
static void join_evidence(const newton *solver) {
    int64_t size = solver->size;
    for (int64_t i = 0; i < size; i++) {
        for (int64_t j = 0; j <= i; j++) {
            solver->hessian[i * size + j] += solver->earlier[i * size + j];
            solver->evidence[i * size + j] = solver->evidence[j * size + i] =
                solver->hessian[i * size + j];
        }
    }
    for (int64_t i = 0; i < size; i++) {
        solver->gradient[i] +=
            dot(solver->earlier + i * size, solver->point, size) - solver->earlier[size * size + i];
        solver->evidence[size * size + i] =
            dot(solver->evidence + i * size, solver->point, size) - solver->gradient[i];
    }
}

static void differentiate(const newton *solver) {
    const logistic_problem *problem = solver->problem;
    int64_t size = solver->size;
    memset(solver->gradient, 0, (size_t)size * sizeof(double));
    memset(solver->hessian, 0, (size_t)(size * size) * sizeof(double));
    for (int64_t first = 0; first < problem->count; first += TILE) {
        int32_t rows = (int32_t)min64(TILE, problem->count - first);
        for (int32_t row = 0; row < rows; row++) {
            add_example(solver, first + row, solver->tile + row * size);
        }
        add_tile(solver, rows);
    }
    if (solver->evidence != NULL) {
        join_evidence(solver);
    }
    for (int32_t j = 0; j < size; j++) {
        solver->gradient[j] += penalty_of(problem, j) * (solver->point[j] - prior_of(problem, j));
        solver->hessian[j * size + j] += penalty_of(problem, j);
    }
}

/* Solves (hessian + damping x its diagonal) step = -gradient. */
static bool solve_damped(const newton *solver, double damping) {
    int32_t size = solver->size;
    double *end = solver->packed;
    for (int32_t i = 0; i < size; i++) {
        memcpy(end, solver->hessian + (int64_t)i * size, (size_t)(i + 1) * sizeof(double));
        end += i + 1;
        end[-1] = end[-1] == 0 ? 1 : end[-1] * (1 + damping); /* 0: a feature that is all zeros */
        solver->step[i] = -solver->gradient[i];
    }
    lapack_int info =
        LAPACKE_dppsv_work(LAPACK_COL_MAJOR, 'U', size, 1, solver->packed, solver->step, size);
    return info == 0;
}

/* Finds the step, and returns the rate at which the loss falls along it; NaN if there is none.
 * Damping deals with features that are collinear and have no penalty. */
static double find_step(const newton *solver) {
    static const double dampings[] = {1e-13, 1e-10, 1e-6, 1e-2};
    differentiate(solver);
    for (int32_t attempt = 0; attempt < COUNT_OF(dampings); attempt++) {
        if (solve_damped(solver, dampings[attempt])) {
            double rate = 0;
            for (int32_t j = 0; j < solver->size; j++) {
                rate -= solver->gradient[j] * solver->step[j];
            }
            return rate;
        }
    }
    return NAN;
}

/* Halves the step until it earns a share of what `rate` promises (Armijo's rule), and lowers `loss`
 * to match. Returns its length, or 0. */
static double search_line(const newton *solver, double rate, double *loss) {
    compute_margins(solver->problem, solver->step, NULL, solver->margin_steps);
    double length = 1;
    for (int32_t halving = 0; halving < MAX_HALVINGS; halving++) {
        double reached = loss_along(solver, length);
        if (reached <= *loss - 1e-4 * length * rate + solver->tolerance) {
            *loss = reached;
            return length;
        }
        length /= 2;
    }
    return 0;
}

static dynemb_status minimise(const newton *solver) {
    const logistic_problem *problem = solver->problem;
    compute_margins(problem, solver->point, problem->offsets, solver->margins);
    double loss = loss_along(solver, 0);
    for (int32_t steps = 0; steps < MAX_STEPS; steps++) {
        double rate = find_step(solver);
        if (!isfinite(loss) || !isfinite(rate)) {
            return fail(DYNEMB_DIVERGED, "logistic regression met a number that is not finite");
        }
        double length = search_line(solver, rate, &loss);
        for (int32_t j = 0; j < solver->size; j++) {
            solver->point[j] += length * solver->step[j];
        }
        if (rate <= solver->tolerance || length == 0) {
            break;
        }
        compute_margins(problem, solver->point, problem->offsets, solver->margins);
    }
    return DYNEMB_OK;
}

int64_t logistic_workspace(int64_t count, int32_t width) {
    int64_t size = width + 1;
    return (4 + 2 * size + TILE) * size + size * (size + 1) / 2 + 2 * count;
}

/* Starts from `point`, or from the priors if that is NULL. A failure shows in the pool. */
static newton newton_take(memory_pool *pool, const logistic_problem *problem, const double *point) {
    newton solver = {.problem = problem, .size = problem->width + 1, .point = problem->workspace};
    int64_t size = solver.size;
    if (solver.point == NULL) {
        solver.point =
            pool_take(pool, logistic_workspace(problem->count, problem->width), sizeof(double));
    }
    if (solver.point == NULL) {
        return solver;
    }
    solver.gradient = solver.point + size;
    solver.step = solver.gradient + size;
    solver.hessian = solver.step + size;
    solver.packed = solver.hessian + size * size;
    solver.tile = solver.packed + size * (size + 1) / 2;
    solver.margins = solver.tile + TILE * size;
    solver.margin_steps = solver.margins + problem->count;
    solver.earlier = solver.margin_steps + problem->count;
    for (int32_t j = 0; j < size; j++) {
        solver.point[j] = point != NULL ? point[j] : prior_of(problem, j);
    }
    return solver;
}

/* Releases the pool. */
static dynemb_status solve(const newton *solver, memory_pool *pool, double *coefficients) {
    dynemb_status status = solver->point == NULL ? DYNEMB_NO_MEMORY : minimise(solver);
    if (status == DYNEMB_OK) {
        memcpy(coefficients, solver->point, (size_t)solver->size * sizeof(double));
    }
    pool_release(pool);
    return status;
}

dynemb_status logistic_fit(const logistic_problem *problem, double *coefficients) {
    memory_pool pool = {0};
    newton solver = newton_take(&pool, problem, NULL);
    for (int64_t i = 0; i < problem->count; i++) {
        solver.tolerance += TOLERANCE * entry_or(problem->weights, i, 1);
    }
    return solve(&solver, &pool, coefficients);
}

dynemb_status logistic_refit(const logistic_problem *problem, double tolerance,
                             double *coefficients) {
    memory_pool pool = {0};
    newton solver = newton_take(&pool, problem, coefficients);
    solver.tolerance = tolerance;
    return solve(&solver, &pool, coefficients);
}

dynemb_status logistic_revise(const logistic_problem *problem, double *evidence,
                              double *coefficients) {
    memory_pool pool = {0};
    newton solver = newton_take(&pool, problem, coefficients);
    int64_t size = solver.size;
    solver.tolerance = REVISING_TOLERANCE;
    solver.evidence = evidence;
    if (solver.earlier != NULL) {
        memcpy(solver.earlier, evidence, (size_t)((size + 1) * size) * sizeof(double));
    }
    return solve(&solver, &pool, coefficients);
}

/* With a the intercept's column of A and its last entry a_b, the change takes the multiple
 * a_i / (a_b + 1 / variance) of the intercept's row from row i; h counts as one more row. */
void logistic_forget(double *evidence, int32_t width, double keep, double intercept_variance) {
    int64_t size = width + 1;
    for (int64_t i = 0; i < (size + 1) * size; i++) {
        evidence[i] *= keep;
    }
    double *intercept_row = evidence + width * size;
    double share = intercept_variance / (1 + intercept_variance * intercept_row[width]);
    for (int64_t turn = 1; turn <= size + 1; turn++) {
        double *row =
            evidence + (width + turn) % (size + 1) * size; /* the intercept's comes last */
        double multiple = share * row[width];
        for (int64_t j = 0; j < size; j++) {
            row[j] -= multiple * intercept_row[j];
        }
    }
}

bool logistic_is_convex(const double *evidence, int32_t width, double *scratch) {
    int64_t size = width + 1;
    bool is_symmetric = true;
    double *end = scratch;
    for (int64_t i = 0; i < size; i++) {
        for (int64_t j = 0; j <= i; j++) {
            *end++ = evidence[i * size + j];
            is_symmetric &= evidence[i * size + j] == evidence[j * size + i];
        }
        end[-1] += 1e-3;
    }
    lapack_int info = LAPACKE_dpptrf_work(LAPACK_COL_MAJOR, 'U', width + 1, scratch);
    return is_symmetric && info == 0;
}
