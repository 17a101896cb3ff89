/* Storing a forecaster, and taking nodes out of one. */
#include "traces/forecasts.h"

enum { KEPT_FROM = 3 };

typedef struct {
    dynemb_sequence *whole, *window;
    trace_forecaster *f;
    archive store;
} stored;

static stored stored_forecaster(void) {
    stored own = {.whole = network_planted((planted_network){.nodes = 30, .bipartite = true}),
                  .f = trace_forecaster_create(1)};
    own.window = sliced(own.whole, KEPT_FROM, own.whole->count);
    assert_ok(trace_forecaster_finish(own.f, own.whole, KEPT_FROM, (matrix){0}, alone()));
    trace_forecaster_store(own.f, &own.store);
    assert_ok(own.store.status);
    return own;
}

static void stored_release(stored *own) {
    archive_release(&own->store);
    trace_forecaster_free(own->f);
    dynemb_sequence_free(own->whole);
    dynemb_sequence_free(own->window);
}

START_TEST(a_restored_forecaster_scores_the_same) {
    stored own = stored_forecaster();
    trace_forecaster *restored = trace_forecaster_restore(&own.store, own.window, (matrix){0});
    assert_ok(own.store.status);
    assert_same_scores(own.f, restored);
    ck_assert_mem_eq(restored->heads, own.f->heads, sizeof restored->heads);
    trace_forecaster_free(restored);
    stored_release(&own);
}
END_TEST

enum { DAMAGES = 20 };

/* Gives the name that the message must hold. */
static const char *damage(trace_forecaster *f, int32_t way) {
    pair_traces *past = &f->past;
    int64_t last = past->count - 1;
    link_head *head = &f->heads[OLD_PAIR];
    int32_t same_side = f->view.nodes - 2;
    while (f->view.sides[same_side] != f->view.sides[f->view.nodes - 1]) {
        same_side--;
    }
    switch (way) {
    case 0:
        past->keys[1] = past->keys[0];
        return "forecast.pairs";
    case 1:
        past->keys[last] = pair_key(pair_lower(past->keys[last]), f->view.nodes);
        return "forecast.pairs";
    case 2:
        past->keys[last] = UINT64_MAX;
        return "forecast.pairs";
    case 3:
        past->keys[last] = pair_key(same_side, f->view.nodes - 1);
        return "forecast.pairs";
    case 4:
        past->spans[0].first = 0;
        return "forecast.pairs";
    case 5:
        past->spans[0] = (pair_span){2, 1};
        return "forecast.pairs";
    case 6:
        past->spans[0].last = past->now + 1;
        return "forecast.pairs";
    case 7:
        past->traces.data[3] = -1;
        return "forecast.pairs";
    case 8:
        past->traces.data[3] = NAN;
        return "forecast.traces";
    case 9:
        past->now = -1;
        return "forecast.ticks";
    case 10:
        past->links = -1;
        return "forecast.links";
    case 11:
        past->log_unit = 1e4;
        return "forecast.log_unit";
    case 12:
        f->next_lesson++;
        return "forecast.next_lesson";
    case 13:
        f->lessons = f->next_lesson + 1;
        return "forecast.lessons";
    case 14:
        head->history[MAX_FEATURES] = NAN;
        return "forecast.old.history";
    case 15:
        head->cosine[0] = 1e300;
        return "forecast.old.cosine";
    case 16:
        head->history_evidence[0] = -1;
        return "forecast.old.history_evidence";
    case 17:
        head->history_evidence[1] += 1e-9;
        return "forecast.old.history_evidence";
    case 18:
        head->cosine_evidence[1] = head->cosine_evidence[2] = 5;
        return "forecast.old.cosine_evidence";
    default:
        past->now = KEPT_FROM + 1;
        return "forecast.ticks";
    }
}

START_TEST(inconsistent_contents_are_refused) {
    stored own = stored_forecaster();
    archive_release(&own.store);
    const char *name = damage(own.f, _i);
    archive store = {0};
    trace_forecaster_store(own.f, &store);
    own.store = store;
    ck_assert_ptr_null(trace_forecaster_restore(&own.store, own.window, (matrix){0}));
    assert_fails(own.store.status, DYNEMB_BAD_MODEL, name);
    stored_release(&own);
}
END_TEST

START_TEST(any_misshapen_or_missing_part_is_refused) {
    stored own = stored_forecaster();
    for (int64_t i = 0; i < own.store.tensor_count; i++) {
        own.store.tensors[i].rows--;
        ck_assert_ptr_null(trace_forecaster_restore(&own.store, own.window, (matrix){0}));
        assert_fails(own.store.status, DYNEMB_BAD_MODEL, "forecast.");
        own.store.tensors[i].rows++;
        own.store.status = DYNEMB_OK;
    }
    archive empty = {0};
    ck_assert_ptr_null(trace_forecaster_restore(&empty, own.window, (matrix){0}));
    assert_fails(empty.status, DYNEMB_BAD_MODEL, "forecast.seed");
    stored_release(&own);
}
END_TEST

START_TEST(a_removed_node_takes_its_pairs_and_no_others) {
    enum { GONE = 4 };
    stored own = stored_forecaster();
    int32_t *renumbered = zeros(own.f->view.nodes, sizeof *renumbered);
    for (int32_t node = 0; node < own.f->view.nodes; node++) {
        renumbered[node] = node == GONE ? -1 : node - (node > GONE);
    }
    trace_forecaster *copy = trace_forecaster_copy(own.f);
    trace_forecaster_remove_nodes(copy, renumbered);
    const pair_traces *past = &own.f->past;
    int64_t kept = 0;
    for (int64_t pair = 0; pair < past->count; pair++) {
        int32_t lower = renumbered[pair_lower(past->keys[pair])];
        int32_t higher = renumbered[pair_higher(past->keys[pair])];
        if (lower >= 0 && higher >= 0) {
            ck_assert_uint_eq(copy->past.keys[kept], pair_key(lower, higher));
            ck_assert_mem_eq(matrix_row(copy->past.traces, kept), matrix_row(past->traces, pair),
                             TRACES * sizeof(real));
            kept++;
        }
    }
    ck_assert(kept == copy->past.count && kept < past->count);
    free(renumbered);
    trace_forecaster_free(copy);
    stored_release(&own);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_restored_forecaster_scores_the_same);
    tcase_add_loop_test(tests, inconsistent_contents_are_refused, 0, DAMAGES);
    tcase_add_test(tests, any_misshapen_or_missing_part_is_refused);
    tcase_add_test(tests, a_removed_node_takes_its_pairs_and_no_others);
}
