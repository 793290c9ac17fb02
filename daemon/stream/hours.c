/* What opening hours say of a given day and time. */
#include "daemon/stream/hours.h"

#include <string.h>

/* A day, in each of the forms that rules ask about. */
struct day {
    int year, month_and_day, weekday, after_easter;
    unsigned weeks; /* as in a rule */
};

/* The Western date, by the anonymous Gregorian algorithm. */
static int64_t easter_sunday(int year)
{
    int cycle = year % 19, century = year / 100, rest = year % 100;
    int moon_shift = (century - (century + 8) / 25 + 1) / 3;
    int to_full_moon = (19 * cycle + century - century / 4 - moon_shift + 15) % 30;
    int to_sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - to_full_moon - rest % 4) % 7;
    int weeks_back = (cycle + 11 * to_full_moon + 22 * to_sunday) / 451;
    return day_number(year, 3, 22 + to_full_moon + to_sunday - 7 * weeks_back);
}

static struct day day_of(int64_t number)
{
    struct tm date;
    gmtime_r(&(time_t){ number * DAY_SECONDS }, &date);
    int year = date.tm_year + 1900, month = date.tm_mon + 1;
    int from_start = (date.tm_mday - 1) / 7;
    int from_end = (days_in_month(year, month) - date.tm_mday) / 7;
    return (struct day){ year, 100 * month + date.tm_mday, date.tm_wday,
                         (int)(number - easter_sunday(year)),
                         1U << from_start | 1U << (NTH_MAX + from_end) };
}

static bool range_includes(const struct date_range *range, const struct day *day)
{
    int date = range->kind == DATES_EASTER   ? day->after_easter
               : range->kind == DATES_YEARLY ? day->month_and_day
                                             : 10000 * day->year + day->month_and_day;
    return range->first <= range->last ? range->first <= date && date <= range->last
                                       : range->first <= date || date <= range->last;
}

static bool rule_applies(const struct hours *hours, const struct hours_rule *rule,
                         const struct day *day)
{
    if (!(rule->weeks[day->weekday] & day->weeks) || day->year < rule->first_year ||
        day->year > rule->last_year)
        return false;
    const struct date_range *ranges = (const void *)hours->ranges.data;
    for (size_t i = 0; i < rule->range_count; i++)
        if (range_includes(&ranges[rule->first_range + i], day))
            return true;
    return rule->range_count == 0;
}

/* Applies a rule to the minutes that one day has given. `others` are those from another day. */
static void apply(const struct hours_rule *rule, const struct minutes *times, struct minutes *own,
                  struct minutes *others)
{
    if (rule->effect == RULE_REPLACES || rule->effect == RULE_CLOSES_DAYS)
        *own = (struct minutes){ 0 };
    if (rule->effect == RULE_ADDS || rule->effect == RULE_REPLACES) {
        for (int i = 0; i < DAY_WORDS; i++)
            own->words[i] |= times->words[i];
        return;
    }
    for (int i = 0; i < DAY_WORDS; i++) {
        own->words[i] &= ~times->words[i];
        others->words[i] &= ~times->words[i];
    }
}

static size_t rule_count(const struct hours *hours)
{
    return hours->rules.size / sizeof(struct hours_rule);
}

/* An evening that runs past midnight belongs to the day on which it starts, so the two days'
 * minutes are kept apart until the end. */
static struct minutes open_minutes(const struct hours *hours, int64_t number)
{
    const struct hours_rule *rules = (const void *)hours->rules.data;
    struct day yesterday = day_of(number - 1), today = day_of(number);
    struct minutes overnight = { 0 }, open = { 0 };
    for (size_t i = 0; i < rule_count(hours); i++) {
        if (rule_applies(hours, &rules[i], &yesterday))
            apply(&rules[i], &rules[i].next_day, &overnight, &open);
        if (rule_applies(hours, &rules[i], &today))
            apply(&rules[i], &rules[i].same_day, &open, &overnight);
    }
    for (int i = 0; i < DAY_WORDS; i++)
        open.words[i] |= overnight.words[i];
    return open;
}

static bool minutes_include(const struct minutes *minutes, const struct tm *local)
{
    int minute = 60 * local->tm_hour + local->tm_min;
    return minutes->words[minute / 64] >> minute % 64 & 1;
}

static int count_minutes(const struct minutes *minutes)
{
    int count = 0;
    for (int i = 0; i < DAY_WORDS; i++)
        count += __builtin_popcountll(minutes->words[i]);
    return count;
}

bool hours_include(const struct hours *hours, time_t time)
{
    if (rule_count(hours) == 0)
        return true;
    struct tm local = local_time(time);
    struct minutes open = open_minutes(hours, day_number_of(&local));
    return minutes_include(&open, &local);
}

static bool bytes_equal(const struct bytes *a, const struct bytes *b)
{
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

bool hours_equal(const struct hours *a, const struct hours *b)
{
    return bytes_equal(&a->rules, &b->rules) && bytes_equal(&a->ranges, &b->ranges);
}

/* Returns the first moment of a local day that is after `after` and not as `open`, or TIME_NEVER.
 * It walks through real minutes, since the clock may skip some of the day's or show them twice. */
static time_t change_within(const struct minutes *minutes, int64_t day, time_t after, bool open)
{
    enum { SHIFT_MAX = 3 * 3600 };
    time_t midnight = day * DAY_SECONDS - local_time(day * DAY_SECONDS).tm_gmtoff;
    time_t time = MAX(after, midnight - SHIFT_MAX);
    for (time += 60 - local_time(time).tm_sec; time < midnight + DAY_SECONDS + SHIFT_MAX;
         time += 60) {
        struct tm local = local_time(time);
        if (day_number_of(&local) == day && minutes_include(minutes, &local) != open)
            return time;
    }
    return TIME_NEVER;
}

time_t hours_next_change(const struct hours *hours, time_t time)
{
    enum { DAYS_MAX = 200 * 366, RULE_TESTS_MAX = 8 * 1000 * 1000 };
    if (rule_count(hours) == 0)
        return TIME_NEVER;
    bool open = hours_include(hours, time);
    struct tm local = local_time(time);
    size_t tests_a_day = rule_count(hours) + hours->ranges.size / sizeof(struct date_range);
    int64_t day = day_number_of(&local);
    int64_t end = day + (int64_t)MIN(DAYS_MAX, RULE_TESTS_MAX / tests_a_day);
    time_t change = TIME_NEVER;
    for (; day < end && change == TIME_NEVER; day++) {
        struct minutes minutes = open_minutes(hours, day);
        if (count_minutes(&minutes) != (open ? DAY_MINUTES : 0))
            change = change_within(&minutes, day, time, open);
    }
    return change;
}
