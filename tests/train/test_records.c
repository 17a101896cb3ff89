/* The vectors that the forecaster learns from have seen nothing of the snapshot they predict. */
#include "model/fit.h"
#include "support/written_rows.h"

#include "model/stream.h"

/* With a link between teams at `tick` unless that is negative. */
static dynemb_edges *rows_with_extra(int32_t begin, int32_t end, int32_t tick) {
    dynemb_edges *edges = stream_rows(begin, end);
    if (tick >= 0) {
        add_timed(edges, "member-0", "member-1", tick);
    }
    return edges;
}

static double first_coordinates(embedding_trainer *trainer, int32_t which, int32_t snapshot_index) {
    thread_team team;
    team_start(&team, 1);
    assert_ok(trainer_run(trainer, &team, (progress_sink){0}));
    team_stop(&team);
    ck_assert_int_eq(trainer->plan.recorded[which], snapshot_index);
    matrix record = trainer->records[which];
    double sum = 0;
    for (int64_t row = 0; row < record.rows; row++) {
        sum += matrix_row(record, row)[0];
    }
    ck_assert_double_ne(sum, 0);
    return sum;
}

/* A fit's record for the last of four periods. */
static double record_of_fit(int32_t kind, int32_t tick) {
    dynemb_options *options = options_from(kind == DYLFG ? "every=10 until=40 dims=8,8,8"
                                                         : "every=10 until=40 dims=8 model=rnne");
    dynemb_edges *edges = rows_with_extra(0, 40, tick);
    dynemb_sequence *sequence = NULL;
    dynemb_trainer *trainer = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_trainer_create(sequence, options, &trainer));
    double sum = first_coordinates(trainer->training, 1, 3);
    dynemb_trainer_free(trainer);
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return sum;
}

/* The same, from the update that closes that period after a fit has trained on half of it. */
static double record_of_update(int32_t kind, int32_t tick) {
    dynemb_model *model = fit_rows(kind, rows_with_extra(0, 35, tick), "every=10");
    dynemb_edges *edges = stream_rows(35, 40);
    dynemb_options *options = options_from("until=40");
    dynemb_sequence *next = NULL;
    append_report report;
    embedding_trainer *trainer = NULL;
    assert_ok(sequence_append(model->sequence, edges, options, &next, &report));
    assert_ok(
        trainer_for_update(next, model->embedding, report.first_changed, OPTION_AUTO, &trainer));
    double sum = first_coordinates(trainer, 0, 3);
    trainer_free(trainer);
    dynemb_sequence_free(next);
    dynemb_options_free(options);
    dynemb_edges_free(edges);
    dynemb_model_free(model);
    return sum;
}

START_TEST(a_record_depends_on_earlier_periods_alone) {
    double (*record)(int32_t, int32_t) = _i < MODEL_KINDS ? record_of_fit : record_of_update;
    int32_t kind = _i % MODEL_KINDS;
    double plain = record(kind, -1);
    ck_assert_double_eq(record(kind, 31), plain);
    ck_assert_double_ne(record(kind, 29), plain);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_record_depends_on_earlier_periods_alone, 0, 2 * MODEL_KINDS);
}
