/* Contacts, ties and the tie fit, against the snapshots read pair by pair. */
#include "dylfg/dylfg.h"
#include "dylfg/tie_fit.h"
#include "nn/elementwise.h"
#include "support/networks.h"
#include "support/testing.h"

enum { NODES = 60, SNAPSHOTS = 5, WIDTH = 48 };

static dynemb_sequence *sequence;
static contact_index contacts;
static memory_pool pool;
static thread_team team;

static void set_up(void) {
    sequence =
        network_planted((planted_network){.nodes = NODES, .snapshots = SNAPSHOTS, .degree = 3});
    contact_source source = {.nodes = sequence_built_nodes(sequence),
                             .count = SNAPSHOTS,
                             .snapshots = sequence->snapshots,
                             .elapsed = 1};
    assert_ok(contacts_build(&contacts, &source));
    team_start(&team, 1);
}

static void tear_down(void) {
    team_stop(&team);
    contacts_release(&contacts);
    pool_release(&pool);
    dynemb_sequence_free(sequence);
}

static void check_pair(const tie_view *view, int32_t node, int32_t partner) {
    int32_t count = 0;
    int32_t last = -1;
    for (int32_t t = 0; t < view->end; t++) {
        bool met = snapshot_weight(&sequence->snapshots[t], node, partner) > 0;
        count += met;
        last = met ? t : last;
    }
    const contact *end = first_contact(view, node + 1);
    const contact *at = contacts_seek(first_contact(view, node), end, partner);
    tie read =
        at < end && at->partner == partner ? tie_read(view, &at, end) : (tie){.last_step = -1};
    ck_assert_int_eq(read.last_step, last);
    ck_assert_double_eq(read.count[LONG_TERM], count);
    ck_assert(read.meets_next ==
              (snapshot_weight(&sequence->snapshots[view->end], node, partner) > 0));
}

START_TEST(a_tie_holds_the_earlier_contacts_of_its_pair) {
    tie_view view = tie_view_take(&pool, &contacts, _i);
    for (int32_t node = 0; node < contacts.nodes; node++) {
        for (int32_t partner = 0; partner < contacts.nodes; partner++) {
            check_pair(&view, node, partner);
        }
    }
}
END_TEST

START_TEST(older_ties_fade_alike_whether_snapshots_leave_together_or_in_turn) {
    older_ties together = {0};
    older_ties in_turn = {0};
    dynemb_sequence *plain = NETWORK({0, 1, 0, 1}, {1, 2, 0, 1}, {0, 1, 2, 1}, {2, 3, 3, 1});
    assert_ok(older_ties_extend(&together, &pool, plain->snapshots, plain->count));
    for (int32_t t = 0; t < plain->count; t++) {
        assert_ok(older_ties_extend(&in_turn, &pool, plain->snapshots + t, 1));
    }
    const double faded[] = {0.99 * 0.99 + 0.99, 0.99 * 0.99, 1};
    ck_assert(together.count == 3 && in_turn.count == 3);
    for (int32_t i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(together.pairs[i].weight, log(2) * faded[i], 1e-5);
        ck_assert_double_eq_tol(in_turn.pairs[i].weight, together.pairs[i].weight, 1e-9);
    }
    older_ties without = older_ties_copy(&pool, together, (int32_t[]){0, -1, 1, 2});
    ck_assert(without.count == 1 && without.pairs[0].key == pair_key(1, 2));
    dynemb_sequence_free(plain);
}
END_TEST

START_TEST(the_tie_fit_raises_the_ties_and_leaves_other_pairs_about_alone) {
    tie_view view = tie_view_take(&pool, &contacts, 2);
    sparse_matrix ties;
    assert_ok(tie_matrix(&ties, pool_take(&pool, NODES, sizeof(real)), &pool, &view, &team));
    for (int32_t entry = 0; entry < ties.offsets[ties.rows]; entry++) {
        ties.values[entry] = 1;
    }
    matrix before = matrix_take(&pool, ties.rows, WIDTH);
    matrix after = matrix_take(&pool, ties.rows, WIDTH);
    random_stream random = random_seeded(1);
    fill_uniform(before, 0.5, &random);
    matrix_copy(after, before);
    matrix rooms[] = {matrix_take(&pool, ties.rows, WIDTH), matrix_take(&pool, ties.rows, WIDTH)};
    assert_ok(tie_fit(after, &ties, rooms, &team));
    double gains[2] = {0}; /* of other pairs, and of ties */
    double pairs[2] = {0};
    for (int32_t u = 0; u < ties.rows; u++) {
        for (int32_t v = 0; v < u; v++) {
            bool is_tie = snapshot_weight(&sequence->snapshots[0], u, v) > 0 ||
                          snapshot_weight(&sequence->snapshots[1], u, v) > 0;
            double gain = reals_dot(matrix_row(after, u), matrix_row(after, v), WIDTH) -
                          reals_dot(matrix_row(before, u), matrix_row(before, v), WIDTH);
            gains[is_tie] += is_tie ? gain : fabs(gain);
            pairs[is_tie]++;
        }
    }
    ck_assert_double_gt(gains[1] / pairs[1], 0.5);
    ck_assert_double_lt(gains[1] / pairs[1], 1);
    ck_assert_double_lt(gains[0] / pairs[0], 0.15);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_tie_holds_the_earlier_contacts_of_its_pair, 0, SNAPSHOTS);
    tcase_add_test(tests, older_ties_fade_alike_whether_snapshots_leave_together_or_in_turn);
    tcase_add_test(tests, the_tie_fit_raises_the_ties_and_leaves_other_pairs_about_alone);
}
