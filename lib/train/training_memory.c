/* What training will need, before any of it is allocated. */
#include "embedding/encoders.h"
#include "train/trainer.h"

/* Raises `most` to the bytes that a stage works in, if those are more. */
static dynemb_status measure_stage(const dynemb_sequence *sequence, const dynemb_options *options,
                                   encoder_shape shape, planned_stage stage, int64_t *most) {
    embedding_session session;
    dynemb_status status = session_survey(&session, sequence, stage.span);
    if (status == DYNEMB_OK) {
        encoder_task task = {.options = options,
                             .view = &session.view,
                             .features = sequence->features,
                             .for_training = true};
        int64_t gradient =
            shape.shared_rows * FLAT_WIDTH + (int64_t)session.view.members * shape.table_width;
        int64_t vectors = (int64_t)sequence_built_nodes(sequence) * shape.vector_width;
        *most = max64(*most, encoder_for(options)->memory(&task) +
                                 max64(gradient, vectors) * (int64_t)sizeof(real));
    }
    session_close(&session);
    return status;
}

/* Stages follow one another, so only the largest counts. That need not be the last: an earlier
 * window may be just small enough to keep its activations. */
dynemb_status trainer_memory(const dynemb_sequence *sequence, const dynemb_options *options,
                             training_bytes *bytes) {
    encoder_shape shape;
    dynemb_status status = encoder_for(options)->shape(options, sequence->features.width, &shape);
    if (status != DYNEMB_OK) {
        return status;
    }
    if (shape.table_width == 0) {
        int64_t tables =
            1 + plan_shared_training(sequence, options, options->epochs, (prior_training){0})
                    .record_count;
        int64_t kept = 3 * shape.shared_rows * FLAT_WIDTH + 2 * matrix_size(sequence->features) +
                       tables * sequence_built_nodes(sequence) * shape.vector_width;
        *bytes =
            (training_bytes){kept * (int64_t)sizeof(real), shared_stage_memory(sequence, options)};
        return DYNEMB_OK;
    }
    training_plan plan = plan_training(sequence, options, options->epochs, (prior_training){0});
    int64_t nodes = sequence_built_nodes(sequence);
    int64_t tables = 2 + plan.record_count + (sequence->elapsed < 1); /* of vectors */
    int64_t kept = 3 * (shape.shared_rows * FLAT_WIDTH + nodes * shape.table_width) +
                   tables * nodes * shape.vector_width + 3 * matrix_size(sequence->features);
    *bytes = (training_bytes){.kept = kept * (int64_t)sizeof(real)};
    for (int32_t i = 0; i < plan.stage_count && status == DYNEMB_OK; i++) {
        status = measure_stage(sequence, options, shape, plan.stages[i], &bytes->working);
    }
    return status;
}
