/* libdynemb: node vectors, link forecasts and drift flags for networks that change over time.
 *
 *     edges  ->  sequence  ->  model  ->  vectors, forecasts, drift
 *     (rows)     (snapshots)   (fitted, then updated with more edges)
 *
 * These rules hold for every function.
 *
 * Errors     A call returns DYNEMB_OK or another status, and dynemb_last_error() then says what
 *            was wrong. A failed call leaves its handles and its handle outputs as they were. The
 *            library never prints, exits or aborts.
 * Ownership  A handle is freed by its own _free function, which accepts NULL. Handles copy what
 *            they need from each other and may be freed in any order. Only dynemb_nodes and
 *            returned strings are borrowed.
 * Buffers    Results go to the caller's buffer. `capacity` counts its elements; one that is too
 *            small gives DYNEMB_SHORT_BUFFER. Matrices are row-major.
 * Options    An `options` argument may be NULL, for the defaults.
 * Threads    Any number of threads may use a handle through const pointers at once. Separate
 *            handles are independent. No thread started by a call outlives it.
 */
#ifndef DYNEMB_H
#define DYNEMB_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif

/* ---- Status ---------------------------------------------------------------------------------- */

typedef int32_t dynemb_status;

enum {
    DYNEMB_OK = 0,
    DYNEMB_BAD_ARGUMENT = 1, /* a null pointer, a negative count, a call out of order */
    DYNEMB_BAD_OPTION = 2,   /* an unknown name, a value out of range, options that conflict */
    DYNEMB_BAD_DATA = 3,     /* input that is malformed, ambiguous or unfit for the job */
    DYNEMB_UNKNOWN_NODE = 4,
    DYNEMB_SHORT_BUFFER = 5,
    DYNEMB_FILE_ERROR = 6, /* the system could not open, read or write a file */
    DYNEMB_BAD_MODEL = 7,  /* a model file that is damaged, or from a newer release */
    DYNEMB_NO_MEMORY = 8,
    DYNEMB_OVER_LIMIT = 9, /* input past a stated limit */
    DYNEMB_DIVERGED = 10,  /* training produced a number that is not finite */
    DYNEMB_CANCELLED = 11  /* the progress callback asked to stop */
};

/* The message of this thread's latest failure. Valid until the thread's next call. */
const char *dynemb_last_error(void);

/* Messages name an option as `name` or `name=value`, backticks included. For an interface that
 * spells options otherwise, this gives the offset of the first such mention in `message`, or -1.
 * `value_length` receives -1 if the mention has no value. */
int32_t dynemb_message_option(const char *message, int32_t *name_length, int32_t *value_length);

/* The library's version, as "major.minor.patch". */
const char *dynemb_version(void);

/* Called on the caller's thread during long work, with the name of the stage and how much of it
 * is done. Return 0 to go on, anything else to cancel. Wherever one is taken, NULL is allowed. */
typedef int32_t (*dynemb_progress)(void *context, const char *stage, int64_t done, int64_t total);

/* ---- Options --------------------------------------------------------------------------------- */

/* Settings by name, listed in docs/options.md. One handle can serve every call: each reads the
 * options that concern it. */
typedef struct dynemb_options dynemb_options;

dynemb_status dynemb_options_create(dynemb_options **options);
void dynemb_options_free(dynemb_options *options);

/* Order does not matter: `model` and `preset` change only the defaults of options not set.
 * Errors: DYNEMB_BAD_OPTION, which suggests the nearest name or states the range. */
dynemb_status dynemb_options_set(dynemb_options *options, const char *name, const char *value);

/* The value in force, set or default, as text that is valid until `options` changes. */
dynemb_status dynemb_options_get(const dynemb_options *options, const char *name,
                                 const char **value);

/* Has the queries that take these options report to `progress`, which can cancel them. Calls that
 * have a progress argument use that instead. */
dynemb_status dynemb_options_set_progress(dynemb_options *options, dynemb_progress progress,
                                          void *context);

/* Enumerates the options: for index 0, 1, ... gives a "name", "group", "values" or "help", as
 * `field` asks. Returns NULL past the last option, or for another field. */
const char *dynemb_option_describe(int32_t index, const char *field);

/* ---- Nodes ----------------------------------------------------------------------------------- */

/* The names of a handle's nodes, each with a row number from 0. Borrowed from that handle, and
 * valid until it is freed or a call starts to change it, even one that then fails. So copy a name
 * to pass it to such a call. An integer id is the same node as its decimal text. */
typedef struct dynemb_nodes dynemb_nodes;

