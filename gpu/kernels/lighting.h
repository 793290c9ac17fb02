/* The light on water: the sky and the sun are reflected by Fresnel's law, over whatever light comes
 * up from below. Light is linear, with 1 as the white of the screen. */
#pragma once

#include "gpu/kernels/surface.h"

struct light {
    float red, green, blue;
};

/* A cubic that is within 0.004 of sRGB's curve, and its approximate inverse. Both ends of the range
 * are exact, and a level comes back to within 1. */
PORTABLE float quick_light_of(float level)
{
    return level * level * (0.7F + 0.3F * level);
}

PORTABLE float quick_level_of(float light)
{
    float root = sqrtf(light);
    return root * (1.192F + root * (0.05F * root - 0.242F));
}

PORTABLE float channel_level(uint32_t colour, int shift)
{
    return (float)(int)(colour >> shift & 255) * (1.0F / 255);
}

PORTABLE struct light light_of_colour(uint32_t colour)
{
    struct light light = { quick_light_of(channel_level(colour, 16)),
                           quick_light_of(channel_level(colour, 8)),
                           quick_light_of(channel_level(colour, 0)) };
    return light;
}

PORTABLE struct light light_scaled(struct light light, float factor)
{
    struct light scaled = { light.red * factor, light.green * factor, light.blue * factor };
    return scaled;
}

PORTABLE struct light light_sum(struct light a, struct light b)
{
    struct light sum = { a.red + b.red, a.green + b.green, a.blue + b.blue };
    return sum;
}

PORTABLE struct light light_product(struct light a, struct light b)
{
    struct light product = { a.red * b.red, a.green * b.green, a.blue * b.blue };
    return product;
}

PORTABLE struct light light_lerp(struct light from, struct light to, float share)
{
    struct light between = { lerp(from.red, to.red, share), lerp(from.green, to.green, share),
                             lerp(from.blue, to.blue, share) };
    return between;
}

/* Leaves all but the brightest light as it is, and bends that smoothly to 1, as film does. */
PORTABLE float light_compress(float light)
{
    const float knee = 0.6F, shoulder = 2 * (1 - knee);
    float over = clamp_float(light - knee, 0, shoulder);
    return clamp_float(light, 0, knee) + over - over * over * (0.5F / shoulder);
}

/* Light that is too bright for one channel spills into the others, so that it turns white. */
PORTABLE struct light light_exposed(struct light light)
{
    float brightest = MAX(light.red, MAX(light.green, light.blue));
    float spill = 0.3F * MAX(brightest - 0.62F, 0.0F);
    struct light exposed = { light_compress(light.red + spill), light_compress(light.green + spill),
                             light_compress(light.blue + spill) };
    return exposed;
}

/* Rounds by an ordered dither, so that slow gradients show no bands. */
PORTABLE uint32_t colour_of_light(struct light light, int x, int y)
{
    float dither = 0.99F * ordered_noise(x, y);
    return OPAQUE_BLACK | (uint32_t)(int)(255 * quick_level_of(light.red) + dither) << 16 |
           (uint32_t)(int)(255 * quick_level_of(light.green) + dither) << 8 |
           (uint32_t)(int)(255 * quick_level_of(light.blue) + dither);
}

struct lighting {
    float strength;           /* from 0, for the colormap alone, to 1 */
    float middle_x, middle_y; /* of the frame, in pixels */
    float per_pixel;          /* a pixel's side, as a fraction of the frame's height */
    float view_per_pixel;     /* the same, but less in a very wide frame, which is seen from afar */
    struct light sky;
};

/* The direction to the eye is x, y, 1. The eye is beyond the bottom of the frame, so the top is
 * seen at a shallower angle. */
#define EYE_TILT 0.8F

PORTABLE float eye_x(const struct lighting *lighting, int x)
{
    return (lighting->middle_x - (float)x) * (0.3F * lighting->view_per_pixel);
}

PORTABLE float eye_y(const struct lighting *lighting, int y)
{
    return EYE_TILT + (lighting->middle_y - (float)y) * (0.3F * lighting->view_per_pixel);
}

/* The share of the sky's light that the surface reflects, by Schlick's form of Fresnel's law. */
PORTABLE float reflectance_at(const struct lighting *lighting, struct surface_point point, int x,
                              int y)
{
    float to_x = eye_x(lighting, x), to_y = eye_y(lighting, y);
    float facing = 1 - point.slope_x * to_x - point.slope_y * to_y;
    float lengths = (1 + point.slope_x * point.slope_x + point.slope_y * point.slope_y) *
                    (1 + to_x * to_x + to_y * to_y);
    float grazing = MIN(1 - facing / sqrtf(lengths), 1.0F), squared = grazing * grazing;
    return 0.02F + 0.98F * squared * squared * grazing;
}

/* The brightness of what a pixel mirrors. */
struct mirrored {
    float sky, sun;
};

/* Places in the sky are given by the slope that a mirror would need in order to show them. A pixel
 * covers a range of slopes, so the sun and the edge of the cloud are blurred by that range, with
 * their total light unchanged. That keeps a glint from flickering between pixels. */
PORTABLE struct mirrored mirrored_at(const struct lighting *lighting, struct surface_point point,
                                     int x, int y)
{
    float sky_x = point.slope_x + 0.33F * eye_x(lighting, x);
    float sky_y = point.slope_y + 0.33F * (eye_y(lighting, y) - EYE_TILT);
    float spread = point.bend * lighting->per_pixel;

    const float sun_area = 0.014F * 0.014F;
    float to_sun = (sky_x - 0.18F) * (sky_x - 0.18F) + (sky_y - 0.19F) * (sky_y - 0.19F);
    float width = 2 * (sun_area + spread * spread), falloff = 1 / (width + to_sun);
    float core = width * falloff;

    /* A bank of cloud lies round the sun, and is brightest near it. Its edge is ragged. */
    float depth = 0.026F + 0.005F * cos_turns(sky_x * (5.1F + 14 * sky_y) - 6.3F * sky_y) - to_sun;
    float cloud = smoothstep(0.5F + depth / (0.004F + spread));
    struct mirrored mirrored = { 0.4F + cloud * (2.2F + 300 * MAX(depth, 0.0F)),
                                 2 * sun_area * falloff * (2.5F + 300 * core * core * core) };
    return mirrored;
}

/* The light that leaves a point of the surface towards the eye, as the screen can show it. */
PORTABLE struct light surface_light(const struct lighting *lighting, struct surface_point point,
                                    float reflectance, struct mirrored mirrored, struct light below)
{
    /* A slope that faces away from the eye looks through more water. */
    float clarity = clamp_float(1 + 0.9F * point.slope_x + 1.3F * point.slope_y, 0.35F, 1.5F);
    struct light sun = { mirrored.sun, 0.96F * mirrored.sun, 0.88F * mirrored.sun };
    struct light above = light_sum(light_scaled(lighting->sky, mirrored.sky), sun);
    return light_exposed(light_lerp(light_scaled(below, clarity), above, reflectance));
}

/* The colour of a pixel, from its unlit colour and the light that comes up from the floor. */
PORTABLE uint32_t lit_colour(const struct lighting *lighting, struct surface_point point,
                             struct light flat, struct light below, int x, int y)
{
    struct light lit = surface_light(lighting, point, reflectance_at(lighting, point, x, y),
                                     mirrored_at(lighting, point, x, y), below);
    return colour_of_light(light_lerp(flat, lit, lighting->strength), x, y);
}
