/* The commands that run, load and save Life boards. */
#include <stdio.h>

#include "clients/ctl/command.h"
#include "clients/ctl/fields.h"

static int prepare_run(struct request *request, struct error *err)
{
    if (request->output.format)
        set_text(request->parameters, "output", "cells");
    if (request->operand_count == 0)
        return 0;
    return request_attach_file(request, request->parameters, "pattern", request->operands[0], err);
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
    "[PATTERN] [OPTION]...",
    0,
    1,
    FLAGS("--board", "--generations", "--edges", "--rule", "--at", "--density", "--seed",
          "--region"),
    .formats = FORMAT_PNG | FORMAT_NPY | FORMAT_RLE,
    .is_job = true,
    .prepare = prepare_run,
    .print = print_board,
};

static int prepare_load(struct request *request, struct error *err)
{
    request_name_stream(request, err);
    return request_attach_file(request, request->parameters, "pattern", request->operands[1], err);
}

const struct command life_load_command = {
    "life load", "LifeLoad",    "STREAM PATTERN [--at X,Y]", 2,
    2,           FLAGS("--at"), .prepare = prepare_load,
};

const struct command life_save_command = {
    "life save",
    "LifeSave",
    "STREAM -o FILE.rle|.npy|.png",
    1,
    1,
    .formats = FORMAT_PNG | FORMAT_NPY | FORMAT_RLE,
    .needs_output = true,
    .prepare = request_name_stream,
    .print = print_board,
};
