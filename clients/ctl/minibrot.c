/* The command that finds a minibrot. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/ctl/commands.h"
#include "clients/shared/fields.h"
#include "common/cli.h"

enum { DRAWN_EXPONENT_MIN = -10000 };

static int print_minibrot(UNUSED const struct request *request, const struct reply *reply,
                          UNUSED struct error *err)
{
    const json_t *fields = reply->fields, *view = json_object_get(fields, "request");
    printf("%-8s %s\n", "center", text_field(fields, "center"));
    printf("%-8s %s\n", "span", text_field(fields, "span"));
    printf("%-8s %lld\n", "period", whole_field(fields, "period"));
    if (json_object_get(view, "stretch"))
        printf("%-8s %g at %.15g degrees\n", "stretch", real_field(view, "stretch"),
               real_field(view, "stretch_angle"));
    printf("%-8s %.3g\n", "seconds", real_field(fields, "seconds"));
    return 0;
}

static void warn_if_too_small(const struct reply *reply)
{
    const char *exponent = strchr(text_field(reply->fields, "span"), 'e');
    if (exponent && strtol(exponent + 1, NULL, 10) < DRAWN_EXPONENT_MIN)
        cli_say("this minibrot is smaller than the 1e%d that Shimmer draws; a wider view has a "
                "larger one",
                DRAWN_EXPONENT_MIN);
}

const struct command minibrot_command = {
    "minibrot",
    "Minibrot",
    "find the minibrot of the lowest period in a view",
    { "kind" },
    .formats = FORMAT_KFR,
    .is_job = true,
    .exact_numbers = true,
    .print = print_minibrot,
    .warn = warn_if_too_small,
};
