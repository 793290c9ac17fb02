/* libshimmer: read the frames that shimmerd publishes, and send it visitors' touches.
 *
 * A reader maps a stream's ring read-only, so it needs no socket and can never delay the daemon.
 * It outlives the daemon too: after a restart or a resize it finds the new ring by itself.
 *
 * Functions return 0 or a count on success and a negative errno on failure. A reader belongs to
 * one thread at a time. An `instance` of NULL means $SHIMMER_INSTANCE, else "default". */
#ifndef SHIMMER_H
#define SHIMMER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHIMMER_VERSION "0.2.0"
#define SHIMMER_NAME_MAX 32    /* characters in the name of an instance or a stream */
#define SHIMMER_STREAMS_MAX 64 /* streams in an instance */

#define SHIMMER_EXPLANATION_SIZE 512 /* enough for any explanation but a long list of streams */

enum shimmer_state {
    SHIMMER_RUNNING = 1,
    SHIMMER_PAUSED = 2,
    SHIMMER_CLOSED = 3,  /* outside its opening hours */
    SHIMMER_RETIRED = 4, /* the daemon has stopped, stalled or moved to a new ring */
};

/* Why a reader gets no frame. Later releases may add causes. */
enum shimmer_cause {
    SHIMMER_CAUSE_OTHER = 0,     /* a signal, a lack of memory, or the like */
    SHIMMER_CAUSE_IDLE = 1,      /* the stream runs, but its picture is still or its rate is low */
    SHIMMER_CAUSE_PAUSED = 2,    /* by "shimmerctl pause" */
    SHIMMER_CAUSE_CLOSED = 3,    /* the stream is outside its opening hours */
    SHIMMER_CAUSE_NO_DAEMON = 4, /* no daemon is running as this instance */
    SHIMMER_CAUSE_STARTING = 5,  /* the daemon is running, but has yet to publish its rings */
    SHIMMER_CAUSE_NO_STREAM = 6, /* the daemon has no stream of this name */
    SHIMMER_CAUSE_STALLED = 7,   /* the daemon exists, but the stream's heartbeat has stopped */
    SHIMMER_CAUSE_FORBIDDEN = 8, /* the caller is not in the ring's group */
    SHIMMER_CAUSE_BAD_RING = 9,  /* the object is not a ring that this library can read */
};

/* The structures below keep their size in every release: new fields take reserved space. */

struct shimmer_stream {
    char name[SHIMMER_NAME_MAX + 8];
    char backend[16]; /* "cuda" or "cpu" */
    uint32_t width, height;
    uint32_t state; /* enum shimmer_state */
    uint32_t index; /* its place in the configuration, from 0 */
    double fps;
    uint64_t frames; /* published in this ring */
    uint64_t missed; /* frame deadlines that passed with no frame */
    uint64_t touch;  /* 1 if the stream has touch = true, else 0 */
    uint64_t reserved[7];
};

struct shimmer_frame {
    const uint8_t *pixels; /* bytes B, G, R, 255; row 0 at the top */
    uint32_t width, height;
    size_t stride_bytes;
    uint64_t number;      /* counts from 1 in each ring, so a gap means skipped frames */
    uint64_t ring_id;     /* changes with a restart or a resize */
    int64_t published_ns; /* CLOCK_MONOTONIC */
    double step;          /* the ripple's tick, or Life's generation */
    char scene[32];
    uint64_t reserved[8];
};

struct shimmer_reader;

/* Fills in up to `capacity` of an instance's live streams, in their configured order, and returns
 * how many it has: 0 if no daemon runs. Fails with the errors of shimmer_wait() if there are rings
 * but none can be read. */
int shimmer_list(const char *instance, struct shimmer_stream *streams, size_t capacity);

/* Makes a reader for a stream, which need not exist yet. A `stream` of NULL means the first one
 * configured. Fails with -EINVAL for a name that no stream can have, or -ENOMEM. */
int shimmer_open(const char *instance, const char *stream, struct shimmer_reader **reader);

