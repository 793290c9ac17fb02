/* Escape-time fractals: what a pass is given, and what is the same in every precision. */
#pragma once

#include "gpu/kernels/deep_tables.h"
#include "gpu/kernels/shading.h"
#include "gpu/kernels/srgb.h"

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
    int columns; /* of the Jacobian that are carried: 0 for none, or 1 if the map keeps angles */
};

/* The maps that are compiled with their fields as constants: X(exponent, fold, conjugate, columns).
 */
#define DEEP_TUNED_MAPS(X) \
    X(2, false, false, 0)  \
    X(2, false, false, 1)  \
    X(2, false, true, 0)   \
    X(2, false, true, 2)   \
    X(2, true, false, 0)   \
    X(2, true, false, 2)   \
    X(3, false, false, 0)  \
    X(3, false, false, 1)
#define ESCAPE_TUNED_MAPS(X) \
    DEEP_TUNED_MAPS(X)       \
    X(3, false, true, 0)     \
    X(3, false, true, 2)     \
    X(4, false, false, 0)    \
    X(4, false, false, 1)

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
    bool is_plain;

    /* A list of orbits leaves these out unless its map has a Jacobian. */
    union {
        double in_double[4];
        float in_single[4];
    } jacobian;
    int jacobian_exponents[2];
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

    struct either jacobian_start, jacobian_step[2], gradient_to_pixels[4];
    struct shading shading;
    const uint32_t *colormap;
    uint32_t interior;

    /* For a deep view. */
    struct deep_tables tables;
    int pitch_exponent;
    int plain_exponent; /* the least that a distance has in plain numbers */
    struct either plain_norm_min, plain_norm_max;
    float step_gain_log2;   /* log2(power^2) */
    float inside_gain_log2; /* see is_inside() */

    uint32_t first_pixel;   /* of the tile, in reading order */
    const uint32_t *pixels; /* if not NULL, a list that takes the place of the tile */
    void *values;           /* of the tile's samples, pixel by pixel */
    const void *orbits;     /* NULL in a tile's first pass: orbit i starts at sample i */
    void *survivors;
    uint32_t count;
    uint32_t from, until;
};

/* Averages `each` samples into each pixel. The grid is one row, with a cell for each pixel. */
struct resolve_pass {
    const uint32_t *samples;
    uint32_t *pixels;
    uint32_t each;
    const uint32_t *places; /* if not NULL, pixel i is stored at places[i] - first_place */
    uint32_t first_place;
};

/* Copies a tile's pixels, and lists those that differ from a neighbour, in any order. The grid is
 * one row, with a cell for each pixel. */
struct contrast_pass {
    const uint32_t *colours; /* of the tile's first pixel; the rows around the tile are there too */
    uint32_t *pixels, *list, *count;
    uint32_t first_pixel, width, total;
};

/* Colours go up the colormap and down again this often for each unit of sqrt(count). */
#define CYCLES_PER_ROOT 0.075

PORTABLE size_t orbit_bytes(struct escape_map map)
{
    return map.columns ? sizeof(struct orbit) : offsetof(struct orbit, jacobian);
}

PORTABLE const struct orbit *orbit_at(struct escape_map map, const void *list, size_t index)
{
    return (const struct orbit *)(const void *)((const char *)list + index * orbit_bytes(map));
}

PORTABLE void orbit_store(struct escape_map map, void *list, size_t index,
                          const struct orbit *orbit)
{
    void *place = __builtin_assume_aligned((char *)list + index * orbit_bytes(map), 8);
    if (map.columns)
        memcpy(place, orbit, sizeof *orbit);
    else
        memcpy(place, orbit, offsetof(struct orbit, jacobian));
}

PORTABLE struct escape_map tuned_map(int exponent, bool fold, bool conjugate, int columns)
{
    struct escape_map map = {
        { (double)exponent, (float)exponent }, exponent, true, fold, conjugate, columns
    };
    return map;
}

PORTABLE bool map_is(struct escape_map map, int exponent, bool fold, bool conjugate, int columns)
{
    return map.whole && map.exponent == exponent && map.fold == fold &&
           map.conjugate == conjugate && map.columns == columns;
}

PORTABLE bool escape_is_tuned(struct escape_map map)
{
#define OR_IS(exponent, fold, conjugate, columns) || map_is(map, exponent, fold, conjugate, columns)
    return false ESCAPE_TUNED_MAPS(OR_IS);
#undef OR_IS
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
    pass->pixels[pass->places ? pass->places[pixel] - pass->first_place : (uint32_t)pixel] = colour;
}

PORTABLE bool colours_contrast(uint32_t a, uint32_t b)
{
    enum { LEVELS = 14 };
    bool contrast = false;
    for (int shift = 0; shift < 24; shift += 8)
        contrast |= (a >> shift & 255) - (b >> shift & 255) + LEVELS > 2 * LEVELS;
    return contrast;
}

PORTABLE void contrast_cell(const struct contrast_pass *pass, int index, UNUSED int y)
{
    uint32_t at = pass->first_pixel + (uint32_t)index, x = at % pass->width;
    const uint32_t *own = &pass->colours[index];
    pass->pixels[index] = *own;
    if ((x > 0 && colours_contrast(*own, own[-1])) ||
        (x + 1 < pass->width && colours_contrast(*own, own[1])) ||
        (at >= pass->width && colours_contrast(*own, *(own - pass->width))) ||
        (at + pass->width < pass->total && colours_contrast(*own, own[pass->width])))
        pass->list[ATOMIC_ADD(pass->count, 1)] = at;
}
