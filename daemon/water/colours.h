/* How the ripple and the water use a palette. */
#pragma once

#include "daemon/render/palette.h"
#include "gpu/kernels/lighting.h"

/* The row of the key `light`, for a structure that has a double of that name. */
#define LIGHT_PARAM(owner)                                                        \
    {                                                                             \
        PARAM(owner, light, real), NULL, "how strongly the surface is lit", 0, 1, \
            .default_help = "1, or 0 with the palette \"gray\""                   \
    }

double default_light(const struct palette *palette);

/* Fills a colormap for heights from -1 to 1. "gray" gives 128 + 127 * height. In other palettes,
 * heights below about 1 / `contrast` get more than their share of the colours. */
void height_colours_load(struct queue *queue, const struct palette *palette, double contrast,
                         struct colormap *colormap);

struct lighting lighting_for(const struct palette *palette, double light, struct size frame);
