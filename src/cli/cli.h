/* The dynemb command. Each step gives an exit status, and has printed its reason if that is not 0.
 */
#ifndef DYNEMB_CLI_H
#define DYNEMB_CLI_H

#include "dynemb.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))

typedef enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 } exit_status;

/* Flags and options come in sets, and a command names the sets that apply to it. */
enum {
    SET_COMMON = 1 << 0,
    SET_OUTPUT = 1 << 1,
    SET_TABLE = 1 << 2, /* any table of pairs */
    SET_EDGES = 1 << 3, /* times and weights, and how they are cut into snapshots */
    SET_FEATURES = 1 << 4,
    SET_CURVATURE = 1 << 5,
    SET_TRAINING = 1 << 6,
    SET_EFFORT = 1 << 7, /* the options of training that an update may change */
    SET_CHECKPOINT = 1 << 8,
    SET_UPDATE = 1 << 9,
    SET_EVALUATION = 1 << 10,
    SET_JSON = 1 << 11,
    SET_HINDSIGHT = 1 << 12,
    SET_QUERY = 1 << 13,
    SET_PREDICT = 1 << 14,
    SET_DRIFT = 1 << 15,
    SET_UNKNOWN = 1 << 16,
    SET_MARKDOWN = 1 << 17,
    SET_SIDE = 1 << 18,
    SET_NEXT = 1 << 19,
    SETS_TO_READ = SET_TABLE | SET_EDGES,
    SETS_TO_FIT = SETS_TO_READ | SET_FEATURES | SET_CURVATURE | SET_TRAINING | SET_EFFORT
};

/* Each value of a flag that may come more than once. */
typedef struct {
    const char **values;
    int32_t count;
} flag_values;

/* The flags that are not options of the library. Each is NULL unless it was given. */
typedef struct {
    const char *help, *output, *json, *markdown, *hindsight, *next, *why, *side, *top;
    const char *checkpoint, *checkpoint_every;
    const char *labels, *remove, *nodes, *among; /* files to read */
    flag_values node, features;
} command_flags;

typedef struct {
    char stage[48];
    double stage_began, last_advanced, last_drawn; /* seconds */
    int64_t done_at_first, done;
    bool is_wanted, is_drawn;
} progress_line;

/* One run of a command. It owns the handles and buffers, so a command may return at any point. */
typedef struct {
    const struct command *command;
    char **operands;
    int32_t operand_count;
    command_flags flags;
    int32_t sets_used;
    progress_line progress;
    dynemb_options *options;
    dynemb_edges *edges;
    dynemb_sequence *sequence;
    dynemb_trainer *trainer;
    dynemb_model *model;
    bool is_bipartite;           /* of a model that was loaded */
    dynemb_nodes *asked, *among; /* the names in --nodes and --among */
    dynemb_report *report;
    json_t *json;
    struct job_buffer *buffers;
} job;

typedef struct command {
    const char *name, *operands;
    int32_t fewest_operands, most_operands;
    int32_t sets;
    exit_status (*run)(job *work);
    const char *summary, *example;
} command;

/* Each is in the file of its name, or in update.c, tables.c, query.c or option_list.c. */
exit_status run_fit(job *work);
exit_status run_update(job *work);
exit_status run_observe(job *work);
exit_status run_predict(job *work);
exit_status run_drift(job *work);
exit_status run_embed(job *work);
exit_status run_score(job *work);
exit_status run_similar(job *work);
exit_status run_surprise(job *work);
exit_status run_curvature(job *work);
exit_status run_info(job *work);
exit_status run_evaluate(job *work);
exit_status run_options(job *work);

/* flags.c. Moves the operands to the front of `words`. */
exit_status parse_arguments(job *work, int32_t count, char **words);
void print_flags(int32_t sets);

/* Reads the value of the flag `name` as a whole number from `lowest` up. NULL leaves `number`
 * alone. */
exit_status parse_count(job *work, const char *name, const char *value, int64_t lowest,
                        int64_t *number);

/* Copies a message of the library, with each option that it names spelled as a flag. */
void spell_as_flags(char *text, size_t size, const char *message);

/* As dynemb_option_describe, by name. */
const char *describe_option(const char *name, const char *field);

/* job.c */
void job_release(job *work);

/* `count` zeroed elements that last as long as the job. Exits if there is no memory. */
void *job_take(job *work, int64_t count, size_t size);

/* Whether the option is set to `value`, or has that default. */
bool has_option(const job *work, const char *name, const char *value);

/* Prints a line on standard error. */
__attribute__((format(printf, 2, 3))) void remark(job *work, const char *format, ...);

/* Prints a message of the library that is no failure. */
void relay(job *work, const char *message);

/* Prints a message, and for EXIT_USAGE where to find help. Returns `status`. */
__attribute__((format(printf, 3, 4))) exit_status complain(job *work, exit_status status,
                                                           const char *format, ...);

/* "cannot <action> <path>: " and the text of an errno. Returns EXIT_FAILED. */
exit_status complain_of_file(job *work, const char *action, const char *path, int cause);

/* Prints the library's message, if the call failed. */
exit_status conclude(job *work, dynemb_status status);

/* inputs.c. Reads the operands from `first` on, and any features, into work->edges: as
 * the fit of work->model read its own, if there is one. */
dynemb_status read_edges(job *work, int32_t first);

/* For observe and surprise, whose operands are a model and then its events. */
exit_status load_model_and_events(job *work);

/* Reads all the operands into work->sequence. */
exit_status read_sequence(job *work);

void remark_on_skipped_rows(job *work);

/* Loads the first operand. */
exit_status load_model(job *work);

/* Puts the description of the model, or else of the sequence, into work->json. */
exit_status describe_job(job *work);

extern const char *const side_names[2];

/* That of --side, or else DYNEMB_EITHER_SIDE. */
int32_t chosen_side(const job *work);

int32_t side_of(const dynemb_nodes *nodes, int32_t row);
const char **names_of(job *work, const dynemb_nodes *nodes, int64_t count, const int32_t *rows);
const char **sides_of(job *work, const dynemb_nodes *nodes, int64_t count, const int32_t *rows);

/* output.c */
bool looks_like_model(const char *path);
bool is_standard_stream(const char *path);

/* Whether a path leads to an open file, or to the same file as another path. */
bool leads_to(const char *path, int file);
bool are_one_file(const char *path, const char *other);

/* Refuses, before any work is done, a path that cannot be written or that names an input. */
exit_status check_output(job *work, const char *path, int32_t form);

/* What the command writes to -o, for dynemb_write_check. */
int32_t output_form(const job *work);

/* The path for the library: -o, or "-". */
const char *output_path(const job *work);

typedef struct {
    const char *header;
    int32_t type;
    const void *cells;
} column;

enum { MAX_COLUMNS = 32 };

exit_status write_table(job *work, int32_t column_count, const column *columns, int64_t rows);
exit_status write_json(job *work, const json_t *json);

/* Saves work->model and, on a terminal, says what it holds. */
exit_status save_model(job *work, const char *path);

/* why.c */
enum { WHY_COLUMNS = 6 };
exit_status explain_links(job *work, int64_t count, const int32_t *sources, const int32_t *targets,
                          column columns[WHY_COLUMNS]);

/* wrap.c. Prints words from column `indent`, where the cursor is, and ends the line. */
void print_wrapped(int32_t indent, const char *text);

/* progress.c. A dynemb_progress whose context is a progress_line. */
int32_t show_progress(void *context, const char *stage, int64_t done, int64_t total);
void clear_progress(progress_line *line);
double seconds_now(void);

#endif
