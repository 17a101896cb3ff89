#include "options/options.h"

#include "base/error.h"
#include "base/integers.h"
#include "options/option_table.h"
#include "text/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The position of `text` among choices such as "a|b|c", or -1. */
static int32_t find_choice(const char *choices, const char *text) {
    for (int32_t position = 0;; position++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(choices, text, length) == 0) {
            return position;
        }
        if (choices[length] == '\0') {
            return -1;
        }
        choices += length + 1;
    }
}

static bool parse_count(const option_definition *option, const char *text, int32_t *count) {
    int64_t value = 0;
    if (strcmp(text, "auto") == 0 && strncmp(option->values, "auto", 4) == 0) {
        value = OPTION_AUTO;
    } else if (!number_parse_integer(text, &value) || (double)value < option->lowest ||
               (double)value > option->highest) {
        return false;
    }
    *count = (int32_t)value;
    return true;
}

static bool parse_widths(const option_definition *option, const char *text, layer_widths *widths) {
    for (*widths = (layer_widths){0}; widths->count < MAX_LAYERS;) {
        char item[OPTION_TEXT_SIZE] = {0};
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        memcpy(item, text, length);
        if (!parse_count(option, item, &widths->width[widths->count++])) {
            return false;
        }
        if (text[length] == '\0') {
            return true;
        }
        text += length + 1;
    }
    return false;
}

/* Writes the option's field, whether or not the text turns out to be valid. */
static bool parse_value(const option_definition *option, const char *text, void *field) {
    int32_t position = -1;
    switch (option->type) {
    case OPTION_SWITCH:
        position = find_choice("false|true|no|yes|off|on|0|1", text);
        *(bool *)field = position % 2 == 1;
        return position >= 0;
    case OPTION_CHOICE:
        position = find_choice(option->values, text);
        *(int32_t *)field = position;
        return position >= 0;
    case OPTION_COUNT:
        return parse_count(option, text, field);
    case OPTION_SEED:
        return number_parse_integer(text, field);
    case OPTION_NUMBER:
        return number_parse_double(text, field) && *(double *)field >= option->lowest &&
               *(double *)field <= option->highest;
    case OPTION_WIDTHS:
        return parse_widths(option, text, field);
    default:
        memmove(field, text, strlen(text) + 1);
        return true;
    }
}

static void spell_choice(char *text, const char *choices, int32_t position) {
    for (; position > 0; position--) {
        choices += strcspn(choices, "|") + 1;
    }
    (void)snprintf(text, OPTION_TEXT_SIZE, "%.*s", (int)strcspn(choices, "|"), choices);
}

/* The one spelling of a value, whichever was given: "true" for "Yes", and "0.1" for "1e-1". */
static void spell_value(char text[OPTION_TEXT_SIZE], const option_definition *option,
                        const void *field) {
    const layer_widths *widths = field;
    switch (option->type) {
    case OPTION_SWITCH:
        spell_choice(text, "false|true", *(const bool *)field);
        break;
    case OPTION_CHOICE:
        spell_choice(text, option->values, *(const int32_t *)field);
        break;
    case OPTION_COUNT:
        if (*(const int32_t *)field == OPTION_AUTO) {
            spell_choice(text, "auto", 0);
        } else {
            number_format_integer(text, *(const int32_t *)field);
        }
        break;
    case OPTION_SEED:
        number_format_integer(text, *(const int64_t *)field);
        break;
    case OPTION_NUMBER:
        number_format_double(text, *(const double *)field);
        break;
    case OPTION_WIDTHS:
        for (int32_t i = 0, used = 0; i < widths->count; i++) {
            used += snprintf(text + used, (size_t)(OPTION_TEXT_SIZE - used), "%s%d",
                             i > 0 ? "," : "", widths->width[i]);
        }
        break;
    default:
        memcpy(text, field, strlen(field) + 1);
    }
}

static bool assign(dynemb_options *options, int32_t index, const char *text) {
    const option_definition *option = &option_definitions[index];
    void *field = (char *)options + option->offset;
    if (strlen(text) >= OPTION_TEXT_SIZE || !parse_value(option, text, field)) {
        return false;
    }
    spell_value(options->text[index], option, field);
    return true;
}

/* `model` and `preset` lead the table, so they are settled before the defaults that they pick. */
static void apply_defaults(dynemb_options *options) {
    for (int32_t index = 0; index < option_definition_count; index++) {
        const char *value = option_definitions[index].fallback;
        for (int32_t i = 0; i < option_default_count; i++) {
            const option_default *rule = &option_defaults[i];
            if ((rule->model == ANY_CHOICE || rule->model == options->model) &&
                (rule->preset == ANY_CHOICE || rule->preset == options->preset) &&
                strcmp(rule->name, option_definitions[index].name) == 0) {
                value = rule->value;
            }
        }
        if (!options->given[index]) {
            assign(options, index, value);
        }
    }
}

