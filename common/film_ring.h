/* The shared memory through which the method Record delivers frames. docs/films.md describes it.
 *
 * Frame number n of a delivery is at FILM_RING_HEADER_BYTES + (n % slots) * slot_bytes. The
 * daemon's replies say how many frames are ready, and the client answers in the header. */
#pragma once

#include "common/picture.h"

#define FILM_RING_HEADER_BYTES ((size_t)4096)

struct film_ring_header {
    uint64_t taken; /* atomic: how many frames the client is done with */
};

/* The size of a frame in Y'CbCr 4:2:0. */
static inline size_t yuv_frame_bytes(struct size size)
{
    return (size_t)size.width * (size_t)size.height +
           2 * (size_t)DIVIDE_UP(size.width, 2) * (size_t)DIVIDE_UP(size.height, 2);
}
