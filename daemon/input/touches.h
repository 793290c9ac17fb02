/* What visitors have done to a stream since its last frame. However many events arrive in that
 * time, a scene sees one straight stroke for each finger. */
#pragma once

#include "common/picture.h"

enum { FINGERS_MAX = 10 };

/* A finger on the screen, or a mouse with its button held. Places are fractions of the frame, from
 * 0 to 1, with 0, 0 at the top left. */
struct finger {
    double x, y;
    double from_x, from_y; /* where it was at the last frame, or else where it landed */
    bool landed, lifted;   /* since the last frame; a quick tap is both */
};

/* All zeros if nobody is there. After a pause, or when touch is turned off, a finger may be gone
 * without having been `lifted`. */
struct touches {
    int count;
    struct finger fingers[FINGERS_MAX]; /* in the order in which they landed */
    double wheel;                       /* notches of a mouse wheel; a positive number zooms in */
    double wheel_x, wheel_y;
    bool playing; /* the last touch was less than the stream's `idle` time ago */
};

/* The pan and zoom that best follow the fingers and the wheel: what was at `from_x`, `from_y`
 * moves to `x`, `y`, and the picture grows about it by the factor `zoom`. */
struct gesture {
    double x, y, from_x, from_y;
    double zoom;
};

/* With no fingers and no wheel, the gesture stays at the middle, with a zoom of 1. */
struct gesture touches_gesture(const struct touches *touches, struct size frame);
