/* The command that finds a minibrot. */
#include <stdio.h>

#include "clients/ctl/commands.h"
#include "clients/ctl/fields.h"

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

const struct command minibrot_command = {
    "minibrot",
    "Minibrot",
    "find the minibrot of the lowest period in a view",
    { "kind" },
    .formats = FORMAT_KFR,
    .is_job = true,
    .exact_numbers = true,
    .print = print_minibrot,
};
