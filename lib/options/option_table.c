#include "options/option_table.h"

#include "base/integers.h"

#include <string.h>

#define FIELD(name) #name, offsetof(dynemb_options, name)
#define SWITCH(name) FIELD(name), OPTION_SWITCH, "true|false", 0, 0
#define CHOICE(name, choices) FIELD(name), OPTION_CHOICE, choices, 0, 0
#define COUNT(name, low, high) FIELD(name), OPTION_COUNT, #low " to " #high, low, high
#define COUNT_OR_AUTO(name, low, high) \
    FIELD(name), OPTION_COUNT, "auto, or " #low " to " #high, low, high
#define NUMBER(name, low, high) FIELD(name), OPTION_NUMBER, #low " to " #high, low, high
#define TEXT(name) FIELD(name), OPTION_TEXT, "text", 0, 0

const option_definition option_definitions[] = {
    {CHOICE(model, "dylfg|rnne|none"), "general", "dylfg",
     "The encoder of the vectors. With none, the model only forecasts and flags drift."},
    {CHOICE(preset, "default|paper"), "general", "default",
     "Our design of the model, or the model as published."},
    {FIELD(seed), OPTION_SEED, "a 64-bit integer", 0, 0, "general", "0",
     "Fixes every random choice."},
    {COUNT_OR_AUTO(threads, 1, 256), "general", "auto",
     "Threads to use; auto follows CPU affinity and the cgroup quota. Never changes a result."},
    {COUNT_OR_AUTO(memory_limit, 1, 100000000), "general", "auto",
     "Megabytes. A fit that is estimated to need more is refused; auto is the machine's memory."},

    {TEXT(columns), "reading", "",
     "Roles by position, such as time,source,target,_ (also snapshot and weight; _ is ignored)."},
    {TEXT(source), "reading", "", "The header name of the source column."},
    {TEXT(target), "reading", "", "The header name of the target column."},
    {TEXT(time), "reading", "",
     "The header name of the time column, or several with commas between, such as Date,Time."},
    {TEXT(weight), "reading", "", "The header name of the weight column."},
    {CHOICE(header, "auto|yes|no"), "reading", "auto", "Whether the first row is a header."},
    {CHOICE(date_order, "auto|dmy|mdy"), "reading", "auto",
     "Settles dates such as 03/04/2021: day first or month first."},
    {TEXT(time_format), "reading", "auto",
     "The form of the times, as for strptime, such as %d/%m/%y %H:%M; or number."},
    {TEXT(separator), "reading", "auto",
     "What stands between cells, such as ::, or tab, or space for runs of spaces."},
    {TEXT(encoding), "reading", "utf-8",
     "The files' encoding, as iconv names it, such as utf-16 or cp1252."},
    {CHOICE(missing, "error|skip"), "reading", "error",
     "What becomes of a row whose source or target is blank, or is such as NULL among numeric "
     "ids."},
    {CHOICE(ids, "auto|integers|text"), "reading", "auto",
     "integers reads the id 29.0 as 29; text takes every name as it is, even NULL among numbers."},
    {SWITCH(bipartite), "reading", "false", "Keeps source names and target names apart."},

    {TEXT(every), "time", "",
     "The length of a snapshot: a number with s, m, h, d, w, mo or y, or a plain number."},
    {COUNT_OR_AUTO(snapshots, 1, 1000000), "time", "auto",
     "Cuts the time span into this many equal snapshots."},
    {TEXT(start), "time", "", "Leaves out rows before this time or snapshot."},
    {TEXT(until), "time", "", "Leaves out rows from this time or snapshot on."},
    {CHOICE(time_unit, "s|ms|us|ns"), "time", "s", "The unit of times that are plain numbers."},
    {SWITCH(totals), "time", "false",
     "Each snapshot holds running totals, and is replaced by its increase."},
    {SWITCH(directed), "time", "false",
     "A to B is not B to A, in forecasts, drift and backtests. Vectors and curvature ignore "
     "direction."},
    {TEXT(max_gap), "time", "auto",
     "The longest jump in time that new rows may make: a length, none, or auto, which passes a "
     "holiday and stops a mistyped year. A model keeps its fit's."},
    {TEXT(batch), "time", "",
     "An id for these rows. A known id is a retry, and a new one never is."},

    {CHOICE(late, "error|merge|drop"), "update", "error",
     "What becomes of rows in closed periods, and of those that overlap an earlier batch."},
    {TEXT(snapshot), "update", "", "The number of the snapshot that an untimed file holds."},
    {SWITCH(refresh), "update", "false",
     "Brings the vectors up to date now, rather than when the period closes."},

    {CHOICE(curvature, "exact|auto|none"), "curvature", "none",
     "auto estimates the edges that would be costly. On its own, curvature is exact unless set."},
    {NUMBER(idleness, 0, 1), "curvature", "0", "The share of the mass that stays on the node."},

    {FIELD(dims), OPTION_WIDTHS, "widths from 1 to 2048, such as 16,8,64", 1, MAX_WIDTH, "training",
     "16,8,64",
     "Layer widths, ending with the vectors'. DyLFG's are of its node layer, its tie layer and "
     "its vectors, or of the last alone."},
    {COUNT(window, 1, 1024), "training", "16", "The snapshots that the model keeps and trains on."},
    {COUNT_OR_AUTO(epochs, 0, 1000000), "training", "auto",
     "Exactly this many epochs, and forecasts that ignore the vectors; auto trains in stages. The "
     "default DyLFG's epoch is 10 mini-batches, and the others' a pass over the window."},
    {COUNT(max_epochs, 1, 1000000), "training", "12",
     "The most epochs in one stage of epochs=auto."},
    {COUNT(patience, 1, 1000000), "training", "10",
     "Epochs without a gain after which epochs=auto stops RNNE, or DyLFG with preset=paper."},
    {COUNT(update_epochs, 0, 1000000), "training", "4",
     "Epochs after each new snapshot, in updates and as epochs=auto catches up."},
    {NUMBER(learning_rate, 0, 10), "training", "0.03", "Adam's step size."},
    {NUMBER(dropout, 0, 0.95), "training", "0",
     "The share of a node's trained row that is dropped. The default DyLFG has no such rows."},
    {NUMBER(gamma, 0, 1000), "training", "0.1",
     "A weight in the loss: of the published DyLFG's negative samples, or of RNNE's variance over "
     "time."},

    {SWITCH(graph_attention), "dylfg", "true", "Learns what each tie is worth."},
    {SWITCH(temporal_attention), "dylfg", "true", "Lets a node attend to its own past."},
    {SWITCH(rgru), "dylfg", "false",
     "Adds a recurrent state: of each node's activity, or in the paper of a layer's weights."},
    {SWITCH(hyperbolic), "dylfg", "false",
     "Puts vectors on a hyperboloid; false leaves them Euclidean."},
    {SWITCH(activity), "dylfg", "true",
     "Adds a last coordinate for how active the node is likely to be."},

    {COUNT(heads, 1, 8), "paper", "8",
     "Attention heads, in the graph and over time: 1, 2, 4 or 8."},
    {NUMBER(lambda1, 0, 1000), "paper", "1", "The weight of adjacency in the RGRU's operator."},
    {NUMBER(lambda2, 0, 1000), "paper", "1", "The weight of curvature in the RGRU's operator."},
    {NUMBER(delta, 0, 1), "paper", "0.8",
     "Each snapshot's weight in the loss, relative to the next."},
    {COUNT(samples, 1, 1000), "paper", "10", "Contexts, and negatives, per active node and epoch."},
    {COUNT(walk_length, 1, 100), "paper", "5", "The steps in a random walk."},
    {COUNT(activation_memory, 0, 1000000), "paper", "400",
     "Megabytes of activations to keep; a larger window recomputes them. Never changes a result."},

    {NUMBER(alpha, 0, 1000), "rnne", "0.1",
     "The weight of the loss that pulls neighbours together."},
    {NUMBER(beta, 1, 1000), "rnne", "2.5", "The weight of edges in the reconstruction loss."},

    {SWITCH(forecast_vectors), "forecast", "true",
     "Lets link forecasts use the vectors as well as the history."},
    {SWITCH(only_new), "query", "false", "Predicts only pairs that were never linked."},
    {TEXT(at), "query", "", "The time of the next event; by default the newest time read."},
    {CHOICE(unknown, "error|nan|new"), "query", "error",
     "What an unknown name is: an error, a score of NaN and no place in a list, or a node with no "
     "history."},
    {NUMBER(false_alarms, 0, 0.5), "drift", "0.005",
     "The share of unchanged nodes that may be flagged."},

    {CHOICE(task, "forecast|next|classify|reconstruct|hidden"), "evaluation", "forecast",
     "What to evaluate."},
    {COUNT_OR_AUTO(last, 1, 1000000), "evaluation", "auto",
     "Judges only this many snapshots, at the end; auto judges from the third on."},
    {COUNT(parts, 1, 1000000), "evaluation", "1",
     "Splits a backtest into this many parts, which can run on separate machines."},
    {COUNT(part, 0, 999999), "evaluation", "0", "The one part to judge, from 0."},
    {COUNT(series, 1, 1000), "evaluation", "14",
     "The snapshots that random changes make of a single network, for the other three tasks."},
};
const int32_t option_definition_count = COUNT_OF(option_definitions);
_Static_assert(COUNT_OF(option_definitions) <= MAX_OPTIONS, "raise MAX_OPTIONS");