/* A bipartite network keeps the names of its two sides apart. Any other has every node on side 0,
 * and ignores a `side` argument. */
enum { DYNEMB_SOURCE_SIDE = 0, DYNEMB_TARGET_SIDE = 1 };

/* For a user's name that comes with no side, where a function allows this. Such a name is a source,
 * unless it is a target and the two sides have no name in common. */
enum { DYNEMB_EITHER_SIDE = -1 };

/* Each gives 0 for NULL. */
int32_t dynemb_nodes_count(const dynemb_nodes *nodes);
int32_t dynemb_nodes_bipartite(const dynemb_nodes *nodes);

/* Every node's name, or side, in row order. */
dynemb_status dynemb_nodes_names(const dynemb_nodes *nodes, const char **names, int64_t capacity);
dynemb_status dynemb_nodes_sides(const dynemb_nodes *nodes, int32_t *sides, int64_t capacity);

/* The names and the sides of `count` rows; either output may be NULL. Cost: O(count). */
dynemb_status dynemb_nodes_pick(const dynemb_nodes *nodes, int64_t count, const int32_t *rows,
                                const char **names, int32_t *sides);

/* The same names as integer ids. Errors: DYNEMB_BAD_DATA for a name such as "ann" or "007". */
dynemb_status dynemb_nodes_pick_ids(const dynemb_nodes *nodes, int64_t count, const int32_t *rows,
                                    int64_t *ids);

/* Looks up `count` nodes and writes `count` rows. If any is unknown, its row is -1, the others
 * are still filled, and the status is DYNEMB_UNKNOWN_NODE. Cost: O(count). */
dynemb_status dynemb_nodes_find(const dynemb_nodes *nodes, int32_t side, int64_t count,
                                const char *const *names, int32_t *rows);
dynemb_status dynemb_nodes_find_ids(const dynemb_nodes *nodes, int32_t side, int64_t count,
                                    const int64_t *ids, int32_t *rows);

/* Counts the names that differ from an earlier one of their side only in letter case, accents,
 * spaces, width or a last full stop, and so may be slips. `first` and `second` receive one such
 * pair, or NULL. Cost: O(the names' bytes). */
dynemb_status dynemb_nodes_lookalikes(const dynemb_nodes *nodes, int32_t *count, const char **first,
                                      const char **second);

/* Reads a file of names, one to a line, and gives the rows of the distinct nodes, so a capacity of
 * dynemb_nodes_count always suffices. `side` holds for names that the file gives none.
 * Errors: DYNEMB_FILE_ERROR, or DYNEMB_UNKNOWN_NODE with the line, after which the outputs still
 * hold the known nodes. */
dynemb_status dynemb_nodes_read(const dynemb_nodes *nodes, int32_t side, const char *path,
                                int32_t *rows, int64_t capacity, int64_t *count);

/* Reads the same file, and gives its distinct names in order, with any that `nodes` lacks if the
 * option `unknown` allows them. Unlike any other dynemb_nodes, `listed` is the caller's to free.
 * Both readers allow DYNEMB_EITHER_SIDE. */
dynemb_status dynemb_nodes_read_names(const dynemb_nodes *nodes, const dynemb_options *options,
                                      int32_t side, const char *path, dynemb_nodes **listed);
void dynemb_nodes_free(dynemb_nodes *listed);

/* ---- Edges: rows of input -------------------------------------------------------------------- */

/* Rows of source, target, time and weight as they were given, and optional node features. */
typedef struct dynemb_edges dynemb_edges;

/* Options: bipartite; and separator, encoding, time_format, missing and ids, which hold for each
 * table until a call gives others. */
dynemb_status dynemb_edges_create(const dynemb_options *options, dynemb_edges **edges);
void dynemb_edges_free(dynemb_edges *edges);

/* Appends a table (docs/input.md), plain or gzipped; the path "-" is standard input. A file with
 * neither times nor snapshot numbers is one snapshot. Options: the group "reading".
 * Errors: DYNEMB_FILE_ERROR, or DYNEMB_BAD_DATA with the line and the value. Cost: O(bytes). */
dynemb_status dynemb_edges_read(dynemb_edges *edges, const char *path,
                                const dynemb_options *options);

/* Appends `count` rows. Give `times` (Unix seconds, or see the option time_unit), or `snapshots`
 * (whole numbers), or neither to make the batch one snapshot; every batch must make the same
 * choice. NULL `weights` are all 1.
 * Errors: DYNEMB_BAD_DATA for an empty name, a negative weight or a number that is not finite. */
