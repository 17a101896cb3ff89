/* The options, as typed fields. option_table.c defines each one. */
#ifndef DYNEMB_OPTIONS_OPTIONS_H
#define DYNEMB_OPTIONS_OPTIONS_H

#include "base/progress.h"
#include "store/archive.h"

enum { MAX_OPTIONS = 96, OPTION_TEXT_SIZE = 256, MAX_LAYERS = 8, MAX_WIDTH = 2048 };
enum { MAX_SAMPLES = 1000 };

/* The value of an integer option that is set to "auto". */
enum { OPTION_AUTO = -1 };

/* Choices, in the order that the table lists them. */
enum { MODEL_DYLFG, MODEL_RNNE, MODEL_NONE };
enum { PRESET_DEFAULT, PRESET_PAPER };
enum { HEADER_AUTO, HEADER_YES, HEADER_NO };
enum { TIME_UNIT_S, TIME_UNIT_MS, TIME_UNIT_US, TIME_UNIT_NS };
enum { DATE_ORDER_AUTO, DATE_ORDER_DMY, DATE_ORDER_MDY };
enum { MISSING_ERROR, MISSING_SKIP };
enum { IDS_AUTO, IDS_INTEGERS, IDS_TEXT };
enum { LATE_ERROR, LATE_MERGE, LATE_DROP };
enum { UNKNOWN_ERROR, UNKNOWN_NAN, UNKNOWN_NEW };
enum { CURVATURE_EXACT, CURVATURE_AUTO, CURVATURE_NONE };
enum { TASK_FORECAST, TASK_NEXT, TASK_CLASSIFY, TASK_RECONSTRUCT, TASK_HIDDEN };

typedef struct {
    int32_t count;
    int32_t width[MAX_LAYERS];
} layer_widths;

/* Owns no memory, so it is copied by assignment. A text option that is not set is "". */
struct dynemb_options {
    /* general */
    int32_t model, preset, threads, memory_limit;
    int64_t seed;
    /* reading */
    char columns[OPTION_TEXT_SIZE], source[OPTION_TEXT_SIZE], target[OPTION_TEXT_SIZE];
    char time[OPTION_TEXT_SIZE], weight[OPTION_TEXT_SIZE];
    char separator[OPTION_TEXT_SIZE], encoding[OPTION_TEXT_SIZE], time_format[OPTION_TEXT_SIZE];
    int32_t header, date_order, missing, ids;
    bool bipartite;
    /* time */
    char every[OPTION_TEXT_SIZE], start[OPTION_TEXT_SIZE], until[OPTION_TEXT_SIZE];
    int32_t snapshots, time_unit;
    bool totals, directed;
    /* update */
    int32_t late;
    char snapshot[OPTION_TEXT_SIZE], batch[OPTION_TEXT_SIZE], max_gap[OPTION_TEXT_SIZE];
    bool refresh;
    /* curvature */
    int32_t curvature;
    double idleness;
    /* training */
    layer_widths dims;
    int32_t window, epochs, max_epochs, patience, update_epochs;
    double learning_rate, dropout, gamma;
    /* dylfg */
    int32_t heads, samples, walk_length, activation_memory;
    bool graph_attention, rgru, hyperbolic, temporal_attention, activity;
    double lambda1, lambda2, delta;
    /* rnne */
    double alpha, beta;
    /* forecast */
    bool forecast_vectors;
    /* query */
    bool only_new;
    char at[OPTION_TEXT_SIZE];
    int32_t unknown;
    progress_sink progress; /* not in the table: dynemb_options_set_progress sets it */
    /* drift */
    double false_alarms;
    /* evaluation */
    int32_t task, last, series, parts, part;

    /* By position in the table. */
    char text[MAX_OPTIONS][OPTION_TEXT_SIZE];
    bool given[MAX_OPTIONS];
};

/* A copy of `options`, or the defaults if it is NULL. */
void options_resolve(dynemb_options *resolved, const dynemb_options *options);

/* Whether the caller set this option, as opposed to leaving its default. */
bool options_given(const dynemb_options *options, const char *name);

/* The value in force, in its canonical spelling. The option must exist. */
const char *options_text(const dynemb_options *options, const char *name);

/* Stores the value of each option that describes a model, so that a later change of a default
 * leaves stored models alone. An option that a file lacks gets its option_before_it_existed. */
void options_store(const dynemb_options *options, archive *store);
void options_restore(dynemb_options *options, archive *store);

#endif
