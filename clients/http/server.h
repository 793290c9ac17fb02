/* The options and state that all of a server's connections share, in shimmer-web and in
 * shimmer-console. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "clients/http/stream_counter.h"

struct server {
    const char *instance;
    const char *name; /* of the kiosk, in UTF-8; NULL for the host name */
    int quality, fps;
    const char *origin; /* the value of --origin, or NULL */

    pthread_mutex_t lock; /* guards `caches`, and each cache's count of users */
    LIST_HEAD(, jpeg_cache) caches;
    struct stream_counter counter;
    atomic_bool closing;
    _Atomic uint64_t encoded, sent, watchers; /* for /metrics */
};

#define SERVER_LOCKS .lock = PTHREAD_MUTEX_INITIALIZER, .counter.lock = PTHREAD_MUTEX_INITIALIZER
