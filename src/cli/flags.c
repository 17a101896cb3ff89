/* The table of flags, which drives both parsing and --help. */
#include "cli.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *operand; /* its name in the help; NULL if the flag takes none */
    int32_t set;
    const char *help;   /* NULL for that of the option */
    const char *option; /* the option that it sets; with "", the operand says which */
    const char *value;  /* what a flag with no operand stands for */
    size_t field;       /* where the value goes in command_flags, if there is no option */
} flag;

#define OWN(name, operand, set, help) \
    { "--" #name, operand, set, help, NULL, "", offsetof(command_flags, name) }
#define OPTION(name, operand, set) \
    { "--" #name, operand, set, NULL, #name, "true", 0 }

static const flag flags[] = {
    OWN(output, "FILE", SET_OUTPUT, "Where the result goes. A table in a .csv file is CSV."),
    OWN(json, NULL, SET_JSON, "Writes JSON instead of a table."),
    OWN(markdown, NULL, SET_MARKDOWN, "Writes the list as a Markdown page."),
    OWN(node, "NAME", SET_QUERY, "The node to ask about. predict takes it more than once."),
    OWN(nodes, "FILE", SET_PREDICT, "Nodes to ask about, one name to a line."),
    OWN(side, "source|target", SET_SIDE, "The side of a bipartite network that names are on."),
    OWN(top, "K", SET_QUERY, "How many results to list, for each node asked about; 10 by default."),
    {"--new", NULL, SET_PREDICT, NULL, "only_new", "true", 0},
    OWN(why, NULL, SET_PREDICT,
        "Adds the evidence for each link: its past, the nodes between its ends, and how popular "
        "the target is."),
    OWN(among, "FILE", SET_PREDICT, "The nodes that may be targets, one name to a line."),
    OWN(next, NULL, SET_NEXT, "Forecasts each source's next event, not the next snapshot."),
    OPTION(at, "TIME", SET_NEXT),
    {"--false-alarms", "SHARE", SET_DRIFT, NULL, "false_alarms", NULL, 0},
    OWN(remove, "FILE", SET_UPDATE,
        "Nodes to take out, one name to a line, after any edges are added."),
    OPTION(late, "error|merge|drop", SET_UPDATE),
    OPTION(refresh, NULL, SET_UPDATE),
    OPTION(snapshot, "N", SET_UPDATE),
    OPTION(unknown, "error|nan|new", SET_UNKNOWN),
    OWN(hindsight, NULL, SET_HINDSIGHT,
        "Vectors for each snapshot of the window. They have learned from later snapshots, so they "
        "suit plots and never backtests."),
    {"--task", "TASK", SET_EVALUATION,
     "forecast (the default), next, classify, reconstruct or hidden.", "task", NULL, 0},
    OWN(labels, "FILE", SET_EVALUATION, "For classify: rows of a node and its labels."),
    OPTION(last, "N", SET_EVALUATION),
    OPTION(model, "dylfg|rnne|none", SET_TRAINING),
    OWN(checkpoint, "FILE", SET_CHECKPOINT,
        "Saves the training here, now and then and on Ctrl-C. The same command resumes from it, "
        "and deletes it at the end."),
    {"--checkpoint-every", "SECS", SET_CHECKPOINT, "Seconds between checkpoints; 60 by default.",
     NULL, "", offsetof(command_flags, checkpoint_every)},
    OWN(features, "FILE", SET_FEATURES,
        "A table whose rows are a node and its numbers. Each side may have its own."),
    OPTION(columns, "ROLES", SET_TABLE),
    OPTION(source, "NAME", SET_TABLE),
    OPTION(target, "NAME", SET_TABLE),
    OPTION(time, "NAME", SET_EDGES),
    OPTION(weight, "NAME", SET_EDGES),
    {"--header", NULL, SET_TABLE, "The first row is a header.", "header", "yes", 0},
    {"--no-header", NULL, SET_TABLE, "The first row is data.", "header", "no", 0},
    OPTION(separator, "TEXT", SET_TABLE),
    OPTION(encoding, "NAME", SET_TABLE),
    OPTION(missing, "error|skip", SET_TABLE),
    OPTION(ids, "integers|text", SET_TABLE),
    OPTION(bipartite, NULL, SET_EDGES),
    {"--no-bipartite", NULL, SET_EDGES, "A name is one node, whether it is a source or a target.",
     "bipartite", "false", 0},
    OPTION(directed, NULL, SET_EDGES),
    OPTION(every, "LENGTH", SET_EDGES),
    OPTION(snapshots, "N", SET_EDGES),
    OPTION(start, "TIME", SET_EDGES),
    OPTION(until, "TIME", SET_EDGES),
    {"--time-unit", "s|ms|us|ns", SET_EDGES, NULL, "time_unit", NULL, 0},
    {"--time-format", "FORMAT", SET_EDGES, NULL, "time_format", NULL, 0},
    {"--date-order", "dmy|mdy", SET_EDGES, NULL, "date_order", NULL, 0},
    {"--max-gap", "LENGTH", SET_EDGES, NULL, "max_gap", NULL, 0},
    OPTION(batch, "ID", SET_EDGES),
    OPTION(totals, NULL, SET_EDGES),
    OPTION(seed, "N", SET_COMMON),
    OPTION(threads, "N", SET_COMMON),
    {"--set", "NAME=VALUE", SET_COMMON, "Sets any option that 'dynemb options' lists.", "", NULL,
     0},
    OWN(help, NULL, SET_COMMON, "Shows this help."),
};

static const struct {
    const char *letter, *name;
} short_flags[] = {{"-o", "--output"}, {"-h", "--help"}};

/* The sets of the options that have no flag, by name or else by group. The rest concern training.
 */
static const struct {
    const char *name_or_group;
    int32_t set;
} option_sets[] = {
    {"epochs", SET_EFFORT}, {"memory_limit", SET_EFFORT}, {"reading", SET_TABLE},
    {"time", SET_EDGES},    {"curvature", SET_CURVATURE}, {"update", SET_UPDATE},
    {"query", SET_PREDICT}, {"drift", SET_DRIFT},         {"evaluation", SET_EVALUATION}};

exit_status parse_count(job *work, const char *name, const char *value, int64_t lowest,
                        int64_t *number) {
    if (value == NULL) {
        return EXIT_OK;
    }
    char *rest = NULL;
    *number = strtoll(value, &rest, 10);
    if (*number < lowest || rest == value || *rest != '\0') {
        return complain(work, EXIT_USAGE, "%s takes a whole number from %" PRId64 " up, not '%s'",
                        name, lowest, value);
    }
    return EXIT_OK;
}

const char *describe_option(const char *name, const char *field) {
    int32_t index = 0;
    const char *other = dynemb_option_describe(index, "name");
    while (other != NULL && strcmp(other, name) != 0) {
        other = dynemb_option_describe(++index, "name");
    }
    return dynemb_option_describe(index, field);
}

static int32_t set_of_option(const char *name) {
    for (int32_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].option != NULL && strcmp(flags[i].option, name) == 0) {
            return flags[i].set;
        }
    }
    for (int32_t i = 0; i < COUNT_OF(option_sets); i++) {
        const char *key = option_sets[i].name_or_group;
        if (strcmp(key, name) == 0 || strcmp(key, describe_option(name, "group")) == 0) {
            return option_sets[i].set;
        }
    }
    return SET_TRAINING;
}

