/* Made-up trees of control groups, as systemd, Slurm and containers lay them out. */
#include "base/cgroup.h"
#include "support/testing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[] = "/tmp/dynemb-test-XXXXXX";

static void enter_scratch(void) {
    ck_assert(mkdtemp(scratch) != NULL && chdir(scratch) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void) {
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): these tests have one thread */
    ck_assert_int_eq(nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

/* Makes the file's folders too. */
static void put(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "we");
    ck_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

START_TEST(the_least_limit_on_the_way_up_holds_in_version_2) {
    put("cgroup", "0::/jobs/job 7/step\n");
    put("mountinfo", "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n"
                     "2 1 0:2 / two rw shared:9 - cgroup2 cgroup2 rw,nsdelegate\n");
    put("two/jobs/job 7/step/memory.max", "max\n");
    put("two/jobs/job 7/step/cpu.max", "max 100000\n");
    ck_assert_int_eq(cgroup_memory("."), INT64_MAX);
    ck_assert_int_eq(cgroup_cpus("."), INT64_MAX);
    put("two/jobs/job 7/memory.max", "3000\n");
    put("two/jobs/memory.max", "2000\n");
    put("two/jobs/other/memory.max", "1000\n");
    put("two/jobs/job 7/cpu.max", "250000 100000\n");
    put("two/cpu.max", "400000 50000\n");
    ck_assert_int_eq(cgroup_memory("."), 2000);
    ck_assert_int_eq(cgroup_cpus("."), 3);
}
END_TEST

/* The container's mounts start at its own group, whose name has a backslash. */
START_TEST(a_group_inside_a_container_holds_in_version_1) {
    put("cgroup", "5:cpuset:/x\n4:memory:/a\\x2db/inner\n3:cpuacct,cpu:/a\\x2db/inner\n0::/\n");
    put("mountinfo", "2 1 0:2 /a\\134x2db set rw - cgroup cgroup rw,cpuset\n"
                     "3 1 0:3 /a\\134x2db the\\040cpu rw - cgroup cgroup rw,cpuacct,cpu\n"
                     "4 1 0:4 /a\\134x2db memory rw - cgroup cgroup rw,memory\n"
                     "5 1 0:4 /a elsewhere rw - cgroup cgroup rw,memory\n");
    put("elsewhere/memory.limit_in_bytes", "1\n");
    put("memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("memory/inner/memory.limit_in_bytes", "5000\n");
    put("the cpu/inner/cpu.cfs_quota_us", "-1\n");
    put("the cpu/inner/cpu.cfs_period_us", "100000\n");
    put("the cpu/cpu.cfs_quota_us", "200000\n");
    put("the cpu/cpu.cfs_period_us", "100000\n");
    ck_assert_int_eq(cgroup_memory("."), 5000);
    ck_assert_int_eq(cgroup_cpus("."), 2);
    put("memory/memory.stat", "cache 7\nhierarchical_memory_limit 4000\n");
    ck_assert_int_eq(cgroup_memory("."), 4000);
}
END_TEST

START_TEST(missing_or_broken_files_set_no_limit) {
    ck_assert_int_eq(cgroup_memory("absent"), INT64_MAX);
    put("cgroup", "\n:\n0::/\n");
    put("mountinfo", " - cgroup2 \n\n1 2 3 /\\1\n");
    ck_assert_int_eq(cgroup_cpus("."), INT64_MAX);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, enter_scratch, remove_scratch);
    tcase_add_test(tests, the_least_limit_on_the_way_up_holds_in_version_2);
    tcase_add_test(tests, a_group_inside_a_container_holds_in_version_1);
    tcase_add_test(tests, missing_or_broken_files_set_no_limit);
}
