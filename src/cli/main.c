/* The table of commands, their help, and the steps that all of them share. */
#include "cli.h"

#include <string.h>
#include <unistd.h>

enum { MANY = INT32_MAX };

static const command commands[] = {
    {"info", "EDGES... | MODEL", 1, MANY, SET_OUTPUT | SETS_TO_FIT | SET_JSON, run_info,
     "Shows what was understood from edge lists, or what a model holds.",
     "info messages.csv --every 7d"},
    {"fit", "EDGES... -o MODEL", 1, MANY, SET_OUTPUT | SETS_TO_FIT | SET_CHECKPOINT, run_fit,
     "Trains a model on edge lists.",
     "fit messages.txt --columns source,target,time --every 14d -o messages.dynemb"},
    {"update", "MODEL [EDGES...]", 1, MANY,
     SET_OUTPUT | SETS_TO_READ | SET_FEATURES | SET_EFFORT | SET_UPDATE | SET_SIDE, run_update,
     "Advances a model by new edges; in place, unless there is an -o.",
     "update messages.dynemb today.csv --until 2024-06-03"},
    {"observe", "MODEL EVENTS...", 2, MANY, SET_OUTPUT | SETS_TO_READ, run_observe,
     "Takes events into a model's history in the order given, without training.",
     "observe messages.dynemb latest.csv"},
    {"embed", "MODEL", 1, 1, SET_OUTPUT | SET_HINDSIGHT, run_embed,
     "Writes every node's vector: as a table, or with -o as .npy or .w2v.",
     "embed messages.dynemb -o vectors.npy"},
    {"score", "MODEL PAIRS", 2, 2, SET_OUTPUT | SET_TABLE | SET_UNKNOWN | SET_NEXT, run_score,
     "Scores pairs of nodes: higher means likelier in the next snapshot.",
     "score messages.dynemb pairs.csv --unknown nan"},
    {"predict", "MODEL", 1, 1,
     SET_OUTPUT | SET_QUERY | SET_SIDE | SET_PREDICT | SET_UNKNOWN | SET_NEXT, run_predict,
     "Lists the likeliest next links, of some nodes or of the network.",
     "predict messages.dynemb --node alice --node bob --top 5 --new"},
    {"similar", "MODEL --node NAME", 1, 1, SET_OUTPUT | SET_QUERY | SET_SIDE, run_similar,
     "Lists the nodes whose place in the network is most like a node's.",
     "similar messages.dynemb --node alice --top 5"},
    {"drift", "MODEL", 1, 1, SET_OUTPUT | SET_DRIFT, run_drift,
     "Ranks the nodes by how much their behaviour just changed.", "drift messages.dynemb"},
    {"surprise", "MODEL EVENTS...", 2, MANY, SET_OUTPUT | SETS_TO_READ, run_surprise,
     "Says how unexpected each new event is, given all those before it.",
     "surprise messages.dynemb today.csv"},
    {"curvature", "EDGES...", 1, MANY, SET_OUTPUT | SETS_TO_READ | SET_CURVATURE, run_curvature,
     "Gives the Ollivier-Ricci curvature of each edge in each snapshot.",
     "curvature messages.csv --every 1mo -o curvature.csv"},
    {"evaluate", "EDGES...", 1, MANY, SET_OUTPUT | SETS_TO_FIT | SET_EVALUATION | SET_JSON,
     run_evaluate, "Backtests a model on your data, beside baselines.",
     "evaluate messages.csv --every 14d --last 3"},
    {"options", "", 0, 0, SET_MARKDOWN, run_options,
     "Lists the options that --set takes, with their defaults.", "options"},
};

static void print_overview(FILE *stream) {
    (void)fputs(
        "Node vectors, link forecasts and drift flags for networks that change over time.\n\n"
        "Usage: dynemb COMMAND [ARGUMENTS]\n\nCommands:\n",
        stream);
    for (int32_t i = 0; i < COUNT_OF(commands); i++) {
        (void)fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    }
    (void)fputs("\n'dynemb COMMAND --help' gives a command's flags and an example.\n"
                "'dynemb --version' gives the version.\n",
                stream);
}

static void print_help(const command *chosen) {
    printf("%s\n\nUsage: dynemb %s %s%s[FLAGS]\n\nFlags:\n", chosen->summary, chosen->name,
           chosen->operands, chosen->most_operands > 0 ? " " : "");
    print_flags(chosen->sets);
    printf("\nExample:\n  dynemb %s\n", chosen->example);
}

static exit_status run_command(job *work, int32_t count, char **words) {
    const command *chosen = work->command;
    exit_status status = conclude(work, dynemb_options_create(&work->options));
    if (status == EXIT_OK) {
        status = parse_arguments(work, count, words);
    }
    if (status != EXIT_OK) {
        return status;
    }
    if (work->flags.help != NULL) {
        print_help(chosen);
        return EXIT_OK;
    }
    if (work->operand_count < chosen->fewest_operands) {
        return complain(work, EXIT_USAGE, "%s needs %s", chosen->name, chosen->operands);
    }
    if (work->operand_count > chosen->most_operands) {
        return complain(work, EXIT_USAGE, "%s did not expect '%s'", chosen->name,
                        work->operands[chosen->most_operands]);
    }
    if (work->flags.next == NULL && !has_option(work, "at", "")) {
        return complain(work, EXIT_USAGE, "--at needs --next");
    }
    status = check_output(work, output_path(work), output_form(work));
    return status == EXIT_OK ? chosen->run(work) : status;
}

static exit_status dispatch(job *work, int32_t count, char **words) {
    if (count <= 0) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("dynemb %s\n", dynemb_version());
        return EXIT_OK;
    }
    bool wants_help = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 ||
                      strcmp(words[0], "-h") == 0;
    if (wants_help && count == 1) {
        print_overview(stdout);
        return EXIT_OK;
    }
    const char *name = words[wants_help ? 1 : 0];
    for (int32_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            work->command = &commands[i];
            work->flags.help = wants_help ? "" : NULL;
            return run_command(work, wants_help ? 0 : count - 1, words + 1);
        }
    }
    return complain(work, EXIT_USAGE, "there is no command '%s'", name);
}

/* Ctrl-C keeps its default action: the library gives a file its name only when it is whole. */
int main(int argc, char **argv) {
    job work = {.progress.is_wanted = isatty(STDERR_FILENO) == 1};
    exit_status status = dispatch(&work, argc - 1, argv + 1);
    if (status == EXIT_OK && (fflush(stdout) != 0 || ferror(stdout) != 0)) {
        status = complain(&work, EXIT_FAILED, "cannot write to standard output");
    }
    job_release(&work);
    return (int)status;
}
