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

/* How the water's height, from -1 to 1, picks a colour.
 *
 * "gray" gives 128 + 127 * height. The other built-in palettes are shades of one material, whose
 * ends are kept for the highest waves. A palette of the owner's is shown whole by every usual wave.
 * With a background, calm water and troughs have that colour, and crests run through the palette.
 */
struct height_colours {
    const struct palette *palette;
    uint32_t background; /* or 0 */
    double contrast;     /* heights below about 1 / contrast get more than their share of shades */
    double usual_height; /* of a crest */
    bool is_fast;        /* more than one and a half waves may pass a point in a second */
};

void height_colours_load(struct queue *queue, const struct height_colours *colours,
                         struct colormap *colormap);

/* Likewise, but the entries are not opaque pixels: see gpu/kernels/fine_colour.h. */
void height_colours_load_fine(struct queue *queue, const struct height_colours *colours,
                              struct colormap *colormap);

/* Whether the water itself is clear, so that it does not change the colours that were given. */
bool water_is_clear(const struct palette *palette, uint32_t background);

struct lighting lighting_for(const struct palette *palette, double light, struct size frame);
