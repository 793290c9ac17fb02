/* The colour of a point outside a fractal, from its count and its distance from the set.
 *
 * The place in the palette goes with the logarithm of the distance, which spans about ten octaves
 * in any view, and with the count. Neither depends on the view, so colours stay where they are
 * during a zoom. Only the filaments and the relief depend on the size of a pixel. */
#pragma once

#include "gpu/kernels/fine_colour.h"
#include "gpu/kernels/lighting.h"

/* The runs through the palette for each doubling of the distance. */
#define RUNS_PER_OCTAVE 0.09F

/* The relief has a ridge for every so many doublings of the distance. */
#define RIDGE_OCTAVES 1.5F

struct shading {
    const uint32_t *colormap; /* the fine colours */
    bool cyclic;
    float per_cycle, offset; /* of the place in the palette, which includes the view's depth */
    float ridge_turns;       /* the phase of the ridges at a distance of one pixel */
    float light;
    float filament_log2, relief_log2; /* the distances, in pixels, within which each shows */
    struct light interior;
};

struct exterior {
    float count;
    float distance_log2;  /* in pixels */
    float away_x, away_y; /* a unit vector from the set, with y upwards */
};

/* log2(value) within 2e-5, for a normal number above zero. Unlike log2f(), it is vectorised. */
PORTABLE float vector_log2(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    float x = (float)(bits & 0x7fffff) * 0x1p-23F;
    return (float)((bits >> 23) - 127) +
           x * (1.4419656F +
                x * (-0.7096632F + x * (0.4175958F + x * (-0.1962697F + x * 0.0463854F))));
}

/* The entry of the colormap for a point. Unless the palette's ends meet, runs go up and down in
 * turn, and slow near the ends so that the turn leaves no crease. Distances well under a pixel
 * count alike, since they differ at random from one pixel to the next. */
PORTABLE int shading_entry(const struct shading *shading, struct exterior point)
{
    /* These numbers give the whole set dark surroundings and a bright edge. */
    float count = point.count + 4;
    float runs = 0.14F * vector_log2(count) + 0.2F * sqrtf(sqrtf(count)) - 0.55F -
                 RUNS_PER_OCTAVE * MAX(point.distance_log2, shading->filament_log2 - 2);
    float place = runs * shading->per_cycle + shading->offset;
    float along = place - (float)(int)place + (place < 0 ? 1.0F : 0.0F);
    float there_and_back = 0.5F - 0.42F * cos_turns(place / 2) - 0.04F * cos_turns(1.5F * place);
    return (int)(clamp_float(shading->cyclic ? along : there_and_back, 0, 1) * (COLORMAP_SIZE - 1));
}

PORTABLE struct light light_of_fine(uint32_t colour)
{
    struct light light = { quick_light_of(fine_colour_level(colour, 16)),
                           quick_light_of(fine_colour_level(colour, 8)),
                           quick_light_of(fine_colour_level(colour, 0)) };
    return light;
}

/* How far the relief faces the light, from -1 to 1. The set stands on a hill that is lit from the
 * top left. Ridges run round it like contour lines, except where they would be too fine to draw. */
PORTABLE float shading_slope(const struct shading *shading, struct exterior point)
{
    float pixels_log2 = point.distance_log2 - shading->filament_log2;
    float steepness = 0.56F + 0.69F * smoothstep((shading->relief_log2 - point.distance_log2) / 6);
    float ridge = cos_turns(point.distance_log2 / RIDGE_OCTAVES + shading->ridge_turns);
    steepness *= 1 - (0.5F - 0.5F * ridge) * smoothstep(pixels_log2 / 2 - 0.3F);
    float facing = 0.8F * point.away_y - 0.6F * point.away_x;
    return clamp_float(facing * steepness * smoothstep(pixels_log2 / 4 + 1), -1, 1) *
           shading->light;
}

/* `fine` is the colormap's colour for the point. Within a pixel of the set, it sinks into the
 * interior's colour. That draws filaments which are far thinner than a pixel, and keeps detail that
 * cannot be resolved from turning to noise. */
PORTABLE struct light shading_light(const struct shading *shading, struct exterior point,
                                    uint32_t fine)
{
    struct light colour = light_of_fine(fine);
    float slope = shading_slope(shading, point), lit = MAX(slope, 0.0F);

    /* Multiplying a colour by itself deepens it, where plain darkening would turn it grey. */
    const struct light skylight = { 0.5F, 0.45F, 0.9F }, white = { 1, 1, 1 };
    struct light shadow =
        light_scaled(light_product(colour, light_lerp(colour, skylight, 0.4F)), 0.12F);
    struct light gloss =
        light_scaled(light_lerp(colour, white, 0.25F), 0.7F * (lit * lit) * (lit * lit));
    struct light surface = light_sum(
        light_scaled(light_lerp(colour, shadow, MAX(-slope, 0.0F)), 1 + 0.9F * lit), gloss);
    surface = light_lerp(colour, light_exposed(surface), MIN(4 * shading->light, 1.0F));

    float pixels_log2 = point.distance_log2 - shading->filament_log2;
    struct light filament =
        light_lerp(shading->interior, colour, 0.09F + 0.31F * smoothstep(1 + pixels_log2 / 10));
    return light_lerp(filament, surface, smoothstep(1 + pixels_log2 / 3));
}
