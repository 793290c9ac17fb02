/* Turns touches into the pan and zoom of each frame. The picture sticks to the fingers, coasts to a
 * stop after a flick, and eases through each notch of a wheel. */
#pragma once

#include "daemon/input/touches.h"

/* The picture moves by `right` and `down`, and then grows about the place `x`, `y`. All four are
 * fractions of the frame. */
struct motion {
    double right, down;
    double doublings; /* a negative number zooms out */
    double x, y;
};

/* Starts as zeros, which also stop it. */
struct inertia {
    struct motion velocity; /* for each second */
    double wheel_doublings; /* that are still to be made */
};

/* Tells a smooth flow in one direction from motion that is fast or goes to and fro. Starts as
 * zeros. */
struct agitation {
    struct motion velocity; /* a recent average, for each second */
    double speed;           /* likewise, in frame widths, whatever the direction */
    double seconds_left;    /* the motion counts as agitated while this is above 0 */
};

void agitation_step(struct agitation *agitation, struct motion moved, struct size frame,
                    double elapsed);

/* `elapsed` is in seconds, and above 0. */
struct motion inertia_step(struct inertia *inertia, const struct touches *touches,
                           struct size frame, double elapsed);
