/* Opening hours: rules that say at which times of which days something is open. They are in local
 * time, and so follow daylight saving. hours_syntax.c reads them from text. */
#pragma once

#include "common/bytes.h"
#include "common/params/types.h"
#include "daemon/base/local_time.h"

enum { DAY_WORDS = DIVIDE_UP(DAY_MINUTES, 64) };

/* A bit for each minute of a day. */
struct minutes {
    uint64_t words[DAY_WORDS];
};

/* Both ends are included. */
struct date_range {
    enum {
        DATES_ONCE,   /* as 20270305 */
        DATES_YEARLY, /* as 1224; if `last` is the smaller, it is in the next year */
        DATES_EASTER, /* days after Easter Sunday */
    } kind;
    int first, last;
};

/* Which of a month's Sundays, say: bit 0 is the first, and bit NTH_MAX is the last. */
enum { NTH_MAX = 5, EVERY_WEEK = (1 << NTH_MAX) - 1 };

/* It has no padding, so that it can be compared as bytes. */
struct hours_rule {
    int first_year, last_year;
    size_t first_range, range_count; /* in the hours' `ranges`; none means any date */
    unsigned weeks[7];               /* for each weekday, from Sunday */
    enum {
        RULE_ADDS,
        RULE_REPLACES, /* the times that earlier rules gave its days */
        RULE_CLOSES_TIMES,
        RULE_CLOSES_DAYS,
    } effect;
    struct minutes same_day, next_day;
};

/* All zeros is always open. */
struct hours {
    struct bytes rules;  /* struct hours_rule; a later one prevails */
    struct bytes ranges; /* struct date_range */
};

/* struct hours: "Tu-Su 10:00-18:00; Dec 24-26 off", or a list of such strings. */
extern const struct param_type hours_type;

bool hours_include(const struct hours *hours, time_t time);

/* The first moment after `time` at which hours_include() differs, or TIME_NEVER. It looks 200 years
 * ahead, or for hours with thousands of rules at least one. */
time_t hours_next_change(const struct hours *hours, time_t time);

/* Whether they were read from the same rules. */
bool hours_equal(const struct hours *a, const struct hours *b);

static inline size_t hours_memory_bytes(const struct hours *hours)
{
    return hours->rules.capacity + hours->ranges.capacity;
}

/* An operator's order to be open or closed, whatever the hours say. All zeros is no order. */
struct hours_override {
    time_t until;
    bool open;
};

static inline bool hours_say_open(const struct hours *hours, struct hours_override override,
                                  time_t time)
{
    return time < override.until ? override.open : hours_include(hours, time);
}
