#include "base/integers.h"
#include "store/safetensors.h"
#include "support/repair_checksum.h"
#include "support/testing.h"

#include <stdlib.h>

typedef struct {
    _Alignas(8) uint8_t bytes[1024];
    int64_t size;
} file_image;

static const uint8_t letters[] = {'a', 'b', 'c'};
static const float floats[] = {1, 2, 3};
static const int64_t table[] = {1, -2, 3, INT64_MIN};
static const char note[] = "a, b: {c}";

static dynemb_status append(void *context, const void *bytes, int64_t size) {
    file_image *file = context;
    memcpy(file->bytes + file->size, bytes, (size_t)size);
    file->size += size;
    return DYNEMB_OK;
}

/* In the order given, the tensors would not be aligned. */
static file_image sample_file(void) {
    archive store = {0};
    archive_put(&store, "letters", TENSOR_U8, 3, 1, letters);
    archive_put(&store, "floats", TENSOR_F32, 1, 3, floats);
    archive_put(&store, "table", TENSOR_I64, 2, 2, table);
    archive_put(&store, "empty", TENSOR_F64, 5, 0, NULL);
    archive_put_text(&store, "note", note);
    file_image file = {0};
    int64_t size = 0;
    assert_ok(safetensors_size(&store, &size));
    assert_ok(safetensors_write(&store, append, &file));
    ck_assert_int_eq(size, file.size);
    archive_release(&store);
    return file;
}

/* From a copy of the exact size, so that a sanitizer sees any read past the end. */
static dynemb_status read_status(const file_image *file, int64_t size) {
    archive store = {0};
    uint8_t *copy = malloc((size_t)max64(size, 1));
    ck_assert_ptr_nonnull(copy);
    dynemb_status status =
        safetensors_read(&store, source_of_memory(memcpy(copy, file->bytes, (size_t)size), size));
    archive_release(&store);
    free(copy);
    return status;
}

/* The sample with a piece of its header replaced, and a valid checksum. */
static file_image edited_file(const char *before, const char *after) {
    file_image sample = sample_file();
    const uint8_t *found = memmem(sample.bytes, (size_t)sample.size, before, strlen(before));
    ck_assert_msg(found != NULL, "no %s in the header", before);
    int64_t rest = found - sample.bytes + (int64_t)strlen(before);
    file_image file = {0};
    append(&file, sample.bytes, found - sample.bytes);
    append(&file, after, (int64_t)strlen(after));
    append(&file, sample.bytes + rest, sample.size - rest);
    int64_t length = 0;
    memcpy(&length, file.bytes, sizeof length);
    length += file.size - sample.size;
    memcpy(file.bytes, &length, sizeof length);
    repair_checksum(file.bytes, (size_t)file.size);
    return file;
}

START_TEST(bytes_follow_the_documented_layout) {
    static const char header[] =
        "\",\"dynemb.format\":\"2\",\"note\":\"a, b: {c}\"},"
        "\"table\":{\"dtype\":\"I64\",\"shape\":[2,2],\"data_offsets\":[0,32]},"
        "\"empty\":{\"dtype\":\"F64\",\"shape\":[5,0],\"data_offsets\":[32,32]},"
        "\"floats\":{\"dtype\":\"F32\",\"shape\":[1,3],\"data_offsets\":[32,44]},"
        "\"letters\":{\"dtype\":\"U8\",\"shape\":[3],\"data_offsets\":[44,47]}}";
    file_image file = sample_file();
    file_image repaired = file;
    repair_checksum(repaired.bytes, (size_t)file.size);
    ck_assert_mem_eq(file.bytes, repaired.bytes, sizeof file.bytes);
    ck_assert_mem_eq(file.bytes + 49, header, sizeof header - 1);
    ck_assert_int_eq((file.size - 47) % 8, 0);
    ck_assert_mem_eq(file.bytes + file.size - 47, table, sizeof table);
}
END_TEST

START_TEST(reads_back_from_any_address) {
    file_image file = sample_file();
    memmove(file.bytes + _i, file.bytes, (size_t)file.size);
    archive store = {0};
    assert_ok(safetensors_read(&store, source_of_memory(file.bytes + _i, file.size)));
    const int64_t *read = archive_get(&store, "table", TENSOR_I64, &(int64_t){2}, 2);
    ck_assert_uint_eq((uintptr_t)read % 8, 0);
    ck_assert_mem_eq(read, table, sizeof table);
    ck_assert_mem_eq(archive_get(&store, "floats", TENSOR_F32, &(int64_t){1}, 3), floats, 12);
    ck_assert_mem_eq(archive_get(&store, "letters", TENSOR_U8, &(int64_t){3}, 1), letters, 3);
    ck_assert_ptr_nonnull(archive_get(&store, "empty", TENSOR_F64, &(int64_t){5}, 0));
    ck_assert_str_eq(archive_get_text(&store, "note"), note);
    ck_assert_int_eq(store.text_count, 1);
    archive_release(&store);
}
END_TEST

