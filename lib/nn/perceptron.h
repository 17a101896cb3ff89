/* A small network that gives a row of features one logit:
 *
 *     h1 = relu(x W1 + b1),  h2 = relu(h1 W2 + b2),  logit = h2 . w + x . v + b
 *
 * The direct path v makes it a logistic regression plus a correction, which is what small samples
 * need. perceptron_training.h fits it. */
#ifndef DYNEMB_NN_PERCEPTRON_H
#define DYNEMB_NN_PERCEPTRON_H

#include "base/random.h"
#include "store/archive.h"

enum {
    PERCEPTRON_STRIP = 32,  /* hidden widths are multiples of this... */
    PERCEPTRON_WIDEST = 64, /* ...up to this */
    PERCEPTRON_BLOCK = 64   /* rows whose activations are held at once */
};

typedef struct {
    int32_t inputs, first, second; /* the widths of x, h1 and h2 */
} perceptron_shape;

/* Weights, or a gradient with respect to them. The named parts are views of `all`. */
typedef struct {
    perceptron_shape shape;
    matrix all;                        /* 1 x every weight */
    real *first, *first_bias;          /* W1: inputs x first */
    real *second, *second_bias;        /* W2: first x second */
    real *output, *direct, *last_bias; /* w, v and b */
} perceptron;

/* All zeros. Check the pool before use. */
perceptron perceptron_take(memory_pool *pool, perceptron_shape shape);

/* Random hidden layers, under an output of 0 for every row. */
void perceptron_randomise(perceptron *network, random_stream random);

/* One logit for each row of `inputs`, which never depends on the other rows. Columns past
 * the shape's inputs are ignored. Allocates nothing. */
void perceptron_forward(const perceptron *network, matrix inputs, real *logits);

/* The activations of a block of rows, row after row. */
typedef struct {
    _Alignas(64) real first[PERCEPTRON_BLOCK * PERCEPTRON_WIDEST];
    real second[PERCEPTRON_BLOCK * PERCEPTRON_WIDEST];
} perceptron_activations;

/* perceptron_forward for at most PERCEPTRON_BLOCK rows, keeping what the backward pass needs. */
void perceptron_block_forward(const perceptron *network, matrix inputs,
                              perceptron_activations *hidden, real *logits);

/* Adds dL/dweights to `gradient`, given dL/dlogit of each row. `inputs` has no further columns.
 * Overwrites `hidden`. */
void perceptron_block_backward(const perceptron *network, matrix inputs,
                               perceptron_activations *hidden, const real *slopes,
                               perceptron *gradient);

void perceptron_store(const perceptron *network, archive *store, const char *name);

/* Into a network of the stored shape. Refuses weights so large that a logit could overflow. */
void perceptron_restore(perceptron *network, archive *store, const char *name);

#endif
