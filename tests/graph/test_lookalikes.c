#include "table/tables.h"

static const struct {
    const char *source, *target;
    bool look_alike;
} pairs[] = {{"Ann", "ann", true},
             {"Ann Lee", "Ann\xc2\xa0Lee", true},
             {"Bo", "Bo.", true},
             {"Jos\xc3\xa9", "Jose\xcc\x81", true},
             {"Jos\xc3\xa9", "Jos\xe9", true},
             {"Dvo\xc5\x99\xc3\xa1k \xc5\x81\xc5\xbe", "Dvorak Lz", true},
             {"B1", "\xef\xbc\xa2\xef\xbc\x91", true},
             {"1.2", "12", false},
             {"7", "007", false},
             {"ab", "ba", false},
             {"\xd0\xb0", "\xd0\xb1", false}};

START_TEST(names_that_differ_only_in_form_are_found_on_one_side) {
    for (int32_t bipartite = 0; bipartite < 2; bipartite++) {
        dynemb_edges *edges = new_edges(bipartite ? "bipartite=true" : "");
        assert_ok(
            dynemb_edges_add(edges, 1, &pairs[_i].source, &pairs[_i].target, NULL, NULL, NULL));
        int32_t count = -1;
        const char *names[2];
        assert_ok(dynemb_nodes_lookalikes(edges->nodes, &count, &names[0], &names[1]));
        ck_assert_int_eq(count, pairs[_i].look_alike && !bipartite);
        ck_assert_pstr_eq(names[0], count > 0 ? pairs[_i].source : NULL);
        ck_assert_pstr_eq(names[1], count > 0 ? pairs[_i].target : NULL);
        dynemb_edges_free(edges);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, names_that_differ_only_in_form_are_found_on_one_side, 0,
                        COUNT_OF(pairs));
}
