#include "forecast/level.h"
#include "support/testing.h"

enum { DAY = 86400, WEEKDAY = 500, WEEKEND = 30 };

static network_level level;
static timeline line;

static void set_up(void) {
    memset(&level, 0, sizeof level);
    line = timeline_begin(ROWS_DATED, 0);
    line.origin = line.oldest = 0;
    line.length.ticks = DAY;
}

static void count_links(int64_t day, int32_t links) {
    for (int32_t i = 0; i < links; i++) {
        level_count(&level, day, day > 0);
    }
}

static void count_working_days(int64_t first, int64_t end, int32_t weekend) {
    for (int64_t day = first; day < end; day++) {
        count_links(day, day % 7 < 5 ? WEEKDAY : weekend);
    }
}

static double forecast_at(double day) {
    level_review(&level, &line, (int64_t)day);
    return level_forecast(&level, &line, day * DAY);
}

START_TEST(weekends_are_foreseen_even_if_they_are_empty) {
    int32_t weekend = _i * WEEKEND;
    count_working_days(0, 26, weekend);
    ck_assert_double_eq_tol(forecast_at(26), weekend, 1);
    ck_assert_int_eq(level.cycle, 7);
    count_working_days(26, 28, weekend);
    ck_assert_double_eq_tol(forecast_at(27.5), (WEEKDAY + weekend) / 2.0, 5);
    ck_assert_double_eq_tol(forecast_at(28), WEEKDAY, 5);
}
END_TEST

START_TEST(a_holiday_does_not_carry_over_but_a_lasting_change_does) {
    for (int64_t day = 0; day < 10; day++) {
        count_links(day, 1000);
    }
    count_links(10, 30);
    ck_assert_double_eq_tol(forecast_at(11), 1000, 80);
    count_links(11, 30);
    count_links(12, 30);
    ck_assert_double_eq_tol(forecast_at(13), 30, 3);
}
END_TEST

START_TEST(a_gap_of_any_length_is_passed_over) {
    count_working_days(0, 28, WEEKEND);
    ck_assert_double_eq_tol(forecast_at(7000000), WEEKDAY, 5);
    ck_assert_double_eq_tol(forecast_at(7000005), WEEKEND, 1);
}
END_TEST

START_TEST(a_partial_first_period_is_left_out) {
    line.oldest = 0.9 * DAY;
    count_links(0, 20);
    ck_assert_double_gt(forecast_at(1), 3 * 20);
    count_links(1, 1000);
    ck_assert_double_eq_tol(forecast_at(2), 900, 100);
}
END_TEST

START_TEST(links_of_newcomers_are_not_forecast) {
    for (int32_t i = 0; i < 6000; i++) {
        level_count(&level, i / 1000, i % 4 == 0);
    }
    ck_assert_double_eq_tol(forecast_at(6), 250, 3);
}
END_TEST

START_TEST(old_periods_make_room_and_late_links_count_in_their_own) {
    for (int64_t day = 0; day < 2 * LEVEL_PERIODS + 100; day += 2) {
        count_links(day, 1);
    }
    count_links(200, 4);
    count_links(201, 9);
    count_links(0, 9);
    ck_assert_int_eq(level.count, LEVEL_PERIODS);
    for (int64_t i = 0; i < level.count; i++) {
        ck_assert_int_eq(level.tallies[i].period, 100 + 2 * i);
        ck_assert_int_eq(level.tallies[i].links, i == 50 ? 5 : 1);
    }
}
END_TEST

START_TEST(a_stored_level_is_restored_unless_it_is_out_of_order) {
    static network_level restored;
    count_working_days(0, 28, WEEKEND);
    double forecast = forecast_at(28);
    archive store = {0};
    level_store(&level, &store);
    level_restore(&restored, &store);
    assert_ok(store.status);
    ck_assert_double_eq(level_forecast(&restored, &line, 28 * DAY), forecast);
    level.tallies[3].period = 2;
    level_restore(&restored, &store);
    ck_assert_int_eq(store.status, DYNEMB_BAD_MODEL);
    archive_release(&store);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, weekends_are_foreseen_even_if_they_are_empty, 0, 2);
    tcase_add_test(tests, a_holiday_does_not_carry_over_but_a_lasting_change_does);
    tcase_add_test(tests, a_gap_of_any_length_is_passed_over);
    tcase_add_test(tests, a_partial_first_period_is_left_out);
    tcase_add_test(tests, links_of_newcomers_are_not_forecast);
    tcase_add_test(tests, old_periods_make_room_and_late_links_count_in_their_own);
    tcase_add_test(tests, a_stored_level_is_restored_unless_it_is_out_of_order);
}
