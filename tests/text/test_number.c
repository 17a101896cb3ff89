#include "base/integers.h"
#include "base/random.h"
#include "base/real.h"
#include "support/testing.h"
#include "text/number.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

START_TEST(integers_reach_both_ends_and_no_further) {
    static const int64_t values[] = {0, -1, 7, 1000000, INT64_MAX, INT64_MIN};
    static const char *const refused[] = {
        "", "-", "1.0", "1e3", "0x10", "1 ", "9223372036854775808", "-9223372036854775809"};
    int64_t read = 0;
    for (int32_t i = 0; i < COUNT_OF(values); i++) {
        char text[NUMBER_TEXT_SIZE];
        int32_t length = number_format_integer(text, values[i]);
        ck_assert_int_eq(length, (int32_t)strlen(text));
        ck_assert_int_eq(strtoll(text, NULL, 10), values[i]);
        ck_assert(number_parse_integer(text, &read) && read == values[i]);
    }
    for (int32_t i = 0; i < COUNT_OF(refused); i++) {
        ck_assert_msg(!number_parse_integer(refused[i], &read), "took '%s'", refused[i]);
    }
}
END_TEST

START_TEST(only_whole_decimal_texts_are_doubles) {
    static const char *const refused[] = {"",      ".",     "e5", "1e", "1,5",
                                          "1.2.3", "0x1p3", "1 ", "--1"};
    double read = 0;
    for (int32_t i = 0; i < COUNT_OF(refused); i++) {
        ck_assert_msg(!number_parse_double(refused[i], &read), "took '%s'", refused[i]);
    }
    ck_assert(number_parse_double("nan", &read) && isnan(read));
    ck_assert(number_parse_double("-inf", &read) && read == -INFINITY);
    ck_assert(number_parse_double("+.5E1", &read) && read == 5);
}
END_TEST

START_TEST(parsing_rounds_as_strtod_does) {
    random_stream random = random_seeded(1);
    for (int32_t i = 0; i < 20000; i++) {
        char text[96];
        (void)snprintf(text, sizeof text, "%.*fe%d", (int)random_below(&random, 25),
                       1000 * random_unit(&random) - 500, (int)random_below(&random, 80) - 40);
        double read = 0;
        if (!number_parse_double(text, &read) || read != strtod(text, NULL)) {
            ck_abort_msg("%s gave %.17g", text, read);
        }
    }
}
END_TEST

/* Any bits on even turns, and numbers of everyday size on odd ones. */
START_TEST(formatted_numbers_read_back_exactly) {
    random_stream random = random_seeded(2);
    for (int32_t i = 0; i < 40000; i++) {
        uint64_t bits = random_bits(&random);
        double wide = random_unit(&random) * pow(10, (double)random_below(&random, 30) - 15);
        float narrow = (float)wide;
        if (i % 2 == 0) {
            memcpy(&wide, &bits, sizeof wide);
            memcpy(&narrow, &bits, sizeof narrow);
        }
        char text[NUMBER_TEXT_SIZE];
        number_format_double(text, wide);
        if (!isnan(wide) && strtod(text, NULL) != wide) {
            ck_abort_msg("%.17g became %s", wide, text);
        }
        number_format_float(text, narrow);
        if (!isnan(narrow) &&
            (strtof(text, NULL) != narrow || (float)strtod(text, NULL) != narrow)) {
            ck_abort_msg("%.9g became %s", (double)narrow, text);
        }
    }
}
END_TEST

START_TEST(plain_numbers_are_written_plainly) {
    static const char *const texts[] = {"0", "1", "-2.5", "0.1", "86.54", "1000", "nan", "-inf"};
    for (int32_t i = 0; i < COUNT_OF(texts); i++) {
        char text[NUMBER_TEXT_SIZE];
        number_format_double(text, strtod(texts[i], NULL));
        ck_assert_str_eq(text, texts[i]);
        number_format_float(text, strtof(texts[i], NULL));
        ck_assert_str_eq(text, texts[i]);
    }
}
END_TEST

START_TEST(fast_functions_match_libm) {
    double worst = 0;
    for (int32_t step = -5000; step <= 5000; step++) {
        real x = (real)step * (real)abs(step) / 500000; /* dense near 0, and out to 50 */
        worst = fmax(worst, fabs(real_exp(x) / exp((double)x) - 1));
        worst = fmax(worst, step != 0 ? fabs(real_tanh(x) / tanh((double)x) - 1) : real_tanh(x));
    }
    ck_assert_double_lt(worst, 10 * FLT_EPSILON);
    ck_assert(isnan(real_exp(NAN)) && isnan(real_tanh(NAN)));
    ck_assert(real_sigmoid(1000) == 1 && real_sigmoid(-1000) < 1e-20);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, integers_reach_both_ends_and_no_further);
    tcase_add_test(tests, only_whole_decimal_texts_are_doubles);
    tcase_add_test(tests, parsing_rounds_as_strtod_does);
    tcase_add_test(tests, formatted_numbers_read_back_exactly);
    tcase_add_test(tests, plain_numbers_are_written_plainly);
    tcase_add_test(tests, fast_functions_match_libm);
}
