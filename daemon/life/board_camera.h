/* The camera that visitors move over a Life board, and its way back to the configured view. */
#pragma once

#include "daemon/input/touches.h"
#include "gpu/life/life.h"

/* What follows from a stream's keys. */
struct board_camera_limits {
    struct life_camera home;
    struct size frame, board;
    bool torus, hexagonal;
    /* In an unbounded universe, the size in pixels to which a cell may shrink; otherwise 0. */
    double unbounded_cell_min;
};

/* Starts as zeros, which is at home. */
struct board_camera {
    bool away;
    struct life_camera now; /* while it is away */

    double wheel, wheel_x, wheel_y; /* notches that are yet to be followed, and where */
    struct life_camera glide_start;
    double glide_seconds;
};

struct life_camera board_camera_position(const struct board_camera *camera,
                                         const struct board_camera_limits *limits);

/* Follows all the fingers of `touches` and its wheel, or glides home if nobody is playing. Returns
 * whether the camera has moved. */
bool board_camera_step(struct board_camera *camera, const struct board_camera_limits *limits,
                       const struct touches *touches, double elapsed);
