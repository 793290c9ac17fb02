/* The layout of a ring: the POSIX shared-memory object "/shimmer.<instance>.<stream>".
 *
 * This is a wire format, little-endian. Fields never move; new ones take reserved space, which
 * is zero until then. Most programs should use libshimmer instead of this header. Fields marked
 * "atomic" change while readers watch and are accessed with atomic loads and stores. */
#ifndef SHIMMER_RING_H
#define SHIMMER_RING_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define SHIMMER_RING_MAGIC 0x524d4853U /* "SHMR" */
#define SHIMMER_RING_VERSION 1U
#define SHIMMER_RING_SLOTS 3U

/* The writer updates `heartbeat_ns` at least every SHIMMER_HEARTBEAT_MS. A ring whose heartbeat is
 * older than the limit has a writer that has died or stalled. */
#define SHIMMER_HEARTBEAT_MS 250
#define SHIMMER_HEARTBEAT_LIMIT_MS 3000

/* Frame n is in slot n % SHIMMER_RING_SLOTS. What a reader takes from a slot and its pixels is
 * whole only if `sequence` was even before and is the same after. */
struct shimmer_slot {
    uint64_t sequence; /* atomic; odd while the writer is drawing */
    uint64_t frame;
    int64_t published_ns; /* CLOCK_MONOTONIC */
    double step;
    char scene[32];
    uint8_t reserved[64];
};

struct shimmer_ring {
    /* Written once. */
    uint32_t magic; /* atomic; written last */
    uint32_t version;
    uint64_t id; /* random, and never 0 */
    uint32_t width, height;
    uint64_t stride_bytes;
    uint64_t pixels_offset; /* of slot 0's pixels from the start of the object; page-aligned */
    uint64_t slot_bytes;    /* from one slot's pixels to the next; page-aligned */
    char backend[16];
    uint8_t reserved_fixed[64];

    /* All atomic. */
    uint32_t futex;  /* changes, and is woken, with each frame and each change of state */
    uint32_t state;  /* enum shimmer_state */
    uint64_t frames; /* the number of the newest whole frame; 0 before the first */
    uint64_t missed;
    int64_t heartbeat_ns; /* CLOCK_MONOTONIC */
    uint32_t millifps;    /* frames in 1000 seconds */
    uint32_t index;       /* the stream's place in the configuration */
    uint32_t touch;       /* 1 if the stream takes touches, else 0 */
    uint8_t reserved_live[84];

    struct shimmer_slot slots[SHIMMER_RING_SLOTS];
};

static_assert(offsetof(struct shimmer_ring, futex) == 128, "live fields have their own lines");
static_assert(offsetof(struct shimmer_ring, slots) == 256, "the layout is fixed");
static_assert(sizeof(struct shimmer_slot) == 128, "the layout is fixed");

#endif
