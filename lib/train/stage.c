#include "train/stage.h"

#include "math/procrustes.h"
#include "nn/adam.h"
#include "train/newcomers.h"

/* A look at the held-back links costs a third of an epoch. */
enum { EPOCHS_PER_LOOK = 5 };

/* What each stream of random numbers is for. */
enum { FOR_START, FOR_HELD_BACK, FOR_EPOCHS };

static random_stream random_for(const embedding *draft, int32_t purpose) {
    return random_branch(random_seeded(draft->options.seed), purpose);
}

random_stream stage_epoch_random(const embedding *draft) {
    return random_branch(random_for(draft, FOR_EPOCHS), draft->epochs_run);
}

dynemb_status stage_carry(embedding *draft, int32_t begin, int32_t end, thread_team *team) {
    embedding_session session;
    dynemb_status status =
        session_open(&session, draft, (snapshot_span){begin, begin, end}, false, team);
    if (status == DYNEMB_OK && session.state != NULL) {
        session.encoder->carry(session.state, team, end - begin);
    }
    session_close(&session);
    return status;
}

static dynemb_status take_memory(training_stage *stage) {
    const embedding *draft = stage->draft;
    const window *view = &stage->session.view;
    memory_pool *pool = &stage->pool;
    int32_t width = draft->shape.vector_width;
    stage->gradient.shared =
        matrix_take(&stage->gradient_pool, draft->shape.shared_rows, FLAT_WIDTH);
    stage->gradient.table =
        matrix_take(&stage->gradient_pool, view->members, draft->shape.table_width);
    stage->gradient.nodes = view->member_node;
    stage->vectors = matrix_take(pool, draft->vectors.rows, width);
    stage->rotation = matrix_take(pool, width, width);
    if (stage->plan.stops_early) {
        stage->held_back = held_back_take(pool, draft->sequence, stage->plan.span.end, view,
                                          random_for(draft, FOR_HELD_BACK));
    }
    return stage->gradient_pool.failed ? DYNEMB_NO_MEMORY : pool_status(pool);
}

static dynemb_status start(training_stage *stage, thread_team *team) {
    const embedding_session *session = &stage->session;
    random_stream random = random_for(stage->draft, FOR_START);
    if (stage->plan.is_fresh) {
        return session->encoder->initialise(session->state, team, random);
    }
    newcomers_start(stage->draft->learned.table.values, &session->view, random);
    return DYNEMB_OK;
}

dynemb_status stage_open(training_stage *stage, embedding *draft, planned_stage plan,
                         stage_progress *progress, thread_team *team) {
    *stage = (training_stage){.draft = draft, .plan = plan};
    bool will_train = plan.is_fresh || progress->epoch < plan.epochs;
    dynemb_status status = session_open(&stage->session, draft, plan.span, will_train, team);
    if (status == DYNEMB_OK && stage->session.state == NULL) {
        progress->epoch = plan.epochs; /* there is no edge to learn from */
        return DYNEMB_OK;
    }
    if (status == DYNEMB_OK) {
        status = take_memory(stage);
    }
    if (status == DYNEMB_OK && !progress->is_started) {
        status = start(stage, team);
        progress->is_started = status == DYNEMB_OK;
    }
    if (status != DYNEMB_OK) {
        stage_close(stage);
    }
    return status;
}

static void embed(training_stage *stage, thread_team *team) {
    const embedding_session *session = &stage->session;
    session->encoder->embed(session->state, team, session->view.count - 1, stage->vectors);
}

static void consider_stopping(training_stage *stage, stage_progress *progress, thread_team *team) {
    embed(stage, team);
    double auc = held_back_auc(&stage->held_back, stage->vectors);
    if (auc > progress->best_auc) {
        progress->best_auc = auc;
        progress->best_epoch = progress->epoch;
    } else if (progress->epoch - progress->best_epoch >= stage->draft->options.patience) {
        progress->epoch = stage->plan.epochs;
    }
}

dynemb_status stage_epoch(training_stage *stage, stage_progress *progress, thread_team *team,
                          double *loss) {
    embedding *draft = stage->draft;
    const embedding_session *session = &stage->session;
    random_stream random = stage_epoch_random(draft);
    int32_t batches = session->encoder->batches(session->state);
    double sum = 0;
    for (int32_t batch = 0; batch < batches; batch++) {
        sum += session->encoder->gradient(session->state, team, random, batch, stage->gradient);
        if (!isfinite(sum) || !adam_step(&draft->learned, stage->gradient,
                                         draft->options.learning_rate, MAX_GRADIENT_NORM, team)) {
            return fail_diverged();
        }
    }
    *loss = sum / max32(1, batches);
    draft->epochs_run++;
    progress->epoch++;
    if (stage->held_back.count > 0 && progress->epoch % EPOCHS_PER_LOOK == 0 &&
        progress->epoch < stage->plan.epochs) {
        consider_stopping(stage, progress, team);
    }
    return DYNEMB_OK;
}

dynemb_status stage_conclude(training_stage *stage, thread_team *team) {
    const embedding_session *session = &stage->session;
    matrix vectors = stage->draft->vectors;
    if (session->state == NULL) {
        return DYNEMB_OK;
    }
    pool_release(&stage->gradient_pool);
    embed(stage, team);
    const parameters *learned = &stage->draft->learned;
    if (!matrix_is_finite(stage->vectors) || !matrix_is_finite(learned->shared.values) ||
        !matrix_is_finite(learned->table.values)) {
        return fail_diverged();
    }
    if (stage->plan.is_fresh) {
        matrix_copy(vectors, stage->vectors);
    } else {
        dynemb_status status =
            procrustes_rotation(stage->rotation, vectors.width, stage->vectors, vectors, team);
        if (status != DYNEMB_OK) {
            return status;
        }
        procrustes_apply(vectors, stage->vectors, stage->rotation, team);
    }
    if (session->view.has_prelude) {
        session->encoder->carry(session->state, team, 1);
    }
    return DYNEMB_OK;
}

void stage_close(training_stage *stage) {
    session_close(&stage->session);
    pool_release(&stage->pool);
    pool_release(&stage->gradient_pool);
    *stage = (training_stage){0};
}
