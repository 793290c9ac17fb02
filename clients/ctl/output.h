/* The file that -o names. It appears whole or not at all. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <sys/types.h>

#include "clients/shared/grid.h"

enum format {
    FORMAT_NONE = 0,
    FORMAT_PNG = 1,
    FORMAT_NPY = 2,
    FORMAT_RLE = 4,
    FORMAT_KFR = 8,
    FORMAT_JPEG = 16,
    FORMAT_Y4M = 32,
    FORMAT_MP4 = 64,
    FORMAT_MOV = 128,
    FORMAT_MKV = 256,
    FORMAT_WEBM = 512,
    FORMAT_MACROCELL = 1024,
    FORMAT_CONF = 1 << 16,
};

struct output {
    enum format format;
    const char *name;    /* as typed */
    char path[PATH_MAX]; /* with links followed */
    mode_t mode;
    bool is_direct; /* y4m for standard output, a pipe or a device, which is written as it comes */
};

enum { ENDINGS_SIZE = 64 };

/* Writes and returns the file name endings of the `allowed` formats, such as ".png|.npy". */
const char *output_endings(unsigned allowed, const char *separator, char endings[ENDINGS_SIZE]);

/* Checks that the file can be made, before any work is done. Exits if the name does not end as one
 * of the `allowed` formats does. */
int output_prepare(struct output *output, const char *name, unsigned allowed, struct error *err);

/* Writes a temporary file beside the output, and renames that over it. */
int output_write(const struct output *output, const struct grid *grid, json_t *reply,
                 struct error *err);

/* For an output that is written bit by bit. The first returns a descriptor. The second closes it,
 * and completes the output if `result` is 0 or discards it otherwise; it returns the first failure.
 */
int output_open(const struct output *output, struct error *err);
int output_close(const struct output *output, int fd, int result, struct error *err);

static inline bool output_is_stdout(const struct output *output)
{
    return strcmp(output->name, "-") == 0;
}
