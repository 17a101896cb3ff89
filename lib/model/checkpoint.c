#include "model/fit.h"

#include <zlib.h>

/* A CRC-32 of what a model file would say of the sequence and the options. */
static int64_t job_digest(const dynemb_trainer *trainer, dynemb_status *status) {
    archive job = {.status = *status};
    options_store(&trainer->options, &job);
    sequence_store(trainer->sequence, &job);
    uLong digest = 0;
    for (int64_t i = 0; i < job.text_count; i++) {
        digest = crc32_z(digest, (const Bytef *)job.texts[i].value, strlen(job.texts[i].value) + 1);
    }
    for (const archive_tensor *tensor = job.tensors; tensor < job.tensors + job.tensor_count;
         tensor++) {
        size_t size = (size_t)tensor_bytes(tensor);
        digest = size > 0 ? crc32_z(digest, tensor->data, size) : digest;
    }
    *status = job.status;
    archive_release(&job);
    return (int64_t)digest;
}

void checkpoint_store(const dynemb_trainer *trainer, archive *store) {
    archive_put_integer(store, "trainer.job", job_digest(trainer, &store->status));
    if (trainer->training != NULL) {
        trainer_store(trainer->training, store);
    }
}

dynemb_status checkpoint_restore(dynemb_trainer *trainer, archive *store) {
    int64_t stored = archive_get_integer(store, "trainer.job", 0, UINT32_MAX);
    if (job_digest(trainer, &store->status) != stored && store->status == DYNEMB_OK) {
        return fail(DYNEMB_BAD_MODEL, "the checkpoint is of another job: its edges or its options "
                                      "differ");
    }
    return trainer->training != NULL ? trainer_restore(trainer->training, store) : store->status;
}