dynemb_status dynemb_edges_add(dynemb_edges *edges, int64_t count, const char *const *sources,
                               const char *const *targets, const double *times,
                               const int64_t *snapshots, const double *weights);
dynemb_status dynemb_edges_add_ids(dynemb_edges *edges, int64_t count, const int64_t *sources,
                                   const int64_t *targets, const double *times,
                                   const int64_t *snapshots, const double *weights);

/* What a column holds: const char *, int64_t, double, dates as a double of Unix seconds, or dates
 * as two doubles each: Unix seconds, and the seconds by which their clock was ahead of UTC. */
enum {
    DYNEMB_TEXT = 0,
    DYNEMB_INT64 = 1,
    DYNEMB_DOUBLE = 2,
    DYNEMB_DATE = 3,
    DYNEMB_ZONED_DATE = 4
};

/* Appends a data frame of `column_count` columns, each of its own type, by the rules for a file
 * with these headers, or with none if `headers` is NULL. A column with no role may be NULL. Text is
 * read as a file's cells are, and a name may also be a whole number. A NULL text and a NaN are
 * missing values. Options: the group "reading".
 * Errors: DYNEMB_BAD_DATA, with the index and the option that settles it. */
dynemb_status dynemb_edges_add_frame(dynemb_edges *edges, const dynemb_options *options,
                                     int32_t column_count, const char *const *headers,
                                     const int32_t *types, const void *const *columns,
                                     int64_t row_count);

/* The role that each of `count` columns would have in that call or, with `pairs`, in
 * dynemb_edges_read_pairs: 0 to 4 for source, target, time, snapshot and weight, or -1 for none. */
dynemb_status dynemb_edges_column_roles(const dynemb_edges *edges, const dynemb_options *options,
                                        int32_t count, const char *const *headers, int32_t pairs,
                                        int32_t *roles);

/* The reverse, with no regard to earlier tables: `found` receives each of the five roles' column,
 * or -1. */
dynemb_status dynemb_columns_find(const dynemb_options *options, int32_t count,
                                  const char *const *headers, int32_t pairs, int32_t *found);

/* As dynemb_edges_add_frame, from five columns in the order of the roles, the last three of which
 * may be NULL. */
dynemb_status dynemb_edges_add_columns(dynemb_edges *edges, const dynemb_options *options,
                                       int64_t count, const int32_t *types,
                                       const void *const *columns);

/* As dynemb_edges_add_frame, from a stream of Apache Arrow's C interface, which is read to its end
 * one batch at a time. The caller still releases it. docs/input.md lists the types.
 * Errors: also DYNEMB_FILE_ERROR if the stream itself fails. Cost: O(rows). */
struct ArrowArrayStream;
dynemb_status dynemb_edges_read_arrow(dynemb_edges *edges, const dynemb_options *options,
                                      struct ArrowArrayStream *stream);

/* How many rows the option missing=skip has left out; 0 for NULL. */
int64_t dynemb_edges_skipped(const dynemb_edges *edges);

/* Gives nodes their features, after their edges: from a table of a node and its numbers, in the
 * edges' encoding; from such a frame, whose `side` is -1 unless the caller knows it; or from a
 * count x width matrix. Features with headers are matched by name, and others by position. The two
 * sides of a bipartite network may have different ones. */
dynemb_status dynemb_edges_read_features(dynemb_edges *edges, const char *path);
dynemb_status dynemb_edges_add_feature_frame(dynemb_edges *edges, int32_t side,
                                             int32_t column_count, const char *const *headers,
                                             const int32_t *types, const void *const *columns,
                                             int64_t row_count);
dynemb_status dynemb_edges_add_features(dynemb_edges *edges, int32_t side, int64_t count,
                                        const char *const *names, int32_t width,
                                        const float *values);

/* Appends a table of pairs to be scored: as dynemb_edges_read, but any time or weight is ignored.
 * Unless `known` is NULL, a name that it lacks is DYNEMB_UNKNOWN_NODE, with the line. */
dynemb_status dynemb_edges_read_pairs(dynemb_edges *edges, const char *path,
                                      const dynemb_options *options, const dynemb_nodes *known);

/* Appends a table of a node and its labels, as a row from the node to each label. `edges` must be
 * bipartite, so that labels and nodes stay apart. */
dynemb_status dynemb_edges_read_labels(dynemb_edges *edges, const char *path);

