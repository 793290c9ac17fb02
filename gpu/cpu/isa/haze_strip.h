/* The haze of Life's glow over some columns of the frame, for a kernel that paints down them. */
#pragma once

#include "gpu/kernels/glow.h"

enum { STRIP_PIXELS = 512 };

struct haze_strip {
    int left, width;
    int node_row; /* whose haze follows, with that of the next row */
    float above[STRIP_PIXELS], below[STRIP_PIXELS];
};

static inline float haze_strip_place(const struct glow_pass *pass, int y)
{
    return ((float)y + 0.5F) * pass->nodes_per_pixel;
}

static inline void haze_strip_start(const struct glow_pass *pass, struct haze_strip *strip,
                                    int left, int frame_width, int top)
{
    strip->left = left;
    strip->width = MIN(frame_width - left, STRIP_PIXELS);
    strip->node_row = (int)haze_strip_place(pass, top) - 2;
}

/* Moves down to a line of pixels, and returns how far that is from `above` to `below`. */
static inline float haze_strip_reach(const struct glow_pass *shared,
                                     struct haze_strip *restrict strip, int y)
{
    const struct glow_pass pass = *shared;
    float place = haze_strip_place(&pass, y);
    int row = (int)place, left = strip->left, width = strip->width;
    for (; strip->node_row < row; strip->node_row++) {
        int next = strip->node_row + 2;
        memcpy(strip->above, strip->below, sizeof strip->above);
#pragma omp simd
        for (int x = 0; x < width; x++)
            strip->below[x] = haze_across(&pass, left + x, next);
    }
    return place - (float)row;
}
