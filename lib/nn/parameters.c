#include "nn/parameters.h"

#include "base/integers.h"

#include <stdio.h>

enum { PARTS = 4, NAME_SIZE = 32 };

static const char *const part_names[PARTS] = {"values", "mean", "variance", "corrections"};

/* A trainable's matrices, in the order of part_names. */
static matrix part_of(const trainable *tensor, int32_t part) {
    return (matrix[PARTS]){tensor->values, tensor->mean, tensor->variance,
                           tensor->corrections}[part];
}

matrix flat_take(flat_buffer *buffer, int64_t rows, int32_t width) {
    real *data = buffer->data != NULL ? buffer->data + buffer->used_rows * FLAT_WIDTH : NULL;
    buffer->used_rows += divide_up(rows * width, FLAT_WIDTH);
    return (matrix){data, rows, width};
}

static trainable trainable_take(memory_pool *pool, int64_t rows, int32_t width) {
    trainable tensor = {.values = matrix_take(pool, rows, width)};
    tensor.mean = matrix_take(pool, rows, width);
    tensor.variance = matrix_take(pool, rows, width);
    tensor.corrections = matrix_take(pool, rows, 2);
    return tensor;
}

dynemb_status parameters_create(parameters *learned, int64_t shared_rows, int32_t nodes,
                                int32_t table_width) {
    *learned = (parameters){0};
    learned->shared = trainable_take(&learned->pool, shared_rows, FLAT_WIDTH);
    learned->table = trainable_take(&learned->pool, table_width > 0 ? nodes : 0, table_width);
    return pool_status(&learned->pool);
}

void parameters_copy(const parameters *copy, const parameters *learned, const int32_t *renumbered) {
    for (int32_t part = 0; part < PARTS; part++) {
        matrix_copy(part_of(&copy->shared, part), part_of(&learned->shared, part));
        matrix_scatter(part_of(&copy->table, part), part_of(&learned->table, part), renumbered);
    }
}

void parameters_release(parameters *learned) {
    pool_release(&learned->pool);
    *learned = (parameters){0};
}

static const char *stored_name(char name[NAME_SIZE], const char *tensor, int32_t part) {
    (void)snprintf(name, NAME_SIZE, "%s.%s", tensor, part_names[part]);
    return name;
}

void parameters_store(const parameters *learned, archive *store) {
    char name[NAME_SIZE];
    for (int32_t part = 0; part < PARTS; part++) {
        archive_put_matrix(store, stored_name(name, "shared", part),
                           part_of(&learned->shared, part));
        if (learned->table.values.width > 0) {
            archive_put_matrix(store, stored_name(name, "table", part),
                               part_of(&learned->table, part));
        }
    }
}

static trainable trainable_borrow(archive *store, const char *tensor, int64_t rows, int32_t width) {
    char name[NAME_SIZE];
    matrix parts[PARTS];
    for (int32_t part = 0; part < PARTS; part++) {
        parts[part] = archive_borrow_matrix(store, stored_name(name, tensor, part), rows,
                                            part < PARTS - 1 ? width : 2);
    }
    return (trainable){parts[0], parts[1], parts[2], parts[3]};
}

parameters parameters_borrow(archive *store, int64_t shared_rows, int32_t nodes,
                             int32_t table_width) {
    parameters learned = {.shared = trainable_borrow(store, "shared", shared_rows, FLAT_WIDTH)};
    if (table_width > 0) {
        learned.table = trainable_borrow(store, "table", nodes, table_width);
    }
    return learned;
}
