/* DyLFG with random weights, opened for training on the whole of a sequence. */
#ifndef DYNEMB_TESTS_OPENED_MODEL_H
#define DYNEMB_TESTS_OPENED_MODEL_H

#include "embedding/session.h"
#include "nn/elementwise.h"
#include "support/networks.h"
#include "support/testing.h"

typedef struct {
    dynemb_sequence *sequence;
    embedding *model;
    embedding_session session;
    thread_team team;
    memory_pool pool;
} opened_model;

/* Takes over `sequence`. */
static inline void open_model(opened_model *opened, dynemb_sequence *sequence,
                              const char *settings) {
    *opened = (opened_model){.sequence = sequence};
    dynemb_options *options = options_from(settings);
    assert_ok(embedding_create(sequence, options, &opened->model));
    random_stream random = random_seeded(7);
    fill_uniform(opened->model->learned.shared.values, 0.5, &random);
    fill_uniform(opened->model->learned.table.values, 0.8, &random);
    team_start(&opened->team, 1);
    snapshot_span span = {0, window_begin(options, sequence->count), sequence->count};
    assert_ok(
        embedding_find_curvature(opened->model, span.begin, &opened->team, (progress_sink){0}));
    assert_ok(session_open(&opened->session, opened->model, span, true, &opened->team));
    dynemb_options_free(options);
}

static inline void close_model(opened_model *opened) {
    session_close(&opened->session);
    team_stop(&opened->team);
    embedding_free(opened->model);
    dynemb_sequence_free(opened->sequence);
    pool_release(&opened->pool);
}

#endif
