/* Changing a frame that has already been drawn, on its queue. Only the pixels that change are read
 * and written, so the cost goes by their number. */
#pragma once

#include "gpu/backend.h"

/* Blends a picture over a rectangle that lies within the frame. `pixels` are 0xAARRGGBB with
 * premultiplied alpha, which `opacity` scales. */
void stamp_draw(const struct buffer *pixels, struct rectangle place, double opacity,
                const struct frame *frame);

/* Multiplies every level by `brightness`, from 0 to 1. At 1 it does nothing. */
void frame_dim(const struct frame *frame, double brightness);
