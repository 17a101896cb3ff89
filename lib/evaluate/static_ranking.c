#include "evaluate/static_ranking.h"

#include "base/integers.h"
#include "base/top_k.h"
#include "math/blas.h"

enum { BLOCK_ROWS = 64, BLOCK_COLUMNS = 512 };

typedef struct {
    top_k best; /* of rows of `shown` */
    real *scores;
} ranker;

typedef struct {
    const ranking_problem *problem;
    matrix vectors;
    ranker *rankers;     /* one for each worker */
    int64_t first_block; /* of the current round */
} ranking;

static bool is_candidate(const ranking_problem *problem, int32_t row, int32_t other) {
    const snapshot *shown = problem->shown;
    if (problem->sides != NULL &&
        problem->sides[shown->nodes[row]] == problem->sides[shown->nodes[other]]) {
        return false;
    }
    return problem->hidden == NULL || snapshot_find_arc(shown, row, other) < 0;
}

/* scores[j] is for the pair of `row` and first + j. Each pair is offered from its lower row. */
static void offer_row(const ranking_problem *problem, top_k *best, int32_t row, int32_t first,
                      int32_t count, const real *scores) {
    for (int32_t j = max32(row + 1 - first, 0); j < count; j++) {
        if ((best->count < best->capacity || scores[j] >= best->pairs[0].score) &&
            is_candidate(problem, row, first + j)) {
            top_k_offer(best, (ranked_pair){scores[j], row, first + j});
        }
    }
}

static void rank_block_by_cosine(void *context, int64_t item, int32_t worker) {
    const ranking *job = context;
    ranker *own = &job->rankers[worker];
    int32_t rows = job->problem->shown->rows;
    int32_t first = (int32_t)(job->first_block + item) * BLOCK_ROWS;
    matrix block = matrix_rows(job->vectors, first, min32(BLOCK_ROWS, rows - first));
    for (int32_t column = first; column < rows; column += BLOCK_COLUMNS) {
        matrix cosines = {own->scores, block.rows, min32(BLOCK_COLUMNS, rows - column)};
        multiply_by_transposed(cosines, OVERWRITE, block,
                               matrix_rows(job->vectors, column, cosines.width));
        for (int32_t i = 0; i < block.rows; i++) {
            offer_row(job->problem, &own->best, first + i, column, cosines.width,
                      matrix_row(cosines, i));
        }
    }
}

/* Both write the scores of `row` with each later row. */
static void score_shared_neighbours(const snapshot *graph, int32_t row, real *scores) {
    memset(scores + row, 0, (size_t)(graph->rows - row) * sizeof *scores);
    for (int64_t arc = graph->offsets[row]; arc < graph->offsets[row + 1]; arc++) {
        int32_t shared = graph->neighbours[arc];
        real rarity = (real)(1 / log(max32(snapshot_degree(graph, shared), 2)));
        for (int64_t far = graph->offsets[shared + 1] - 1; graph->neighbours[far] > row; far--) {
            scores[graph->neighbours[far]] += rarity;
        }
    }
}

static void score_degrees(const snapshot *graph, int32_t row, real *scores) {
    for (int32_t other = row + 1; other < graph->rows; other++) {
        scores[other] = (real)snapshot_degree(graph, row) * (real)snapshot_degree(graph, other);
    }
}

static void rank_block_by_neighbours(void *context, int64_t item, int32_t worker) {
    const ranking *job = context;
    const snapshot *graph = job->problem->shown;
    ranker *own = &job->rankers[worker];
    int32_t first = (int32_t)(job->first_block + item) * BLOCK_ROWS;
    for (int32_t row = first; row < min32(first + BLOCK_ROWS, graph->rows); row++) {
        if (job->problem->sides != NULL) {
            score_degrees(graph, row, own->scores);
        } else {
            score_shared_neighbours(graph, row, own->scores);
        }
        offer_row(job->problem, &own->best, row, 0, graph->rows, own->scores);
    }
}

/* Gathers every worker's pairs on the first one's top_k, and counts the links among them. */
static void count_hits(const ranking *job, double precisions[CUTOFFS]) {
    const ranking_problem *problem = job->problem;
    top_k *best = &job->rankers[0].best;
    for (int32_t worker = 1; worker < problem->team->size; worker++) {
        const top_k *other = &job->rankers[worker].best;
        for (int64_t i = 0; i < other->count; i++) {
            top_k_offer(best, other->pairs[i]);
        }
    }
    top_k_sort(best);
    const snapshot *wanted = problem->hidden != NULL ? problem->hidden : problem->shown;
    const int32_t *nodes = problem->shown->nodes;
    double hits = 0;
    int64_t place = 0;
    for (int32_t cutoff = 0, k = FIRST_CUTOFF; cutoff < CUTOFFS; cutoff++, k *= 10) {
        for (; place < min64(k, best->count); place++) {
            ranked_pair pair = best->pairs[place];
            hits += snapshot_weight(wanted, nodes[pair.source], nodes[pair.target]) > 0;
        }
        precisions[cutoff] = place == k ? hits / k : NAN;
    }
}

/* Works in rounds of a block for each thread, so that the caller can cancel between them. */
static dynemb_status rank_pairs(ranking job, parallel_task rank_block, int64_t scratch,
                                double precisions[CUTOFFS]) {
    const ranking_problem *problem = job.problem;
    int32_t workers = problem->team->size;
    int64_t rows = problem->shown->rows;
    memory_pool pool = {0};
    job.rankers = pool_take(&pool, workers, sizeof *job.rankers);
    for (int32_t worker = 0; worker < workers && !pool.failed; worker++) {
        job.rankers[worker].best = top_k_take(&pool, min64(LAST_CUTOFF, rows * rows + 1));
        job.rankers[worker].scores = pool_take(&pool, scratch, sizeof(real));
    }
    dynemb_status status = pool_status(&pool);
    int64_t blocks = divide_up(rows, BLOCK_ROWS);
    for (; job.first_block < blocks && status == DYNEMB_OK; job.first_block += workers) {
        team_for(problem->team, min64(workers, blocks - job.first_block), rank_block, &job);
        status = progress_report(problem->progress, "ranking", job.first_block, blocks);
    }
    if (status == DYNEMB_OK) {
        count_hits(&job, precisions);
    }
    pool_release(&pool);
    return status;
}

void scale_to_unit(real *vector, int32_t width) {
    real length = real_sqrt(reals_dot(vector, vector, width));
    if (length > 0) {
        reals_scale(vector, 1 / length, vector, width);
    }
}

dynemb_status precision_by_cosine(const ranking_problem *problem, matrix vectors,
                                  double precisions[CUTOFFS]) {
    for (int64_t row = 0; row < vectors.rows; row++) {
        scale_to_unit(matrix_row(vectors, row), vectors.width);
    }
    return rank_pairs((ranking){.problem = problem, .vectors = vectors}, rank_block_by_cosine,
                      (int64_t)BLOCK_ROWS * BLOCK_COLUMNS, precisions);
}

dynemb_status precision_by_neighbours(const ranking_problem *problem, double precisions[CUTOFFS]) {
    return rank_pairs((ranking){.problem = problem}, rank_block_by_neighbours, problem->shown->rows,
                      precisions);
}
