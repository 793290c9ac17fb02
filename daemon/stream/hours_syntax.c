/* Reads opening hours. A rule is [dates] [weekdays] [times] [off], as in OpenStreetMap's
 * opening_hours, where one that follows a ';' replaces what earlier rules said of its days.
 *
 * A "weekly" rule has no dates, and names of three letters or more: "Mon-Fri 9-12 14-18". It always
 * adds to the earlier rules, and any separators may stand between its parts. */
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "daemon/stream/hours.h"

#define SEPARATORS ",; []\"\t\r\n"
#define RULE_ENDS ";\"\n" /* the quotes are those around the strings of a list */
#define EXAMPLE "\"Tu-Su 10:00-18:00; Dec 24-26 off\""

enum { TEXT_MAX = 65536, QUOTE_MAX = 40, LEAP_YEAR = 2000 };

struct parser {
    const char *at;
    struct hours *hours;
    struct hours_rule rule; /* that is being read */
    bool is_weekly;
    struct error *err;
};

/* A part that was not given is 0. */
struct date {
    int year, month, day;
};

/* Words and numbers. Each scanner skips spaces, and advances only if it matches. */

static const char *past_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

static const char *past_separators(const char *text)
{
    return text + strspn(text, SEPARATORS);
}

static bool separators_end_rule(const char *text)
{
    text += strspn(text, ", []\t\r");
    return *text && strchr(RULE_ENDS, *text);
}

static size_t count_letters(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]))
        length++;
    return length;
}

/* Accepts the first `shortest` or more letters of `word`, in either case. */
static bool scan_word(const char **text, const char *word, size_t shortest)
{
    const char *at = past_spaces(*text);
    size_t length = count_letters(at);
    if (length < shortest || strncasecmp(at, word, length) != 0)
        return false;
    *text = at + length;
    return true;
}

static bool scan_literal(const char **text, const char *literal)
{
    const char *at = past_spaces(*text);
    if (!text_starts_with(at, literal))
        return false;
    *text = at + strlen(literal);
    return true;
}

static bool scan_dash(const char **text)
{
    return scan_literal(text, "-");
}

static bool scan_digits(const char **text, size_t fewest, size_t most, int *value)
{
    const char *at = past_spaces(*text);
    size_t digits = strspn(at, "0123456789");
    if (digits < fewest || digits > most)
        return false;
    *value = (int)strtol(at, NULL, 10);
    *text = at + digits;
    return true;
}

static bool scan_weekday(const char **text, int *weekday)
{
    static const char *const names[] = { "sunday",   "monday", "tuesday", "wednesday",
                                         "thursday", "friday", "saturday" };
    for (*weekday = 0; *weekday < 7; ++*weekday)
        if (scan_word(text, names[*weekday], 2))
            return true;
    return false;
}

static bool scan_month(const char **text, int *month)
{
    static const char *const names[] = { "january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december" };
    for (int i = 0; i < 12; i++) {
        if (scan_word(text, names[i], 3)) {
            *month = i + 1;
            return true;
        }
    }
    return false;
}

static bool scan_year(const char **text, int *year)
{
    const char *at = *text;
    int value;
    if (!scan_digits(&at, 4, 4, &value) || value < YEAR_MIN || value > YEAR_MAX)
        return false;
    *text = at;
    *year = value;
    return true;
}

/* Leaves the hour of a time such as "10:00". A day of 0 is given as one that no month has. */
static bool scan_day(const char **text, int *day)
{
    const char *at = *text;
    int value;
    if (!scan_digits(&at, 1, 2, &value) || (at[0] == ':' && isdigit((unsigned char)at[1])))
        return false;
    *text = at;
    *day = value ? value : 99;
    return true;
}

static bool scan_off(const char **text)
{
    return scan_word(text, "off", 3) || scan_word(text, "closed", 6);
}

static bool starts_weekday(const char *text)
{
    return scan_weekday(&text, &(int){ 0 });
}

static bool starts_date(const char *text)
{
    return scan_year(&text, &(int){ 0 }) || scan_month(&text, &(int){ 0 }) ||
           scan_word(&text, "easter", 6);
}

