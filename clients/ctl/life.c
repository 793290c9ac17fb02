/* The commands that run, load and save Life boards. */
#include <stdio.h>

#include "clients/ctl/commands.h"
#include "clients/shared/fields.h"
#include "common/cli.h"

enum { NUMBER_SIZE = 24 };

static int prepare_save(struct request *request, UNUSED struct error *err)
{
    if (request->output.format & (FORMAT_RLE | FORMAT_MACROCELL))
        set_text(request->parameters, "format",
                 request->output.format == FORMAT_RLE ? "rle" : "macrocell");
    return 0;
}

static int prepare_run(struct request *request, struct error *err)
{
    if (request->output.format)
        set_text(request->parameters, "output", "cells");
    return prepare_save(request, err);
}

/* An integer past 2^53 arrives as text. */
static const char *digits_of(const json_t *object, const char *key, char digits[NUMBER_SIZE])
{
    snprintf(digits, NUMBER_SIZE, "%lld", whole_field(object, key));
    return *text_field(object, key) ? text_field(object, key) : digits;
}

static int print_board(UNUSED const struct request *request, const struct reply *reply,
                       UNUSED struct error *err)
{
    const json_t *fields = reply->fields, *bounds = json_object_get(fields, "bounds");
    char digits[4][NUMBER_SIZE];
    printf("generation %s, population %s (%s, ", digits_of(fields, "generation", digits[0]),
           digits_of(fields, "population", digits[1]), text_field(fields, "rule"));
    if (json_is_object(bounds))
        printf("%sx%s at %s,%s, ", digits_of(bounds, "width", digits[0]),
               digits_of(bounds, "height", digits[1]), digits_of(bounds, "x", digits[2]),
               digits_of(bounds, "y", digits[3]));
    else if (!bounds)
        printf("%lldx%lld, ", whole_field(fields, "width"), whole_field(fields, "height"));
    printf("%s%s", text_field(fields, "edges"), bounds ? "" : " edges");
    if (json_object_get(fields, "seconds"))
        printf(", %.3g s", real_field(fields, "seconds"));
    puts(")");
    return 0;
}

static void warn_of_edge(const struct reply *reply)
{
    const json_t *fields = reply->fields;
    if (json_object_get(fields, "reached_edge"))
        cli_say("warning: the pattern was at the edge of the %lldx%lld board by generation %lld, "
                "which may have changed the result; add --edges unbounded, or choose a --board",
                whole_field(fields, "width"), whole_field(fields, "height"),
                whole_field(fields, "reached_edge"));
}

const struct command life_run_command = {
    "life run",
    "LifeRun",
    "run a Life board of its own; the PATTERN - is standard input",
    { "pattern" },
    .formats = FORMAT_PNG | FORMAT_NPY | FORMAT_RLE | FORMAT_MACROCELL,
    .is_job = true,
    .prepare = prepare_run,
    .print = print_board,
    .warn = warn_of_edge,
};

const struct command life_load_command = {
    "life load",
    "LifeLoad",
    "restart a Life stream from a pattern",
    .operands = { "stream", "pattern" },
};

const struct command life_save_command = {
    "life save",
    "LifeSave",
    "save a Life stream's cells",
    { "stream" },
    .formats = FORMAT_PNG | FORMAT_NPY | FORMAT_RLE | FORMAT_MACROCELL,
    .needs_output = true,
    .prepare = prepare_save,
    .print = print_board,
};
