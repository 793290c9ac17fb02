#include "daemon/base/local_time.h"

#include <pthread.h>
#include <string.h>

struct tm local_time(time_t time)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static time_t loaded_minute;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    struct tm local;
    pthread_mutex_lock(&lock);
    if (now.tv_sec / 60 != loaded_minute)
        tzset();
    loaded_minute = now.tv_sec / 60;
    localtime_r(&time, &local);
    pthread_mutex_unlock(&lock);
    return local;
}

/* With years that begin in March, a leap day comes last, and months average 153 / 5 days. */
int64_t day_number(int year, int month, int day)
{
    enum { DAYS_BEFORE_1970 = 719468 };
    int64_t years = year - (month < 3), months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day - 1 -
           DAYS_BEFORE_1970;
}

int days_in_month(int year, int month)
{
    return (int)(day_number(year + month / 12, month % 12 + 1, 1) - day_number(year, month, 1));
}

json_t *local_time_json(time_t time)
{
    if (time == TIME_NEVER)
        return json_null();
    char text[32];
    struct tm local = local_time(time);
    strftime(text, sizeof text, "%FT%R", &local);
    return json_string(text);
}

/* `reading` is what the local clock shows, in seconds since it showed 1970. */
static time_t moment_of_reading(time_t reading)
{
    long before = local_time(reading - DAY_SECONDS).tm_gmtoff;
    long after = local_time(reading + DAY_SECONDS).tm_gmtoff;
    if (local_time(reading - before).tm_gmtoff == before)
        return reading - before;
    time_t moment = reading - after;
    while (moment < reading - before && local_time(moment).tm_gmtoff != after)
        moment++;
    return moment;
}

/* Advances `*text` only if it matches. */
static bool scan_format(const char **text, const char *format, struct tm *fields)
{
    struct tm scanned = *fields;
    const char *rest = strptime(*text, format, &scanned);
    if (rest) {
        *text = rest;
        *fields = scanned;
    }
    return rest != NULL;
}

static int parse_time(const struct param *param, const char *text, void *field, struct error *err)
{
    struct tm fields = local_time(time(NULL));
    fields.tm_hour = fields.tm_min = fields.tm_sec = 0;
    const char *rest = text;
    bool has_date = scan_format(&rest, "%F", &fields);
    bool has_time = scan_format(&rest, has_date && *rest == 'T' ? "T%R" : " %R", &fields);
    if (has_time)
        scan_format(&rest, ":%S", &fields);
    bool has_offset = has_time && scan_format(&rest, "%z", &fields);
    int year = fields.tm_year + 1900;
    if (*rest || !(has_date || has_time) || year < 1970 || year > YEAR_MAX ||
        fields.tm_mday > days_in_month(year, fields.tm_mon + 1))
        return param_misfit(param, text, err, "a date and time, as in 2027-03-28T14:30");

    time_t reading = day_number_of(&fields) * DAY_SECONDS +
                     (fields.tm_hour * 60L + fields.tm_min) * 60 + fields.tm_sec;
    *(time_t *)field = has_offset ? reading - fields.tm_gmtoff : moment_of_reading(reading);
    return 0;
}

const struct param_type time_type = { .parse = parse_time, .info = &time_type_info };
