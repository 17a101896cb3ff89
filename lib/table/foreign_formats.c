#include "table/foreign_formats.h"

#include "base/integers.h"

#define BY_PANDAS(call) \
    "convert it to CSV, as with Python's pandas." call ".to_csv('edges.csv', index=False)"
#define BY_NETWORKX(call)                                                            \
    "convert it to CSV, as with Python's networkx.to_pandas_edgelist(networkx." call \
    ").to_csv('edges.csv', index=False)"
#define UNPACK(command) "unpack it first, as with '" command "', or pack it with gzip"
#define MAGIC(offset, bytes) offset, sizeof(bytes) - 1, bytes

typedef struct {
    int64_t offset, size;
    const char *bytes, *name, *remedy;
} binary_format;

static const binary_format binary_formats[] = {
    {MAGIC(0, "PAR1\x15"), "a Parquet file", BY_PANDAS("read_parquet(path)")},
    {MAGIC(0, "ARROW1\0"), "an Arrow or Feather file", BY_PANDAS("read_feather(path)")},
    {MAGIC(0, "PK\3\4"), "a zip archive, such as an Excel workbook",
     "save the sheet as CSV, or unzip the table"},
    {MAGIC(0, "\xd0\xcf\x11\xe0"), "an Excel workbook", "save the sheet as CSV"},
    {MAGIC(0, "SQLite format 3\0"), "an SQLite database",
     "export its rows, as with 'sqlite3 -csv -header'"},
    {MAGIC(0, "\x93NUMPY"), "a NumPy array", "write it as text with numpy.savetxt"},
    {MAGIC(0, "\x89HDF"), "an HDF5 file", BY_PANDAS("read_hdf(path)")},
    {MAGIC(4, "1AY&SY"), "packed with bzip2", UNPACK("bzip2 -d")},
    {MAGIC(0, "\xfd"
              "7zXZ"),
     "packed with xz", UNPACK("xz -d")},
    {MAGIC(0, "\x28\xb5\x2f\xfd"), "packed with zstd", UNPACK("zstd -d")},
    {MAGIC(0, "7z\xbc\xaf"), "a 7-Zip archive", UNPACK("7z x")},
    {MAGIC(0, "\x1f\x8b"), "gzipped twice", "unpack it once, as with 'gzip -d'"},
    {MAGIC(256, "\0ustar"), "a tar archive", "take the table out of it, as with 'tar xf'"}};

/* The name that iconv has for an encoding whose characters take several bytes each; else NULL.
 * With no byte order mark, the zeros in the first two letters tell. */
static const char *wide_encoding(const uint8_t *bytes, int64_t size) {
    if (size < 4) {
        return NULL;
    }
    if (memcmp(bytes, "\xff\xfe\0\0", 4) == 0 || memcmp(bytes, "\0\0\xfe\xff", 4) == 0) {
        return "UTF-32";
    }
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0) {
        return "UTF-16";
    }
    if (bytes[0] >= ' ' && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) {
        return "UTF-16LE";
    }
    return bytes[0] == 0 && bytes[1] >= ' ' && bytes[2] == 0 && bytes[3] != 0 ? "UTF-16BE" : NULL;
}

dynemb_status refuse_foreign_bytes(const input_file *input, bool takes_encoding) {
    const char *start = input->cursor.next;
    int64_t size = input->cursor.end - start;
    for (int32_t i = 0; i < COUNT_OF(binary_formats); i++) {
        const binary_format *format = &binary_formats[i];
        if (size >= format->offset + format->size &&
            memcmp(start + format->offset, format->bytes, (size_t)format->size) == 0) {
            return fail(DYNEMB_BAD_DATA, "%s is %s, not a text table; %s", input->name,
                        format->name, format->remedy);
        }
    }
    const char *encoding = wide_encoding((const uint8_t *)start, size);
    if (encoding == NULL) {
        return DYNEMB_OK;
    }
    return takes_encoding ? fail(DYNEMB_BAD_DATA, "%s seems to be %s text; give `encoding=%s`",
                                 input->name, encoding, encoding)
                          : fail(DYNEMB_BAD_DATA, "%s seems to be %s text; save it as UTF-8",
                                 input->name, encoding);
}

