/* Work in parts gives what one pass does. */
#include "file/bulk.h"
#include "support/testing.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

enum { SIZE = (25 << 20) + 1 }; /* three uneven parts */

static uint8_t original[SIZE], copy[SIZE];

static void fill(void) {
    for (uint32_t i = 0; i < SIZE; i++) {
        original[i] = (uint8_t)(i * 2654435761U >> 24);
    }
}

START_TEST(a_checksum_is_that_of_zlib) {
    ck_assert_uint_eq(bulk_checksum(bulk_checksum(0, "1234", 4), "56789", 5), 0xcbf43926);
    ck_assert_uint_eq(bulk_checksum(7, NULL, 0), 7);
    ck_assert_uint_eq(bulk_checksum(7, original, SIZE), crc32_z(7, original, SIZE));
}
END_TEST

START_TEST(a_read_is_whole_or_moves_nothing) {
    int file = memfd_create("bulk", 0);
    ck_assert(write(file, original, SIZE) == SIZE && lseek(file, 9, SEEK_SET) == 9);
    ck_assert_int_eq(bulk_read(file, copy, SIZE - 8), 0);
    memset(copy, 0, SIZE);
    ck_assert_int_eq(bulk_read(file, copy, SIZE - 9), SIZE - 9);
    ck_assert_int_eq(memcmp(copy, original + 9, SIZE - 9), 0);
    ck_assert_int_eq(lseek(file, 0, SEEK_CUR), SIZE);
    int ends[2];
    ck_assert(pipe(ends) == 0 && write(ends[1], "abc", 3) == 3);
    ck_assert_int_eq(bulk_read(ends[0], copy, 3), 0);
    ck_assert_int_eq(read(ends[0], copy, 4), 3);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, fill, NULL);
    tcase_add_test(tests, a_checksum_is_that_of_zlib);
    tcase_add_test(tests, a_read_is_whole_or_moves_nothing);
}