static exit_status use_set(job *work, int32_t set, const char *name) {
    work->sets_used |= set;
    if ((set & (work->command->sets | SET_COMMON)) == 0) {
        return complain(work, EXIT_USAGE, "'%s' does not apply to %s", name, work->command->name);
    }
    return EXIT_OK;
}

/* Ends `word` at its first '=' and returns the rest, or NULL if it has none. */
static char *split_at_equals(char *word) {
    char *equals = strchr(word, '=');
    if (equals == NULL) {
        return NULL;
    }
    *equals = '\0';
    return equals + 1;
}

static exit_status set_option(job *work, char *setting) {
    const char *value = split_at_equals(setting);
    if (value == NULL) {
        return complain(work, EXIT_USAGE, "--set takes NAME=VALUE, not '%s'", setting);
    }
    exit_status status = conclude(work, dynemb_options_set(work->options, setting, value));
    return status == EXIT_OK ? use_set(work, set_of_option(setting), setting) : status;
}

/* Whether `value` is one of the words of an operand such as "error|nan". */
static bool is_offered(const char *choices, const char *value) {
    while (*choices != '\0') {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0) {
            return true;
        }
        choices += length + (choices[length] == '|');
    }
    return false;
}

static exit_status apply_flag(job *work, const flag *given, char *operand) {
    const char *value = operand != NULL ? operand : given->value;
    if (given->option == NULL && operand != NULL && strchr(given->operand, '|') != NULL &&
        !is_offered(given->operand, operand)) {
        return complain(work, EXIT_USAGE, "%s takes %s, not '%s'", given->name, given->operand,
                        operand);
    }
    if (given->option == NULL && (given->field == offsetof(command_flags, node) ||
                                  given->field == offsetof(command_flags, features))) {
        flag_values *list = (flag_values *)((char *)&work->flags + given->field);
        list->values[list->count++] = value;
        return EXIT_OK;
    }
    if (given->option == NULL) {
        *(const char **)((char *)&work->flags + given->field) = value;
        return EXIT_OK;
    }
    if (given->option[0] == '\0' && operand != NULL) {
        return set_option(work, operand);
    }
    return conclude(work, dynemb_options_set(work->options, given->option, value));
}

static const flag *find_flag(const char *name) {
    for (int32_t i = 0; i < COUNT_OF(short_flags); i++) {
        if (strcmp(name, short_flags[i].letter) == 0) {
            name = short_flags[i].name;
        }
    }
    for (int32_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(name, flags[i].name) == 0) {
            return &flags[i];
        }
    }
    return NULL;
}