/* In a pattern, a space is any run of white space or none, '_' is at least one such character, '9'
 * is a digit, and '~' the rest of the cell, up to the next character of the pattern. */
static bool opens_like(const char *text, const char *pattern) {
    for (; *pattern != '\0'; pattern++) {
        size_t blanks = strspn(text, " \t\r\n");
        if (*pattern == ' ' || (*pattern == '_' && blanks > 0)) {
            text += blanks;
        } else if (*pattern == '~') {
            text += strcspn(text, (char[]){pattern[1], ',', '\t', '\r', '\n', '\0'});
        } else if (*pattern == '9' ? is_digit(*text) : lower_case(*text) == *pattern) {
            text++;
        } else {
            return false;
        }
    }
    return true;
}

static const struct {
    const char *patterns[6], *name, *remedy;
} text_formats[] = {
    {{"*vertices_9", "*network_~\n *vertices", "*network_~\r *vertices"},
     "a Pajek file",
     BY_NETWORKX("read_pajek(path)")},
    {{"{ \"~\" :", "{ '~' :"},
     "JSON",
     BY_PANDAS("read_json(path, lines=True)") ", if it has one object to a line"},
    {{"[ { \"", "[ { '", "[ [ \"", "[ [ 9"}, "JSON", BY_PANDAS("read_json(path)")},
    {{"<?xml", "<graphml", "<gexf"},
     "XML, such as GraphML or GEXF",
     BY_NETWORKX("read_graphml(path)") ", or with read_gexf"},
    {{"<!doctype html", "<html"}, "a web page", "download the table itself"},
    {{"graph [", "creator \"~\" graph [", "creator \"~\" version"},
     "GML",
     BY_NETWORKX("read_gml(path, label='id')")},
    {{"digraph {", "digraph_~{", "graph {", "graph_~{", "strict_digraph", "strict_graph"},
     "a Graphviz file",
     BY_NETWORKX("nx_pydot.read_dot(path)")},
    {{"dl_n =", "dl, n ="}, "a UCINET file", "export its edges as CSV"},
    {{"nodedef>"}, "a GDF file", "export its edges as CSV, as Gephi can"},
    {{"version https://git-lfs"}, "a Git LFS pointer", "fetch the file with 'git lfs pull'"}};

dynemb_status refuse_foreign_text(const table_reader *table) {
    const char *start = table->input.cursor.next;
    (void)take_word(&start, BYTE_ORDER_MARK);
    start += strspn(start, " \t");
    for (int32_t i = 0; i < COUNT_OF(text_formats); i++) {
        const char *const *patterns = text_formats[i].patterns;
        for (int32_t k = 0; k < COUNT_OF(text_formats[i].patterns) && patterns[k] != NULL; k++) {
            if (opens_like(start, patterns[k])) {
                return fail(DYNEMB_BAD_DATA, "%s is %s, not a table; %s", table->input.name,
                            text_formats[i].name, text_formats[i].remedy);
            }
        }
    }
    return DYNEMB_OK;
}

dynemb_status refuse_bracketed_rows(table_reader *table) {
    static const char openers[] = "([{";
    static const char closers[] = ")]}";
    const table_row *row = &table->ahead;
    text_cursor cursor = table->input.cursor;
    if (!table_preview(table, &cursor) || row->count < 2) {
        return DYNEMB_OK;
    }
    const char *first = row->cells[0].bytes;
    const char *opener = *first != '\0' ? strchr(openers, *first) : NULL;
    if (opener == NULL || row->raw.bytes[0] == '"' ||
        strchr(first, closers[opener - openers]) != NULL ||
        memchr(row->raw.bytes, closers[opener - openers], (size_t)row->raw.length) == NULL) {
        return DYNEMB_OK;
    }
    return fail_row(table, row, DYNEMB_BAD_DATA,
                    "'%.*s' is a printed tuple or list, not a row of a table; with one to a line, "
                    "take out the brackets and quotes, as with: tr -d \"[](){}'\" (or give "
                    "`ids=text` if they are parts of names)",
                    ROW_TEXT(row));
}
