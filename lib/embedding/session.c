#include "embedding/session.h"

#include "embedding/encoders.h"
#include "sequence/prelude.h"

dynemb_status session_survey(embedding_session *session, const dynemb_sequence *sequence,
                             snapshot_span span) {
    *session = (embedding_session){0};
    dynemb_status status =
        prelude_build(&session->prelude, sequence, span.since, span.begin, span.end);
    if (status != DYNEMB_OK) {
        return status;
    }
    return window_open(&session->view, &session->prelude, sequence->snapshots + span.begin,
                       span.end - span.begin, span.end == sequence->count ? sequence->elapsed : 1);
}

/* A later node's features may lie anywhere, so they are held within this many deviations. */
static const double FEATURE_BOUND = 100;

static matrix standard_features(memory_pool *pool, const embedding *state) {
    matrix given = state->sequence->features;
    matrix features = matrix_take(pool, given.rows, given.width);
    const real *mean = matrix_row(state->feature_statistics, FEATURE_MEAN);
    const real *scale = matrix_row(state->feature_statistics, FEATURE_SCALE);
    for (int64_t node = 0; node < given.rows && !pool->failed; node++) {
        for (int32_t i = 0; i < given.width; i++) {
            double value = ((double)matrix_row(given, node)[i] - mean[i]) * scale[i];
            matrix_row(features, node)[i] = (real)fmin(FEATURE_BOUND, fmax(-FEATURE_BOUND, value));
        }
    }
    return features;
}

dynemb_status session_open(embedding_session *session, const embedding *state, snapshot_span span,
                           bool for_training, thread_team *team) {
    dynemb_status status = session_survey(session, state->sequence, span);
    const window *view = &session->view;
    if (status != DYNEMB_OK || view->rows == 0) {
        return status;
    }
    float **curvature = pool_take(&session->pool, view->count, sizeof *curvature);
    encoder_task task = {.options = &state->options,
                         .view = view,
                         .shared = state->learned.shared.values,
                         .table = state->learned.table.values,
                         .features = standard_features(&session->pool, state),
                         .curvature = curvature,
                         .workers = team->size,
                         .for_training = for_training};
    if (session->pool.failed) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t t = span.begin; t < span.end; t++) {
        curvature[view->has_prelude + t - span.begin] = state->curvature[t];
    }
    session->encoder = encoder_for(&state->options);
    return session->encoder->open(&task, team, &session->state);
}

void session_close(embedding_session *session) {
    if (session->state != NULL) {
        session->encoder->close(session->state);
    }
    window_release(&session->view);
    snapshot_release(&session->prelude);
    pool_release(&session->pool);
    *session = (embedding_session){0};
}
