/* A trainer in an archive. */
#include "train/trainer.h"

#include <stdio.h>

enum { NAME_SIZE = 32 };

static const char *record_name(char name[NAME_SIZE], int32_t record) {
    (void)snprintf(name, NAME_SIZE, "trainer.record.%d", record);
    return name;
}

void trainer_store(const embedding_trainer *trainer, archive *store) {
    archive_put_integer(store, "trainer.stage", trainer->stage);
    archive_put_integer(store, "trainer.carried", trainer->carried);
    archive_put_integer(store, "trainer.trained_end", trainer->trained_end);
    archive_put_integer(store, "trainer.is_started", trainer->progress.is_started);
    archive_put_integer(store, "trainer.epoch", trainer->progress.epoch);
    archive_put_integer(store, "trainer.best_epoch", trainer->progress.best_epoch);
    archive_put_double(store, "trainer.best_auc", trainer->progress.best_auc);
    embedding_store_learned(trainer->draft, store);
    char name[NAME_SIZE];
    for (int32_t i = 0; i < trainer->plan.record_count; i++) {
        archive_put_matrix(store, record_name(name, i), trainer->records[i]);
    }
}

static int32_t get_count(archive *store, const char *name, int32_t most) {
    return (int32_t)archive_get_integer(store, name, 0, most);
}

static void restore_progress(embedding_trainer *trainer, archive *store) {
    const training_plan *plan = &trainer->plan;
    int32_t snapshots = trainer->draft->sequence->count;
    trainer->stage = get_count(store, "trainer.stage", plan->stage_count);
    trainer->carried = get_count(store, "trainer.carried", snapshots);
    trainer->trained_end = get_count(store, "trainer.trained_end", snapshots);
    stage_progress *progress = &trainer->progress;
    int32_t epochs = trainer->stage < plan->stage_count ? plan->stages[trainer->stage].epochs : 0;
    progress->is_started = get_count(store, "trainer.is_started", 1);
    progress->epoch = get_count(store, "trainer.epoch", epochs);
    progress->best_epoch = get_count(store, "trainer.best_epoch", epochs);
    progress->best_auc = archive_get_double(store, "trainer.best_auc");
    embedding_restore_learned(trainer->draft, store);
    char name[NAME_SIZE];
    for (int32_t i = 0; i < plan->record_count; i++) {
        archive_read_matrix(store, record_name(name, i), trainer->records[i]);
    }
}

dynemb_status trainer_restore(embedding_trainer *trainer, archive *store) {
    embedding_trainer *restored = NULL;
    if (store->status == DYNEMB_OK) {
        store->status = trainer_copy(trainer, &restored);
    }
    if (store->status == DYNEMB_OK) {
        restore_progress(restored, store);
    }
    if (store->status == DYNEMB_OK) {
        trainer_close_stage(trainer);
        embedding_trainer old = *trainer;
        *trainer = *restored;
        *restored = old;
    }
    trainer_free(restored);
    return store->status;
}
