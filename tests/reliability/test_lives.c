/* Seeded lives of a model: updates, events and removals in any order, with awkward times and
 * weights. A twin goes through a file after every step, and must stay the same to the byte. */
#include "base/random.h"
#include "reliability/tiny.h"

enum { LIVES = 24, STEPS = 14, MOST_ROWS = 40, PERIOD = 10 };

typedef struct {
    int64_t count, sources[MOST_ROWS], targets[MOST_ROWS];
    double times[MOST_ROWS], weights[MOST_ROWS];
} drawn_rows;

static double pick(random_stream *random, const double *choices, int64_t count) {
    return choices[random_below(random, count)];
}

/* Mostly at `*now`, which moves on. Some are a little or very old. */
static drawn_rows draw_rows(random_stream *random, int64_t count, double *now, bool may_be_old) {
    static const double advances[] = {0, 0, 0.25, 1, 3, 25};
    static const double ages[] = {0, 0, 0, 0, 0, 0.5, 14, 1e4, 1e15};
    static const double weights[] = {1, 1, 1, 2.5, 0, 1e-30, 1e30};
    drawn_rows rows = {.count = count};
    for (int64_t i = 0; i < count; i++) {
        *now += pick(random, advances, COUNT_OF(advances) - (i % 4 > 0));
        rows.sources[i] = random_below(random, 4 + i / 2);
        rows.targets[i] = random_below(random, 14);
        rows.times[i] = *now - (may_be_old ? pick(random, ages, COUNT_OF(ages)) : 0);
        rows.weights[i] = pick(random, weights, COUNT_OF(weights));
    }
    return rows;
}

static dynemb_edges *edges_of(const drawn_rows *rows, const dynemb_options *options) {
    dynemb_edges *edges = NULL;
    assert_ok(dynemb_edges_create(options, &edges));
    assert_ok(dynemb_edges_add_ids(edges, rows->count, rows->sources, rows->targets, rows->times,
                                   NULL, rows->weights));
    return edges;
}

/* The same seed and time give the same step. Returns the time after it. */
static double take_step(dynemb_model *model, const char *kind, random_stream random, double now) {
    int64_t action = random_below(&random, 8);
    drawn_rows rows = draw_rows(&random, random_below(&random, 8), &now, true);
    char settings[96];
    int used = snprintf(settings, sizeof settings, "%s threads=1 late=%s refresh=%d", kind,
                        action % 2 == 0 ? "merge" : "drop", action == 0);
    if (action == 1) {
        (void)snprintf(settings + used, sizeof settings - (size_t)used, " until=%.0f",
                       now + PERIOD);
    }
    dynemb_options *options = options_from(settings);
    dynemb_edges *edges = edges_of(&rows, options);
    int32_t nodes = dynemb_nodes_count(dynemb_model_nodes(model));
    if (action < 4) {
        assert_ok(dynemb_model_update(model, edges, options, NULL, NULL, NULL, NULL));
    } else if (action < 7 || nodes == 0) {
        assert_ok(dynemb_model_observe(model, edges, options));
    } else {
        assert_ok(dynemb_model_remove(model, options, 1,
                                      &(int32_t){(int32_t)random_below(&random, nodes)}));
    }
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return now;
}

static dynemb_model *first_model(int32_t life, const char *kind, random_stream random,
                                 double *now) {
    static const char *const encoders[] = {"", "model=rnne dims=8", "preset=paper", "model=none"};
    char settings[128];
    (void)snprintf(settings, sizeof settings,
                   "every=%d max_gap=none epochs=auto max_epochs=1 %s %s", PERIOD, kind,
                   encoders[life % COUNT_OF(encoders)]);
    dynemb_options *options = tiny_options(0, settings);
    drawn_rows rows = draw_rows(&random, MOST_ROWS, now, false);
    dynemb_edges *edges = edges_of(&rows, options);
    dynemb_sequence *sequence = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_sequence_create(edges, options, &sequence));
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    dynemb_sequence_free(sequence);
    dynemb_edges_free(edges);
    dynemb_options_free(options);
    return model;
}

START_TEST(a_model_stays_sound_and_a_file_changes_nothing) {
    static const char *const kinds[] = {"", "directed=true", "bipartite=true"};
    const char *kind = kinds[_i % COUNT_OF(kinds)];
    random_stream life = random_seeded(_i);
    double now = 0;
    dynemb_model *model = first_model(_i, kind, life, &now);
    dynemb_model *twin = copy_of(model);
    for (int32_t step = 0; step < STEPS; step++) {
        take_step(twin, kind, random_branch(life, step), now);
        now = take_step(model, kind, random_branch(life, step), now);
        model_file file = file_of(model);
        ck_assert_msg(saves_as(twin, file), "the files differ after step %d", step);
        free(file.bytes);
        dynemb_model *used = twin;
        twin = copy_of(used);
        dynemb_model_free(used);
        ck_assert_uint_eq(sound_answers(twin), sound_answers(model));
    }
    dynemb_model_free(twin);
    dynemb_model_free(model);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_model_stays_sound_and_a_file_changes_nothing, 0, LIVES);
}
