/* A real model's file, damaged in each way, is refused; and a save that fails spares the old one.
 */
#include "reliability/tiny.h"
#include "store/safetensors.h"
#include "support/repair_checksum.h"
#include "table/tables.h"

#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* Features, sides and snapshots that have left the window, so that every tensor has rows. */
static const planted_network RICH = {
    .nodes = 6, .communities = 2, .snapshots = 9, .degree = 3, .features = 2, .bipartite = true};

static model_file tiny_file(int32_t design) {
    dynemb_sequence *sequence = network_planted(RICH);
    dynemb_options *options = tiny_options(design, "window=2");
    dynemb_model *model = NULL;
    assert_ok(dynemb_fit(sequence, options, NULL, NULL, &model));
    model_file file = file_of(model);
    dynemb_model_free(model);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
    return file;
}

static bool is_refused(const uint8_t *bytes, int64_t size) {
    dynemb_model *model = NULL;
    dynemb_status status = dynemb_model_from_bytes(bytes, size, &model);
    dynemb_model_free(model);
    return status == DYNEMB_BAD_MODEL;
}

/* tests/store/test_safetensors.c tries every length and every bit of a smaller file. */
START_TEST(truncations_and_flipped_bits_are_refused) {
    model_file file = tiny_file(_i);
    int64_t accepted = 0;
    for (int64_t at = 0; at < file.size; at += 1 + at / 100) {
        accepted += !is_refused(file.bytes, at) + !is_refused(file.bytes, file.size - 1 - at);
        file.bytes[at] ^= (uint8_t)(1 << at % 8);
        accepted += !is_refused(file.bytes, file.size);
        file.bytes[at] ^= (uint8_t)(1 << at % 8);
    }
    ck_assert_int_eq(accepted, 0);
    free(file.bytes);
}
END_TEST

START_TEST(a_newer_format_is_named) {
    model_file file = tiny_file(0);
    dynemb_model *model = NULL;
    const char key[] = "\"dynemb.format\":\"";
    ((char *)memmem(file.bytes, (size_t)file.size, key, strlen(key)))[strlen(key)]++;
    repair_checksum(file.bytes, (size_t)file.size);
    assert_fails(dynemb_model_from_bytes(file.bytes, file.size, &model), DYNEMB_BAD_MODEL, "newer");
    free(file.bytes);
}
END_TEST

static dynemb_status append(void *context, const void *bytes, int64_t size) {
    model_file *file = context;
    memcpy(file->bytes + file->size, bytes, (size_t)size);
    file->size += size;
    return DYNEMB_OK;
}

/* The job that a checkpoint belongs to; NULL while the file is a model's. */
static dynemb_sequence *job_sequence;
static dynemb_options *job_options;

static dynemb_status resume_and_finish(model_file file, dynemb_model **model) {
    dynemb_trainer *trainer = NULL;
    assert_ok(dynemb_trainer_create(job_sequence, job_options, &trainer));
    dynemb_status status =
        dynemb_trainer_resume(trainer, save_bytes("checkpoint", file.bytes, (size_t)file.size));
    if (status == DYNEMB_OK) {
        status = dynemb_trainer_run(trainer, NULL, NULL);
    }
    if (status == DYNEMB_OK) {
        status = dynemb_trainer_model(trainer, model);
    }
    dynemb_trainer_free(trainer);
    return status;
}

/* Any call may fail, but what does come back must be sound, and must load again. */
static void check_harmless(dynemb_model *model, const char *changed) {
    dynemb_options *options = options_from("bipartite=true epochs=1 threads=1");
    dynemb_edges *later = new_edges("bipartite=true");
    assert_ok(dynemb_edges_add_ids(later, 1, (int64_t[]){1}, (int64_t[]){99}, NULL,
                                   (int64_t[]){RICH.snapshots}, NULL));
    for (int32_t round = 0; round < 2; round++) {
        answers given;
        dynemb_status status = ask_everything(model, options, &given);
        ck_assert_msg(status != DYNEMB_OK || given.is_sound, "%s gives unsound answers", changed);
        (void)(round == 0 && dynemb_model_update(model, later, options, NULL, NULL, NULL, NULL));
    }
    model_file file = file_of(model);
    ck_assert_msg(!is_refused(file.bytes, file.size), "%s: %s", changed, dynemb_last_error());
    free(file.bytes);
    dynemb_edges_free(later);
    dynemb_options_free(options);
}

/* Writes the archive as a well-formed file, and tries it. */
static bool loads(const archive *store, const char *changed) {
    int64_t size = 0;
    assert_ok(safetensors_size(store, &size));
    model_file file = {malloc((size_t)size), 0};
    assert_ok(safetensors_write(store, append, &file));
    dynemb_model *model = NULL;
    dynemb_status status = job_sequence != NULL ? resume_and_finish(file, &model)
                                                : dynemb_model_from_bytes(file.bytes, size, &model);
    free(file.bytes);
    ck_assert_msg(status == DYNEMB_OK || status == DYNEMB_BAD_MODEL || status == DYNEMB_DIVERGED,
                  "%s: %s", changed, dynemb_last_error());
    if (status == DYNEMB_OK) {
        check_harmless(model, changed);
    }
    dynemb_model_free(model);
    return status != DYNEMB_BAD_MODEL;
}

