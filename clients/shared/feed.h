/* What every viewer does to get frames: find the stream, explain its absence, and stop when told.
 */
#pragma once

#include <stdbool.h>

#include "common/cli.h"
#include "shimmer.h"

struct feed {
    bool in_place; /* frames come from shimmer_wait(), not shimmer_read() */

    const char *instance, *stream;
    struct shimmer_reader *reader;
    bool started, said_waiting, others_seen;
    int64_t verdict_ns;
};

/* Takes the stream's name, if any, from the command line. Set `in_place` first. */
int feed_init(struct feed *feed, const struct command_line *line, struct error *err);
void feed_finish(struct feed *feed);

/* Returns 1 for a new frame, or 0 if none came and `frame` is as it was. With no daemon at the
 * start, it says so once and goes on waiting; one that goes away later is only a pause. */
int feed_next(struct feed *feed, struct shimmer_frame *frame, int timeout_ms, struct error *err);

/* Moves on to the next stream of the instance. The last frame's pixels are gone if this is true. */
bool feed_switch(struct feed *feed);

/* Whether a signal has asked the viewer to end. */
bool feed_interrupted(void);
