/* How a fractal is coloured and lit: the keys that a request and the fractal scene share. */
#pragma once

#include "daemon/render/palette.h"

struct fractal_style {
    struct palette palette;
    double light, offset, cycle;
    uint32_t interior;
};

bool fractal_style_equal(const struct fractal_style *a, const struct fractal_style *b);

struct fractal_look fractal_style_look(const struct fractal_style *style);