static bool starts_time(const char *text)
{
    return isdigit((unsigned char)*past_spaces(text)) && !starts_date(text);
}

/* Mistakes */

/* Quotes from `start` to the end of the word that the parser has reached. */
static int refuse(const struct parser *parser, const char *start, const char *reason)
{
    start = past_spaces(start);
    const char *end = MAX(parser->at, start + (*start != '\0'));
    end += strcspn(end, SEPARATORS);
    return FAIL(parser->err, -EINVAL, "\"%.*s%s\" %s", (int)MIN(end - start, QUOTE_MAX), start,
                end - start > QUOTE_MAX ? "..." : "", reason);
}

static int refuse_word(struct parser *parser)
{
    const char *word = parser->at = past_spaces(parser->at), *at = word;
    if (scan_word(&at, "PH", 2) || scan_word(&at, "SH", 2))
        return refuse(parser, word, "needs a list of holidays; give their dates, as in " EXAMPLE);
    return refuse(parser, word, "is not a date, a weekday, times or \"off\", as in " EXAMPLE);
}

/* Dates */

/* "Dec", "Dec 24", either after a year, or "2027-12-24". */
static bool scan_date(const char **text, bool may_have_day, struct date *date)
{
    const char *at = *text;
    struct date read = { 0 };
    if (scan_year(&at, &read.year) && *at == '-') {
        if (!scan_dash(&at) || !scan_digits(&at, 2, 2, &read.month) || !scan_dash(&at) ||
            !scan_day(&at, &read.day))
            return false;
    } else if (!scan_month(&at, &read.month)) {
        return false;
    } else if (may_have_day) {
        scan_day(&at, &read.day);
    }
    *text = at;
    *date = read;
    return true;
}

static bool date_exists(struct date date)
{
    return date.month >= 1 && date.month <= 12 &&
           date.day <= days_in_month(date.year ? date.year : LEAP_YEAR, date.month);
}

static int date_code(struct date date, int default_day)
{
    return 10000 * date.year + 100 * date.month + (date.day ? date.day : default_day);
}

static int add_range(struct parser *parser, struct date_range range)
{
    parser->rule.range_count++;
    return bytes_append(&parser->hours->ranges, &range, sizeof range) < 0 ? FAIL_MEMORY(parser->err)
                                                                          : 0;
}

#define ENDS_TOO_SOON "ends before it starts; write a range as in \"Dec 24-Jan 02\""

/* `previous` is the date before it in a list. That supplies a missing year or month. */
static int read_date_range(struct parser *parser, struct date *previous)
{
    const char *start = parser->at;
    struct date first = *previous;
    if (!scan_date(&parser->at, true, &first) && !scan_day(&parser->at, &first.day))
        return refuse(parser, start, "is not a date, as in \"2027 Mar 05\" or \"2027-03-05\"");
    first.year = first.year ? first.year : previous->year;

    struct date last = first;
    if (first.year && scan_literal(&parser->at, "+")) {
        last = (struct date){ YEAR_MAX, 12, 31 };
    } else if (scan_dash(&parser->at)) {
        bool names_month = scan_date(&parser->at, first.day != 0, &last);
        if (!names_month && !(first.day && scan_day(&parser->at, &last.day)))
            return refuse(parser, start, "is not a range of dates, as in \"Dec 24-Jan 02\"");
        if (last.year && !first.year)
            return refuse(parser, start, "has a year only at its end; start it with one too");
        if (first.year && !last.year) {
            last.year = first.year;
            last.year += date_code(last, 31) < date_code(first, 1);
        }
        if ((first.year || !names_month) && date_code(last, 31) < date_code(first, 1))
            return refuse(parser, start, ENDS_TOO_SOON);
    }
    if (!date_exists(first) || !date_exists(last))
        return refuse(parser, start, "names a day that its month does not have");
    *previous = last;
    return add_range(parser, (struct date_range){ first.year ? DATES_ONCE : DATES_YEARLY,
                                                  date_code(first, 1), date_code(last, 31) });
}

