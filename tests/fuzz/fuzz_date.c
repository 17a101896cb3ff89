/* Any text, as a date, a number and the options that cut time. What is accepted must read back the
 * same when it is written. */
#include "fuzz/fuzzing.h"

#include "text/dates.h"
#include "text/number.h"
#include "text/spellings.h"
#include "text/time_format.h"

#include <math.h>

static void check_date(const char *text, convention order) {
    instant when = {0};
    double again = 0;
    char written[DATE_TEXT_SIZE];
    if (parse_spelled_date(text, order, &when)) {
        date_format(written, when.seconds);
        require(date_parse(written, &again) || number_parse_double(written, &again));
        require(fabs(again - when.seconds) < 1e-4);
    }
}

/* The first line is a format, and the rest a time. */
static void check_format(const char *text) {
    char *format = strndup(text, strcspn(text, "\n"));
    require(format != NULL);
    const char *time = text + strlen(format) + (text[strlen(format)] != '\0');
    instant when = {0};
    char zone[ZONE_NAME_SIZE];
    if (time_format_is_usable(format) && time_format_parse(format, time, &when, zone)) {
        require(isfinite(when.seconds) && zone_names_agree(zone, zone));
    }
    free(format);
}

static void check_number(const char *text, convention mark) {
    double value = 0;
    double again = 0;
    char written[NUMBER_TEXT_SIZE + 1] = {0};
    if (number_parse_double(text, &value) && isfinite(value)) {
        require(value == strtod(text, NULL));
    }
    if (parse_spelled_number(text, mark, &value) && isfinite(value)) {
        number_format_double(written, value);
        require(number_parse_double(written, &again) && again == value);
    }
}

static void cut_with(const char *option, const char *text) {
    static const int64_t sources[] = {1, 2, 3};
    static const int64_t targets[] = {2, 3, 1};
    static const double times[] = {1.7e9, 1.704e9, 1.708e9};
    dynemb_options *options = NULL;
    dynemb_edges *edges = NULL;
    dynemb_sequence *sequence = NULL;
    int64_t size = 0;
    require(dynemb_options_create(&options) == DYNEMB_OK);
    require(dynemb_edges_create(NULL, &edges) == DYNEMB_OK);
    require(dynemb_edges_add_ids(edges, 3, sources, targets, times, NULL, NULL) == DYNEMB_OK);
    dynemb_options_set(options, "every", "1mo");
    if (succeeds(dynemb_options_set(options, option, text)) &&
        succeeds(dynemb_sequence_create(edges, options, &sequence))) {
        require(dynemb_sequence_describe(sequence, NULL, 0, &size) == DYNEMB_OK);
    }
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    require(text != NULL);
    check_date(text, DAY_FIRST);
    check_date(text, MONTH_FIRST);
    check_format(text);
    check_number(text, DECIMAL_POINT);
    check_number(text, DECIMAL_COMMA);
    cut_with("every", text);
    cut_with("start", text);
    cut_with("until", text);
    free(text);
    return 0;
}
