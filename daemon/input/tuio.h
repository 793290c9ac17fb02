/* Turns the cursors of TUIO 1.1 (/tuio/2Dcur) into fingers. Other profiles are ignored, and so is
 * every packet in a build without liblo. */
#pragma once

#include <sys/socket.h>

#include "daemon/input/touch_queue.h"

/* Trackers repeat themselves every second, so one that is silent for this long has gone. */
#define TRACKER_TIMEOUT_NS (3 * NS_PER_S)

enum { TRACKERS_MAX = 4, CURSORS_MAX = 64 };

struct cursor {
    int32_t id;
    float x, y; /* NaN until the tracker has given a place */
};

struct cursor_list {
    int count;
    struct cursor cursors[CURSORS_MAX];
};

/* What one packet says. Cursors past CURSORS_MAX are left out. */
struct tuio_packet {
    bool has_alive;
    struct cursor_list alive, set;
    int32_t fseq; /* the tracker's frame number; -1 if there is none, or the packet only repeats */
};

struct tracker {
    struct sockaddr_storage address;
    int64_t heard_ns; /* 0 if this entry is free */
    int32_t fseq;
    struct cursor_list alive;
};

/* Starts as zeros. */
struct trackers {
    struct tracker entries[TRACKERS_MAX];
};

/* Reads an OSC bundle or message. Returns false if it is damaged, or says nothing of cursors. */
bool tuio_parse(void *data, size_t size, struct tuio_packet *packet);

/* Applies a packet, unless it is late or TRACKERS_MAX others are sending. The unused bytes of
 * `sender` must be zeros. Returns whether a finger has landed. */
bool trackers_apply(struct trackers *trackers, const struct sockaddr_storage *sender,
                    const struct tuio_packet *packet, struct touch_queue *queue, int64_t now_ns);

/* Forgets the trackers that have gone silent, and lifts their fingers. */
void trackers_expire(struct trackers *trackers, struct touch_queue *queue, int64_t now_ns);
