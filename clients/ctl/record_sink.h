/* Where a film's frames go: a y4m stream, written to the output itself or to an ffmpeg that encodes
 * it. A file appears only once the film is complete. */
#pragma once

#include "clients/ctl/output.h"
#include "common/picture.h"

struct film_format {
    struct size size;
    double fps;
    bool is_bt709; /* otherwise BT.601 */
};

struct film_sink {
    const struct output *output;
    int file;      /* the output's descriptor, or -1 */
    int fd;        /* that frames are written to: the same, or a pipe to ffmpeg; or -1 */
    pid_t encoder; /* or 0 */
};

#define FILM_SINK_CLOSED ((struct film_sink){ .file = -1, .fd = -1 })

/* The sink must be closed whether or not this succeeds. */
int film_sink_open(struct film_sink *sink, const struct output *output, struct film_format format,
                   struct error *err);

int film_sink_write(struct film_sink *sink, const void *frame, size_t bytes, struct error *err);

/* Completes the output if `result` is 0, and discards it otherwise. Returns the first failure. */
int film_sink_close(struct film_sink *sink, int result, struct error *err);
