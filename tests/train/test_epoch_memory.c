/* An epoch allocates nothing. This program has its own copy of the allocator, which counts. */
#include "train/small_fit.h"

static int64_t allocations;

#define calloc(count, size) (allocations++, calloc(count, size))
#define realloc(array, size) (allocations++, realloc(array, size))
#include "base/memory.c" // NOLINT(bugprone-suspicious-include)

START_TEST(only_the_first_step_of_a_stage_allocates) {
    dynemb_sequence *sequence = small_network();
    dynemb_trainer *trainer =
        small_trainer(sequence, _i, _i == 0 ? "threads=2 max_epochs=12" : "threads=2");
    for (int32_t epoch = 0; epoch < 6; epoch++) { /* with a look at the held-back links */
        allocations = 0;
        assert_ok(dynemb_trainer_step(trainer, NULL, NULL));
        ck_assert_int_eq(allocations > 0, epoch == 0);
    }
    dynemb_trainer_free(trainer);
    dynemb_sequence_free(sequence);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, only_the_first_step_of_a_stage_allocates, 0, SMALL_FITS);
}
