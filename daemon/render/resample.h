/* Scales an opaque picture with a cubic filter. */
#pragma once

#include <stddef.h>

#include "common/picture.h"

/* A grid of pixels within a picture. Its rows may run in any of the four directions. */
struct pixel_view {
    uint32_t *first;
    ptrdiff_t to_next_column, to_next_row;
    struct size size;
};

struct resampling {
    double width, height; /* of the part of the source that is used, about its middle */
    bool blurs;           /* a B-spline in place of the sharper Catmull-Rom filter */
    float gain;
};

/* Fills the view. Returns 0 or -ENOMEM. */
int resample(const struct picture *source, struct resampling how, struct pixel_view to);
