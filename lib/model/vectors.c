/* The vectors that users get: what the encoder gave, and then the activity coordinate. */
#include "math/procrustes.h"
#include "model/activity.h"
#include "model/session.h"

#include <stdlib.h>

/* Beside an activity coordinate, structure is a direction, at a length that balances the two. */
static const double STRUCTURE_LENGTH = 2.6;

/* out: nodes x the model's width. */
static void write_vectors(float *out, const dynemb_model *model, matrix structure,
                          const double *activity) {
    int32_t width = dynemb_model_width(model);
    for (int64_t node = 0; node < structure.rows; node++, out += width) {
        const real *row = matrix_row(structure, node);
        double scale = 1;
        if (model->options.activity) {
            double length = sqrt(reals_dot(row, row, structure.width));
            scale = length > 0 ? STRUCTURE_LENGTH / length : 0;
            out[structure.width] = length > 0 ? activity_coordinate(activity[node]) : 0;
        }
        for (int32_t i = 0; i < structure.width; i++) {
            out[i] = (float)(scale * row[i]);
        }
    }
}

dynemb_status dynemb_model_embed(const dynemb_model *model, float *vectors, int64_t capacity) {
    if (model == NULL || vectors == NULL) {
        return fail_null("model and vectors");
    }
    dynemb_status status =
        check_capacity(capacity, model->vectors.rows * dynemb_model_width(model));
    if (status != DYNEMB_OK) {
        return status;
    }
    double *activity = memory_zeroed(model->vectors.rows, sizeof *activity);
    if (activity == NULL) {
        return DYNEMB_NO_MEMORY;
    }
    for (int32_t t = 0; t < model->sequence->count && model->options.activity; t++) {
        activity_advance(activity, model->sequence, t);
    }
    write_vectors(vectors, model, model->vectors, activity);
    free(activity);
    return DYNEMB_OK;
}

/* ---- Hindsight ---- */

typedef struct {
    const dynemb_model *model;
    model_session session;
    thread_team team;
    matrix raw, rotation; /* the encoder's vectors, and what aligns them with the model's */
    matrix structure;
    double *activity;
} look_back;

/* Nodes that are silent throughout the window keep their vectors; the others start from zero. */
static dynemb_status prepare(look_back *job) {
    const model_session *session = &job->session;
    matrix_copy(job->structure, job->model->vectors);
    for (int32_t member = 0; member < session->view.members; member++) {
        matrix_clear(matrix_rows(job->structure, session->view.member_node[member], 1));
    }
    if (session->state == NULL) {
        return DYNEMB_OK;
    }
    session->encoder->embed(session->state, &job->team, session->view.count - 1, job->raw);
    dynemb_status status =
        procrustes_rotation(job->rotation, job->raw, job->model->vectors, &job->team);
    matrix_clear(job->raw);
    return status;
}

static void write_window(look_back *job, int32_t begin, float *vectors) {
    const dynemb_model *model = job->model;
    const model_session *session = &job->session;
    int32_t last = model->sequence->count - 1;
    for (int32_t t = 0; t <= last; t++) {
        activity_advance(job->activity, model->sequence, t);
        if (t < begin) {
            continue;
        }
        if (t < last && session->state != NULL) {
            session->encoder->embed(session->state, &job->team, t - begin, job->raw);
            procrustes_apply(job->structure, job->raw, job->rotation, &job->team);
        }
        write_vectors(vectors, model, t < last ? job->structure : model->vectors, job->activity);
        vectors += model->vectors.rows * dynemb_model_width(model);
    }
}

static dynemb_status write_hindsight(const dynemb_model *model, const dynemb_options *options,
                                     int32_t begin, float *vectors) {
    int64_t nodes = model->vectors.rows;
    int32_t width = model->vectors.width;
    memory_pool pool = {0};
    look_back job = {.model = model};
    job.raw = matrix_take(&pool, nodes, width);
    job.rotation = matrix_take(&pool, width, width);
    job.structure = matrix_take(&pool, nodes, width);
    job.activity = pool_take(&pool, nodes, sizeof(double));
    team_start_for(&job.team, options);
    snapshot_span span = {begin, begin, model->sequence->count};
    dynemb_status status =
        pool.failed ? DYNEMB_NO_MEMORY : session_open(&job.session, model, span, false, &job.team);
    if (status == DYNEMB_OK) {
        status = prepare(&job);
    }
    if (status == DYNEMB_OK) {
        write_window(&job, begin, vectors);
    }
    session_close(&job.session);
    team_stop(&job.team);
    pool_release(&pool);
    return status;
}

dynemb_status dynemb_model_hindsight(const dynemb_model *model, const dynemb_options *options,
                                     float *vectors, int64_t capacity, int64_t *first,
                                     int32_t *count) {
    if (model == NULL || first == NULL || count == NULL) {
        return fail_null("model, first and count");
    }
    int32_t begin = window_begin(&model->options, model->sequence->count);
    *first = model->sequence->first + begin;
    *count = model->sequence->count - begin;
    if (vectors == NULL) {
        return DYNEMB_OK;
    }
    dynemb_status status =
        check_capacity(capacity, *count * model->vectors.rows * dynemb_model_width(model));
    return status == DYNEMB_OK ? write_hindsight(model, options, begin, vectors) : status;
}
