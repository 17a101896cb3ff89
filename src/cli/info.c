/* `dynemb info`: the library's description, as it is or as a table of properties. */
#include "cli.h"

enum { CELL_SIZE = 320, MEGABYTE = 1 << 20 };

typedef struct {
    char name[CELL_SIZE], value[CELL_SIZE];
} property;

/* A long list is cut short; --json has all of it. */
static property make_property(const char *group, const char *key, const json_t *value) {
    enum { LONGEST_LIST = 72 };
    property made = {0};
    (void)snprintf(made.name, CELL_SIZE, "%s%s%s", group, group[0] != '\0' ? "." : "", key);
    if (json_is_string(value)) {
        (void)snprintf(made.value, CELL_SIZE, "%s", json_string_value(value));
    } else if (json_dumpb(value, made.value, CELL_SIZE - 1,
                          JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) > LONGEST_LIST) {
        (void)snprintf(made.value + LONGEST_LIST, CELL_SIZE - LONGEST_LIST, "...");
    }
    return made;
}

/* One for each member, and for each member of a nested object. Returns how many; with NULL
 * `properties` it only counts. */
static int64_t list_properties(json_t *description, property *properties) {
    int64_t count = 0;
    for (void *at = json_object_iter(description); at != NULL;
         at = json_object_iter_next(description, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        void *inner = json_object_iter(value);
        do {
            if (properties != NULL) {
                properties[count] = inner == NULL ? make_property("", key, value)
                                                  : make_property(key, json_object_iter_key(inner),
                                                                  json_object_iter_value(inner));
            }
            count++;
            inner = json_object_iter_next(value, inner);
        } while (inner != NULL);
    }
    return count;
}

static exit_status write_properties(job *work) {
    int64_t count = list_properties(work->json, NULL);
    property *properties = job_take(work, count, sizeof *properties);
    const char **names = job_take(work, count, sizeof *names);
    const char **values = job_take(work, count, sizeof *values);
    list_properties(work->json, properties);
    for (int64_t i = 0; i < count; i++) {
        names[i] = properties[i].name;
        values[i] = properties[i].value;
    }
    column columns[] = {{"property", DYNEMB_TEXT, names}, {"value", DYNEMB_TEXT, values}};
    return write_table(work, COUNT_OF(columns), columns, count);
}

static exit_status describe_edges(job *work) {
    int64_t bytes = 0;
    exit_status status = read_sequence(work);
    if (status == EXIT_OK) {
        status = conclude(work, dynemb_fit_memory(work->sequence, work->options, &bytes));
    }
    if (status == EXIT_OK) {
        status = describe_job(work);
    }
    json_int_t megabytes = (bytes + MEGABYTE - 1) / MEGABYTE;
    if (status == EXIT_OK &&
        json_object_set_new(work->json, "fit_megabytes", json_integer(megabytes)) != 0) {
        return complain(work, EXIT_FAILED, "out of memory");
    }
    return status;
}

exit_status run_info(job *work) {
    const char *first = work->operands[0];
    bool is_model = looks_like_model(first);
    if (is_model && (work->operand_count > 1 || (work->sets_used & SETS_TO_FIT) != 0)) {
        return complain(work, EXIT_USAGE,
                        "%s is a model, so it takes no other file and no flag for edge lists",
                        first);
    }
    exit_status status = is_model ? load_model(work) : describe_edges(work);
    if (status == EXIT_OK && is_model) {
        status = describe_job(work);
    }
    if (status != EXIT_OK) {
        return status;
    }
    return work->flags.json != NULL ? write_json(work, work->json) : write_properties(work);
}
