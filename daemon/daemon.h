/* The running daemon, as main.c builds it and the socket's methods use it. */
#pragma once

#include "daemon/control/listener.h"
#include "daemon/jobs/worker.h"
#include "daemon/stream/stream.h"

struct daemon {
    int lock;
    struct listener listener;
    sd_event *loop;
    struct mailbox *mailbox;

    struct venue venue;
    struct error fallback; /* why "auto" is on the CPU; otherwise empty */
    struct stream *streams[SHIMMER_STREAMS_MAX];
    size_t stream_count;

    struct worker *worker;
    TAILQ_HEAD(, ticket) tickets; /* one for each job, oldest first */
    int64_t last_job_id;
};
