#include "nn/hyperbolic_linear.h"

#include "manifold/hyperboloid.h"
#include "math/blas.h"

static matrix to_tangent(matrix x, const hyperbolic_linear *layer) {
    if (!layer->curved) {
        return x;
    }
    hyperboloid_log0_forward(layer->tangent, x);
    return layer->tangent;
}

void hyperbolic_linear_recall(matrix y, const hyperbolic_linear *layer) {
    if (layer->curved) {
        hyperboloid_exp0_forward(y, layer->product);
    } else {
        matrix_copy(y, layer->product);
    }
}

void hyperbolic_linear_forward(matrix y, matrix x, const hyperbolic_linear *layer) {
    multiply(layer->product, OVERWRITE, to_tangent(x, layer), layer->weights);
    hyperbolic_linear_recall(y, layer);
}

void hyperbolic_linear_backward(matrix dx, matrix dweights, matrix dy, matrix x,
                                const hyperbolic_linear *layer) {
    if (layer->curved) {
        hyperboloid_exp0_backward(dy, layer->product);
    }
    multiply_transposed(dweights, ACCUMULATE, to_tangent(x, layer), dy);
    multiply_by_transposed(dx, OVERWRITE, dy, layer->weights);
    if (layer->curved) {
        hyperboloid_log0_backward(dx, x);
    }
}
