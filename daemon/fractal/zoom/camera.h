/* The ways in which a view moves: with a visitor's hand, and back to where a tour was. */
#pragma once

#include "daemon/fractal/zoom/inertia.h"
#include "daemon/fractal/zoom/view.h"

/* How far a visitor may go. A view that is already past a limit stays, but goes no further. */
struct camera_limits {
    struct point center;  /* of the whole set */
    double whole_span;    /* that shows the whole set */
    double span_log2_min; /* where the formula runs out of precision */
};

void camera_move(struct view *view, const struct camera_limits *limits, struct motion motion,
                 struct size frame);

/* Whether a glide of a few seconds from one view to the other would be calm. */
bool camera_is_near(const struct view *view, const struct view *goal);

/* Goes `share` of the way to a goal that is near, from 0 to 1. The path is a zoom about one fixed
 * point, and so looks straight. */
void camera_glide(struct view *view, const struct view *goal, double share);
