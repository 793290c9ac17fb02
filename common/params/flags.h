/* A table of parameters as command-line flags. */
#pragma once

#include "common/cli.h"
#include "common/params/params.h"

enum { PARAM_FLAGS_MAX = 16 };

/* Starts as zeros, or with some flags of the caller's own in `list`. */
struct param_flags {
    struct flag list[PARAM_FLAGS_MAX];
    char names[PARAM_FLAGS_MAX][24];
    const char *values[PARAM_FLAGS_MAX];
};

void param_flags_add(struct param_flags *flags, const struct param *table);

/* After cli_parse(): sets a key of `given` for each of those flags that was typed. */
void param_flags_collect(const struct param_flags *flags, json_t *given);
