/* Keeps a moving picture within the flash thresholds of WCAG 2.3.1, whatever moves it.
 *
 * Before each frame is drawn, the guard samples it on a grid, and counts how often each sample has
 * lately turned from light to dark or back, or to and from saturated red. As the area that flickers
 * nears the threshold, highlights are dimmed; a frame that could pass the threshold is dimmed so
 * far that no change in it counts as a flash. The light comes back as the picture calms. */
#pragma once

#include "gpu/backend.h"

struct flash_guard;

/* Returns NULL if memory runs out. */
struct flash_guard *flash_guard_create(struct queue *queue);
void flash_guard_destroy(struct flash_guard *guard);

/* As reproject_draw(), but dimmed if need be. `elapsed` is the time since the last call, in
 * seconds. Areas that flash in step always count. If `strict`, so does detail that flickers out of
 * step, as any texture does while it moves. This waits for the queue before it starts on the frame.
 */
void flash_guard_draw(struct flash_guard *guard, const struct cropped_layer *layers, int count,
                      double elapsed, bool strict, const struct frame *frame);

bool flash_guard_is_dimming(const struct flash_guard *guard);
