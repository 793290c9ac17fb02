/* What a tour shows: one key frame, and the next fading in over it. For the frame thread. */
#pragma once

#include "daemon/fractal/zoom/zoom.h"

struct tour_picture {
    struct layer layers[2];
    const struct viewpoint *viewpoints[2]; /* NULL for the Julia set */
};

/* Returns the index of the key frame that makes up most of the picture. */
int tour_picture_main_key(const struct tour_picture *tour);

/* Finds the view that fills the frame. Returns false if the picture is mostly the Julia set. */
bool tour_picture_viewpoint(const struct tour_picture *tour, struct viewpoint *viewpoint);

/* The fewest pixels that a key frame in view has for each of the frame's, along any direction. */
double tour_picture_sharpness(const struct tour_picture *tour);

/* Whether the stretch is changing, so that the layers alone do not give the picture. */
bool tour_picture_is_stretching(const struct tour_picture *tour);

void tour_picture_draw(const struct tour_picture *tour, const struct frame *frame);