/* Frees the reader and its frames. Accepts NULL. */
void shimmer_close(struct shimmer_reader *reader);

/* Sleeps until there is a frame that this reader has not had, and gives the newest one, in place.
 * A negative `timeout_ms` waits for ever. The pixels stay mapped until the next shimmer_wait() or
 * shimmer_read(), but the daemon draws over them two frames later: use them, then ask
 * shimmer_intact() before showing or sending the result.
 *
 * -ETIMEDOUT  no new frame came: the stream is still, paused, closed or stalled, or does not
 *             exist at present; shimmer_explain() tells which
 * -EINTR      a signal handler ran
 * -EACCES     the caller is not in the ring's group
 * -EPROTO     the object is not a ring that this library can read */
int shimmer_wait(struct shimmer_reader *reader, struct shimmer_frame *frame, int timeout_ms);

/* Whether the frame from shimmer_wait() is still whole. If it is not, the daemon has begun to draw
 * over it, and whatever was made from its pixels should be discarded. */
bool shimmer_intact(const struct shimmer_reader *reader);

/* As shimmer_wait(), but gives a private copy that is known to be whole, with no gaps between its
 * rows. The reader owns the copy, and keeps it unchanged until a later shimmer_read() succeeds. */
int shimmer_read(struct shimmer_reader *reader, struct shimmer_frame *frame, int timeout_ms);

/* Describes the reader's stream as it is now; -ENOENT if the reader has never found it. */
int shimmer_describe(struct shimmer_reader *reader, struct shimmer_stream *stream);

/* Finds out why shimmer_wait() or shimmer_read() has just failed with `error`, and writes one line
 * for the user, with the cause and the cure and no newline. The line is cut to fit `size` bytes.
 * After a failure of shimmer_open(), pass a `reader` of NULL.
 *
 * This examines the instance's rings and can take some milliseconds, so do not call it for every
 * frame. It is not in release 0.2.0. */
enum shimmer_cause shimmer_explain(const struct shimmer_reader *reader, int error, char *text,
                                   size_t size);

/* Input, for streams with touch = true. None of this is in release 0.2.0.
 *
 * Whoever may read a stream may touch it. No call blocks or raises SIGPIPE, and an input finds a
 * restarted daemon by itself. An input belongs to one thread at a time. Places are fractions of the
 * frame, with 0, 0 at the top left; one outside the frame counts as its nearest edge. */
struct shimmer_input;

/* As shimmer_open(): the daemon need not run yet, and a `stream` of NULL means the first. */
int shimmer_input_open(const char *instance, const char *stream, struct shimmer_input **input);

/* Lifts the input's fingers, and frees it. Accepts NULL. */
void shimmer_input_close(struct shimmer_input *input);

/* Lands a finger, or moves one that is down. `finger` is any number, and is private to this input.
 * A stream takes ten fingers from all its inputs together, and ignores more. A finger that is not
 * mentioned for ten seconds is lifted, and lands again at its next call. After a failure the input
 * can still be used.
 *
 * -ECONNREFUSED  no daemon is running as this instance
 * -ENODEV        the daemon has no such stream
 * -ENOTSUP       the stream has touch = false
 * -EACCES        the caller is not in the ring's group
 * -EAGAIN        the daemon is behind, so this event was dropped
 * -EDOM          a number is not finite */
int shimmer_touch(struct shimmer_input *input, uint32_t finger, double x, double y);

/* Whatever this returns, the finger is no longer down. */
int shimmer_lift(struct shimmer_input *input, uint32_t finger);

/* Turns a mouse wheel at a place. A positive number zooms in. Fails as shimmer_touch() does. */
int shimmer_wheel(struct shimmer_input *input, double x, double y, double notches);

/* As shimmer_explain(), for a failure of one of the functions above. After a failure of
 * shimmer_input_open(), pass an `input` of NULL. */
void shimmer_input_explain(const struct shimmer_input *input, int error, char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
