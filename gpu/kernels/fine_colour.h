/* A colour with 10 bits a channel, for dark gradients that would show bands in 8. It is a pixel,
 * rounded down, whose top byte holds the quarters of a level that were left over. They are stored
 * inverted, so an opaque pixel is also a fine colour. */
#pragma once

#include "gpu/kernels/portable.h"

/* Each channel is in quarters of a level, from 0 to 4 * 255. */
PORTABLE uint32_t fine_colour(uint32_t red, uint32_t green, uint32_t blue)
{
    uint32_t left_over = (red & 3) << 4 | (green & 3) << 2 | (blue & 3);
    return ~left_over << 24 | red >> 2 << 16 | green >> 2 << 8 | blue >> 2;
}

/* Rounds to the pixel at x, y by Bayer's ordered dither. */
PORTABLE uint32_t fine_colour_pixel(uint32_t colour, int x, int y)
{
    uint32_t threshold = (uint32_t)((x ^ y) & 1) << 1 | (uint32_t)(y & 1), bits = ~colour;
    uint32_t left_over = (bits >> 12 & 0x30000) | (bits >> 18 & 0x300) | (bits >> 24 & 3);
    return (OPAQUE_BLACK | colour) + ((left_over + threshold * 0x10101) >> 2 & 0x10101);
}

/* The level, from 0 to 1, of the channel that a pixel has at this shift. */
PORTABLE float fine_colour_level(uint32_t colour, int shift)
{
    uint32_t quarters = (colour >> shift & 255) << 2 | (~colour >> (24 + shift / 4) & 3);
    return (float)(int)quarters * (1.0F / (4 * 255));
}
