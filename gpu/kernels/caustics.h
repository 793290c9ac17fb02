/* Caustics: the sunlight on the floor. Evenly spaced rays are refracted by the surface, and each
 * shares its light among the four texels of a map around the place where it lands. The sums are
 * integers, so the order of the rays does not matter. The map is then blurred, as the width of the
 * sun blurs real caustics, which also removes the pattern of the rays. */
#pragma once

#include "gpu/kernels/surface.h"

enum {
    CAUSTIC_RAY_STEPS = 64, /* the places within a texel, each way, at which a ray can land */
    CAUSTIC_BLUR_RADIUS = 2,
    CAUSTIC_LEVEL_MAX = 1023,
    CAUSTIC_LEVEL_FLAT = 128, /* the light under a flat surface */
};

/* Runs on the rays. */
struct caustic_rays_pass {
    struct surface_rows surface;
    uint32_t *sums;
    int stride;
    float origin, spacing; /* under a flat surface, ray i lands at texel origin + i * spacing */
    float deflection;      /* texels by which a slope of 1 moves a ray */
    float reach;           /* the most that a ray moves; the sums have room for that all round */
};

/* Where a ray lands along one axis, in steps of a texel. */
PORTABLE int caustic_landing(const struct caustic_rays_pass *pass, int ray, float slope)
{
    float moved = clamp_float(slope * pass->deflection, -pass->reach, pass->reach);
    return round_half_up(((float)ray * pass->spacing + pass->origin + moved) * CAUSTIC_RAY_STEPS);
}

/* A ray's light, as it falls on the texel `at`, the next, and the two below them. */
struct caustic_splat {
    int at;
    uint32_t top_left, top_right, bottom_left, bottom_right;
};

PORTABLE struct caustic_splat caustic_splat_of(const struct caustic_rays_pass *pass, int x, int y)
{
    uint32_t to_x = (uint32_t)caustic_landing(pass, x, surface_member(&pass->surface, 1, x, y));
    uint32_t to_y = (uint32_t)caustic_landing(pass, y, surface_member(&pass->surface, 2, x, y));
    uint32_t right = to_x % CAUSTIC_RAY_STEPS, left = CAUSTIC_RAY_STEPS - right;
    uint32_t bottom = to_y % CAUSTIC_RAY_STEPS, top = CAUSTIC_RAY_STEPS - bottom;
    struct caustic_splat splat = {
        (int)(to_y / CAUSTIC_RAY_STEPS) * pass->stride + (int)(to_x / CAUSTIC_RAY_STEPS),
        top * left,
        top * right,
        bottom * left,
        bottom * right,
    };
    return splat;
}

PORTABLE void caustic_rays_cell(const struct caustic_rays_pass *pass, int x, int y)
{
    struct caustic_splat splat = caustic_splat_of(pass, x, y);
    uint32_t *sums = &pass->sums[splat.at];
    ATOMIC_ADD(&sums[0], splat.top_left);
    ATOMIC_ADD(&sums[1], splat.top_right);
    ATOMIC_ADD(&sums[pass->stride], splat.bottom_left);
    ATOMIC_ADD(&sums[pass->stride + 1], splat.bottom_right);
}

struct caustic_clear_pass {
    uint32_t *sums;
    int stride;
};

PORTABLE void caustic_clear_cell(const struct caustic_clear_pass *pass, int x, int y)
{
    pass->sums[y * pass->stride + x] = 0;
}

PORTABLE float caustic_blur(float a, float b, float c, float d, float e)
{
    return ((a + e) + 4 * (b + d) + 6 * c) * (1.0F / 16);
}

/* Blurs along the rows. `sums` points to the texel that is blurred into `blurred[0]`. */
struct caustic_rows_pass {
    const uint32_t *sums;
    float *blurred;
    int sums_stride, stride;
    float gain; /* levels for each unit of a sum */
};

PORTABLE void caustic_rows_cell(const struct caustic_rows_pass *pass, int x, int y)
{
    const int32_t *row = (const int32_t *)&pass->sums[y * pass->sums_stride];
    pass->blurred[y * pass->stride + x] =
        pass->gain * caustic_blur((float)row[x - 2], (float)row[x - 1], (float)row[x],
                                  (float)row[x + 1], (float)row[x + 2]);
}

/* Blurs down the columns, and packs a level of ten bits for each of red, green and blue. Water
 * bends blue light more than red, so the colours are taken from slightly different rows. `blurred`
 * has CAUSTIC_BLUR_RADIUS + 1 further rows above and below. */
struct caustic_map_pass {
    const float *blurred;
    const float *shade; /* the share of the light that reaches each texel past the walls */
    uint32_t *map;
    int stride;
    float dispersion; /* the texels between one colour and the next, at most 1 */
};

PORTABLE uint32_t caustic_level(float sun, float shade)
{
    /* Light from the rest of the sky is not focused, and reaches into shadows. */
    const float diffuse = 0.45F;
    float level =
        (1 - diffuse) * sun * shade + diffuse * CAUSTIC_LEVEL_FLAT * (0.6F + 0.4F * shade);
    return (uint32_t)(int)MIN(level + 0.5F, (float)CAUSTIC_LEVEL_MAX);
}

PORTABLE void caustic_map_cell(const struct caustic_map_pass *pass, int x, int y)
{
    int stride = pass->stride, at = y * stride + x;
    float rows[2 * CAUSTIC_BLUR_RADIUS + 3];
    UNROLL
    for (int i = 0; i < (int)COUNT_OF(rows); i++)
        rows[i] = pass->blurred[at + i * stride];
    float above = caustic_blur(rows[0], rows[1], rows[2], rows[3], rows[4]);
    float green = caustic_blur(rows[1], rows[2], rows[3], rows[4], rows[5]);
    float below = caustic_blur(rows[2], rows[3], rows[4], rows[5], rows[6]);
    float shade = pass->shade[at];
    pass->map[at] = caustic_level(lerp(green, above, pass->dispersion), shade) << 20 |
                    caustic_level(green, shade) << 10 |
                    caustic_level(lerp(green, below, pass->dispersion), shade);
}
