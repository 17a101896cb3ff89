/* Named zones against the C library, which reads the same files for the process's own zone. */
#include "base/integers.h"
#include "table/tables.h"
#include "text/time_zone.h"

#include <time.h>

/* NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread. */

/* A zone with one change, at the time 1000, and a rule for what follows. */
static void save_zone(const char *name, int32_t later_offset, const char *rule) {
    uint8_t header[44] = "TZif3";
    uint8_t block[] = {0, 0, 0, 0, 0, 0, 3, 0xe8, 1, 0, 0, 0, 60, 0, 0, 0, 0, 0, 0, 0, 0, 'X', 0};
    for (int32_t i = 0; i < 4; i++) {
        block[15 + i] = (uint8_t)((uint32_t)later_offset >> (24 - 8 * i));
    }
    FILE *file = fopen(name, "wb");
    (void)fwrite(header, sizeof header, 1, file);
    header[35] = 1;
    header[39] = header[43] = 2;
    (void)fwrite(header, sizeof header, 1, file);
    (void)fwrite(block, sizeof block, 1, file);
    ck_assert(fprintf(file, "\n%s\n", rule) > 0 && fclose(file) == 0);
    ck_assert_int_eq(setenv("TZDIR", ".", 1), 0);
}

static const struct {
    int32_t offset;
    const char *rule;
} zones[] = {{0, "GMT0BST,M3.5.0/1,M10.5.0"},
             {-18000, "EST5EDT,M3.2.0,M11.1.0"},
             {39600, "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0"},
             {-7200, "<-02>2<-01>,M3.5.0/-1,M10.5.0/0"},
             {19800, "IST-5:30"}};

START_TEST(offsets_are_those_of_localtime) {
    save_zone("zone", zones[_i].offset, zones[_i].rule);
    ck_assert_int_eq(setenv("TZ", zones[_i].rule, 1), 0);
    tzset();
    memory_pool pool = {0};
    time_zone zone;
    assert_ok(time_zone_open(&zone, "zone", &pool));
    ck_assert_int_eq(time_zone_offset(&zone, 999), 60);
    int32_t wrong = 0;
    for (time_t time = 1700000000 / 1800 * 1800; time < 1800000000; time += 1800) {
        struct tm parts;
        wrong += time_zone_offset(&zone, (double)time) != localtime_r(&time, &parts)->tm_gmtoff;
    }
    ck_assert_int_eq(wrong, 0);
    pool_release(&pool);
}
END_TEST

START_TEST(a_file_that_is_cut_or_elsewhere_is_no_zone) {
    memory_pool pool = {0};
    time_zone zone;
    save_zone("zone", 0, "GMT0");
    assert_fails(time_zone_open(&zone, "./zone", &pool), DYNEMB_BAD_DATA, "tzdata");
    for (off_t size = 111; size >= 0; size--) {
        ck_assert_int_eq(truncate("zone", size), 0);
        assert_fails(time_zone_open(&zone, "zone", &pool), DYNEMB_BAD_DATA, "tzdata");
    }
    assert_ok(time_zone_open(&zone, "Etc/UTC", &pool));
    pool_release(&pool);
}
END_TEST

/* NOLINTEND(concurrency-mt-unsafe) */

void add_tests(TCase *tests) {
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, offsets_are_those_of_localtime, 0, COUNT_OF(zones));
    tcase_add_test(tests, a_file_that_is_cut_or_elsewhere_is_no_zone);
}
