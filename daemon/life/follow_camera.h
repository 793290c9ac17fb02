/* A camera that glides so as to keep a growing or travelling pattern in view. */
#pragma once

#include "gpu/life/window_view.h"

/* The rectangle around a pattern's live cells. */
struct extent {
    double left, top, right, bottom;
    bool has_cells;
};

struct follow_limits {
    struct window_frame frame;
    double cell_pixels_max;
    double zoom; /* times the size that would just fit */
};

struct follow_camera {
    struct life_camera now;
    struct life_camera
        lead;              /* heads for the pattern, and `now` for it, so that both ends are soft */
    struct extent kept;    /* in view; it grows at once, and shrinks slowly */
    struct extent earlier; /* trails `kept` by as long as the camera lags */
    bool is_opening;       /* it is still on its way out from a close start, and takes its time */
};

/* The camera that shows an extent whole, with a margin. */
struct life_camera follow_fit(const struct follow_limits *limits, struct extent extent);

void follow_camera_start(struct follow_camera *camera, struct life_camera from, bool is_opening);

/* With no cells, the camera finishes the move that it was making. */
void follow_camera_step(struct follow_camera *camera, const struct follow_limits *limits,
                        struct extent extent, double elapsed);
