/* The vectors that users get: what the encoder gave, and then the activity coordinate. */
#include "embedding/activity.h"
#include "embedding/session.h"
#include "math/procrustes.h"

#include <stdlib.h>

/* Beside an activity coordinate, structure is a direction, at a length that balances the two. */
static const double STRUCTURE_LENGTH = 2.6;

int32_t embedding_width(const embedding *state) {
    return state->vectors.width + state->options.activity;
}

/* As embedding_write, from the encoder's `structure` and each node's count of activity. */
static void write_vectors(float *out, const embedding *state, int64_t count, const int32_t *nodes,
                          matrix structure, const double *activity) {
    int32_t width = embedding_width(state);
    for (int64_t i = 0; i < count; i++, out += width) {
        int64_t node = nodes != NULL ? nodes[i] : i;
        if (node >= structure.rows) {
            memset(out, 0, (size_t)width * sizeof *out);
            continue;
        }
        const real *row = matrix_row(structure, node);
        double scale = 1;
        if (state->options.activity) {
            double length = sqrt(reals_dot(row, row, structure.width));
            scale = length > 0 ? STRUCTURE_LENGTH / length : 0;
            out[structure.width] = length > 0 ? activity_coordinate(activity[node]) : 0;
        }
        for (int32_t j = 0; j < structure.width; j++) {
            out[j] = (float)(scale * row[j]);
        }
    }
}

dynemb_status embedding_write(const embedding *state, int64_t count, const int32_t *nodes,
                              float *vectors) {
    double *activity = memory_zeroed(state->vectors.rows, sizeof *activity);
    if (activity == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t t = 0; t < state->sequence->count && state->options.activity; t++) {
        activity_advance(activity, state->sequence, t);
    }
    write_vectors(vectors, state, count, nodes, state->vectors, activity);
    free(activity);
    return DYNEMB_OK;
}

void embedding_similar(const embedding *state, int32_t node, top_k *best) {
    if (node < state->vectors.rows) {
        similarity_search(state->similarity, nodes_sides(state->sequence->nodes), node, best);
    }
}

/* ---- Hindsight ---- */

typedef struct {
    const embedding *state;
    embedding_session session;
    thread_team *team;
    matrix raw, rotation; /* the encoder's vectors, and what aligns them with the model's */
    matrix structure;
    double *activity;
} look_back;

/* Nodes that are silent throughout the window keep their vectors; the others start from zero. */
static dynemb_status prepare(look_back *job) {
    const embedding_session *session = &job->session;
    matrix_copy(job->structure, job->state->vectors);
    for (int32_t member = 0; member < session->view.members; member++) {
        matrix_clear(matrix_rows(job->structure, session->view.member_node[member], 1));
    }
    if (session->state == NULL) {
        return DYNEMB_OK;
    }
    session->encoder->embed(session->state, job->team, session->view.count - 1, job->raw);
    dynemb_status status =
        procrustes_rotation(job->rotation, job->raw, job->state->vectors, job->team);
    matrix_clear(job->raw);
    return status;
}

static void write_window(look_back *job, int32_t begin, float *vectors) {
    const embedding *state = job->state;
    const embedding_session *session = &job->session;
    int32_t last = state->sequence->count - 1;
    for (int32_t t = 0; t <= last; t++) {
        activity_advance(job->activity, state->sequence, t);
        if (t < begin) {
            continue;
        }
        if (t < last && session->state != NULL) {
            session->encoder->embed(session->state, job->team, t - begin, job->raw);
            procrustes_apply(job->structure, job->raw, job->rotation, job->team);
        }
        int32_t nodes = dynemb_nodes_count(state->sequence->nodes);
        write_vectors(vectors, state, nodes, NULL, t < last ? job->structure : state->vectors,
                      job->activity);
        vectors += (int64_t)nodes * embedding_width(state);
    }
}

dynemb_status embedding_hindsight(const embedding *state, thread_team *team, float *vectors) {
    int32_t begin = window_begin(&state->options, state->sequence->count);
    int64_t nodes = state->vectors.rows;
    int32_t width = state->vectors.width;
    memory_pool pool = {0};
    look_back job = {.state = state, .team = team};
    job.raw = matrix_take(&pool, nodes, width);
    job.rotation = matrix_take(&pool, width, width);
    job.structure = matrix_take(&pool, nodes, width);
    job.activity = pool_take(&pool, nodes, sizeof(double));
    snapshot_span span = {begin, begin, state->sequence->count};
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY : session_open(&job.session, state, span, false, team);
    if (status == DYNEMB_OK) {
        status = prepare(&job);
    }
    if (status == DYNEMB_OK) {
        write_window(&job, begin, vectors);
    }
    session_close(&job.session);
    pool_release(&pool);
    return status;
}
