/* The waves that visitors make on the ripple. They are open water, simulated apart from the
 * ripple's formula, and cost no time once they have died down. */
#pragma once

#include "daemon/water/surface.h"

/* Starts as zeros, in which state it ignores touches. It must be finished whether or not
 * touch_waves_init() succeeds. */
struct touch_waves {
    struct size frame;
    struct simulation simulation;
    struct surface surface;
    struct buffer *buffer;
    struct surface_rows rows;
};

size_t touch_waves_memory_bytes(struct size frame);

/* Returns false if memory runs out. */
bool touch_waves_init(struct touch_waves *waves, struct queue *queue, struct size frame);
void touch_waves_finish(struct touch_waves *waves);
void touch_waves_adopt(struct touch_waves *waves, struct touch_waves *previous);

void touch_waves_step(struct touch_waves *waves, struct queue *queue, double seconds,
                      const struct touches *touches);

/* Starts working out the surface at the frame's pixels. Returns NULL if it is flat. */
const struct surface_rows *touch_waves_surface(struct touch_waves *waves, struct queue *queue);