/* The rows in input order, loops included, as row numbers in dynemb_edges_nodes. */
int64_t dynemb_edges_count(const dynemb_edges *edges);
const dynemb_nodes *dynemb_edges_nodes(const dynemb_edges *edges);
dynemb_status dynemb_edges_pairs(const dynemb_edges *edges, int32_t *sources, int32_t *targets,
                                 int64_t capacity);

/* Each row's time or snapshot, or else the number of its batch. `type` receives DYNEMB_DATE or
 * DYNEMB_DOUBLE. */
dynemb_status dynemb_edges_times(const dynemb_edges *edges, double *times, int64_t capacity,
                                 int32_t *type);

/* ---- Sequence: snapshots --------------------------------------------------------------------- */

/* Rows in order of time, cut into weighted snapshots over one shared numbering of the nodes. It
 * never changes. Its edges and their curvature are undirected, even with the option `directed`. */
typedef struct dynemb_sequence dynemb_sequence;

/* Cuts the rows into snapshots: repeated pairs add their weights, and loops are dropped. Nodes are
 * numbered by the snapshot that first names them, then by name, so the order of rows is
 * immaterial. Options: the group "time".
 * Errors: DYNEMB_BAD_DATA if there are no rows or the cut is implausible.
 * Cost: O(rows + nodes log nodes + snapshots). */
dynemb_status dynemb_sequence_create(const dynemb_edges *edges, const dynemb_options *options,
                                     dynemb_sequence **sequence);
void dynemb_sequence_free(dynemb_sequence *sequence);

const dynemb_nodes *dynemb_sequence_nodes(const dynemb_sequence *sequence);

/* The number of distinct edges, summed over the snapshots. */
int64_t dynemb_sequence_edge_count(const dynemb_sequence *sequence);

/* Every edge once, by snapshot, then source, then target. Any of the arrays may be NULL. */
dynemb_status dynemb_sequence_edges(const dynemb_sequence *sequence, int32_t *sources,
                                    int32_t *targets, int64_t *snapshots, double *weights,
                                    int64_t capacity);

/* What was understood, as a JSON object with at least "nodes", "snapshots", "rows" and
 * "self_loops". `size` receives the bytes needed, with the terminator; pass a NULL `json` to ask
 * for that alone. */
dynemb_status dynemb_sequence_describe(const dynemb_sequence *sequence, char *json,
                                       int64_t capacity, int64_t *size);

/* The Ollivier-Ricci curvature of every edge, in the order of dynemb_sequence_edges: 1 - W1 between
 * the uniform measures on the two ends' neighbourhoods, in hops, with weights ignored (Ollivier,
 * J. Funct. Anal. 2009). Exact unless the option `curvature` is set. Options: idleness, threads.
 * Cost: a maximum flow between the two neighbourhoods for each edge (docs/curvature.md). */
dynemb_status dynemb_curvature(const dynemb_sequence *sequence, const dynemb_options *options,
                               dynemb_progress progress, void *context, double *curvatures,
                               int64_t capacity);

/* ---- Model ----------------------------------------------------------------------------------- */

typedef struct dynemb_model dynemb_model;

/* Trains DyLFG (Wu and Zhai, Entropy 2023) or RNNE (Huang et al., arXiv:2006.16478), as the option
 * `model` says, and a link forecaster on top. The same seed gives the same bytes at any thread
 * count. To keep a model whose training is cancelled, use a dynemb_trainer.
 * Errors: DYNEMB_BAD_DATA if there is no edge, DYNEMB_OVER_LIMIT if the memory estimate is past the
 * option `memory_limit`, DYNEMB_DIVERGED, DYNEMB_CANCELLED.
 * Cost: each epoch is linear in the window's edges and active nodes. */
dynemb_status dynemb_fit(const dynemb_sequence *sequence, const dynemb_options *options,
                         dynemb_progress progress, void *context, dynemb_model **model);
void dynemb_model_free(dynemb_model *model);

/* An estimate of the most memory that dynemb_fit would hold at once. Cost: O(active nodes). */
dynemb_status dynemb_fit_memory(const dynemb_sequence *sequence, const dynemb_options *options,
                                int64_t *bytes);

/* As dynemb_edges_create, for rows that will go to this model or be scored by it. Their tables are
 * read as those of its fit were: by the same columns, separator and formats, and with the same
 * sides (docs/input.md). An option that is given, here or with a table, wins.
 * Errors: DYNEMB_BAD_OPTION if `bipartite` differs from the fit's. Cost: O(features). */
dynemb_status dynemb_edges_create_for(const dynemb_model *model, const dynemb_options *options,
                                      dynemb_edges **edges);

