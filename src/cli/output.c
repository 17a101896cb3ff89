/* Where results go, and the checks that keep -o from doing harm. */
#include "cli.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

const char *output_path(const job *work) {
    return work->flags.output != NULL ? work->flags.output : "-";
}

/* A model opens with a small 64-bit length and a brace, which no text does. A pipe is left unread.
 */
bool looks_like_model(const char *path) {
    struct stat facts;
    bool is_regular = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    FILE *file = is_regular && !is_standard_stream(path) ? fopen(path, "rb") : NULL;
    if (file == NULL) {
        return false;
    }
    char start[10] = {0};
    size_t length = fread(start, 1, sizeof start, file);
    (void)fclose(file);
    return length == sizeof start && memcmp(start + 4, "\0\0\0\0{\"", 6) == 0;
}

static bool are_alike(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool leads_to(const char *path, int file) {
    struct stat named;
    struct stat opened;
    return stat(path, &named) == 0 && fstat(file, &opened) == 0 && are_alike(&named, &opened);
}

bool are_one_file(const char *path, const char *other) {
    if (is_standard_stream(other)) {
        return leads_to(path, STDIN_FILENO);
    }
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && are_alike(&first, &second);
}

static bool changes_a_model(const job *work) {
    return work->command->run == run_update || work->command->run == run_observe;
}

/* An update may replace its own model. */
static bool is_an_input(const job *work, const char *path) {
    const command_flags *flags = &work->flags;
    const char *files[] = {flags->labels, flags->remove, flags->nodes, flags->among};
    bool found = false;
    for (int32_t i = 0; i < COUNT_OF(files); i++) {
        found |= files[i] != NULL && are_one_file(path, files[i]);
    }
    for (int32_t i = 0; i < flags->features.count; i++) {
        found |= are_one_file(path, flags->features.values[i]);
    }
    for (int32_t i = changes_a_model(work); i < work->operand_count; i++) {
        found |= are_one_file(path, work->operands[i]);
    }
    return found;
}

/* In `fit -o day*.csv` the model's name was forgotten, and the first day would be lost. */
static bool is_a_swallowed_input(const job *work, const char *path) {
    const char *ending = strrchr(path, '.');
    const char *input_ending = strrchr(work->operands[work->operand_count - 1], '.');
    bool writes_model = output_form(work) == DYNEMB_MODEL_FILE;
    return writes_model && ending != NULL && input_ending != NULL &&
           strcmp(ending, input_ending) == 0 && !looks_like_model(path);
}

int32_t output_form(const job *work) {
    exit_status (*run)(job *) = work->command->run;
    if (run == run_fit || changes_a_model(work)) {
        return DYNEMB_MODEL_FILE;
    }
    if (work->flags.json != NULL) {
        return DYNEMB_TEXT_FILE;
    }
    return run == run_embed ? DYNEMB_VECTOR_FILE : DYNEMB_TABLE_FILE;
}

exit_status check_output(job *work, const char *path, int32_t form) {
    struct stat facts;
    if (is_standard_stream(path)) {
        return EXIT_OK;
    }
    if (path[0] == '\0') {
        return complain(work, EXIT_USAGE, "the name of an output file is empty");
    }
    bool replaces_a_file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    if (replaces_a_file && is_an_input(work, path)) {
        return complain(work, EXIT_USAGE, "this would overwrite the input %s", path);
    }
    if (replaces_a_file && is_a_swallowed_input(work, path)) {
        return complain(work, EXIT_USAGE,
                        "this would overwrite %s, which looks like an input; name the model, or "
                        "delete that file first",
                        path);
    }
    return conclude(work, dynemb_write_check(path, form));
}

exit_status write_table(job *work, int32_t column_count, const column *columns, int64_t rows) {
    const char *headers[MAX_COLUMNS] = {0};
    int32_t types[MAX_COLUMNS] = {0};
    const void *cells[MAX_COLUMNS] = {0};
    for (int32_t i = 0; i < column_count; i++) {
        headers[i] = columns[i].header;
        types[i] = columns[i].type;
        cells[i] = columns[i].cells;
    }
    clear_progress(&work->progress);
    return conclude(
        work, dynemb_write_table(output_path(work), column_count, headers, types, cells, rows));
}

exit_status write_json(job *work, const json_t *json) {
    size_t length = json_dumpb(json, NULL, 0, JSON_INDENT(2));
    char *text = job_take(work, (int64_t)length + 2, 1);
    if (length == 0 || json_dumpb(json, text, length, JSON_INDENT(2)) != length) {
        return complain(work, EXIT_FAILED, "out of memory");
    }
    text[length] = '\n';
    clear_progress(&work->progress);
    return conclude(work, dynemb_write_text(output_path(work), text));
}

exit_status save_model(job *work, const char *path) {
    exit_status status = conclude(work, dynemb_model_save(work->model, path));
    if (status == EXIT_OK && work->progress.is_wanted && describe_job(work) == EXIT_OK) {
        remark(work, "wrote %s (nodes: %d, snapshots: %" JSON_INTEGER_FORMAT ")", path,
               dynemb_nodes_count(dynemb_model_nodes(work->model)),
               json_integer_value(json_object_get(work->json, "snapshots")));
    }
    return status;
}