/* "easter", "easter +1 day" or "easter -2 days". */
static bool scan_easter(const char **text, int *offset)
{
    if (!scan_word(text, "easter", 6))
        return false;
    const char *at = *text;
    int sign = scan_literal(&at, "+") ? 1 : scan_dash(&at) ? -1 : 0;
    if (sign && scan_digits(&at, 1, 2, offset) && scan_word(&at, "days", 3))
        *text = at;
    else
        sign = 0;
    *offset *= sign;
    return true;
}

static int read_easter_range(struct parser *parser)
{
    const char *start = parser->at;
    int first = 0;
    scan_easter(&parser->at, &first);
    int last = first;
    if ((scan_dash(&parser->at) && !scan_easter(&parser->at, &last)) || last < first)
        return refuse(parser, start, "is not a range, as in \"easter -2 days-easter +1 day\"");
    return add_range(parser, (struct date_range){ DATES_EASTER, first, last });
}

/* "2027" or "2027-2029", unless the year is the start of a date. */
static int read_years(struct parser *parser)
{
    struct hours_rule *rule = &parser->rule;
    const char *start = parser->at, *at = start;
    int first, last;
    if (scan_date(&at, true, &(struct date){ 0 }) || !scan_year(&at, &first))
        return 0;
    last = first;
    if (scan_dash(&at)) {
        parser->at = at;
        if (!scan_year(&at, &last) || last < first || first % 100 == 0 || last % 100 == 0)
            return refuse(parser, start,
                          "is not times, a date or years, as in \"20:00-21:00\", \"2027-03-05\" "
                          "or \"2027-2029\"");
    }
    parser->at = at;
    rule->first_year = first;
    rule->last_year = last;
    return 0;
}

/* After a comma, "31" in "Dec 24,31" is a day. "10-14" there might be days or times. */
static int read_dates(struct parser *parser)
{
    struct date previous = { 0 };
    int r = read_years(parser);
    for (bool more = starts_date(parser->at); r == 0 && more;) {
        const char *at = parser->at;
        r = scan_word(&at, "easter", 6) ? read_easter_range(parser)
                                        : read_date_range(parser, &previous);
        at = parser->at;
        if (r < 0 || !scan_literal(&at, ","))
            break;
        const char *next = at;
        bool is_day = previous.day && scan_day(&at, &(int){ 0 });
        if (is_day && scan_dash(&at))
            return refuse(parser, next,
                          "may be days or times; name the month, or write times as 10:00-14:00");
        more = is_day || starts_date(next);
        parser->at = more ? next : parser->at;
    }
    scan_literal(&parser->at, ":");
    return r;
}

/* Weekdays */

/* "[1]", "[1,3]", "[2-4]" or "[-1]". */
static bool scan_weeks(const char **text, unsigned *weeks)
{
    *weeks = 0;
    scan_literal(text, "[");
    do {
        bool from_end = scan_dash(text);
        int first, last;
        if (!scan_digits(text, 1, 1, &first))
            return false;
        last = first;
        if ((!from_end && scan_dash(text) && !scan_digits(text, 1, 1, &last)) || first < 1 ||
            last < first || last > NTH_MAX)
            return false;
        for (int nth = first; nth <= last; nth++)
            *weeks |= 1U << (nth - 1 + (from_end ? NTH_MAX : 0));
    } while (scan_literal(text, ","));
    return scan_literal(text, "]");
}

/* In a weekly rule a bracket is only a separator, so "Sun[1-2]" has times. */
static bool starts_weeks(const struct parser *parser)
{
    const char *at = parser->at;
    if (!scan_literal(&at, "["))
        return false;
    return !parser->is_weekly || *at == '-' ||
           (isdigit((unsigned char)at[0]) && (at[1] == ']' || at[1] == ','));
}

static bool read_weekday(struct parser *parser, int *weekday)
{
    size_t length = count_letters(past_spaces(parser->at));
    parser->is_weekly &= length > 2;
    return scan_weekday(&parser->at, weekday);
}