/* Advances the model by new rows, cut as its own were (docs/updates.md). Forecasts know them at
 * once. Vectors follow when a period closes, or with the option `refresh`; nodes keep their rows,
 * and vectors stay comparable. `edges` may be NULL, for an `until` that closes a period or to learn
 * from observed events. `taken` receives how many rows counted. `repeated` becomes 1 if the batch
 * had been applied before, and so changed nothing. Either may be NULL.
 * Options: the groups "time" and "update", threads, epochs, memory_limit. The model goes on with
 * its own seed, and refuses a change of any other option that describes it.
 * Errors: DYNEMB_BAD_DATA for late rows or a far jump in time, DYNEMB_BAD_OPTION, and those of
 * dynemb_fit. Cost: O(rows), and a few epochs when a period closes. */
dynemb_status dynemb_model_update(dynemb_model *model, const dynemb_edges *edges,
                                  const dynemb_options *options, dynemb_progress progress,
                                  void *context, int64_t *taken, int32_t *repeated);

/* What the last update has to tell the user, such as that it moved the model to a newer design; or
 * NULL. */
const char *dynemb_model_notice(const dynemb_model *model);

/* Takes events into the history in the order given, with any new nodes, so that the next forecast
 * knows them. None is late or a retry, and nothing trains: periods that close wait for the next
 * update. Like an update, it must not run beside another call on the model. The arrays are as for
 * dynemb_edges_add; if the fit's rows had no times, `times` are snapshot numbers, or NULL for a new
 * snapshot. Options: max_gap.
 * Errors: DYNEMB_BAD_DATA, and then no event is taken. Cost: O(1) for each event. */
dynemb_status dynemb_model_observe(dynemb_model *model, const dynemb_edges *edges,
                                   const dynemb_options *options);
dynemb_status dynemb_model_observe_names(dynemb_model *model, const dynemb_options *options,
                                         int64_t count, const char *const *sources,
                                         const char *const *targets, const double *times,
                                         const double *weights);
dynemb_status dynemb_model_observe_ids(dynemb_model *model, const dynemb_options *options,
                                       int64_t count, const int64_t *sources,
                                       const int64_t *targets, const double *times,
                                       const double *weights);

/* Observes the rows, and gives each one's surprise: -ln of its dynemb_model_score_next just before
 * it is taken. A row that is no event gives NaN: one of weight 0, or a loop unless the model is
 * directed. Options and errors: as above, except that with dynemb_options_set_progress, a call that
 * is cancelled or runs out of memory has taken the rows that it had reported as done.
 * Cost: that of scoring a few hundred pairs, for each. */
dynemb_status dynemb_model_surprise(dynemb_model *model, const dynemb_edges *edges,
                                    const dynemb_options *options, double *surprises,
                                    int64_t capacity);

/* Takes `count` nodes out, with their names, vectors and history. The others keep their order and
 * their structural vectors, and close the gaps in the rows. Options: threads. */
dynemb_status dynemb_model_remove(dynemb_model *model, const dynemb_options *options, int64_t count,
                                  const int32_t *nodes);

const dynemb_nodes *dynemb_model_nodes(const dynemb_model *model);

/* The rows of `count` names, which are const char * or int64_t as `type` says. `side` may be
 * DYNEMB_EITHER_SIDE. An unknown name is DYNEMB_UNKNOWN_NODE unless the option `unknown` allows it.
 * At index i it has the row -1 - 2 i, or -2 - 2 i on the target side of a bipartite network. Cost:
 * O(count). */
dynemb_status dynemb_model_find(const dynemb_model *model, const dynemb_options *options,
                                int32_t side, int64_t count, int32_t type, const void *names,
                                int32_t *rows);

/* Likewise for both ends of each row of `pairs`, as from dynemb_edges_read_pairs. */
dynemb_status dynemb_model_find_pairs(const dynemb_model *model, const dynemb_options *options,
                                      const dynemb_edges *pairs, int32_t *sources, int32_t *targets,
                                      int64_t capacity);

/* A user's `top`, lowered to the most that a list for one node, or with `for_network` for all, can
 * hold, so that buffers can be sized by it. `among_count` is 0 if any node may be a target. */
int32_t dynemb_model_limit_top(const dynemb_model *model, int64_t top, int32_t for_network,
                               int64_t among_count);

/* What to divide the model's times by for Unix seconds, if its fit had dates; otherwise 0. */
double dynemb_model_date_scale(const dynemb_model *model);

/* The number of coordinates in a vector; 0 for NULL, and for `model=none`. Such a model answers
 * every question about vectors with DYNEMB_BAD_ARGUMENT. */
