/* A picture of water: a floor under caustics, seen through the surface, with walls on top. */
#pragma once

#include "gpu/kernels/caustics.h"
#include "gpu/kernels/layers.h"
#include "gpu/kernels/lighting.h"

/* An image that lies on the floor. The middle of pixel x, y of the frame is over the texel at
 * left + x * scale, top + y * scale. It is at least 2 texels each way. */
struct floor_image {
    const uint32_t *texels;
    int width, height;
    float left, top, scale;
};

struct water_pass {
    struct surface_rows surface;
    struct lighting lighting;
    const uint32_t *colormap; /* for heights from -1 to 1 */
    struct floor_image caustics;
    struct floor_image floor; /* with no texels, the colormap colours the floor */
    struct light tint;        /* the share of the floor's light that the water lets through */
    struct light haze;        /* the light that the water itself scatters */
    float refraction;         /* pixels by which a slope of 1 moves the floor */
    const uint32_t *walls;    /* NULL, or a pixel for each of the frame's, with opacity on top */
    int width;
};

/* The four texels from `at`, and how far a place is towards the right and the lower ones. */
struct floor_taps {
    int at;
    float right, down;
};

/* An image is mirrored beyond its edges. */
PORTABLE float floor_place(float place, int length)
{
    float last = (float)(length - 1);
    return clamp_float(last - fabsf(last - fabsf(place)), 0, last - 0.002F);
}

PORTABLE struct floor_taps floor_taps_at(const struct floor_image *image, float x, float y)
{
    x = floor_place(x * image->scale + image->left, image->width);
    y = floor_place(y * image->scale + image->top, image->height);
    int column = (int)x, row = (int)y;
    struct floor_taps taps = { row * image->width + column, x - (float)column, y - (float)row };
    return taps;
}

struct floor_texels {
    uint32_t top_left, top_right, bottom_left, bottom_right;
};

PORTABLE struct floor_texels floor_texels_at(const struct floor_image *image, int at)
{
    struct floor_texels texels = { image->texels[at], image->texels[at + 1],
                                   image->texels[at + image->width],
                                   image->texels[at + image->width + 1] };
    return texels;
}

/* Interpolates the field of the texels that `mask` picks. It is not shifted down. */
PORTABLE float floor_field(struct floor_texels texels, struct floor_taps taps, uint32_t mask)
{
    return lerp(lerp((float)(int)(texels.top_left & mask), (float)(int)(texels.top_right & mask),
                     taps.right),
                lerp((float)(int)(texels.bottom_left & mask),
                     (float)(int)(texels.bottom_right & mask), taps.right),
                taps.down);
}

PORTABLE struct light floor_colour(struct floor_texels texels, struct floor_taps taps)
{
    struct light light = { quick_light_of(floor_field(texels, taps, 0xff0000) * (1.0F / 0xff0000)),
                           quick_light_of(floor_field(texels, taps, 0xff00) * (1.0F / 0xff00)),
                           quick_light_of(floor_field(texels, taps, 0xff) * (1.0F / 0xff)) };
    return light;
}

PORTABLE struct light floor_sunlight(struct floor_texels texels, struct floor_taps taps)
{
    const float unit = 1.0F / CAUSTIC_LEVEL_FLAT;
    struct light light = { floor_field(texels, taps, CAUSTIC_LEVEL_MAX << 20) * (unit / (1 << 20)),
                           floor_field(texels, taps, CAUSTIC_LEVEL_MAX << 10) * (unit / (1 << 10)),
                           floor_field(texels, taps, CAUSTIC_LEVEL_MAX) * unit };
    return light;
}

PORTABLE uint32_t height_colour(const uint32_t *colormap, float height)
{
    return colormap_at(colormap,
                       (int)(height * ((COLORMAP_SIZE - 1) / 2.0F) + COLORMAP_SIZE / 2.0F));
}

/* The taps of the part of an image that is seen through a pixel. */
PORTABLE struct floor_taps water_refract(const struct water_pass *pass,
                                         const struct floor_image *image,
                                         struct surface_point point, int x, int y)
{
    return floor_taps_at(image, (float)x + point.slope_x * pass->refraction,
                         (float)y + point.slope_y * pass->refraction);
}

PORTABLE struct light water_below(const struct water_pass *pass, struct light floor,
                                  struct light sunlight)
{
    return light_sum(light_product(light_product(floor, sunlight), pass->tint), pass->haze);
}

PORTABLE uint32_t water_under_wall(uint32_t water, uint32_t wall)
{
    return blend(water, wall, (wall >> 24) + (wall >> 31));
}

PORTABLE uint32_t water_pixel(const struct water_pass *pass, int x, int y)
{
    struct surface_point point = surface_at(&pass->surface, x, y);
    uint32_t colour = height_colour(pass->colormap, point.height);
    if (pass->lighting.strength > 0) {
        struct light flat = light_of_colour(colour), floor = flat;
        if (pass->floor.texels) {
            struct floor_taps taps = water_refract(pass, &pass->floor, point, x, y);
            floor = floor_colour(floor_texels_at(&pass->floor, taps.at), taps);
        }
        struct floor_taps taps = water_refract(pass, &pass->caustics, point, x, y);
        struct light sunlight = floor_sunlight(floor_texels_at(&pass->caustics, taps.at), taps);
        colour = lit_colour(&pass->lighting, point, flat, water_below(pass, floor, sunlight), x, y);
    }
    return pass->walls ? water_under_wall(colour, pass->walls[y * pass->width + x]) : colour;
}
