/* The commands that ask about a stream's opening hours, and override them. */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "clients/ctl/commands.h"
#include "clients/shared/fields.h"

/* Prints "2027-03-05T18:00" as "Friday 2027-03-05 18:00". */
static void print_time(const char *time)
{
    struct tm fields = { 0 };
    char text[64];
    bool known =
        strptime(time, "%FT%R", &fields) && strftime(text, sizeof text, "%A %F %R", &fields);
    fputs(known ? text : time, stdout);
}

static int print_hours(UNUSED const struct request *request, const struct reply *reply,
                       UNUSED struct error *err)
{
    const json_t *fields = reply->fields, *item;
    print_time(text_field(fields, "at"));
    printf(": %s%s", json_is_true(json_object_get(fields, "open")) ? "open" : "closed",
           json_is_true(json_object_get(fields, "overridden")) ? " by an operator" : "");
    const char *next_change = text_field(fields, "next_change");
    fputs(*next_change ? ", until " : ", with no change to come", stdout);
    print_time(next_change);
    size_t i;
    json_array_foreach(json_object_get(fields, "items"), i, item)
        printf("%s%" JSON_INTEGER_FORMAT, i ? ", " : "\nItems due: ", json_integer_value(item));
    putchar('\n');
    return 0;
}

const struct command hours_command = {
    "hours",
    "Hours",
    "say whether a stream is open, and until when",
    { "stream" },
    .print = print_hours,
};
const struct command open_command = {
    "open",
    "Open",
    "open a stream now, until its hours next change",
    .operands = { "stream" },
};
const struct command close_command = {
    "close",
    "Close",
    "close a stream now, until its hours next change",
    .operands = { "stream" },
};
