/* Dates, and times on the machine's local clock. Any thread may call these. */
#pragma once

#include <time.h>

#include "common/params/types.h"

enum { DAY_MINUTES = 24 * 60, DAY_SECONDS = 60 * DAY_MINUTES, YEAR_MIN = 1900, YEAR_MAX = 2199 };

#define TIME_NEVER ((time_t)INT64_MAX)

/* Follows a change of the machine's time zone within a minute. */
struct tm local_time(time_t time);

/* Days since the 1st of January 1970. Months count from 1. */
int64_t day_number(int year, int month, int day);

static inline int64_t day_number_of(const struct tm *date)
{
    return day_number(date->tm_year + 1900, date->tm_mon + 1, date->tm_mday);
}

int days_in_month(int year, int month);

/* Returns a new string such as "2027-03-28T02:30", or a null for TIME_NEVER. */
json_t *local_time_json(time_t time);

/* time_t: "2027-03-28T02:30", a date alone, or today's "18:00". A time that comes twice when the
 * clocks go back means the first, unless it ends in "Z" or an offset such as "+01:00". One that is
 * skipped when they go forward means the moment at which they do. */
extern const struct param_type time_type;
