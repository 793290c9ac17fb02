/* The options and state that all of shimmer-web's connections share. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "clients/web/stream_counter.h"

/* Half of the 64 inputs that the daemon takes, which leaves room for the screens' own. */
enum { TOUCH_SOCKETS_MAX = 32 };

struct touch_slot {
    struct MHD_Connection *_Atomic holder; /* NULL while it is free */
    struct server *server;
    char stream[SHIMMER_NAME_MAX + 1];
};

struct server {
    const char *instance;
    int quality, fps;
    bool touch;
    const char *origin; /* a further one whose pages may touch, or NULL */

    pthread_mutex_t lock; /* guards `caches`, and each cache's count of users */
    LIST_HEAD(, jpeg_cache) caches;
    struct stream_counter counter;
    struct touch_slot touch_slots[TOUCH_SOCKETS_MAX];
    atomic_bool closing, refusal_reported;
    _Atomic uint64_t encoded, sent, watchers; /* for /metrics */
};
