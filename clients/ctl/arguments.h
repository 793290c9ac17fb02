/* From the command line to a command and its request. */
#pragma once

#include "clients/ctl/command.h"

struct invocation {
    const struct command *command;
    struct request request;
    const char *instance, *socket_path, *output_name;
};

/* Exits on a mistake. The caller owns the request's parameters. */
struct invocation arguments_parse(int argc, char **argv);

/* The command's flag for a field, or NULL. */
const char *arguments_flag_for(const struct command *command, const char *field);
