/* A command calls one method of the daemon. Its operands and flags are that method's fields, so
 * they come from the rows in common/schema/ and are not listed here. */
#pragma once

#include "clients/ctl/request.h"

enum { OPERANDS_MAX = 2, FLAG_NAME_SIZE = 40, USAGE_SIZE = 96 };

struct command {
    const char *name, *method;
    const char *summary; /* for --help */
    /* The fields that are typed as operands, in order. The method's other fields are flags. A
     * field that is an object takes all the remaining operands, which `prepare` must read. */
    const char *operands[OPERANDS_MAX];
    bool repeats_operand;           /* the last may be given many times, and a hook reads them */
    const struct param *own_fields; /* for a command that calls no method; otherwise NULL */
    const struct param *own_flags;  /* that are not fields of the method; or NULL */
    unsigned formats;               /* the bits of enum format that -o may name */
    bool needs_output;
    bool is_job;        /* so progress is asked for, and shown */
    bool exact_numbers; /* --json does not round them, since they may be sent back */

    /* Each of the rest may be NULL. */

    /* Completes the parameters, once the operands and flags are in them. */
    int (*prepare)(struct request *request, struct error *err);
    /* Returns the reply if no daemon is needed for it, and otherwise NULL. */
    json_t *(*answer)(const struct request *request);
    /* Does the whole command, for a method that does not end in one reply. */
    int (*run)(const struct request *request, struct error *err);
    /* Prints the result for a person to read. */
    int (*print)(const struct request *request, const struct reply *reply, struct error *err);
    /* Adds to what --json prints. */
    void (*extend_json)(const struct request *request, const struct reply *reply);
    /* Says on standard error what the user should know of a success, with or without --json. */
    void (*warn)(const struct reply *reply);
};

/* The rows of the command's method, or else its own. */
const struct param *command_fields(const struct command *command);

/* The row of an operand, or NULL past the last. One that takes all the remaining operands is
 * returned for every later index. */
const struct param *command_operand(const struct command *command, int index);

/* The row of a flag, or NULL past the last. */
const struct param *command_flag_at(const struct command *command, size_t index);

/* The row of the flag typed as `name`, or NULL. */
const struct param *command_find_flag(const struct command *command, const char *name);

/* Writes the command's name, its operands and its -o, as in "life save STREAM -o FILE.rle". */
void command_usage(const struct command *command, char usage[USAGE_SIZE]);

/* Writes and returns the flag for a field: "c_scale" gives "--c-scale". */
const char *flag_name(const char *field, char name[FLAG_NAME_SIZE]);

/* Whether the flag takes the next argument as its value, rather than only --name=VALUE. */
bool flag_needs_value(const struct param *param);

/* What stands for the parameter's value in help. */
const char *param_placeholder(const struct param *param);
