/* Escape-time fractals: what a pass is given, and what is the same in every precision. */
#pragma once

#include "gpu/kernels/deep_tables.h"

enum { ESCAPE_BLOCK = 16 }; /* iterations between deferred escape tests */

/* A constant for the kernels of either precision, so that none has to convert it. */
struct either {
    double in_double;
    float in_single;
};

struct escape_map {
    struct either power;
    int exponent; /* the power as an integer, if it is whole */
    bool whole, fold, conjugate;
};

/* The maps that are compiled with their fields as constants: X(exponent, fold, conjugate). */
#define DEEP_TUNED_MAPS(X) \
    X(2, false, false)     \
    X(2, false, true)      \
    X(2, true, false)      \
    X(3, false, false)
#define ESCAPE_TUNED_MAPS(X) \
    DEEP_TUNED_MAPS(X)       \
    X(3, false, true)        \
    X(4, false, false)

struct orbit {
    union {
        double in_double[2];
        float in_single[2];
    } z;
    uint32_t sample; /* within the tile */

    /* In a deep view, z * 2^exponent is the distance from point number `place` of the reference
     * orbit, and `count` is the iteration that the pixel has reached. */
    int exponent;
    uint32_t place, count;
    float gain_log2;
};

/* Takes `count` orbits from iteration `from` to `until`; in a deep view, those only measure work.
 * The orbits that end write their value. The others go to `survivors`, in any order, and their
 * number is added to the queue's sum. */
struct escape_pass {
    struct fractal fractal;
    struct escape_map map;
    struct either center[2], pitch[2], transform[4];
    struct either c_scale[2];  /* zeros for a Julia set */
    struct either constant[2]; /* c at the centre */
    struct either limit;       /* radius^2 */
    bool never_returns;        /* an orbit that has left the radius stays outside, if c is within */
    bool has_bulbs;
    const uint32_t *colormap;

    /* For a deep view. */
    struct deep_tables tables;
    int pitch_exponent;
    int plain_exponent; /* the least that a distance has in plain numbers */
    struct either plain_norm_min, plain_norm_max;
    float step_gain_log2;   /* log2(power^2) */
    float inside_gain_log2; /* see is_inside() */

    uint32_t first_pixel;       /* of the tile, in reading order */
    void *values;               /* of the tile's samples, pixel by pixel */
    const struct orbit *orbits; /* NULL in a tile's first pass: orbit i starts at sample i */
    struct orbit *survivors;
    uint32_t count;
    uint32_t from, until;
};

/* Averages `each` samples into each pixel. The grid is one row, with a cell for each pixel. */
struct resolve_pass {
    const uint32_t *samples;
    uint32_t *pixels;
    uint32_t each;
};

/* Colours go up the colormap and down again this often for each unit of sqrt(count). */
#define CYCLES_PER_ROOT 0.075

PORTABLE struct escape_map tuned_map(int exponent, bool fold, bool conjugate)
{
    struct escape_map map = {
        { (double)exponent, (float)exponent }, exponent, true, fold, conjugate
    };
    return map;
}

PORTABLE bool map_is(struct escape_map map, int exponent, bool fold, bool conjugate)
{
    return map.whole && map.exponent == exponent && map.fold == fold && map.conjugate == conjugate;
}

PORTABLE bool escape_is_tuned(struct escape_map map)
{
#define OR_IS(exponent, fold, conjugate) || map_is(map, exponent, fold, conjugate)
    return false ESCAPE_TUNED_MAPS(OR_IS);
#undef OR_IS
}

/* These two convert between sRGB's levels, from 0 to 1, and linear light. */
PORTABLE float light_of(float level)
{
    return level <= 0.04045F ? level / 12.92F : powf((level + 0.055F) / 1.055F, 2.4F);
}

PORTABLE float level_of(float light)
{
    return light <= 0.0031308F ? light * 12.92F : 1.055F * powf(light, 1 / 2.4F) - 0.055F;
}

PORTABLE void resolve_cell(const struct resolve_pass *pass, int pixel, UNUSED int y)
{
    const uint32_t *samples = &pass->samples[(size_t)pixel * pass->each];
    uint32_t colour = pass->each == 1 ? samples[0] : OPAQUE_BLACK;
    for (int shift = 0; shift < 24 && pass->each > 1; shift += 8) {
        float light = 0;
        for (uint32_t i = 0; i < pass->each; i++)
            light += light_of((float)(samples[i] >> shift & 255) / 255);
        colour |= (uint32_t)rintf(255 * level_of(light / (float)pass->each)) << shift;
    }
    pass->pixels[pixel] = colour;
}
