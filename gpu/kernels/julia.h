/* A Julia set that is cheap enough to draw afresh for every frame. It is shaded by its distance
 * estimate, so detail that is finer than a pixel fades instead of aliasing. */
#pragma once

#include "gpu/kernels/shading.h"

enum {
    JULIA_ITERATIONS = 320,
    /* The last counts fade into the interior's colour, so that the limit leaves no edge. */
    JULIA_FADING_COUNTS = 120,
};

#define JULIA_LIMIT 256.0F

struct julia_pass {
    float c_re, c_im, pitch;
    struct shading shading;
    int width, height; /* of the frame */
};

struct julia_orbit {
    float re, im, count;
    float slope_re, slope_im; /* dz by a pixel's width */
};

/* The set is twice as long as it is high, so an upright frame shows it on its side. */
PORTABLE struct julia_orbit julia_start(const struct julia_pass *pass, int x, int y)
{
    float across = (float)(2 * x + 1 - pass->width) * pass->pitch / 2;
    float up = (float)(pass->height - 1 - 2 * y) * pass->pitch / 2;
    bool upright = pass->height > pass->width;
    struct julia_orbit orbit = { upright ? up : across, upright ? across : up, 0, pass->pitch, 0 };
    return orbit;
}

PORTABLE float julia_norm(struct julia_orbit z)
{
    return z.re * z.re + z.im * z.im;
}

/* An orbit that has escaped stays where it is. The slope is kept from becoming denormal. */
PORTABLE struct julia_orbit julia_step(const struct julia_pass *pass, struct julia_orbit z)
{
    bool within = julia_norm(z) <= JULIA_LIMIT;
    float twice_re = z.re + z.re, twice_im = z.im + z.im;
    struct julia_orbit next = {
        select_float(within, z.re * z.re - z.im * z.im + pass->c_re, z.re),
        select_float(within, twice_re * z.im + pass->c_im, z.im),
        z.count + select_float(within, 1, 0),
        select_float(within, twice_re * z.slope_re - twice_im * z.slope_im + 1e-15F, z.slope_re),
        select_float(within, twice_re * z.slope_im + twice_im * z.slope_re, z.slope_im),
    };
    return next;
}

/* The count is the one that a picture's would be, with a radius of 2. */
PORTABLE struct exterior julia_exterior(const struct julia_pass *pass, struct julia_orbit z)
{
    float norm = MAX(julia_norm(z), JULIA_LIMIT), norm_log2 = vector_log2(norm);
    float along_re = (z.re * z.slope_re + z.im * z.slope_im) / norm;
    float along_im = (z.im * z.slope_re - z.re * z.slope_im) / norm;
    float square = along_re * along_re + along_im * along_im;
    bool known = square < 1e30F;
    float inverse = select_float(known, 1 / sqrtf(square + 1e-30F), 1e-15F);
    along_re = select_float(known, along_re * inverse, 0);
    along_im = select_float(known, along_im * inverse, 0);
    bool upright = pass->height > pass->width;
    struct exterior point = { MAX(z.count + 2 - vector_log2(norm_log2), 0.0F),
                              vector_log2(norm_log2 * (float)(M_LN2 / 2) * inverse),
                              upright ? along_im : along_re, upright ? along_re : along_im };
    return point;
}

PORTABLE uint32_t julia_colour(const struct julia_pass *pass, struct exterior point, uint32_t fine,
                               int x, int y)
{
    float shown = smoothstep((JULIA_ITERATIONS - 4 - point.count) / JULIA_FADING_COUNTS);
    return colour_of_light(
        light_lerp(pass->shading.interior, shading_light(&pass->shading, point, fine), shown), x,
        y);
}

PORTABLE uint32_t julia_pixel(const struct julia_pass *pass, int x, int y)
{
    struct julia_orbit z = julia_start(pass, x, y);
    for (int n = 0; n < JULIA_ITERATIONS && julia_norm(z) <= JULIA_LIMIT; n++)
        z = julia_step(pass, z);
    struct exterior point = julia_exterior(pass, z);
    return julia_colour(pass, point, pass->shading.colormap[shading_entry(&pass->shading, point)],
                        x, y);
}
