/* What a model says about itself. */
#include "model/model.h"
#include "options/option_table.h"
#include "sequence/sequence_description.h"

const dynemb_nodes *dynemb_model_nodes(const dynemb_model *model) {
    return model != NULL ? model->sequence->nodes : NULL;
}

dynemb_status model_check_nodes(const dynemb_model *model, int64_t count, const int32_t *nodes,
                                int32_t lowest) {
    if (count < 0) {
        return fail(DYNEMB_BAD_ARGUMENT, "the count of nodes cannot be %lld", (long long)count);
    }
    for (int64_t i = 0; i < count; i++) {
        if (nodes[i] < lowest || nodes[i] >= model_node_count(model)) {
            return fail(DYNEMB_UNKNOWN_NODE, "there is no row %d: the model has %d nodes", nodes[i],
                        model_node_count(model));
        }
    }
    return DYNEMB_OK;
}

dynemb_status model_check_top(int32_t top) {
    return top >= 1 ? DYNEMB_OK : fail(DYNEMB_BAD_ARGUMENT, "top must be at least 1, not %d", top);
}

static json_t *options_description(const dynemb_options *options) {
    json_t *object = json_object();
    for (int32_t i = 0; i < option_definition_count; i++) {
        if (option_is_stored(&option_definitions[i]) &&
            json_object_set_new(object, option_definitions[i].name,
                                json_string(options->text[i]))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

dynemb_status dynemb_model_describe(const dynemb_model *model, char *json, int64_t capacity,
                                    int64_t *size) {
    if (model == NULL || (json == NULL && size == NULL)) {
        return fail_null("model, and json or size,");
    }
    const dynemb_sequence *sequence = model->sequence;
    int64_t first = sequence->first + window_begin(&model->options, sequence->count);
    const char *name = options_text(&model->options, "model");
    int64_t epochs = model->embedding != NULL ? model->embedding->epochs_run : 0;
    json_t *object = sequence_description(sequence);
    if (json_object_set_new(object, "model", json_string(name)) ||
        json_object_set_new(object, "width", json_integer(dynemb_model_width(model))) ||
        json_object_set_new(object, "window_first", json_integer(first)) ||
        json_object_set_new(object, "window_last",
                            json_integer(sequence->first + sequence->count - 1)) ||
        json_object_set_new(object, "epochs_run", json_integer(epochs)) ||
        json_object_set_new(object, "options", options_description(&model->options))) {
        json_decref(object);
        object = NULL;
    }
    return description_deliver(object, json, capacity, size);
}
