/* The commands that run, load and save Life boards. */
#include <stdio.h>

#include "clients/ctl/commands.h"
#include "clients/shared/fields.h"

static int prepare_run(struct request *request, UNUSED struct error *err)
{
    if (request->output.format)
        set_text(request->parameters, "output", "cells");
    return 0;
}

static int print_board(UNUSED const struct request *request, const struct reply *reply,
                       UNUSED struct error *err)
{
    const json_t *fields = reply->fields;
    printf("generation %lld, population %lld (%s, %lldx%lld, %s edges",
           whole_field(fields, "generation"), whole_field(fields, "population"),
           text_field(fields, "rule"), whole_field(fields, "width"), whole_field(fields, "height"),
           text_field(fields, "edges"));
    if (json_object_get(fields, "seconds"))
        printf(", %.3g s", real_field(fields, "seconds"));
    puts(")");
    return 0;
}

const struct command life_run_command = {
    "life run",
    "LifeRun",
    "run a Life board of its own; the PATTERN - is standard input",
    { "pattern" },
    .formats = FORMAT_PNG | FORMAT_NPY | FORMAT_RLE,
    .is_job = true,
    .prepare = prepare_run,
    .print = print_board,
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
    "save a Life stream's board",
    { "stream" },
    .formats = FORMAT_PNG | FORMAT_NPY | FORMAT_RLE,
    .needs_output = true,
    .print = print_board,
};
