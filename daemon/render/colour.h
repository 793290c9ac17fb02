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
