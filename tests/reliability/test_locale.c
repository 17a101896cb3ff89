/* A host that has chosen a locale with a decimal comma, and a far time zone, gets
 * the same files as any other. The locale is compiled here, so none has to be installed. */
#include "reliability/tiny.h"
#include "table/tables.h"

#include <locale.h>
#include <time.h>

/* NOLINTBEGIN(concurrency-mt-unsafe, cert-env33-c): this test has one thread, and its own input. */
static void become_a_foreign_host(void) {
    save("LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    const char characters[] = "<escape_char> /\nCHARMAP\n<U002C> /x2c\n<U002E> /x2e\nEND CHARMAP\n";
    save_bytes("characters", characters, strlen(characters));
    /* Its status says that the other categories are missing. */
    ck_assert_int_ne(system("localedef -c -f ./characters -i ./table ./comma 2>/dev/null"), -1);
    setenv("LOCPATH", scratch_folder, 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    ck_assert_int_eq(system("rm -r comma"), 0);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    setenv("TZ", "XYZ-13", 1);
    tzset();
}
/* NOLINTEND(concurrency-mt-unsafe, cert-env33-c) */

/* Gives the model's answers, and leaves its file and a table of its vectors. */
static uint32_t run_job(model_file *file, char vectors[SHOWN_BYTES]) {
    dynemb_options *options = tiny_options(0, "every=1.5d learning_rate=0.0125 dropout=2.5e-1");
    dynemb_edges *edges = new_edges("");
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    dynemb_model *loaded = NULL;
    assert_ok(dynemb_edges_read(edges,
                                save("SOURCE,TARGET,TIME,WEIGHT\n"
                                     "a,b,2024-01-01,1.5\n"
                                     "b,c,2024-01-02T23:30:00.5,1.2345678901234567890123e-40\n"
                                     "a,c,2024-01-04 09:00,1234.5\n"),
                                options));
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    *file = file_of(model);
    assert_ok(dynemb_model_from_bytes(file->bytes, file->size, &loaded));
    assert_ok(dynemb_model_export(loaded, "vectors.csv", 0));
    memcpy(vectors, contents("vectors.csv", NULL), SHOWN_BYTES);
    uint32_t checksum = sound_answers(loaded);
    dynemb_model_free(loaded);
    dynemb_model_free(model);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return checksum;
}

START_TEST(the_locale_and_the_time_zone_change_nothing) {
    model_file files[2];
    char vectors[2][SHOWN_BYTES];
    uint32_t expected = run_job(&files[0], vectors[0]);
    become_a_foreign_host();
    ck_assert_uint_eq(run_job(&files[1], vectors[1]), expected);
    ck_assert_str_eq(vectors[0], vectors[1]);
    ck_assert(files[0].size == files[1].size &&
              memcmp(files[0].bytes, files[1].bytes, (size_t)files[0].size) == 0);
    free(files[0].bytes);
    free(files[1].bytes);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_test(tests, the_locale_and_the_time_zone_change_nothing);
}
