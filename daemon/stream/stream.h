/* A stream: a stage, and the thread that publishes its frames on time and runs errands between. */
#pragma once

#include "daemon/mailbox.h"
#include "daemon/stream/stage.h"

enum errand_kind {
    ERRAND_SET,
    ERRAND_PAUSE,
    ERRAND_RESUME,
    ERRAND_NEXT,
    ERRAND_SHOW,
    ERRAND_LOAD,
    ERRAND_SAVE
};

/* Something for the stream's thread to do. It comes back through the mailbox with its result, by
 * when the newest frame shows its effect. */
struct errand {
    struct letter letter;
    enum errand_kind kind;
    json_t *changes;        /* for ERRAND_SET and ERRAND_LOAD, which adds to them */
    struct exhibit exhibit; /* for ERRAND_SHOW */
    struct blob cells;      /* from ERRAND_SAVE, as is the next; the sender releases both */
    json_t *reply;
    int result;
    struct error err;
};

struct stream;

/* Takes over the plan. The first frame is published by the time this returns. */
int stream_create(const struct venue *venue, uint32_t index, struct plan *plan,
                  struct mailbox *mailbox, struct stream **out, struct error *err);

/* Ends the thread once it has run the errands that are waiting. No more may be sent. */
void stream_stop(struct stream *stream);

/* The stream must have been stopped. */
void stream_destroy(struct stream *stream);

void stream_send(struct stream *stream, struct errand *errand);

const char *stream_name(const struct stream *stream);

/* For the functions of a stage that any thread may call. */
struct stage *stream_stage(struct stream *stream);
