/* Escape-time fractals: what a pass is given, and what is the same in every precision. */
#pragma once

#include "gpu/kernels/escape/scaled.h"

enum { ESCAPE_BLOCK = 16 }; /* iterations between deferred escape tests */

struct escape_map {
    double power;
    int exponent; /* the power as an integer, if it is whole */
    bool whole, fold, conjugate;
};

/* The maps that are compiled with their fields as constants: X(exponent, fold, conjugate). */
#define ESCAPE_TUNED_MAPS(X) \
    X(2, false, false)       \
    X(2, false, true)        \
    X(2, true, false)        \
    X(3, false, false)       \
    X(3, false, true)        \
    X(4, false, false)

struct orbit {
    struct point z;
    uint32_t sample; /* within the tile */

    /* In a deep view, z * 2^exponent is the distance from point number `place` of the reference
     *     orbit, and `count` is the iteration that the pixel has reached. */
    int exponent;
    uint32_t place, count;
};

/* A bivariate linear approximation (BLA) does many steps of a deep view at once: the distance d
 * becomes a d + b dc. It is valid while |d| is within `radius`. */
struct bla {
    struct scaled a, b, radius;
};

/* A BLA of level n covers 2^n steps. The first of each level starts at point 1. */
enum { BLA_LEVEL_MIN = 3 };

struct deep_tables {
    const struct deep_point *points;
    uint32_t last;    /* the last point's number */
    struct bla *blas; /* level by level, the shortest first */
};

/* Takes `count` orbits from iteration `from` to `until`; in a deep view, a BLA counts as one. The
 * orbits that end write their value. The others go to `survivors`, in any order, and their number
 * is added to the queue's sum. */
struct escape_pass {
    struct fractal fractal;
    struct escape_map map;
    double limit; /* radius^2 */
    bool never_returns, has_bulbs;
    const uint32_t *colormap;
    struct deep_tables tables;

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
    struct escape_map map = { (double)exponent, exponent, true, fold, conjugate };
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

PORTABLE uint32_t bla_count(const struct deep_tables *tables, int level)
{
    return (tables->last - 1) >> level;
}

/* Where a sample is, in pixels from the middle of the view. */
PORTABLE struct point sample_offset(const struct escape_pass *pass, uint32_t sample)
{
    const struct fractal *fractal = &pass->fractal;
    struct point within = { 0.5 * (1 - fractal->width), 0.5 * (fractal->height - 1) };
    if (fractal->samples > 1) {
        uint32_t side = (uint32_t)fractal->samples, column = sample % side,
                 row = sample / side % side;
        within.re += ((float)column + 0.5F) / (float)side - 0.5F;
        within.im -= ((float)row + 0.5F) / (float)side - 0.5F;
        sample /= side * side;
    }
    uint32_t at = pass->first_pixel + sample;
    uint32_t y = at / (uint32_t)fractal->width, x = at - y * (uint32_t)fractal->width;
    struct point offset = point_at(within.re + x, within.im - y);
    const struct matrix *m = &fractal->transform;
    return point_at(m->xx * offset.re + m->xy * offset.im, m->yx * offset.re + m->yy * offset.im);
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
