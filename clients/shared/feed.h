/* What every viewer does to get frames: find the stream, explain its absence, and end when told. */
#pragma once

#include <stdbool.h>

#include "common/cli.h"
#include "shimmer.h"

struct feed {
    bool in_place; /* frames come from shimmer_wait(), not shimmer_read() */

    const char *instance, *stream;
    char chosen[SHIMMER_NAME_MAX + 1]; /* by feed_switch() */
    struct shimmer_reader *reader;
    bool started, said_waiting, others_seen;
    int64_t verdict_ns;
    int tears; /* in a row */
};

/* Takes the stream's name, if any, from the command line. Set `in_place` first. */
int feed_init(struct feed *feed, const struct command_line *line, struct error *err);
/* Likewise, for a valid name, or NULL for the first stream. The names must outlast the feed. */
int feed_open(struct feed *feed, const char *instance, const char *stream, struct error *err);
void feed_finish(struct feed *feed);

/* Returns 1 for a new frame, or 0 if none came and `frame` is as it was. With no daemon at the
 * start, it says so once and goes on waiting; one that goes away later is only a pause. */
int feed_next(struct feed *feed, struct shimmer_frame *frame, int timeout_ms, struct error *err);

/* Whether what was made of the last frame may be shown. A viewer that is too slow to work in place
 * gets copies from then on. */
bool feed_intact(struct feed *feed);

/* Makes the newest frame new again. The last frame's pixels are gone. */
void feed_rewind(struct feed *feed);

/* Whether the stream is outside its opening hours. */
bool feed_is_closed(struct feed *feed);

/* Moves on to the next stream of the instance. The last frame's pixels are gone if this is true. */
bool feed_switch(struct feed *feed);

/* Gives the words for a failure of libshimmer, and returns it. `stream` may be NULL. */
int feed_explain(const char *instance, const char *stream, int code, struct error *err);

/* feed_init() does this. */
void feed_catch_signals(void);

/* Whether a signal has asked the viewer to end. */
bool feed_interrupted(void);
