#include "base/integers.h"
#include "options/option_table.h"
#include "support/testing.h"

static const char *value_of(const dynemb_options *options, const char *name) {
    const char *value = NULL;
    assert_ok(dynemb_options_get(options, name, &value));
    return value;
}

START_TEST(every_default_is_a_valid_value) {
    dynemb_options *options = options_from("");
    for (int32_t i = 0; i < option_definition_count; i++) {
        const option_definition *option = &option_definitions[i];
        ck_assert_str_eq(dynemb_option_describe(i, "name"), option->name);
        ck_assert_str_eq(dynemb_option_describe(i, "help"), option->help);
        assert_ok(dynemb_options_set(options, option->name, option->fallback));
    }
    for (int32_t i = 0; i < option_default_count; i++) {
        assert_ok(dynemb_options_set(options, option_defaults[i].name, option_defaults[i].value));
    }
    ck_assert_ptr_null(dynemb_option_describe(option_definition_count, "name"));
    ck_assert_ptr_null(dynemb_option_describe(-1, "name"));
    ck_assert_ptr_null(dynemb_option_describe(0, "colour"));
    dynemb_options_free(options);
}
END_TEST

START_TEST(a_model_changes_only_what_was_not_set) {
    static const char *const settings[] = {"model=rnne", "window=9 model=rnne",
                                           "model=rnne window=9", "model=rnne model=dylfg"};
    static const char *const windows[] = {"5", "9", "9", "16"};
    dynemb_options *options = options_from(settings[_i]);
    ck_assert_str_eq(value_of(options, "window"), windows[_i]);
    ck_assert(options_given(options, "window") == (_i == 1 || _i == 2));
    dynemb_options_free(options);
}
END_TEST

START_TEST(values_reach_their_fields) {
    dynemb_options *options = options_from(
        "dims=16,24,8 seed=-9223372036854775808 epochs=auto bipartite=Yes idleness=0.25 every=7d");
    ck_assert(options->dims.count == 3 && options->dims.width[1] == 24);
    ck_assert(options->seed == INT64_MIN && options->epochs == OPTION_AUTO);
    ck_assert(options->bipartite && options->idleness == 0.25);
    ck_assert_str_eq(options->every, "7d");
    dynemb_options_free(options);
}
END_TEST

static const char *const refused[][3] = {{"windw", "3", "did you mean 'window'"},
                                         {"window", "0", "1 to 1024"},
                                         {"window", "auto", "1 to 1024"},
                                         {"window", "4294967297", "1 to 1024"},
                                         {"model", "dylf", "dylfg|rnne"},
                                         {"idleness", "nan", "0 to 1"},
                                         {"totals", "maybe", "true|false"},
                                         {"seed", "1.5", "integer"},
                                         {"dims", "8,,8", "widths"},
                                         {"dims", "1,1,1,1,1,1,1,1,1", "widths"}};

START_TEST(a_refused_value_changes_nothing) {
    dynemb_options *options = options_from("window=3");
    dynemb_options before;
    memcpy(&before, options, sizeof before);
    assert_fails(dynemb_options_set(options, refused[_i][0], refused[_i][1]), DYNEMB_BAD_OPTION,
                 refused[_i][2]);
    ck_assert_mem_eq(&before, options, sizeof before);
    dynemb_options_free(options);
}
END_TEST

START_TEST(long_texts_and_nulls_are_refused) {
    char text[OPTION_TEXT_SIZE + 1] = {0};
    memset(text, 'x', OPTION_TEXT_SIZE);
    dynemb_options *options = options_from("");
    assert_fails(dynemb_options_set(options, "source", text), DYNEMB_BAD_OPTION, "longer");
    assert_fails(dynemb_options_set(options, text, "1"), DYNEMB_BAD_OPTION, "no option");
    assert_ok(dynemb_options_set(options, "source", text + 1));
    assert_fails(dynemb_options_set(options, "seed", NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(dynemb_options_get(options, "seed", NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    assert_fails(dynemb_options_create(NULL), DYNEMB_BAD_ARGUMENT, "NULL");
    dynemb_options_free(options);
}
END_TEST

START_TEST(a_file_keeps_the_model_options_and_not_those_of_one_call) {
    dynemb_options *options = options_from("model=rnne window=7 threads=3 columns=source,target");
    archive store = {0};
    dynemb_options restored;
    options_store(options, &store);
    options_restore(&restored, &store);
    assert_ok(store.status);
    ck_assert(restored.model == MODEL_RNNE && restored.window == 7);
    ck_assert_str_eq(value_of(&restored, "dims"), value_of(options, "dims"));
    ck_assert(restored.threads == OPTION_AUTO && restored.columns[0] == '\0');
    store.texts[0].value = "another";
    options_restore(&restored, &store);
    assert_fails(store.status, DYNEMB_BAD_MODEL, "option.model");
    archive_release(&store);
    dynemb_options_free(options);
}
END_TEST

START_TEST(a_value_has_one_spelling) {
    static const char *const cases[][3] = {
        {"model", "RNNE", "rnne"},        {"task", "Classify", "classify"},
        {"bipartite", "Yes", "true"},     {"window", "+04", "4"},
        {"learning_rate", "1e-1", "0.1"}, {"dims", "16, 8", "16,8"},
        {"epochs", "auto", "auto"},       {"source", "From Node", "From Node"}};
    dynemb_options *options = options_from("");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *value = NULL;
        assert_ok(dynemb_options_set(options, cases[i][0], cases[i][1]));
        assert_ok(dynemb_options_get(options, cases[i][0], &value));
        ck_assert_str_eq(value, cases[i][2]);
    }
    dynemb_options_free(options);
}
END_TEST

START_TEST(an_option_that_a_file_lacks_takes_its_earlier_value) {
    archive store = {0};
    archive_put_text(&store, "option.window", "3");
    dynemb_options restored;
    options_restore(&restored, &store);
    assert_ok(store.status);
    ck_assert_int_eq(restored.window, 3);
    ck_assert(restored.forecast_vectors);
    archive_release(&store);
}
END_TEST

START_TEST(a_message_gives_up_the_options_that_it_names) {
    const char *message = "the `node` 'a`b' needs `late=drop` or `until`";
    int32_t name = 0;
    int32_t value = 0;
    int32_t at = dynemb_message_option(message, &name, &value);
    ck_assert_str_eq(message + at, "`late=drop` or `until`");
    ck_assert(name == 4 && value == 4);
    ck_assert_int_eq(dynemb_message_option(message + at + 11, &name, &value), 4);
    ck_assert(name == 5 && value == -1);
    ck_assert_int_eq(dynemb_message_option("no `late", &name, &value), -1);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_value_has_one_spelling);
    tcase_add_test(tests, an_option_that_a_file_lacks_takes_its_earlier_value);
    tcase_add_test(tests, a_message_gives_up_the_options_that_it_names);
    tcase_add_test(tests, every_default_is_a_valid_value);
    tcase_add_loop_test(tests, a_model_changes_only_what_was_not_set, 0, 4);
    tcase_add_test(tests, values_reach_their_fields);
    tcase_add_loop_test(tests, a_refused_value_changes_nothing, 0, COUNT_OF(refused));
    tcase_add_test(tests, long_texts_and_nulls_are_refused);
    tcase_add_test(tests, a_file_keeps_the_model_options_and_not_those_of_one_call);
}
