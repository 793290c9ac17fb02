/* What a stream's latest frames show of a zoom: one entry for each slot of the ring. The frame
 * thread writes it and never waits. Any thread may read it. */
#pragma once

#include "daemon/fractal/zoom/zoom_frame.h"
#include "shimmer-ring.h"

struct zoom_entry {
    bool has_zoom;
    struct zoom_frame zoom;
};

/* Starts as zeros. */
struct zoom_log {
    uint64_t frames[SHIMMER_RING_SLOTS]; /* atomic; 0 while the entry is being written */
    struct zoom_entry entries[SHIMMER_RING_SLOTS];
};

/* Call this before the frame is published. `zoom` is NULL if it shows another scene. */
void zoom_log_write(struct zoom_log *log, uint64_t frame, const struct zoom_frame *zoom);

/* Returns false if a later frame has replaced the entry. */
bool zoom_log_read(const struct zoom_log *log, uint64_t frame, struct zoom_entry *entry);