const option_default option_defaults[] = {
    {ANY_CHOICE, PRESET_PAPER, "curvature", "exact"},
    {ANY_CHOICE, PRESET_PAPER, "learning_rate", "0.005"},
    {ANY_CHOICE, PRESET_PAPER, "update_epochs", "5"},
    {MODEL_DYLFG, PRESET_PAPER, "dims", "128,96,64"},
    {MODEL_DYLFG, PRESET_PAPER, "max_epochs", "60"},
    {MODEL_DYLFG, PRESET_PAPER, "rgru", "true"},
    {MODEL_DYLFG, PRESET_PAPER, "hyperbolic", "true"},
    {MODEL_DYLFG, PRESET_PAPER, "activity", "false"},
    {MODEL_RNNE, ANY_CHOICE, "dims", "128"},
    {MODEL_RNNE, ANY_CHOICE, "activity", "false"},
    {MODEL_RNNE, ANY_CHOICE, "window", "5"},
    {MODEL_RNNE, ANY_CHOICE, "gamma", "5"},
    {MODEL_RNNE, PRESET_DEFAULT, "max_epochs", "4"},
    {MODEL_RNNE, PRESET_DEFAULT, "update_epochs", "2"},
    {MODEL_RNNE, PRESET_DEFAULT, "learning_rate", "0.0008"},
    {MODEL_RNNE, PRESET_DEFAULT, "dropout", "0.2"},
    {MODEL_RNNE, PRESET_PAPER, "max_epochs", "36"},
    {MODEL_RNNE, PRESET_PAPER, "beta", "5"},
    {MODEL_NONE, ANY_CHOICE, "window", "1"},
};
const int32_t option_default_count = COUNT_OF(option_defaults);

const char *option_before_it_existed(const option_definition *option) {
    /* List a stored option here if its default is not how earlier models behaved, or once that
     * default changes. */
    static const struct { const char *name, *value; } earlier[] = {{"forecast_vectors", "true"}};
    for (int32_t i = 0; i < COUNT_OF(earlier); i++) {
        if (strcmp(option->name, earlier[i].name) == 0) {
            return earlier[i].value;
        }
    }
    return option->fallback;
}

bool option_is_stored(const option_definition *option) {
    /* These concern one call. How time was cut is stored with the snapshots. */
    static const char *const passing[] = {"reading", "time",  "update",
                                          "query",   "drift", "evaluation"};
    if (strcmp(option->name, "max_gap") == 0) {
        return true;
    }
    for (int32_t i = 0; i < COUNT_OF(passing); i++) {
        if (strcmp(option->group, passing[i]) == 0) {
            return false;
        }
    }
    return strcmp(option->name, "threads") != 0 && strcmp(option->name, "memory_limit") != 0;
}
