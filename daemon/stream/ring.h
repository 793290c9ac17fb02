/* The writer's side of a ring, whose layout is in shimmer-ring.h. One thread at a time draws. */
#pragma once

#include <sys/types.h>

#include "common/error.h"
#include "common/names.h"
#include "common/picture.h"
#include "shimmer-ring.h"

struct ring_spec {
    const char *instance, *stream, *backend;
    int width, height;
    gid_t group;
};

enum { RING_PATH_SIZE = sizeof SHM_DIRECTORY + SHM_NAME_SIZE };

struct ring {
    struct shimmer_ring *header; /* the start of the mapping */
    size_t bytes;
    char path[RING_PATH_SIZE];
    ino_t inode;
};

/* Reserves all of a ring's memory. Readers cannot find it until it is announced. */
int ring_create(const struct ring_spec *spec, struct ring **out, struct error *err);

/* Gives the ring its public name, in one step, in place of any ring that had it. */
int ring_announce(struct ring *ring, struct error *err);

/* Whether an announced ring still has its name. False if it was removed or replaced, or if
 * announcing it failed. */
bool ring_is_findable(const struct ring *ring);

/* Tells readers that the ring is retired, and removes it. Accepts NULL. */
void ring_destroy(struct ring *ring);

/* The first marks the next slot as being drawn, and returns its pixels. The second publishes that
 * slot as the newest frame. */
struct picture ring_begin_frame(struct ring *ring);
void ring_end_frame(struct ring *ring, const char *scene, double step);

/* For the thread that draws: the pixels of the last frame that it published. */
struct picture ring_newest_picture(const struct ring *ring);

/* Tells readers that the writer is alive, when it has no new frame. */
void ring_beat(struct ring *ring);
void ring_set_state(struct ring *ring, enum shimmer_state state);
void ring_set_index(struct ring *ring, uint32_t index);
void ring_set_fps(struct ring *ring, uint32_t millifps);
void ring_set_touch(struct ring *ring, bool touch);
void ring_add_missed(struct ring *ring, uint64_t missed);

/* From any thread. */
enum shimmer_state ring_state(const struct ring *ring);
int64_t ring_heartbeat_ns(const struct ring *ring);
uint64_t ring_missed(const struct ring *ring);

/* From any thread: copies the newest frame's slot and, unless `pixels` is NULL, its pixels.
 * Returns false if the writer drew over it meanwhile. */
bool ring_peek(const struct ring *ring, struct shimmer_slot *slot, void *pixels);

/* Retires and removes what a daemon of this instance left when it died. */
void ring_sweep(const char *instance);
