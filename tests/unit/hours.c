/* Opening hours, in a zone that has summer time. */
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/stream/hours.h"
#include "tests/unit/unit.h"

static const struct param param = { "hours", &hours_type, .help = "" };

static struct hours parse(const char *text)
{
    struct hours hours = { 0 };
    struct error err;
    if (hours_type.parse(&param, text, &hours, &err) < 0)
        fail_msg("%s: %s", text, err.text);
    return hours;
}

static bool is_open(const char *text, const char *utc)
{
    struct hours hours = parse(text);
    struct tm time = { 0 };
    assert_non_null(strptime(utc, "%F %R", &time));
    bool open = hours_include(&hours, timegm(&time));
    hours_type.finish(&hours);
    return open;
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

static void assert_refused(const char *text, const char *part)
{
    struct hours hours = { 0 };
    struct error err;
    int r = hours_type.parse(&param, text, &hours, &err);
    hours_type.finish(&hours);
    if (r != -EINVAL || !strstr(err.text, part))
        fail_msg("%s: %s", text, r < 0 ? err.text : "accepted");
}

static void mistakes(UNUSED void **state)
{
    static const char *const cases[][2] = {
        { "", "days and times" },
        { "Mon", "\"Mon\" needs times" },
        { "9", "\"9\"" },
        { "9-25", "\"9-25\"" },
        { "9:60-10", "\"9:60-10\"" },
        { "9am-5pm", "\"9am-5pm\"" },
        { "Mon- 9-5", "range of weekdays" },
        { "9-17 Sat", "\"Sat\" needs times" },
        { "24:00-1", "\"24:00-1\"" },
        { "0900-1700", "\"0900-1700\"" },
        { "2000-2100", "\"2000-2100\"" },
        { "Tu-Su 10:00-18:00; Dez 24 off", "\"Dez\"" },
        { "Tu-Su 10:00-18:00; Dec 24 of", "\"of\"" },
        { "Tu-Su 10:00-18:00; Dec 32 off", "\"Dec 32\"" },
        { "Tu-Su 10:00-18:00; Dec 0 off", "\"Dec 0\"" },
        { "Tu-Xy 10:00-18:00", "\"Tu-Xy\"" },
        { "Feb 30 off", "\"Feb 30\"" },
        { "2027 Feb 29 off", "\"2027 Feb 29\"" },
        { "2100 Feb 29 off", "\"2100 Feb 29\"" },
        { "2027-13-01 off", "\"2027-13-01\"" },
        { "Dec 26-24 off", "\"Dec 26-24\" ends before" },
        { "2028 Jan 01-2027 Jan 01 off", "ends before" },
        { "Dec 24-2028 Jan 02 off", "year only at its end" },
        { "24 Dec off", "\"24\"" },
        { "Mar 05 2027 off", "\"Mar 05\" needs" },
        { "24.12. off", "\"24.12.\"" },
        { "Dec 1,10-14", "days or times" },
        { "Dec 24, Mo off", "\"Dec 24\" needs" },
        { "Mo-Fr 9-17; PH off", "\"PH\" needs a list" },
        { "Su[6] off", "\"Su[6\"" },
        { "easter-Jun 01 off", "\"easter-Jun\"" },
        { "sunrise-sunset", "\"sunrise-sunset\"" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static time_t local_moment(const char *text)
{
    time_t time;
    struct error err;
    assert_int_equal(time_type.parse(&param, text, &time, &err), 0);
    return time;
}

/* `expected` is the state at `from`, and then as many of the changes after it as it lists. */
static void assert_changes(const char *text, const char *from, const char *expected)
{
    struct hours hours = parse(text);
    time_t time = local_moment(from);
    char found[512] = "";
    text_append(found, sizeof found, hours_include(&hours, time) ? "open" : "closed");
    while (time != TIME_NEVER && strlen(found) < strlen(expected)) {
        time = hours_next_change(&hours, time);
        json_t *change = local_time_json(time);
        text_append(found, sizeof found, " %s",
                    json_is_null(change) ? "never" : json_string_value(change));
        json_decref(change);
    }
    hours_type.finish(&hours);
    assert_string_equal(found, expected);
}

static void weekly_rules_add_up(UNUSED void **state)
{
    const char *friday = "closed 2026-01-09T09:00 2026-01-09T12:00 2026-01-09T18:00";
    assert_changes("Mon-Fri 9-12; Fri 18-22", "2026-01-09", friday);
    assert_changes("Mon-Fri 9-12; Fri 18-22; Dec 25 off", "2026-01-09", friday);
    assert_changes("Thu; Fri; 9-12; 18-22", "2026-01-09", friday);
    assert_changes("Fri[9-12][18-22]", "2026-01-09", friday);
    assert_changes("Mo-Fr 09:00-12:00, Fr 18:00-22:00", "2026-01-09", friday);
    assert_changes("Mo-Fr 09:00-12:00; Fr 18:00-22:00", "2026-01-09", "closed 2026-01-09T18:00");
}

static void dates_and_exceptions(UNUSED void **state)
{
    const char *museum = "Tu-Su 10:00-18:00; Dec 24-26 off; 2027 Mar 05 18:00-23:00";
    assert_changes(museum, "2026-12-23T12:00", "open 2026-12-23T18:00 2026-12-27T10:00");
    assert_changes(museum, "2027-03-05T12:00",
                   "closed 2027-03-05T18:00 2027-03-05T23:00 2027-03-06T10:00");
    assert_changes(museum, "2028-03-05T12:00", "open 2028-03-05T18:00");
    assert_changes("[\"10-18\",\"Dec 24: 10-14\"]", "2026-12-24T12:00", "open 2026-12-24T14:00");
    assert_changes("Jul-Aug Sa,Su 10-18", "2027-01-01", "closed 2027-07-03T10:00");
    assert_changes("Dec 24,31 off", "2026-12-24", "closed 2026-12-25T00:00 2026-12-31T00:00");
    assert_changes("2027-03-05-2027-03-07", "2026-01-01",
                   "closed 2027-03-05T00:00 2027-03-08T00:00 never");
    assert_changes("2027 Mar 05,Apr 02", "2027-03-06",
                   "closed 2027-04-02T00:00 2027-04-03T00:00 never");
    assert_changes(
        "2028-2029 May", "2027-01-01",
        "closed 2028-05-01T00:00 2028-06-01T00:00 2029-05-01T00:00 2029-06-01T00:00 never");
    assert_changes("2099 Jan 01+", "2027-01-01", "closed 2099-01-01T00:00");
    assert_changes("Su[1],Mo[-1] 10-12", "2027-02-01",
                   "closed 2027-02-07T10:00 2027-02-07T12:00 2027-02-22T10:00");
    assert_changes("Mon 9-18; Sat 9-14; 12-13 off", "2026-01-05T10:00",
                   "open 2026-01-05T12:00 2026-01-05T13:00 2026-01-05T18:00");
    assert_changes("Tu\u2013Su\u00a010:00\u201418:00", "2027-03-01", "closed 2027-03-02T10:00");
    assert_changes("24/7", "2027-01-01", "open never");
    assert_changes("off", "2027-01-01", "closed never");
}

static void easter(UNUSED void **state)
{
    assert_changes("easter", "2027-01-01",
                   "closed 2027-03-28T00:00 2027-03-29T00:00 2028-04-16T00:00");
    assert_changes("easter -2 days-easter +1 day off", "2038-01-01",
                   "open 2038-04-23T00:00 2038-04-27T00:00");
}

static void an_evening_belongs_to_its_first_day(UNUSED void **state)
{
    assert_changes("Fr 20:00-02:00; Sa 10:00-18:00", "2026-01-09T23:00",
                   "open 2026-01-10T02:00 2026-01-10T10:00");
    assert_changes("20:00-02:00; Dec 24 off", "2026-12-23T23:00",
                   "open 2026-12-24T00:00 2026-12-25T20:00");
    assert_changes("24/7; Fr 22:00-06:00 off", "2026-01-09",
                   "open 2026-01-09T22:00 2026-01-10T06:00");
}

static void new_year(UNUSED void **state)
{
    assert_changes("Jan 01 off; Dec 31 20:00-02:00", "2026-06-01",
                   "closed 2026-12-31T20:00 2027-01-01T02:00 2027-12-31T20:00");
    assert_changes("Dec 24-Jan 02 off", "2026-12-01", "open 2026-12-24T00:00 2027-01-03T00:00");
    assert_changes("2026 Dec 30-Jan 02", "2026-01-01",
                   "closed 2026-12-30T00:00 2027-01-03T00:00 never");
    assert_changes("Nov-Feb off", "2027-01-15", "closed 2027-03-01T00:00 2027-11-01T00:00");
}

static void leap_day(UNUSED void **state)
{
    assert_changes("Feb 29 22:00-01:00", "2027-01-01",
                   "closed 2028-02-29T22:00 2028-03-01T01:00 2032-02-29T22:00");
    assert_changes("Feb 29", "2096-03-01", "closed 2104-02-29T00:00");
    assert_changes("Feb 28 22:00-01:00", "2028-02-28T23:00", "open 2028-02-29T01:00");
    assert_changes("Feb Tu[-1]", "2028-01-01", "closed 2028-02-29T00:00");
}

static void changes_on_the_nights_when_the_clocks_move(UNUSED void **state)
{
    assert_changes("02:30-09:00", "2027-03-28T01:00", "closed 2027-03-28T03:00 2027-03-28T09:00");
    assert_changes("02:10-02:50", "2027-03-28T01:00", "closed 2027-03-29T02:10");
    assert_changes("20:00-02:30", "2027-10-31T01:00",
                   "open 2027-10-31T02:30 2027-10-31T02:00 2027-10-31T02:30 2027-10-31T20:00");
    assert_int_equal(local_moment("2027-03-28T02:30"), local_moment("2027-03-28T01:00Z"));
    assert_int_equal(local_moment("2027-10-31 02:30"), local_moment("2027-10-31T00:30:00Z"));
    assert_int_equal(local_moment("2027-10-31T02:30+01:00"), local_moment("2027-10-31T01:30Z"));
}

int main(void)
{
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(days_and_times),
        cmocka_unit_test(past_midnight),
        cmocka_unit_test(summer_time),
        cmocka_unit_test(mistakes),
        cmocka_unit_test(weekly_rules_add_up),
        cmocka_unit_test(dates_and_exceptions),
        cmocka_unit_test(easter),
        cmocka_unit_test(an_evening_belongs_to_its_first_day),
        cmocka_unit_test(new_year),
        cmocka_unit_test(leap_day),
        cmocka_unit_test(changes_on_the_nights_when_the_clocks_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