/* "Sa", "Fri-Mon" or "Su[1]". */
static int read_weekday_range(struct parser *parser)
{
    const char *start = parser->at;
    int first, last;
    unsigned weeks = EVERY_WEEK;
    read_weekday(parser, &first);
    last = first;
    if (scan_dash(&parser->at)) {
        if (!read_weekday(parser, &last))
            return refuse(parser, start, "is not a range of weekdays, as in \"Mo-Fr\"");
    } else if (starts_weeks(parser)) {
        parser->is_weekly = false;
        if (!scan_weeks(&parser->at, &weeks))
            return refuse(parser, start,
                          "is not a weekday of the month, as in \"Su[1]\" or \"Su[-1]\"");
    }
    for (parser->rule.weeks[last] |= weeks; first != last; first = (first + 1) % 7)
        parser->rule.weeks[first] |= weeks;
    return 0;
}

/* Moves past the separators if they are followed by a part of the same rule. */
static bool continues_with(struct parser *parser, bool (*starts_part)(const char *text))
{
    const char *next = past_separators(parser->at);
    if (!starts_part(next))
        return false;
    if (separators_end_rule(parser->at) && (!parser->is_weekly || count_letters(next) == 2))
        return false;
    parser->at = next;
    return true;
}

static int read_weekdays(struct parser *parser)
{
    bool named = false;
    int r = 0;
    /* In "Dec 24, Mo off", the weekday is not meant to narrow the date. */
    if (*past_spaces(parser->at) != ',')
        for (; r == 0 && continues_with(parser, starts_weekday); named = true)
            r = read_weekday_range(parser);
    parser->is_weekly &= named || parser->hours->rules.size == 0;
    for (int i = 0; !named && i < 7; i++)
        parser->rule.weeks[i] = EVERY_WEEK;
    return r;
}

/* Times */

/* "9", "09:30" or "24:00". */
static bool scan_time(const char **text, int *minute)
{
    int hour;
    *minute = 0;
    if (!scan_digits(text, 1, 2, &hour))
        return false;
    if (**text == ':' &&
        (!isdigit((unsigned char)*++*text) || !scan_digits(text, 2, 2, minute) || *minute >= 60))
        return false;
    *minute += 60 * hour;
    return *minute <= DAY_MINUTES;
}

static void add_minutes(struct minutes *minutes, int from, int until)
{
    for (int minute = from; minute < until; minute++)
        minutes->words[minute / 64] |= (uint64_t)1 << minute % 64;
}

/* A closing time that is not after the opening time falls on the next day. */
static int read_interval(struct parser *parser)
{
    const char *start = parser->at;
    int from = 0, until = DAY_MINUTES;
    if (scan_literal(&parser->at, "24/7"))
        parser->is_weekly = false;
    else if (!scan_time(&parser->at, &from) || !scan_dash(&parser->at) ||
             !scan_time(&parser->at, &until) || from == DAY_MINUTES)
        return refuse(parser, start,
                      "is not a range of times on a 24-hour clock, as in \"09:00-17:30\"; a date "
                      "is written \"2027 Mar 05\", before its times");
    add_minutes(&parser->rule.same_day, from, until > from ? until : DAY_MINUTES);
    add_minutes(&parser->rule.next_day, 0, until > from ? 0 : until);
    return 0;
}

/* In "Mon 9-18; Sat 9-14; 12-13 off", the last times are a rule of their own. */
static bool starts_closing_rule(const char *text)
{
    if (!separators_end_rule(text))
        return false;
    text = past_separators(text);
    text += strspn(text, "0123456789:-, ");
    return scan_off(&text);
}

/* Rules */

