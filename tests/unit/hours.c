/* Opening hours, in a zone that has summer time. */
#include <stdlib.h>

#include "daemon/stream/hours.h"
#include "tests/unit/unit.h"

static const struct param param = { "hours", &hours_type, .help = "" };

static bool is_open(const char *text, const char *utc)
{
    struct hours hours;
    struct error err;
    struct tm time = { 0 };
    assert_int_equal(hours_type.parse(&param, text, &hours, &err), 0);
    assert_non_null(strptime(utc, "%F %R", &time));
    return hours_include(&hours, timegm(&time));
}

/* The 5th of January 2026 is a Monday, and the zone is an hour ahead. */
static void days_and_times(UNUSED void **state)
{
    const char *museum = "Tue-Fri 09:30-12:00 13:00-18:00, saturday,SUN 10-16";
    assert_false(is_open(museum, "2026-01-05 10:00"));
    assert_false(is_open(museum, "2026-01-06 08:29"));
    assert_true(is_open(museum, "2026-01-06 08:30"));
    assert_false(is_open(museum, "2026-01-09 11:00"));
    assert_true(is_open(museum, "2026-01-09 16:59"));
    assert_true(is_open(museum, "2026-01-11 14:59"));
    assert_false(is_open(museum, "2026-01-10 15:00"));
    assert_true(is_open("[\"Fri-Mon 9:00 \u2013 17:00\",\"Wed 0-24\"]", "2026-01-11 12:00"));
}

static void past_midnight(UNUSED void **state)
{
    assert_true(is_open("Sat 20:00-02:00", "2026-01-11 00:59"));
    assert_false(is_open("Sat 20:00-02:00", "2026-01-11 01:00"));
    assert_false(is_open("Sat 20:00-02:00", "2026-01-10 00:30"));
    assert_true(is_open("22:00-06:00", "2026-01-07 03:00"));
}

static void summer_time(UNUSED void **state)
{
    assert_false(is_open("09:00-18:00", "2026-03-28 07:30"));
    assert_true(is_open("09:00-18:00", "2026-03-29 07:30"));
    assert_true(is_open("02:30-09:00", "2026-03-29 01:00")); /* 02:30 never comes */
    assert_true(is_open("20:00-03:00", "2026-10-25 01:59")); /* and here it comes twice */
    assert_false(is_open("20:00-03:00", "2026-10-25 02:00"));
}

static void mistakes(UNUSED void **state)
{
    static const char *const texts[] = { "",         "Mon",     "9",        "9-25",
                                         "9:60-10",  "9am-5pm", "Mo 9-5",   "Mon- 9-5",
                                         "9-17 Sat", "24:00-1", "0900-1700" };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct hours hours;
        struct error err;
        assert_int_equal(hours_type.parse(&param, texts[i], &hours, &err), -EINVAL);
    }
}

int main(void)
{
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(days_and_times),
        cmocka_unit_test(past_midnight),
        cmocka_unit_test(summer_time),
        cmocka_unit_test(mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