int32_t dynemb_model_width(const dynemb_model *model);

/* As dynemb_sequence_describe, with "model", "width", "bipartite", "window_first", "window_last"
 * and "options" too. */
dynemb_status dynemb_model_describe(const dynemb_model *model, char *json, int64_t capacity,
                                    int64_t *size);

/* Every node's vector at the newest snapshot: nodes x width. A node that never had an edge has
 * zeros. */
dynemb_status dynemb_model_embed(const dynemb_model *model, float *vectors, int64_t capacity);

/* The vectors of `count` chosen rows: count x width. Cost: O(count x width). */
dynemb_status dynemb_model_embed_rows(const dynemb_model *model, int64_t count, const int32_t *rows,
                                      float *vectors, int64_t capacity);

/* The vectors at each snapshot of the window, oldest first: snapshots x nodes x width. They have
 * learned from later snapshots, so they suit plots and never backtests. `first` and `count`
 * receive the snapshots' numbers; pass NULL `vectors` to ask for those alone.
 * Options: threads. Cost: one forward pass. */
dynemb_status dynemb_model_hindsight(const dynemb_model *model, const dynemb_options *options,
                                     float *vectors, int64_t capacity, int64_t *first,
                                     int32_t *count);

/* For each of `count` pairs of rows, the probability of a link within the next period
 * (docs/forecasts.md). A negative row, as the look-ups give for an unknown name, scores NaN, or
 * with `unknown=new` as a node with no history. Options: unknown, threads. */
dynemb_status dynemb_model_score(const dynemb_model *model, const dynemb_options *options,
                                 int64_t count, const int32_t *sources, const int32_t *targets,
                                 double *scores);

/* For each pair, the probability that the source's next event goes to the target, if it happens at
 * the time `at`. A source's scores sum to about 1 over the known targets, and none depends on which
 * others are asked. An `at` of NaN stands for the option of that name, which is by default the
 * newest time read. Pairs that share their source are fastest side by side.
 * Options: at, unknown, threads. Errors: DYNEMB_BAD_OPTION for a time before the newest. */
dynemb_status dynemb_model_score_next(const dynemb_model *model, const dynemb_options *options,
                                      double at, int64_t count, const int32_t *sources,
                                      const int32_t *targets, double *scores);

/* The likeliest links, best first: up to `top` for each of `count` nodes in turn or, if `nodes` is
 * NULL, for the whole network. Unless it is NULL, `among` lists the `among_count` nodes that may be
 * targets. The three outputs need room for `top` entries for each node, or `top` in all. `found`
 * receives how many were written. Negative rows are refused, left out or kept, as the option
 * `unknown` says. Options: only_new, unknown, threads. Cost: never all pairs. */
dynemb_status dynemb_model_predict(const dynemb_model *model, const dynemb_options *options,
                                   int32_t top, int64_t count, const int32_t *nodes,
                                   int64_t among_count, const int32_t *among, int32_t *sources,
                                   int32_t *targets, double *scores, int64_t capacity,
                                   int64_t *found);

/* The same for the next event of each of `nodes`, with the scores of dynemb_model_score_next. */
dynemb_status dynemb_model_predict_next(const dynemb_model *model, const dynemb_options *options,
                                        double at, int32_t top, int64_t count, const int32_t *nodes,
                                        int64_t among_count, const int32_t *among, int32_t *sources,
                                        int32_t *targets, double *scores, int64_t capacity,
                                        int64_t *found);

enum { DYNEMB_MAX_VIA = 3 };

/* What the scores of a pair rest on, from the history and the paths that its features sum. */
typedef struct {
    int64_t events;           /* from the source to the target, or between them if undirected */
    int64_t reverse_events;   /* from the target to the source; the same if undirected */
    double last_time;         /* of `events`, as dynemb_model_observe_ids takes it; NaN if none */
    double target_popularity; /* events that the target received, fading over about a period */
    int32_t steps;            /* of the shortest other paths between the two: 2, 3, or 0 for none */
    int32_t via[DYNEMB_MAX_VIA]; /* the source's partners on the strongest of those, then -1 */
} dynemb_evidence;

/* The evidence for each of `count` pairs of rows, such as a prediction's. A negative row is a node
 * with no history. Cost: O(1) for each. */
dynemb_status dynemb_model_explain(const dynemb_model *model, int64_t count, const int32_t *sources,
                                   const int32_t *targets, dynemb_evidence *evidence);

