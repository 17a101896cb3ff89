/* Which rows are trained on, and how the paper's batches share them out. */
#include "dylfg_paper/opened_model.h"
#include "rnne/dense_loss.h"
#include "rnne/states.h"

enum { RING = 120, REACH = 4, STEPS = 4, MOVE_STEP = 2, MOVER = 10, NEWCOMER = RING };

/* A ring in which each node has REACH neighbours on either side. From MOVE_STEP on, MOVER and the
 * node opposite have traded places, and NEWCOMER has joined. */
static dynemb_sequence *ring_with_a_trade(void) {
    static listed_edge edges[STEPS * (RING * REACH + 1)];
    int64_t count = 0;
    for (int32_t step = 0; step < STEPS; step++) {
        int64_t at[RING];
        for (int32_t place = 0; place < RING; place++) {
            bool trades = step >= MOVE_STEP && place % (RING / 2) == MOVER;
            at[place] = trades ? (place + RING / 2) % RING : place;
        }
        for (int32_t i = 0; i < RING * REACH; i++) {
            edges[count++] = (listed_edge){at[i % RING], at[(i + 1 + i / RING) % RING], step, 1};
        }
        if (step >= MOVE_STEP) {
            edges[count++] = (listed_edge){NEWCOMER, 40, step, 1};
        }
    }
    return network_from_list(edges, count);
}

typedef struct {
    dynemb_sequence *sequence;
    window view;
    bool trained[STEPS * (RING + 1)];
} chosen_rows;

static void choose(chosen_rows *rows, dynemb_sequence *sequence, double elapsed, bool paper) {
    rows->sequence = sequence;
    assert_ok(window_open(&rows->view, NULL, sequence->snapshots, sequence->count, elapsed));
    assert_ok(states_choose_rows(rows->trained, &rows->view, paper));
}

/* Bit t says whether the node is trained on at step t. */
static int32_t steps_trained(const chosen_rows *rows, int64_t id) {
    int32_t steps = 0;
    for (int32_t step = 0; step < rows->view.count; step++) {
        int32_t row =
            snapshot_find_row(&rows->view.steps[step], network_node(rows->sequence->nodes, id));
        steps |= (row >= 0 && rows->trained[rows->view.first_row[step] + row]) << step;
    }
    return steps;
}

static void release(chosen_rows *rows) {
    window_release(&rows->view);
    dynemb_sequence_free(rows->sequence);
}

START_TEST(by_default_only_the_step_of_a_change_is_left_out) {
    chosen_rows rows;
    choose(&rows, ring_with_a_trade(), 1, false);
    for (int32_t id = 0; id < RING; id++) {
        ck_assert_int_eq(steps_trained(&rows, id), id % (RING / 2) == MOVER ? 0xb : 0xf);
    }
    ck_assert_int_eq(steps_trained(&rows, NEWCOMER), 0xc);
    release(&rows);
}
END_TEST

START_TEST(the_paper_trains_only_on_nodes_that_are_normal_throughout) {
    chosen_rows rows;
    choose(&rows, ring_with_a_trade(), 1, true);
    ck_assert_int_eq(steps_trained(&rows, MOVER), 0);
    ck_assert_int_eq(steps_trained(&rows, MOVER + RING / 2), 0);
    ck_assert_int_eq(steps_trained(&rows, NEWCOMER), 0);
    ck_assert_int_eq(steps_trained(&rows, 100), 0xf);
    release(&rows);
}
END_TEST

START_TEST(an_open_snapshot_makes_no_node_dangerous) {
    dynemb_sequence *whole = ring_with_a_trade();
    dynemb_sequence *start = NULL;
    assert_ok(sequence_slice(whole, 0, MOVE_STEP + 1, &start));
    chosen_rows rows;
    choose(&rows, start, 0.5, _i);
    ck_assert_int_eq(steps_trained(&rows, MOVER), 0x7);
    release(&rows);
    dynemb_sequence_free(whole);
}
END_TEST

START_TEST(complete_turnover_still_leaves_rows_to_train_on) {
    chosen_rows rows;
    choose(&rows, NETWORK({0, 1, 0, 1}, {2, 3, 1, 1}), 1, _i);
    ck_assert_int_eq(steps_trained(&rows, 0), 1);
    ck_assert_int_eq(steps_trained(&rows, 3), 2);
    release(&rows);
}
END_TEST

START_TEST(an_epochs_batches_take_each_eligible_row_once) {
    opened_model opened;
    open_model(&opened, network_planted((planted_network){.nodes = 900, .snapshots = 2}),
               "model=rnne preset=paper dims=4");
    const rnne_network *network = opened.session.state;
    const window *view = &opened.session.view;
    dense_loss *loss = dense_loss_take(&opened.pool, network, network->trained);
    int32_t *times = pool_take(&opened.pool, view->rows, sizeof *times);
    ck_assert_int_ge(dense_loss_batches(loss), 3);
    for (int32_t batch = 0; batch < dense_loss_batches(loss); batch++) {
        const bool *chosen = dense_loss_choose(loss, random_seeded(4), batch);
        int32_t size = 0;
        for (int32_t row = 0; row < view->rows; row++) {
            times[row] += chosen[row];
            size += chosen[row];
        }
        ck_assert_int_le(size, view->count * BATCH_NODES);
    }
    for (int32_t row = 0; row < view->rows; row++) {
        ck_assert_int_eq(times[row], network->trained[row]);
    }
    close_model(&opened);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, by_default_only_the_step_of_a_change_is_left_out);
    tcase_add_test(tests, the_paper_trains_only_on_nodes_that_are_normal_throughout);
    tcase_add_loop_test(tests, an_open_snapshot_makes_no_node_dangerous, 0, 2);
    tcase_add_loop_test(tests, complete_turnover_still_leaves_rows_to_train_on, 0, 2);
    tcase_add_test(tests, an_epochs_batches_take_each_eligible_row_once);
}