static exit_status refuse_flag(job *work, const char *word) {
    const char *name = word + strspn(word, "-");
    if (describe_option(name, "name") != NULL) {
        return complain(work, EXIT_USAGE, "there is no flag '%s'; write --set %s=VALUE", word,
                        name);
    }
    return complain(work, EXIT_USAGE, "there is no flag '%s'", word);
}

/* Takes the flag at words[*at], and moves `at` to its operand if that is a word of its own. */
static exit_status parse_flag(job *work, int32_t count, char **words, int32_t *at) {
    char *word = words[*at];
    char *operand = split_at_equals(word);
    const flag *given = find_flag(word);
    if (given == NULL) {
        return refuse_flag(work, word);
    }
    if (use_set(work, given->set, word) != EXIT_OK) {
        return EXIT_USAGE;
    }
    if (given->operand == NULL && operand != NULL) {
        return complain(work, EXIT_USAGE, "%s takes no value", word);
    }
    if (given->operand != NULL && operand == NULL) {
        if (*at + 1 == count || find_flag(words[*at + 1]) != NULL) {
            return complain(work, EXIT_USAGE, "%s needs a value: %s", word, given->operand);
        }
        operand = words[++*at];
    }
    return apply_flag(work, given, operand);
}

exit_status parse_arguments(job *work, int32_t count, char **words) {
    work->operands = words;
    work->flags.node.values = job_take(work, count, sizeof(const char *));
    work->flags.features.values = job_take(work, count, sizeof(const char *));
    bool flags_ended = false;
    exit_status status = EXIT_OK;
    for (int32_t at = 0; at < count && status == EXIT_OK; at++) {
        if (flags_ended || words[at][0] != '-' || words[at][1] == '\0') {
            words[work->operand_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            flags_ended = true;
        } else {
            status = parse_flag(work, count, words, &at);
        }
    }
    return status;
}

static bool spells(const char *word, const char *text, int32_t length) {
    return word != NULL && (int32_t)strlen(word) == length &&
           memcmp(word, text, (size_t)length) == 0;
}

/* Advice must work when it is pasted, so a value such as | or Start Time is quoted. */
static void print_for_shell(FILE *out, const char *value, int32_t length) {
    bool is_plain = strcspn(value, "` \t|&;<>()$\\\"'*?[]#~!{}^") >= (size_t)length;
    (void)fputs(is_plain ? "" : "'", out);
    for (int32_t i = 0; i < length; i++) {
        (void)(value[i] == '\'' ? fputs("'\\''", out) : fputc(value[i], out));
    }
    (void)fputs(is_plain ? "" : "'", out);
}

/* `mention` is a name and, unless `value_length` is -1, an equals sign and a value. */
static void print_mention(FILE *out, const char *mention, int32_t name_length,
                          int32_t value_length) {
    const char *value = mention + name_length + 1;
    for (const flag *match = flags; match < flags + COUNT_OF(flags); match++) {
        if (!spells(match->option, mention, name_length)) {
            continue;
        }
        if (value_length < 0 || (!match->operand && spells(match->value, value, value_length))) {
            (void)fputs(match->name, out);
            return;
        }
        if (match->operand != NULL) {
            (void)fprintf(out, "%s ", match->name);
            print_for_shell(out, value, value_length);
            return;
        }
    }
    (void)fprintf(out, value_length < 0 ? "'%.*s'" : "--set %.*s", name_length + 1 + value_length,
                  mention);
}

void spell_as_flags(char *text, size_t size, const char *message) {
    FILE *out = fmemopen(text, size, "w");
    if (out == NULL) {
        (void)snprintf(text, size, "%s", message);
        return;
    }
    int32_t name = 0;
    int32_t value = 0;
    for (int32_t at = 0; (at = dynemb_message_option(message, &name, &value)) >= 0;) {
        (void)fprintf(out, "%.*s", at, message);
        print_mention(out, message + at + 1, name, value);
        message += at + name + value + 3;
    }
    (void)fputs(message, out);
    (void)fclose(out);
}

static void print_flag(const flag *shown) {
    enum { HELP_COLUMN = 27 };
    int32_t width = printf("  ");
    for (int32_t i = 0; i < COUNT_OF(short_flags); i++) {
        if (strcmp(shown->name, short_flags[i].name) == 0) {
            width += printf("%s, ", short_flags[i].letter);
        }
    }
    width += printf("%s %s", shown->name, shown->operand != NULL ? shown->operand : "");
    printf("%*s", HELP_COLUMN - width, "");
    print_wrapped(HELP_COLUMN,
                  shown->help != NULL ? shown->help : describe_option(shown->option, "help"));
}

void print_flags(int32_t sets) {
    for (int32_t i = 0; i < COUNT_OF(flags); i++) {
        if ((flags[i].set & (sets | SET_COMMON)) != 0) {
            print_flag(&flags[i]);
        }
    }
}