/* Levenshtein's distance, with `b` shorter than OPTION_TEXT_SIZE. */
static int32_t edit_distance(const char *a, const char *b) {
    int32_t length = (int32_t)strlen(b);
    int32_t row[OPTION_TEXT_SIZE] = {0};
    for (int32_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *a != '\0'; a++) {
        int32_t diagonal = row[0]++;
        for (int32_t j = 1; j <= length; j++) {
            int32_t replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = min32(replaced, min32(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* A part of a name, as "new" is of "only_new", is nearer to it than two typing slips. */
static int64_t name_distance(const char *typed, const char *name) {
    return strlen(typed) > 2 && strstr(name, typed) != NULL ? 3 : 2 * edit_distance(typed, name);
}

static dynemb_status find_option(const char *name, int32_t *index) {
    for (*index = 0; *index < option_definition_count; ++*index) {
        if (strcmp(name, option_definitions[*index].name) == 0) {
            return DYNEMB_OK;
        }
    }
    const char *nearest = option_definitions[0].name;
    for (int32_t i = 1; i < option_definition_count; i++) {
        if (name_distance(name, option_definitions[i].name) < name_distance(name, nearest)) {
            nearest = option_definitions[i].name;
        }
    }
    return fail(DYNEMB_BAD_OPTION, "there is no option '%.80s'; did you mean '%s'?", name, nearest);
}

void options_resolve(dynemb_options *resolved, const dynemb_options *options) {
    if (options != NULL) {
        *resolved = *options;
        return;
    }
    memset(resolved, 0, sizeof *resolved);
    apply_defaults(resolved);
}

bool options_given(const dynemb_options *options, const char *name) {
    int32_t index = 0;
    return find_option(name, &index) == DYNEMB_OK && options->given[index];
}

const char *options_text(const dynemb_options *options, const char *name) {
    int32_t index = 0;
    return find_option(name, &index) == DYNEMB_OK ? options->text[index] : "";
}

static const char *stored_name(char buffer[OPTION_TEXT_SIZE], const option_definition *option) {
    (void)snprintf(buffer, OPTION_TEXT_SIZE, "option.%s", option->name);
    return buffer;
}

void options_store(const dynemb_options *options, archive *store) {
    char name[OPTION_TEXT_SIZE];
    for (int32_t index = 0; index < option_definition_count; index++) {
        const option_definition *option = &option_definitions[index];
        if (option_is_stored(option)) {
            archive_put_text(store, stored_name(name, option), options->text[index]);
        }
    }
}

void options_restore(dynemb_options *options, archive *store) {
    char name[OPTION_TEXT_SIZE];
    options_resolve(options, NULL);
    for (int32_t index = 0; index < option_definition_count; index++) {
        const option_definition *option = &option_definitions[index];
        if (option_is_stored(option)) {
            const char *value = archive_has(store, stored_name(name, option))
                                    ? archive_get_text(store, name)
                                    : option_before_it_existed(option);
            options->given[index] = archive_require(store, assign(options, index, value), name);
        }
    }
}

dynemb_status dynemb_options_create(dynemb_options **options) {
    if (options == NULL) {
        return fail_null("options");
    }
    dynemb_options *created = memory_zeroed(1, sizeof *created);
    if (created == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    apply_defaults(created);
    *options = created;
    return DYNEMB_OK;
}

void dynemb_options_free(dynemb_options *options) {
    free(options);
}

dynemb_status dynemb_options_set(dynemb_options *options, const char *name, const char *value) {
    if (options == NULL || name == NULL || value == NULL) {
        return fail_null("options, name and value");
    }
    int32_t index = 0;
    dynemb_status status = find_option(name, &index);
    if (status != DYNEMB_OK) {
        return status;
    }
    if (strlen(value) >= OPTION_TEXT_SIZE) {
        return fail(DYNEMB_BAD_OPTION, "the value of `%s` is longer than %d bytes", name,
                    OPTION_TEXT_SIZE - 1);
    }
    dynemb_options changed = *options;
    if (!assign(&changed, index, value)) {
        return fail(DYNEMB_BAD_OPTION, "`%s` cannot be '%s'; it takes %s", name, value,
                    option_definitions[index].values);
    }
    changed.given[index] = true;
    apply_defaults(&changed);
    *options = changed;
    return DYNEMB_OK;
}

dynemb_status dynemb_options_get(const dynemb_options *options, const char *name,
                                 const char **value) {
    if (options == NULL || name == NULL || value == NULL) {
        return fail_null("options, name and value");
    }
    int32_t index = 0;
    dynemb_status status = find_option(name, &index);
    if (status == DYNEMB_OK) {
        *value = options->text[index];
    }
    return status;
}

const char *dynemb_option_describe(int32_t index, const char *field) {
    if (index < 0 || index >= option_definition_count || field == NULL) {
        return NULL;
    }
    const option_definition *option = &option_definitions[index];
    const char *answers[] = {NULL, option->name, option->group, option->values, option->help};
    return answers[1 + find_choice("name|group|values|help", field)];
}

dynemb_status dynemb_options_set_progress(dynemb_options *options, dynemb_progress progress,
                                          void *context) {
    if (options == NULL) {
        return fail_null("options");
    }
    options->progress = (progress_sink){progress, context};
    return DYNEMB_OK;
}
