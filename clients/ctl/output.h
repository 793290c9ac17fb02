/* The file that -o names. It appears whole or not at all. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

#include "clients/ctl/grid.h"

enum format { FORMAT_NONE = 0, FORMAT_PNG = 1, FORMAT_NPY = 2, FORMAT_RLE = 4 };

struct output {
    enum format format;
    const char *name;    /* as typed */
    char path[PATH_MAX]; /* with links followed */
    mode_t mode;
};

/* Checks, before any work is done, that the name ends as one of the `allowed` formats does, or
 * exits, and that the file can be made. */
int output_prepare(struct output *output, const char *name, unsigned allowed, struct error *err);

int output_write(const struct output *output, const struct grid *grid, json_t *reply,
                 struct error *err);