static int read_rule(struct parser *parser, bool follows_end)
{
    struct hours_rule *rule = &parser->rule;
    *rule = (struct hours_rule){ INT_MIN, INT_MAX,
                                 .first_range =
                                     parser->hours->ranges.size / sizeof(struct date_range) };
    const char *start = parser->at;
    parser->is_weekly = !starts_date(start);
    int r = parser->is_weekly ? 0 : read_dates(parser);
    if (r == 0)
        r = read_weekdays(parser);
    bool has_times = false;
    for (; r == 0 && !starts_closing_rule(parser->at) && continues_with(parser, starts_time);
         has_times = true)
        r = read_interval(parser);
    if (r < 0)
        return r;

    bool closes = scan_off(&parser->at), opens = !closes && scan_word(&parser->at, "open", 4);
    const char *next = past_separators(parser->at);
    if (parser->at == start || (*next && !starts_date(next) && !starts_weekday(next) &&
                                !starts_time(next) && !separators_end_rule(parser->at))) {
        parser->at = next;
        return refuse_word(parser);
    }
    bool stands_alone = follows_end && (!*next || separators_end_rule(parser->at));
    if (!has_times && !closes && !opens && (parser->is_weekly || !stands_alone))
        return refuse(parser, start,
                      "needs times or \"off\" after it; the order is dates, weekdays, times");

    if (!has_times)
        add_minutes(&rule->same_day, 0, DAY_MINUTES);
    if (closes)
        rule->effect = has_times ? RULE_CLOSES_TIMES : RULE_CLOSES_DAYS;
    else
        rule->effect = follows_end && !parser->is_weekly ? RULE_REPLACES : RULE_ADDS;
    return bytes_append(&parser->hours->rules, rule, sizeof *rule) < 0 ? FAIL_MEMORY(parser->err)
                                                                       : 0;
}

static int read_rules(struct hours *hours, const char *text, struct error *err)
{
    struct parser parser = { text, hours, .err = err };
    int r = 0;
    while (r == 0 && *past_separators(parser.at)) {
        bool follows_end = parser.at == text || separators_end_rule(parser.at);
        parser.at = past_separators(parser.at);
        r = read_rule(&parser, follows_end);
    }
    return r;
}

static void finish_hours(void *field)
{
    struct hours *hours = field;
    bytes_finish(&hours->rules);
    bytes_finish(&hours->ranges);
}

static bool only_closes(const struct hours *hours)
{
    const struct hours_rule *rules = (const void *)hours->rules.data;
    for (size_t i = 0; i < hours->rules.size / sizeof *rules; i++)
        if (rules[i].effect == RULE_ADDS || rules[i].effect == RULE_REPLACES)
            return false;
    return true;
}

/* Text that was typed on a phone or pasted from a page has dashes and spaces of other kinds. */
static void simplify_punctuation(char *text)
{
    static const char *const forms[][2] = {
        { "\u2011", "-" }, { "\u2013", "-" }, { "\u2014", "-" }, { "\u2212", "-" },
        { "\u00a0", " " }, { "\u2009", " " }, { "\u202f", " " },
    };
    char *to = text;
    while (*text) {
        size_t i = 0;
        while (i < COUNT_OF(forms) && !text_starts_with(text, forms[i][0]))
            i++;
        *to++ = *(i < COUNT_OF(forms) ? forms[i][1] : text);
        text += i < COUNT_OF(forms) ? strlen(forms[i][0]) : 1;
    }
    *to = '\0';
}

/* "Dec 25 off" alone means open on every other day. */
static int read_hours(struct hours *hours, const char *text, struct error *err)
{
    int r = read_rules(hours, text, err);
    if (r < 0 || !only_closes(hours))
        return r;
    finish_hours(hours);
    r = read_rules(hours, "24/7", err);
    return r < 0 ? r : read_rules(hours, text, err);
}

static int parse_hours(const struct param *param, const char *text, void *field, struct error *err)
{
    if (strlen(text) > TEXT_MAX)
        return FAIL(err, -EINVAL, "it has more than %d characters; join some of its times",
                    TEXT_MAX);
    char *plain = strdup(text);
    if (!plain)
        return FAIL_MEMORY(err);
    simplify_punctuation(plain);
    int r = *past_separators(plain)
                ? read_hours(field, plain, err)
                : param_misfit(param, text, err, "days and times, as in " EXAMPLE);
    free(plain);
    return r;
}

const struct param_type hours_type = { parse_hours, finish_hours, .info = &hours_type_info };
