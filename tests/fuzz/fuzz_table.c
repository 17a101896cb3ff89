/* Any bytes, as each kind of table. The first byte picks the kind and an option; names that are
 * accepted must come back unchanged when they are written and read again. */
#include "fuzz/fuzzing.h"

#include "base/integers.h"
#include "graph/edges.h"

#include <strings.h>
#include <unistd.h>

static char folder[] = "/dev/shm/dynemb-fuzz-XXXXXX";
enum { PATH_SIZE = sizeof folder + 16 };

static const char *const settings[][2] = {{"header", "auto"},
                                          {"header", "yes"},
                                          {"header", "no"},
                                          {"columns", "source,target,time"},
                                          {"columns", "time,_,source,target"},
                                          {"columns", "source,target,snapshot,weight"},
                                          {"time", "when"},
                                          {"date_order", "dmy"},
                                          {"bipartite", "true"},
                                          {"columns", "time,time,source,target"},
                                          {"time_format", "%d/%m/%y %H:%M:%S.%f %Z"},
                                          {"separator", "::"},
                                          {"encoding", "utf-16le"},
                                          {"missing", "skip"},
                                          {"ids", "integers"},
                                          {"totals", "true"}};

typedef enum { EDGES, EDGES_BY_DAY, PAIRS, LABELS, FEATURES, NODE_LIST, KINDS } table_kind;

static void remove_folder(void) {
    (void)rmdir(folder);
}

static const char *scratch_path(char path[PATH_SIZE], const char *name) {
    if (strstr(folder, "XXXXXX") != NULL) {
        require(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
    }
    (void)snprintf(path, PATH_SIZE, "%s/%s", folder, name);
    return path;
}

static void check_names_survive(const dynemb_edges *edges, const char *file) {
    enum { ROWS = 16 };
    const char *names[2][ROWS];
    int64_t count = min64(edges->count, ROWS);
    for (int64_t i = 0; i < count; i++) {
        names[0][i] = nodes_name(edges->nodes, edges->rows[i].source);
        names[1][i] = nodes_name(edges->nodes, edges->rows[i].target);
        if (strlen(names[0][i]) + strlen(names[1][i]) > MAX_LINE_BYTES / 3) {
            count = i; /* quotes could take the row past the limit */
        }
    }
    char path[PATH_SIZE];
    dynemb_edges *again = NULL;
    require(dynemb_write_table(scratch_path(path, file), 2, (const char *[]){"source", "target"},
                               (int32_t[]){DYNEMB_TEXT, DYNEMB_TEXT},
                               (const void *[]){names[0], names[1]}, count) == DYNEMB_OK);
    require(dynemb_edges_create(NULL, &again) == DYNEMB_OK);
    again->form.ids = IDS_TEXT;
    require(dynemb_edges_read(again, path, NULL) == DYNEMB_OK && again->count == count);
    for (int64_t i = 0; i < count; i++) {
        require(strcmp(names[0][i], nodes_name(again->nodes, again->rows[i].source)) == 0);
        require(strcmp(names[1][i], nodes_name(again->nodes, again->rows[i].target)) == 0);
    }
    dynemb_edges_free(again);
    (void)unlink(path);
}

static void cut(const dynemb_edges *edges, const dynemb_options *options) {
    dynemb_sequence *sequence = NULL;
    int64_t size = 0;
    if (succeeds(dynemb_sequence_create(edges, options, &sequence))) {
        require(dynemb_sequence_describe(sequence, NULL, 0, &size) == DYNEMB_OK);
    }
    dynemb_sequence_free(sequence);
}

static dynemb_status read_as(table_kind kind, dynemb_edges *edges, const char *path,
                             const dynemb_options *options) {
    int32_t rows[2];
    int64_t count = 0;
    if (kind >= FEATURES) {
        require(dynemb_edges_add(edges, 1, (const char *[]){"a"}, (const char *[]){"1"}, NULL, NULL,
                                 NULL) == DYNEMB_OK);
    }
    return kind == PAIRS       ? dynemb_edges_read_pairs(edges, path, options, NULL)
           : kind == LABELS    ? dynemb_edges_read_labels(edges, path)
           : kind == FEATURES  ? dynemb_edges_read_features(edges, path)
           : kind == NODE_LIST ? dynemb_nodes_read(edges->nodes, 0, path, rows, 2, &count)
                               : dynemb_edges_read(edges, path, options);
}

/* A matrix has as many nodes as it declares, which would only test the fuzzer's patience. */
static bool may_declare_many_nodes(const uint8_t *data, size_t size) {
    bool has_banner = false;
    int32_t digits = 0;
    for (size_t i = 0; i < size && digits < 5; i++) {
        has_banner |= i + 4 < size && strncasecmp((const char *)data + i, "xmark", 5) == 0;
        digits = has_banner && data[i] >= '0' && data[i] <= '9' ? digits + 1 : 0;
    }
    return digits == 5;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || may_declare_many_nodes(data, size)) {
        return 0;
    }
    char path[PATH_SIZE];
    FILE *file = fopen(scratch_path(path, "input"), "wb");
    require(file != NULL && fwrite(data + 1, 1, size - 1, file) == size - 1 && fclose(file) == 0);
    table_kind kind = (table_kind)(data[0] % KINDS);
    const char *const *setting = settings[data[0] / KINDS % COUNT_OF(settings)];
    dynemb_options *options = NULL;
    dynemb_edges *edges = NULL;
    require(dynemb_options_create(&options) == DYNEMB_OK);
    dynemb_options_set(options, "bipartite", kind == LABELS ? "true" : "false");
    dynemb_options_set(options, "every", kind == EDGES_BY_DAY ? "1d" : "");
    dynemb_options_set(options, setting[0], setting[1]);
    require(dynemb_edges_create(options, &edges) == DYNEMB_OK);
    if (succeeds(read_as(kind, edges, path, options))) {
        cut(edges, options);
        check_names_survive(edges, size % 2 == 0 ? "output.csv" : "output.tsv");
    } else {
        require(edges->count == (kind >= FEATURES) && edges->feature_count == 0);
    }
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    (void)unlink(path);
    return 0;
}
