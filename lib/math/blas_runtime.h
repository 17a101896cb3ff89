/* What the library's own OpenBLAS gets in place of its allocator, the environment and Fortran's
 * runtime. bundle_openblas.sh redirects its calls here. */
#ifndef DYNEMB_MATH_BLAS_RUNTIME_H
#define DYNEMB_MATH_BLAS_RUNTIME_H

#include <stddef.h>

/* The most threads that are inside OpenBLAS's kernels at once, over all calls of the library. */
enum { MAX_BLAS_CALLERS = 256 };

/* Scratch memory for one routine. Cannot fail: if no further buffer can be had, it waits for one
 * in use. `level` is ignored. */
void *blas_take_buffer(int level);
void blas_return_buffer(void *buffer);

/* The same as malloc and free, which some kernels call without checking the result. */
void *blas_take_bytes(size_t size);
void blas_return_bytes(void *bytes);

/* As getenv. */
const char *blas_setting(const char *name);

/* Fortran's `//`, padded with spaces, by which LAPACK joins its one-letter arguments. */
void blas_join_strings(size_t length, char *joined, size_t first_length, const char *first,
                       size_t second_length, const char *second);

#endif
