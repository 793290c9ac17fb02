/* Single colours: as people write them, and as numbers. */
#pragma once

#include "common/params/params.h"

/* An sRGB colour, with each level from 0 to 1. */
struct levels {
    double red, green, blue;
};

/* A uint32_t: an opaque pixel, from "#rgb" or "#rrggbb". The field is 0 if no colour was given. */
extern const struct param_type colour_type;

/* Reads "#rgb" or "#rrggbb" as an opaque pixel, in the manner of common/number.h. */
bool scan_hex_colour(const char **text, uint32_t *pixel);

struct levels levels_of_pixel(uint32_t pixel);

/* The nearest opaque pixel. Levels outside 0 to 1 are clamped. */
uint32_t levels_pixel(struct levels levels);

/* Likewise, to a quarter of a level: see gpu/kernels/fine_colour.h. */
uint32_t levels_fine_colour(struct levels levels);

/* These blend two colours, from all of `a` at a share of 0 to all of `b` at 1. */

/* Each level by itself, as most paint programs do. */
struct levels blend_levels(struct levels a, struct levels b, double share);

/* In Oklab, as CSS does, so that the colour seems to change at an even pace. */
struct levels blend_oklab(struct levels a, struct levels b, double share);

/* Hue is in turns, and may be outside 0 to 1. The others are from 0 to 1. */
struct hsv {
    double hue, saturation, value;
};

struct hsv hsv_of_levels(struct levels levels);
struct levels levels_of_hsv(struct hsv hsv);
struct levels blend_hsv(struct hsv a, struct hsv b, double share);
