/* A libshimmer reader, with what every viewer adds to it: telling the user why no frame comes,
 * falling back to copies when frames tear, and switching streams. */
#pragma once

#include <stdbool.h>

#include "common/cli.h"
#include "shimmer.h"

/* The caller zeroes it, and may set the first two fields, before it is opened. */
struct frame_source {
    bool in_place; /* frames come from shimmer_wait() rather than shimmer_read() */
    bool started;  /* a frame has come, so a lack of frames is not reported */

    const char *instance, *stream;
    char switched_name[SHIMMER_NAME_MAX + 1]; /* `stream` points here after a switch */
    struct shimmer_reader *reader;
    int torn_in_a_row;

    /* Why the first frame has not come. */
    enum shimmer_cause cause, reported_cause;
    char explanation[SHIMMER_EXPLANATION_SIZE];
    int64_t cause_since_ns, next_check_ns;
};

/* Opens the stream that the command line names, or else the first. Exits if the name is invalid. */
int frame_source_init(struct frame_source *source, const struct command_line *line,
                      struct error *err);

/* Opens a stream by its valid name, or the first if that is NULL. The names must outlast the
 * source. Fails only for lack of memory. */
int frame_source_open(struct frame_source *source, const char *instance, const char *stream,
                      struct error *err);
void frame_source_finish(struct frame_source *source);

/* Waits up to `timeout_ms`. Returns 1 for a new frame, or 0 if none came and `frame` is unchanged.
 * Before the first frame, an absent or stalled daemon is reported once on standard error, and a
 * stream that the daemon lacks fails with -ENOENT. After it, both are waited out in silence. */
int frame_source_next(struct frame_source *source, struct shimmer_frame *frame, int timeout_ms,
                      struct error *err);

/* Whether the last frame stayed whole while it was used, so that the result may be shown. After
 * three torn frames in a row, the source gives copies instead. */
bool frame_source_intact(struct frame_source *source);

/* Makes the next call give the newest frame again. The last frame's pixels become invalid. */
void frame_source_rewind(struct frame_source *source);

/* Whether the stream is outside its opening hours. */
bool frame_source_is_closed(struct frame_source *source);

/* Whether the stream has touch = true. */
bool frame_source_takes_touches(struct frame_source *source);

/* Moves on to the instance's next stream. If it returns true, the last frame's pixels are
 * invalid. */
bool frame_source_switch(struct frame_source *source);
