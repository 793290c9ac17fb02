/* Pictures in host memory, sizes and rectangles, and scaling one picture to fit another. */
#pragma once

#include <stdbool.h>

#include "common/base.h"

struct picture {
    uint32_t *pixels; /* row 0 first, with no gaps between rows */
    int width, height;
};

struct size {
    int width, height;
};

static inline bool size_equal(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

struct point {
    double re, im;
};

/* mantissa * 2^exponent, for a number that may be too small for a double. */
struct length {
    double mantissa;
    int exponent;
};

/* Takes re, im to xx re + xy im, yx re + yy im. */
struct matrix {
    double xx, xy, yx, yy;
};

struct rectangle {
    int x, y, width, height;
};

static inline size_t picture_bytes(int width, int height)
{
    return (size_t)width * (size_t)height * sizeof(uint32_t);
}

/* The caller frees the pixels, which are NULL if memory has run out. */
struct picture picture_allocate(int width, int height);

/* The largest centred rectangle with the inner aspect ratio that fits in `width` x `height`. */
struct rectangle rectangle_fit(int inner_width, int inner_height, int width, int height);

/* Scales a picture to fit `to`, keeping its shape, with black bars around it. Shrinking averages
 * the pixels that merge; enlarging repeats them. */
void picture_fit(const struct picture *to, const uint32_t *pixels, int width, int height);
