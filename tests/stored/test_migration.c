/* A file of format 1 keeps only a summary of each pair's older links. Loading recovers them. */
#include "model/model.h"
#include "support/testing.h"

#include <stdio.h>

enum { CROWD = 60, DAYS = 11, DAY = 86400 };

/* The rows of `rows.sh crowd`, as the days on which each pair linked, one bit for each. */
static void list_links(uint32_t days[CROWD][CROWD]) {
    for (int32_t i = 0, state = 0; 1200 * i < DAYS * DAY; i++) {
        state = (75 * state + 74) % 65537;
        int32_t a = state % CROWD;
        int32_t b = (a + 6 * (1 + state / CROWD % 9)) % CROWD;
        days[a][b] = days[b][a] |= 1U << (1200 * i / DAY);
    }
}

static int32_t row_of(const dynemb_model *model, int32_t id) {
    char name[16];
    (void)snprintf(name, sizeof name, "n%d", id);
    return nodes_find(model->sequence->nodes, 0, node_name_of(name));
}

START_TEST(each_link_is_an_event_at_its_snapshot) {
    static uint32_t days[CROWD][CROWD];
    list_links(days);
    dynemb_model *model = NULL;
    assert_ok(dynemb_model_load("tests/stored/format1-cosine.dynemb", &model));
    ck_assert_int_gt(model->sequence->first, 1);
    for (int32_t a = 0; a < CROWD; a++) {
        for (int32_t b = 0; b < a; b++) {
            const history *past = forecaster_history(model->forecasts);
            pair_numbers found = history_find(past, row_of(model, a), row_of(model, b));
            trace links = history_pair_trace(past, found.forward);
            ck_assert_int_eq(links.count, __builtin_popcount(days[a][b]));
            if (links.count > 0) {
                ck_assert_double_eq(links.last, 31 - __builtin_clz(days[a][b]));
                ck_assert_double_eq(links.last - links.span, __builtin_ctz(days[a][b]));
            }
        }
    }
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, each_link_is_an_event_at_its_snapshot);
}
