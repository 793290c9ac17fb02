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

/* Rounds by an ordered dither, the R2 sequence, so that slow gradients show no bands. */
PORTABLE uint32_t colour_of_light(struct light light, int x, int y)
{
    uint32_t sequence = (uint32_t)x * 0xc13fa9a9U + (uint32_t)y * 0x91e10da5U;
    float dither = (float)(int)(sequence >> 24) * (0.99F / 256);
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

/* Returns the light that leaves a point of the surface towards the eye.
 *
 * Places in the sky are given by the slope that a mirror would need in order to show them. A pixel
 * covers a range of slopes, so the sun and the edge of the cloud are blurred by that range, with
 * their total light unchanged. That keeps a glint from flickering between pixels. */
PORTABLE struct light surface_light(const struct lighting *lighting, struct surface_point point,
                                    struct light below, int x, int y)
{
    /* The eye is over the bottom of the frame, so the top is seen at a shallower angle. */
    float eye_x = -0.3F * ((float)x - lighting->middle_x) * lighting->view_per_pixel;
    float eye_y = 0.8F - 0.3F * ((float)y - lighting->middle_y) * lighting->view_per_pixel;
    float facing = 1 - point.slope_x * eye_x - point.slope_y * eye_y;
    float lengths = (1 + point.slope_x * point.slope_x + point.slope_y * point.slope_y) *
                    (1 + eye_x * eye_x + eye_y * eye_y);
    float grazing = MIN(1 - facing / sqrtf(lengths), 1.0F), squared = grazing * grazing;
    float reflectance = 0.02F + 0.98F * squared * squared * grazing; /* Schlick's approximation */

    float sky_x = point.slope_x + 0.33F * eye_x, sky_y = point.slope_y + 0.33F * (eye_y - 0.8F);
    float spread = point.bend * lighting->per_pixel;

    const float sun_radius = 0.014F;
    float to_sun_x = sky_x - 0.18F, to_sun_y = sky_y - 0.19F;
    float to_sun = to_sun_x * to_sun_x + to_sun_y * to_sun_y;
    float width = sun_radius * sun_radius + spread * spread, core = 2 * width / (2 * width + to_sun);
    float sun = sun_radius * sun_radius / width * core * (2.5F + 300 * core * core * core);

    /* A bank of cloud lies round the sun, and is brightest near it. Its edge is ragged. */
    float ragged = cos_turns(6.1F * sky_x - 4.3F * sky_y + 0.2F * cos_turns(9.7F * sky_y));
    float depth = 0.026F + 0.005F * ragged - to_sun;
    float cloud = smoothstep(0.5F + depth / (0.004F + spread));
    float sky = 0.4F + cloud * (2.2F + 300 * MAX(depth, 0.0F));

    /* A slope that faces away from the eye looks through more water. */
    below = light_scaled(below, clamp_float(1 + 0.9F * point.slope_x + 1.3F * point.slope_y, 0.35F, 1.5F));
    struct light sunlight = { sun, 0.96F * sun, 0.88F * sun };
    return light_lerp(below, light_sum(light_scaled(lighting->sky, sky), sunlight), reflectance);
}

/* The colour of a pixel whose unlit colour is `flat`, and whose lit colour has this light. */
PORTABLE uint32_t lighting_colour(const struct lighting *lighting, struct light flat,
                                  struct light lit, int x, int y)
{
    return colour_of_light(light_lerp(flat, light_exposed(lit), lighting->strength), x, y);
}