/* Up to `top` other nodes of the same side whose structure is most like that of `node`, by cosine,
 * best first. `found` receives how many. Cost: O(nodes x width). */
dynemb_status dynemb_model_similar(const dynemb_model *model, int32_t node, int32_t top,
                                   int32_t *nodes, double *similarities, int32_t *found);

/* How much each node changed its behaviour in the newest closed snapshot, whose number `judged`
 * receives (docs/drift.md). `flagged` is 0 or 1. Options: the group "drift".
 * Errors: DYNEMB_BAD_DATA before there are two closed snapshots.
 * Cost: O(nodes + the edges of the last nine snapshots). */
dynemb_status dynemb_model_drift(const dynemb_model *model, const dynemb_options *options,
                                 double *scores, int32_t *flagged, int64_t capacity,
                                 int64_t *judged);

/* The codes in which drift is explained. */
enum {
    DYNEMB_DRIFT_NONE = 0,

    /* Reasons */
    DYNEMB_DRIFT_REPLACED = 1,
    DYNEMB_DRIFT_FAN_OUT = 2,
    DYNEMB_DRIFT_VOLUME = 3,
    DYNEMB_DRIFT_SILENT = 4,
    DYNEMB_DRIFT_WOKE = 5,
    DYNEMB_DRIFT_NEWCOMER = 6,

    /* Measures */
    DYNEMB_DRIFT_KEPT_PARTNERS = 16,
    DYNEMB_DRIFT_KEPT_STRONG_PARTNERS = 17,
    DYNEMB_DRIFT_NEW_PARTNERS = 18,
    DYNEMB_DRIFT_WEIGHT = 19,
    DYNEMB_DRIFT_PARTNERS = 20,

    /* Roles, in a directed model */
    DYNEMB_DRIFT_SENDING = 32,
    DYNEMB_DRIFT_RECEIVING = 33
};

/* A code's word, such as "fan_out"; "" for DYNEMB_DRIFT_NONE and for what is no code. */
const char *dynemb_drift_word(int32_t code);

/* As dynemb_model_drift, with the evidence. A node is flagged if it has a reason, which is when its
 * score is above `threshold`. Flagged or not, it gets the measure and the role that gave its score,
 * and the value expected beside the one seen; all are 0 if there is nothing to judge it by. */
dynemb_status dynemb_model_explain_drift(const dynemb_model *model, const dynemb_options *options,
                                         double *scores, int32_t *reasons, int32_t *measures,
                                         double *expected, double *seen, int32_t *roles,
                                         int64_t capacity, int64_t *judged, double *threshold);

/* What a node did in each of the last `count` closed snapshots, from number `first` on: its
 * partners, those of them that it had never had, and its total weight, which is NaN where the model
 * no longer keeps the snapshot. `role` is DYNEMB_DRIFT_SENDING or _RECEIVING if the model is
 * directed, and else DYNEMB_DRIFT_NONE. Each array holds DYNEMB_STORY_SNAPSHOTS elements.
 * Cost: O(the partners that the node has ever had). */
enum { DYNEMB_STORY_SNAPSHOTS = 30 };
dynemb_status dynemb_model_story(const dynemb_model *model, int32_t node, int32_t role,
                                 int32_t *partners, int32_t *new_partners, double *weights,
                                 int64_t *first, int32_t *count);

/* Where a snapshot starts. `is_date` receives 1 if that is in seconds since 1970 UTC, and 0 if it
 * is in the rows' own numbers. */
dynemb_status dynemb_sequence_snapshot_start(const dynemb_sequence *sequence, int64_t number,
                                             double *start, int32_t *is_date);
dynemb_status dynemb_model_snapshot_start(const dynemb_model *model, int64_t number, double *start,
                                          int32_t *is_date);

/* The positions of `count` scores, highest first, and in order among equals. Cost: O(count). */
dynemb_status dynemb_rank(int32_t count, const double *scores, int32_t *order);

/* ---- Trainer --------------------------------------------------------------------------------- */

/* dynemb_fit, under the caller's control. */
typedef struct dynemb_trainer dynemb_trainer;

dynemb_status dynemb_trainer_create(const dynemb_sequence *sequence, const dynemb_options *options,
                                    dynemb_trainer **trainer);
void dynemb_trainer_free(dynemb_trainer *trainer);

/* Runs one epoch, after any preparation that it needs, and gives its loss. `finished` becomes 1
 * when no epoch remains; a further call then gives a loss of NaN. Either output may be NULL. */
dynemb_status dynemb_trainer_step(dynemb_trainer *trainer, double *loss, int32_t *finished);

