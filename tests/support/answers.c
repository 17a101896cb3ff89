#include "support/answers.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

enum { TOP = 4 };

static void note(answers *given, const void *values, int64_t count, size_t size) {
    given->checksum = (uint32_t)crc32_z(given->checksum, values, (size_t)count * size);
}

static void note_in_range(answers *given, const double *values, int64_t count, double low,
                          double high) {
    note(given, values, count, sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        given->is_sound &= isfinite(values[i]) && values[i] >= low && values[i] <= high;
    }
}

static void note_floats(answers *given, const float *values, int64_t count) {
    note(given, values, count, sizeof *values);
    for (int64_t i = 0; i < count; i++) {
        given->is_sound &= isfinite(values[i]) != 0;
    }
}

typedef struct {
    const dynemb_model *model;
    const dynemb_options *options;
    int32_t nodes;
} question;

static dynemb_status ask_names(question about, answers *given) {
    char json[4096];
    const char *names[ANSWERED_NODES];
    dynemb_status status =
        dynemb_nodes_names(dynemb_model_nodes(about.model), names, ANSWERED_NODES);
    for (int32_t node = 0; status == DYNEMB_OK && node < about.nodes; node++) {
        note(given, names[node], (int64_t)strlen(names[node]) + 1, 1);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_model_describe(about.model, json, sizeof json, NULL);
    }
    if (status == DYNEMB_OK) {
        note(given, json, (int64_t)strlen(json), 1);
    }
    return status;
}

static dynemb_status ask_vectors(question about, answers *given) {
    float vectors[ANSWERED_COORDINATES];
    int64_t size = (int64_t)about.nodes * dynemb_model_width(about.model);
    int64_t first = 0;
    int32_t count = 0;
    dynemb_status status = dynemb_model_embed(about.model, vectors, ANSWERED_COORDINATES);
    if (status == DYNEMB_OK) {
        note_floats(given, vectors, size);
        status = dynemb_model_hindsight(about.model, about.options, vectors, ANSWERED_COORDINATES,
                                        &first, &count);
    }
    note_floats(given, vectors, status == DYNEMB_OK ? count * size : 0);
    return status;
}

static dynemb_status ask_scores(question about, answers *given) {
    int32_t sides[ANSWERED_NODES];
    int32_t sources[ANSWERED_NODES];
    int32_t targets[ANSWERED_NODES];
    double scores[ANSWERED_NODES];
    dynemb_nodes_sides(dynemb_model_nodes(about.model), sides, ANSWERED_NODES);
    bool has_sides = memchr(sides, DYNEMB_TARGET_SIDE, (size_t)about.nodes * sizeof *sides) != NULL;
    int32_t count = 0;
    for (int32_t node = 0; node < about.nodes; node++) {
        sources[count] = node;
        targets[count] = about.nodes - 1 - node;
        count += !has_sides || sides[node] < sides[targets[count]];
    }
    dynemb_status status =
        dynemb_model_score(about.model, about.options, count, sources, targets, scores);
    note_in_range(given, scores, status == DYNEMB_OK ? count : 0, 0, 1);
    if (status == DYNEMB_OK) {
        status = dynemb_model_score_next(about.model, about.options, NAN, count, sources, targets,
                                         scores);
    }
    note_in_range(given, scores, status == DYNEMB_OK ? count : 0, 0, 1);
    return status;
}

/* For the whole network, and then for its first node. */
static dynemb_status ask_predictions(question about, answers *given) {
    dynemb_status status = DYNEMB_OK;
    const int32_t first = 0;
    for (int32_t count = 0; status == DYNEMB_OK && count <= (about.nodes > 0); count++) {
        int32_t sources[TOP];
        int32_t targets[TOP];
        double scores[TOP];
        int64_t found = 0;
        status =
            dynemb_model_predict(about.model, about.options, TOP, count, count > 0 ? &first : NULL,
                                 0, NULL, sources, targets, scores, TOP, &found);
        note(given, targets, found, sizeof *targets);
        note_in_range(given, scores, found, 0, 1);
    }
    return status;
}

static dynemb_status ask_next_targets(question about, answers *given) {
    int32_t sources[TOP];
    int32_t targets[TOP];
    double scores[TOP];
    int64_t found = 0;
    dynemb_status status =
        dynemb_model_predict_next(about.model, about.options, NAN, TOP, about.nodes > 0,
                                  &(int32_t){0}, 0, NULL, sources, targets, scores, TOP, &found);
    note(given, targets, found, sizeof *targets);
    note_in_range(given, scores, found, 0, 1);
    return status;
}

static dynemb_status ask_similar(question about, answers *given) {
    int32_t nodes[TOP];
    double cosines[TOP];
    int32_t found = 0;
    dynemb_status status =
        about.nodes > 0 ? dynemb_model_similar(about.model, 0, TOP, nodes, cosines, &found) : 0;
    note(given, nodes, found, sizeof *nodes);
    note_in_range(given, cosines, found, -1.001, 1.001);
    return status;
}

static dynemb_status ask_drift(question about, answers *given) {
    double figures[3][ANSWERED_NODES];
    int32_t codes[3][ANSWERED_NODES];
    int64_t snapshot = 0;
    double threshold = 0;
    dynemb_status status = dynemb_model_explain_drift(
        about.model, about.options, figures[0], codes[0], codes[1], figures[1], figures[2],
        codes[2], ANSWERED_NODES, &snapshot, &threshold);
    for (int32_t i = 0; i < 3 && status == DYNEMB_OK; i++) {
        note_in_range(given, figures[i], about.nodes, 0, INFINITY);
        note(given, codes[i], about.nodes, sizeof **codes);
    }
    return status == DYNEMB_BAD_DATA ? DYNEMB_OK : status; /* too few snapshots */
}

dynemb_status ask_everything(const dynemb_model *model, const dynemb_options *options,
                             answers *given) {
    static dynemb_status (*const asks[])(question, answers *) = {
        ask_names, ask_scores,  ask_predictions, ask_next_targets,
        ask_drift, ask_vectors, ask_similar};
    size_t count = sizeof asks / sizeof *asks - (dynemb_model_width(model) > 0 ? 0 : 2);
    question about = {model, options, dynemb_nodes_count(dynemb_model_nodes(model))};
    dynemb_status status = DYNEMB_OK;
    *given = (answers){.is_sound = true};
    for (size_t i = 0; status == DYNEMB_OK && i < count; i++) {
        status = asks[i](about, given);
    }
    return status;
}
