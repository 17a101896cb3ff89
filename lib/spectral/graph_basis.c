#include "spectral/graph_basis.h"

#include "base/integers.h"
#include "math/blocks.h"
#include "spectral/subspace.h"

#include <stdlib.h>

/* From tuning. Each round applies S twice, and the first needs no orthonormal result. The last
 * power, which must be odd, weighs each direction by its eigenvalue, so that communities stand out
 * from noise. */
enum { ROUNDS = 3, LAST_POWER = 3 };

static const real SHIFT = (real)0.5;

typedef struct {
    const sparse_matrix *graph;
    real *scales; /* by node: D, and then (D + d)^-1/2 */
    random_stream random;
    matrix input, output;
} operator_pass;

static bool has_entries(const sparse_matrix *graph, int64_t row) {
    return graph->offsets[row + 1] > graph->offsets[row];
}

static void sum_rows(void *context, row_block block) {
    const operator_pass *pass = context;
    const sparse_matrix *graph = pass->graph;
    for (int64_t row = block.first; row < block.first + block.count; row++) {
        double sum = 0;
        for (int32_t entry = graph->offsets[row]; entry < graph->offsets[row + 1]; entry++) {
            sum += graph->values[entry];
        }
        pass->scales[row] = (real)sum;
    }
}

static void scale_entries(void *context, row_block block) {
    const operator_pass *pass = context;
    const sparse_matrix *graph = pass->graph;
    for (int64_t row = block.first; row < block.first + block.count; row++) {
        for (int32_t entry = graph->offsets[row]; entry < graph->offsets[row + 1]; entry++) {
            graph->values[entry] *= pass->scales[row] * pass->scales[graph->columns[entry]];
        }
    }
}

static void normalise(operator_pass *pass, thread_team *team) {
    const sparse_matrix *graph = pass->graph;
    for_each_block(team, graph->rows, sum_rows, pass);
    double total = 0;
    int64_t linked = 0;
    for (int32_t row = 0; row < graph->rows; row++) {
        total += pass->scales[row];
        linked += has_entries(graph, row);
    }
    real mean = (real)(total / (double)max64(1, linked));
    for (int32_t row = 0; row < graph->rows; row++) {
        pass->scales[row] = has_entries(graph, row) ? 1 / real_sqrt(pass->scales[row] + mean) : 0;
    }
    for_each_block(team, graph->rows, scale_entries, pass);
}

/* Eight entries from each draw, uniform around 0. */
VECTORISED static void start_rows(void *context, row_block block) {
    const operator_pass *pass = context;
    int32_t width = pass->output.width;
    matrix_clear(block_of(pass->output, block));
    for (int64_t row = block.first; row < block.first + block.count; row++) {
        random_stream own = random_branch(pass->random, row);
        real *entries = matrix_row(pass->output, row);
        for (int32_t column = 0; column < width && has_entries(pass->graph, row); column += 8) {
            uint64_t bits = random_bits(&own);
            for (int32_t i = 0; i < min32(8, width - column); i++) {
                entries[column + i] = (real)(int32_t)(bits >> 8 * i & 255) - (real)127.5;
            }
        }
    }
}

VECTORISED static void multiply_block(void *context, row_block block) {
    const operator_pass *pass = context;
    matrix product = block_of(pass->output, block);
    sparse_multiply(product, pass->graph, block.first, pass->input);
    reals_add_scaled(product.data, SHIFT, matrix_row(pass->input, block.first),
                     matrix_size(product));
}

/* output = S input, and then the two trade places. */
static void apply(operator_pass *pass, thread_team *team) {
    for_each_block(team, pass->graph->rows, multiply_block, pass);
    matrix product = pass->output;
    pass->output = pass->input;
    pass->input = product;
}

static void apply_twice(void *context, matrix basis, thread_team *team) {
    (void)basis; /* the pass's input */
    apply(context, team);
    apply(context, team);
}

dynemb_status graph_basis(matrix basis, matrix spare, const sparse_matrix *graph,
                          random_stream random, thread_team *team) {
    operator_pass pass = {graph, memory_zeroed(graph->rows, sizeof(real)), random, spare, spare};
    if (pass.scales == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    normalise(&pass, team);
    free(pass.scales);
    for_each_block(team, graph->rows, start_rows, &pass);
    pass.output = basis;
    apply_twice(&pass, spare, team);
    dynemb_status status = subspace_iterate(spare, ROUNDS - 1, apply_twice, &pass, team);
    for (int32_t i = 0; i < LAST_POWER && status == DYNEMB_OK; i++) {
        apply(&pass, team);
    }
    return status;
}
