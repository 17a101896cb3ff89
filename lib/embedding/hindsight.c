/* The vectors at each snapshot of the window, from what has been learned by now. */
#include "dylfg/forward.h"
#include "embedding/session.h"
#include "embedding/vectors.h"
#include "math/procrustes.h"

typedef struct {
    const embedding *state;
    thread_team *team;
    int32_t begin;        /* of the window */
    matrix raw, rotation; /* the encoder's vectors, and what aligns them */
    matrix aligned;
    float *vectors;
} look_back;

/* The newest snapshot has the present vectors, and earlier ones the aligned. */
static void write_snapshot(const look_back *job, int32_t t) {
    const embedding *state = job->state;
    int32_t nodes = dynemb_nodes_count(state->sequence->nodes);
    int32_t width = embedding_width(state);
    float *vectors = job->vectors + (int64_t)(t - job->begin) * nodes * width;
    if (t == state->snapshots - 1) {
        embedding_write(state, nodes, NULL, vectors);
        return;
    }
    for (int32_t node = 0; node < nodes; node++, vectors += width) {
        const real *row = node < job->aligned.rows ? matrix_row(job->aligned, node) : NULL;
        vector_write(vectors, state, row, t + 1, node);
    }
}

/* ---- With a table, one pass gives every snapshot, and one rotation serves them all ---- */

static dynemb_status write_from_session(look_back *job, const embedding_session *session) {
    const embedding *state = job->state;
    /* Nodes that are silent throughout the window keep their vectors; the others start from 0. */
    for (int32_t member = 0; member < session->view.members; member++) {
        matrix_clear(matrix_rows(job->aligned, session->view.member_node[member], 1));
    }
    dynemb_status status = DYNEMB_OK;
    if (session->state != NULL) {
        session->encoder->embed(session->state, job->team, session->view.count - 1, job->raw);
        status =
            procrustes_rotation(job->rotation, job->raw.width, job->raw, state->vectors, job->team);
        matrix_clear(job->raw);
    }
    for (int32_t t = job->begin; t < state->snapshots - 1 && status == DYNEMB_OK; t++) {
        if (session->state != NULL) {
            session->encoder->embed(session->state, job->team, t - job->begin, job->raw);
            procrustes_apply(job->aligned, job->raw, job->rotation, job->team);
        }
        write_snapshot(job, t);
    }
    return status;
}

static dynemb_status look_through_table(look_back *job) {
    embedding_session session;
    snapshot_span span = {job->begin, job->begin, job->state->snapshots};
    dynemb_status status = session_open(&session, job->state, span, false, job->team);
    if (status == DYNEMB_OK) {
        status = write_from_session(job, &session);
    }
    session_close(&session);
    return status;
}

/* ---- Without one, each snapshot has its own basis, which is turned onto the next one's ---- */

static dynemb_status step_back(look_back *job, const dylfg_history *history, int32_t end) {
    const embedding *state = job->state;
    const contact_index *index = &history->index;
    dylfg_weights weights = dylfg_weights_in(state->learned.shared.values.data, &state->options);
    node_inputs inputs;
    dynemb_status status = dylfg_inputs(&inputs, history, index, end, job->team);
    if (status == DYNEMB_OK) {
        status = dylfg_forward(job->raw, &inputs, &weights, &state->options, job->team);
    }
    inputs_release(&inputs);
    if (status == DYNEMB_OK) {
        status = procrustes_rotation(job->rotation, embedding_structure_width(state), job->raw,
                                     job->aligned, job->team);
    }
    /* A node that is silent throughout the window keeps its vector. */
    int32_t first_recent = index->steps_before[job->begin];
    for (int32_t node = 0; node < index->nodes && status == DYNEMB_OK; node++) {
        bool is_silent = state->was_linked[node];
        for (int64_t i = index->offsets[node]; is_silent && i < index->offsets[node + 1]; i++) {
            is_silent = index->contacts[i].step < first_recent;
        }
        matrix_clear(matrix_rows(is_silent ? job->raw : job->aligned, node, 1));
    }
    if (status == DYNEMB_OK) {
        procrustes_apply(job->aligned, job->raw, job->rotation, job->team);
    }
    return status;
}

static dynemb_status look_through_history(look_back *job) {
    const embedding *state = job->state;
    dylfg_history history;
    dynemb_status status = dylfg_history_open(&history, state->sequence, state->older,
                                              state->curvature, &state->options);
    for (int32_t t = state->snapshots - 2; t >= job->begin && status == DYNEMB_OK; t--) {
        if (state->sequence->snapshots[t + 1].arcs > 0) {
            status = step_back(job, &history, history.index.steps_before[t + 1]);
        }
        write_snapshot(job, t);
    }
    dylfg_history_close(&history);
    return status;
}

dynemb_status embedding_hindsight(const embedding *state, thread_team *team, float *vectors) {
    int32_t width = state->vectors.width;
    memory_pool pool = {0};
    look_back job = {state, team, .begin = window_begin(&state->options, state->snapshots)};
    job.vectors = vectors;
    job.raw = matrix_take(&pool, state->vectors.rows, width);
    job.rotation = matrix_take(&pool, width, width);
    job.aligned = matrix_take(&pool, state->vectors.rows, width);
    dynemb_status status = pool_status(&pool);
    if (status == DYNEMB_OK) {
        matrix_copy(job.aligned, state->vectors);
        write_snapshot(&job, state->snapshots - 1);
        status = embedding_has_table(state) ? look_through_table(&job) : look_through_history(&job);
    }
    pool_release(&pool);
    return status;
}
