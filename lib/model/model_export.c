/* Writes a model's vectors to a file. */
#include "base/error.h"
#include "base/memory.h"
#include "table/vector_file.h"

#include <stdlib.h>

dynemb_status dynemb_model_write_vectors(const dynemb_model *model, const dynemb_options *options,
                                         const char *path, int32_t hindsight) {
    if (model == NULL || path == NULL) {
        return fail_null("model and path");
    }
    vector_set vectors = {.nodes = dynemb_model_nodes(model),
                          .snapshots = 1,
                          .width = dynemb_model_width(model),
                          .is_numbered = hindsight != 0};
    dynemb_status status = DYNEMB_OK;
    if (hindsight) {
        status = dynemb_model_hindsight(model, options, NULL, 0, &vectors.first_snapshot,
                                        &vectors.snapshots);
    }
    if (status != DYNEMB_OK) {
        return status;
    }
    int64_t size = (int64_t)vectors.snapshots * dynemb_nodes_count(vectors.nodes) * vectors.width;
    float *values = memory_zeroed(size, sizeof *values);
    if (values == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    status = hindsight ? dynemb_model_hindsight(model, options, values, size,
                                                &vectors.first_snapshot, &vectors.snapshots)
                       : dynemb_model_embed(model, values, size);
    if (status == DYNEMB_OK) {
        vectors.values = values;
        status = vectors_write(&vectors, path);
    }
    free(values);
    return status;
}

dynemb_status dynemb_model_export(const dynemb_model *model, const char *path, int32_t hindsight) {
    return dynemb_model_write_vectors(model, NULL, path, hindsight);
}