START_TEST(every_wrong_length_is_refused) {
    file_image file = sample_file();
    for (int64_t size = 0; size < file.size; size++) {
        assert_fails(read_status(&file, size), DYNEMB_BAD_MODEL, "cut short");
    }
    assert_fails(read_status(&file, file.size + 2), DYNEMB_BAD_MODEL, "2 bytes follow");
}
END_TEST

START_TEST(every_flipped_bit_is_refused) {
    file_image file = sample_file();
    for (int64_t bit = 0; bit < 8 * file.size; bit++) {
        file_image flipped = file;
        flipped.bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        bool is_data = bit / 8 >= file.size - 47;
        assert_fails(read_status(&flipped, file.size), DYNEMB_BAD_MODEL,
                     is_data ? "checksum" : "model");
    }
}
END_TEST

static const struct {
    const char *before, *after, *message;
} edits[] = {
    {"format\":\"2", "format\":\"3", "format 3, from a newer release"},
    {"format\":\"2", "format\":\"0", "no format version"},
    {"__metadata__", "__something_", "another program"},
    {"\"note\":", "\"note\":\"\",\"note\":", "'note' twice"},
    {"a, b", "a\\nb", "'note'"},
    {"47]}}", "47]}}}", "'header'"},
    {"[2,2]", "[72057594037927936,72057594037927936]", "'table'"},
    {"\"note\":", "\"count\":3,\"note\":", "'count'"},
    {"\"floats\"", "\"table\"", "'table' twice"},
    {"I64", "F16", "'table'"},
    {"[2,2]", "[2,3]", "'table'"},
    {"[2,2]", "[-2,-2]", "'table'"},
    {"[2,2]", "[2,2,1]", "'table'"},
    {"[2,2]", "[4611686018427387905,4]", "'table'"},
    {"[32,44]", "[28,40]", "'floats'"},
    {"\"F32\",\"shape\":[1,3],\"data_offsets\":[32,44]},\"letters\":{\"dtype\":\"U8\",\"shape\":[3]"
     ",\"data_offsets\":[44",
     "\"U8\",\"shape\":[3],\"data_offsets\":[32,35]},\"odd\":{\"dtype\":\"F32\",\"shape\":[3]"
     ",\"data_offsets\":[35",
     "'odd'"},
};

START_TEST(a_sound_checksum_does_not_excuse_a_bad_header) {
    file_image file = edited_file(edits[_i].before, edits[_i].after);
    assert_fails(read_status(&file, file.size), DYNEMB_BAD_MODEL, edits[_i].message);
}
END_TEST

START_TEST(text_is_not_a_model) {
    file_image file = {"source,target\n1,2\n", 18};
    assert_fails(read_status(&file, file.size), DYNEMB_BAD_MODEL, "not a model");
}
END_TEST

START_TEST(a_repeated_name_is_never_written) {
    archive store = {0};
    file_image file = {0};
    archive_put(&store, "letters", TENSOR_U8, 3, 1, letters);
    archive_put(&store, "letters", TENSOR_U8, 2, 1, letters);
    assert_fails(safetensors_write(&store, append, &file), DYNEMB_BAD_ARGUMENT, "twice");
    archive_release(&store);
}
END_TEST

START_TEST(what_could_not_be_read_is_never_written) {
    archive store = {0};
    file_image file = {0};
    archive_put_text(&store, "note", "two\nlines");
    assert_fails(safetensors_write(&store, append, &file), DYNEMB_BAD_ARGUMENT, "escape");
    archive_release(&store);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, bytes_follow_the_documented_layout);
    tcase_add_loop_test(tests, reads_back_from_any_address, 0, 5);
    tcase_add_test(tests, every_wrong_length_is_refused);
    tcase_add_test(tests, every_flipped_bit_is_refused);
    tcase_add_loop_test(tests, a_sound_checksum_does_not_excuse_a_bad_header, 0, COUNT_OF(edits));
    tcase_add_test(tests, text_is_not_a_model);
    tcase_add_test(tests, a_repeated_name_is_never_written);
    tcase_add_test(tests, what_could_not_be_read_is_never_written);
}
