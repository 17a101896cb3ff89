#include "math/blas.h"

#include "base/integers.h"

#include <cblas.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#ifdef DYNEMB_FLOAT64
#define cblas_gemm cblas_dgemm
#else
#define cblas_gemm cblas_sgemm
#endif

/* OpenBLAS hands a product to its own threads only if m n k exceeds 64^3. Those threads queue on
 * one lock, change the order of sums, and are the host's to configure, so no tile is larger. */
enum { TILE = 64 };

/* Every caller passes this gate, and holds it under the serial OpenBLAS, which is not safe for two.
 */
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
static atomic_int callers;
static pthread_once_t fork_guard = PTHREAD_ONCE_INIT;

/* Else the child could inherit OpenBLAS's own lock from a thread that it does not have. */
static void close_gate_and_wait(void) {
    pthread_mutex_lock(&gate);
    while (callers > 0) {
        sched_yield();
    }
}

static void open_gate(void) {
    pthread_mutex_unlock(&gate);
}

static void guard_forks(void) {
    pthread_atfork(close_gate_and_wait, open_gate, open_gate);
}

void blas_enter(void) {
    pthread_once(&fork_guard, guard_forks);
    pthread_mutex_lock(&gate);
    callers++;
    if (openblas_get_parallel() != OPENBLAS_SEQUENTIAL) {
        open_gate();
    }
}

void blas_leave(void) {
    callers--;
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL) {
        open_gate();
    }
}

static const real *tile_at(matrix m, CBLAS_TRANSPOSE form, int64_t row, int64_t column) {
    return form == CblasNoTrans ? matrix_row(m, row) + column : matrix_row(m, column) + row;
}

static void product(matrix c, product_mode mode, matrix a, CBLAS_TRANSPOSE a_form, matrix b,
                    CBLAS_TRANSPOSE b_form) {
    int64_t depth = a_form == CblasNoTrans ? a.width : a.rows;
    if (depth == 0 && mode == OVERWRITE) {
        matrix_clear(c);
    }
    blas_enter();
    for (int64_t i = 0; i < c.rows; i += TILE) {
        for (int64_t j = 0; j < c.width; j += TILE) {
            for (int64_t k = 0; k < depth; k += TILE) {
                cblas_gemm(CblasRowMajor, a_form, b_form, (int)min64(TILE, c.rows - i),
                           (int)min64(TILE, c.width - j), (int)min64(TILE, depth - k), 1,
                           tile_at(a, a_form, i, k), a.width, tile_at(b, b_form, k, j), b.width,
                           k == 0 && mode == OVERWRITE ? 0 : 1, matrix_row(c, i) + j, c.width);
            }
        }
    }
    blas_leave();
}

void multiply(matrix c, product_mode mode, matrix a, matrix b) {
    product(c, mode, a, CblasNoTrans, b, CblasNoTrans);
}

void multiply_by_transposed(matrix c, product_mode mode, matrix a, matrix b) {
    product(c, mode, a, CblasNoTrans, b, CblasTrans);
}

void multiply_transposed(matrix c, product_mode mode, matrix a, matrix b) {
    product(c, mode, a, CblasTrans, b, CblasNoTrans);
}
