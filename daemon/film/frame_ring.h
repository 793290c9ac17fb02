/* The daemon's end of common/film_ring.h: a few frames in memory that is shared with one client. */
#pragma once

#include "gpu/backend.h"

enum yuv_matrix { YUV_BT709, YUV_BT601 };

/* Starts as zeros. */
struct frame_ring {
    struct size size;
    int slots;
    size_t slot_bytes;
    char *memory; /* NULL until it is allocated */
    int fd;
    struct target *target;
    int64_t written;
};

/* Chooses the layout, and returns about how much memory the ring will take. */
size_t frame_ring_lay_out(struct frame_ring *ring, struct size size, int64_t frames);

/* The ring must be finished whether or not this succeeds. */
int frame_ring_allocate(struct frame_ring *ring, struct queue *queue, struct error *err);
void frame_ring_finish(struct frame_ring *ring);

/* How many of the written frames the client has yet to take. */
int64_t frame_ring_pending(const struct frame_ring *ring);

/* Converts a picture of the ring's size into the next slot, which must be free, and waits for it.
 */
void frame_ring_write(struct frame_ring *ring, struct queue *queue, const struct texture *picture,
                      enum yuv_matrix matrix);
