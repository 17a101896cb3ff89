#include "graph/input_form.h"

#include "base/ascii.h"
#include "base/integers.h"
#include "text/name_kinds.h"

#include <stddef.h>

static void take_text(char field[OPTION_TEXT_SIZE], const char value[OPTION_TEXT_SIZE],
                      const char *default_value) {
    memset(field, 0, OPTION_TEXT_SIZE);
    if (!equal_ignoring_case(value, default_value)) {
        memcpy(field, value, strlen(value) + 1);
    }
}

void input_form_take_options(input_form *form, const dynemb_options *options) {
    if (options == NULL) {
        return;
    }
    if (options_given(options, "separator")) {
        take_text(form->separator, options->separator, "auto");
    }
    if (options_given(options, "encoding")) {
        take_text(form->encoding, options->encoding, "utf-8");
    }
    if (options_given(options, "time_format")) {
        take_text(form->time_format, options->time_format, "auto");
    }
    form->missing = options_given(options, "missing") ? options->missing : form->missing;
    form->is_directed |= options->directed;
    form->ids = options_given(options, "ids") ? options->ids : form->ids;
}

void input_form_survey_names(input_form *form, const dynemb_nodes *nodes) {
    const uint8_t *sides = nodes_sides(nodes);
    uint8_t *kinds = memset(form->name_kinds, 0, sizeof form->name_kinds);
    for (int32_t node = 0, count = dynemb_nodes_count(nodes); node < count; node++) {
        /* Beside one word, nothing else matters. */
        if (kinds[sides[node]] != NAME_WORD) {
            node_name name = nodes_sized_name(nodes, node);
            int64_t number = 0;
            int32_t kind = name_kind(name.bytes, name.length, &number);
            kinds[sides[node]] = (uint8_t)(kind == NAME_WORD ? kind : kinds[sides[node]] | kind);
        }
    }
}

dynemb_status input_form_check_update(const input_form *fitted, const input_form *given) {
    static const char remedy[] = "make the edges with dynemb_edges_create_for";
    const column_form *then = &fitted->columns;
    const column_form *now = &given->columns;
    if (!now->are_ends_picked && now->headings[DYNEMB_SOURCE_SIDE][0] != '\0' &&
        equal_ignoring_case(now->headings[DYNEMB_SOURCE_SIDE],
                            then->headings[DYNEMB_TARGET_SIDE])) {
        return fail(DYNEMB_BAD_DATA, "'%.80s' was read as the source, but is the fit's target; %s",
                    now->headings[DYNEMB_SOURCE_SIDE], remedy);
    }
    if (then->has_weight && now->width > 0 && !now->has_weight && !now->is_by_position) {
        return fail(DYNEMB_BAD_DATA, "the fit read weights, but these rows were read without; %s",
                    remedy);
    }
    return DYNEMB_OK;
}

static const struct {
    const char *name;
    size_t offset;
} texts[] = {{"input.source", offsetof(input_form, columns.headings[0])},
             {"input.target", offsetof(input_form, columns.headings[1])},
             {"input.time", offsetof(input_form, columns.headings[2])},
             {"input.snapshot", offsetof(input_form, columns.headings[3])},
             {"input.weight", offsetof(input_form, columns.headings[4])},
             {"input.columns", offsetof(input_form, columns.roles)},
             {"input.separator", offsetof(input_form, separator)},
             {"input.encoding", offsetof(input_form, encoding)},
             {"input.time_format", offsetof(input_form, time_format)}};

/* Headings need not be UTF-8, so the texts are stored as bytes, each with its terminator. */
void input_form_store(const input_form *form, archive *store) {
    for (int32_t i = 0; i < COUNT_OF(texts); i++) {
        const char *text = (const char *)form + texts[i].offset;
        archive_put(store, texts[i].name, TENSOR_U8, (int64_t)strlen(text) + 1, 1, text);
    }
    archive_put_integer(store, "input.width", form->columns.width);
    archive_put_integer(store, "input.by_position", form->columns.is_by_position);
    archive_put_integer(store, "input.weighted", form->columns.has_weight);
    archive_put_integer(store, "input.header", form->header);
    archive_put_integer(store, "input.missing", form->missing);
    archive_put_integer(store, "input.ids", form->ids);
    archive_put_integer(store, "input.date_order", form->date_order);
    archive_put_integer(store, "input.decimal_mark", form->decimal_mark);
    archive_put_integer(store, "input.sides_settled", form->are_sides_settled);
    archive_put_integer(store, "input.sides_in_doubt", form->are_sides_in_doubt);
    archive_put_integer(store, "input.source_names", form->name_kinds[0]);
    archive_put_integer(store, "input.target_names", form->name_kinds[1]);
}

static int32_t restore_choice(archive *store, const char *name, int32_t highest) {
    return (int32_t)archive_get_integer(store, name, 0, highest);
}

void input_form_restore(input_form *form, archive *store) {
    *form = (input_form){0};
    for (int32_t i = 0; i < COUNT_OF(texts); i++) {
        int64_t size = ANY_ROWS;
        const char *text = archive_get(store, texts[i].name, TENSOR_U8, &size, 1);
        bool is_valid = text != NULL && size > 0 && size <= OPTION_TEXT_SIZE && !text[size - 1];
        if (archive_require(store, is_valid, texts[i].name) && is_valid) {
            memcpy((char *)form + texts[i].offset, text, (size_t)size);
        }
    }
    form->columns.width = restore_choice(store, "input.width", INT32_MAX);
    form->columns.is_by_position = restore_choice(store, "input.by_position", 1);
    form->columns.has_weight = restore_choice(store, "input.weighted", 1);
    form->header = restore_choice(store, "input.header", HEADER_NO);
    form->missing = restore_choice(store, "input.missing", MISSING_SKIP);
    form->ids = restore_choice(store, "input.ids", IDS_TEXT);
    form->date_order = restore_choice(store, "input.date_order", DATE_ORDER_MDY);
    form->decimal_mark = restore_choice(store, "input.decimal_mark", MARK_COMMA);
    form->are_sides_settled = restore_choice(store, "input.sides_settled", 1);
    form->are_sides_in_doubt = restore_choice(store, "input.sides_in_doubt", 1);
    form->name_kinds[0] = (uint8_t)restore_choice(store, "input.source_names", ALL_NAME_KINDS);
    form->name_kinds[1] = (uint8_t)restore_choice(store, "input.target_names", ALL_NAME_KINDS);
}
