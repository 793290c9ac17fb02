/* What one frame of the fractal scene shows. It is a plain value, which the frame thread fills in
 * and other threads describe. */
#pragma once

#include "daemon/fractal/zoom/zoom.h"

struct zoom_frame {
    bool is_julia; /* the interlude makes up most of the picture */
    struct point julia_constant;
    struct viewpoint viewpoint; /* of the interlude, only the view and the iterations are set */
    struct size size;
    struct fractal_style style;
    double speed;     /* in doublings a second */
    double sharpness; /* the pixels that were rendered for each of the frame's, each way */
};

/* Returns a new JSON object with the keys of a fractal request that draws the frame at any size, or
 * NULL if there is none. It uses MPFR. */
json_t *zoom_frame_request(const struct zoom_frame *frame);

/* Returns a new JSON object of the interface's type Zoom. */
json_t *zoom_frame_status(const struct zoom_frame *frame);