/* With all bits set a float is NaN, and an integer is -1. */
static void spoil_tensor(archive *store, archive_tensor *tensor) {
    const archive_tensor whole = *tensor;
    size_t element = tensor_type_size(whole.type);
    size_t size = (size_t)(whole.rows * whole.width) * element;
    uint8_t *copy = malloc(size);
    tensor->data = copy;
    for (int32_t trial = 0; trial < 4; trial++) {
        bool is_last = trial % 2 == 1;
        bool is_negative = trial < 2;
        uint8_t *value = (uint8_t *)memcpy(copy, whole.data, size) + (is_last ? size - element : 0);
        memset(value, is_negative ? 0xff : 0x7e, element);
        bool is_nan = is_negative && whole.type >= TENSOR_F32;
        ck_assert_msg(!loads(store, whole.name) || !is_nan, "%s may hold NaN", whole.name);
    }
    *tensor = whole;
    tensor->rows--;
    (void)loads(store, whole.name);
    tensor->name = "renamed";
    ck_assert_msg(!loads(store, whole.name), "%s may be missing", whole.name);
    *tensor = whole;
    free(copy);
}

static void spoil_text(archive *store, archive_text *text) {
    static const char *const values[] = {"-1",    "0",     "1",   "7", "9223372036854775807",
                                         "1e308", "false", "none"};
    const archive_text whole = *text;
    for (int32_t i = 0; i < COUNT_OF(values); i++) {
        text->value = values[i];
        (void)loads(store, whole.name);
    }
    text->value = "nan";
    ck_assert_msg(!loads(store, whole.name), "%s may be nan", whole.name);
    *text = whole;
}

static void spoil_each_part(model_file file) {
    archive store = {0};
    assert_ok(safetensors_read(&store, source_of_memory(file.bytes, file.size)));
    ck_assert(loads(&store, "nothing"));
    for (int64_t i = 0; i < store.tensor_count; i++) {
        if (store.tensors[i].rows * store.tensors[i].width > 0) {
            spoil_tensor(&store, &store.tensors[i]);
        }
    }
    for (int64_t i = 0; i < store.text_count; i++) {
        spoil_text(&store, &store.texts[i]);
    }
    archive_release(&store);
    free(file.bytes);
}

START_TEST(inconsistent_models_are_refused_or_harmless) {
    spoil_each_part(tiny_file(_i));
}
END_TEST

START_TEST(inconsistent_checkpoints_are_refused_or_harmless) {
    dynemb_trainer *trainer = NULL;
    job_sequence = network_planted(RICH);
    job_options = tiny_options(_i, "window=2 epochs=auto max_epochs=2 update_epochs=1");
    assert_ok(dynemb_trainer_create(job_sequence, job_options, &trainer));
    assert_ok(dynemb_trainer_step(trainer, NULL, NULL));
    assert_ok(dynemb_trainer_save(trainer, "checkpoint"));
    enum { ROOM = 1 << 20 };
    FILE *saved = fopen("checkpoint", "rb");
    uint8_t *bytes = malloc(ROOM);
    spoil_each_part((model_file){bytes, (int64_t)fread(bytes, 1, ROOM, saved)});
    (void)fclose(saved);
    dynemb_trainer_free(trainer);
    dynemb_options_free(job_options);
    dynemb_sequence_free(job_sequence);
    job_sequence = NULL;
}
END_TEST

/* A cap on file size stops the save half way, as a full disk would. The fixture checks that no
 * temporary file is left. */
START_TEST(an_interrupted_save_leaves_the_old_file) {
    dynemb_model *model = tiny_model(0, TINY);
    model_file file = file_of(model);
    save_bytes("model", "old", 3);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)file.size / 2, (rlim_t)file.size / 2});
        _exit(dynemb_model_save(model, "model"));
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(WEXITSTATUS(status), DYNEMB_FILE_ERROR);
    ck_assert_str_eq(contents("model", NULL), "old");
    assert_fails(dynemb_model_save(model, "/dev/full"), DYNEMB_FILE_ERROR, "No space");
    free(file.bytes);
    dynemb_model_free(model);
}
END_TEST

START_TEST(a_checkpoint_and_a_model_are_told_apart) {
    dynemb_sequence *sequence = network_planted(TINY);
    dynemb_options *options = tiny_options(0, "");
    dynemb_trainer *trainer = NULL;
    dynemb_model *model = NULL;
    assert_ok(dynemb_trainer_create(sequence, options, &trainer));
    assert_ok(dynemb_trainer_save(trainer, "checkpoint"));
    assert_fails(dynemb_model_load("checkpoint", &model), DYNEMB_BAD_MODEL, "is a checkpoint");
    assert_ok(dynemb_trainer_model(trainer, &model));
    assert_ok(dynemb_model_save(model, "model"));
    assert_fails(dynemb_trainer_resume(trainer, "model"), DYNEMB_BAD_MODEL, "is a model");
    assert_fails(dynemb_trainer_resume(trainer, "absent"), DYNEMB_FILE_ERROR, "absent");
    assert_fails(dynemb_model_load(".", &model), DYNEMB_FILE_ERROR, "directory");
    assert_fails(dynemb_model_load("/dev/zero", &model), DYNEMB_BAD_MODEL, "not a model");
    dynemb_model_free(model);
    dynemb_trainer_free(trainer);
    dynemb_options_free(options);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, truncations_and_flipped_bits_are_refused, 0, MODELS);
    tcase_add_test(tests, a_newer_format_is_named);
    tcase_add_loop_test(tests, inconsistent_models_are_refused_or_harmless, 0, MODELS);
    tcase_add_loop_test(tests, inconsistent_checkpoints_are_refused_or_harmless, 0, MODELS);
    tcase_add_test(tests, an_interrupted_save_leaves_the_old_file);
    tcase_add_test(tests, a_checkpoint_and_a_model_are_told_apart);
}