/* Runs the remaining epochs. After DYNEMB_CANCELLED the trainer can go on, to the same result as
 * if it had never stopped, or give its model as it stands. */
dynemb_status dynemb_trainer_run(dynemb_trainer *trainer, dynemb_progress progress, void *context);

/* A new model of the whole sequence, from the training so far. */
dynemb_status dynemb_trainer_model(dynemb_trainer *trainer, dynemb_model **model);

/* ---- Files ----------------------------------------------------------------------------------- */

/* A model is one safetensors file (docs/model-file.md). Saving replaces `path` only once the new
 * file is whole and synced. Errors: DYNEMB_FILE_ERROR, DYNEMB_BAD_MODEL. */
dynemb_status dynemb_model_save(const dynemb_model *model, const char *path);
dynemb_status dynemb_model_load(const char *path, dynemb_model **model);

/* A checkpoint of the training so far. A trainer made from the same sequence and options resumes
 * from it, and ends with the same bytes as if there had been no break.
 * Errors: DYNEMB_FILE_ERROR, or DYNEMB_BAD_MODEL, also for the checkpoint of another job. */
dynemb_status dynemb_trainer_save(const dynemb_trainer *trainer, const char *path);
dynemb_status dynemb_trainer_resume(dynemb_trainer *trainer, const char *path);

/* A model file's bytes, in memory. `size` receives their number; pass NULL `bytes` to ask for that
 * alone.
 */
dynemb_status dynemb_model_to_bytes(const dynemb_model *model, void *bytes, int64_t capacity,
                                    int64_t *size);
dynemb_status dynemb_model_from_bytes(const void *bytes, int64_t size, dynemb_model **model);

/* Writes the vectors, or with `hindsight` those of each snapshot in the window. The ending of
 * `path` picks the form: .npy (with the names in a file beside it), .w2v or .vec (word2vec text),
 * or a table as dynemb_write_table writes it. Options: threads. dynemb_model_export takes none. */
dynemb_status dynemb_model_write_vectors(const dynemb_model *model, const dynemb_options *options,
                                         const char *path, int32_t hindsight);
dynemb_status dynemb_model_export(const dynemb_model *model, const char *path, int32_t hindsight);

/* Writes columns of `row_count` strings, integers, doubles or dates, as `types` says, under
 * one header line: CSV if `path` ends in .csv, else tab-separated; "-" is standard output. Names
 * and numbers read back exactly, and a file appears only when it is whole. On a terminal, numbers
 * are rounded and columns lined up. Errors: DYNEMB_BAD_OPTION for an ending such as .parquet. */
dynemb_status dynemb_write_table(const char *path, int32_t column_count, const char *const *headers,
                                 const int32_t *types, const void *const *columns,
                                 int64_t row_count);

/* Writes terminated text, such as a description, to the same kinds of path. */
dynemb_status dynemb_write_text(const char *path, const char *text);

/* Fails now if saving that form of file to `path` is bound to fail, so that no work is wasted. */
enum { DYNEMB_MODEL_FILE = 0, DYNEMB_VECTOR_FILE = 1, DYNEMB_TABLE_FILE = 2, DYNEMB_TEXT_FILE = 3 };
dynemb_status dynemb_write_check(const char *path, int32_t form);

/* ---- Evaluation ------------------------------------------------------------------------------ */

/* Rows of snapshot, method, measure and value, in percent. The snapshot -1 marks a mean. */
typedef struct dynemb_report dynemb_report;

/* Measures a model on the option `task` (docs/evaluation.md). "forecast" is a backtest: for each
 * snapshot from the third on, it fits the earlier ones alone and predicts that one. "next" ranks
 * the last events one by one, and gives only means. `labels`, as
 * from dynemb_edges_read_labels, are for "classify" and may otherwise be NULL.
 * Options: those of dynemb_fit, and the group "evaluation".
 * Errors: DYNEMB_BAD_DATA if nothing can be judged.
 * Cost: for each snapshot judged, one fit, and one without training for the baseline. */
dynemb_status dynemb_evaluate(const dynemb_sequence *sequence, const dynemb_edges *labels,
                              const dynemb_options *options, dynemb_progress progress,
                              void *context, dynemb_report **report);
void dynemb_report_free(dynemb_report *report);

/* The strings are valid until the report is freed. */
int64_t dynemb_report_count(const dynemb_report *report);
dynemb_status dynemb_report_rows(const dynemb_report *report, int64_t *snapshots,
                                 const char **methods, const char **measures, double *values,
                                 int64_t capacity);

#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
