/* The floor of a swimming pool: a glass mosaic in the middle colours of a colormap, or in all of
 * them from left to right. Its edges are soft, so that it does not alias where the water's surface
 * shrinks it. */
#pragma once

#include "gpu/kernels/lighting.h"

struct tiles_pass {
    const uint32_t *colormap;
    uint32_t *pixels;
    int width;
    float per_pixel;  /* a pixel's side, as a fraction of a tile's */
    float left;       /* the tiles to the left of the picture */
    float per_column; /* how far each column of tiles moves along the colormap; or 0 */
    uint32_t grout;   /* or 0, to take it from the colormap */
};

/* A random number from 0 to 1 for each pair of integers. */
PORTABLE float tiles_random(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1U ^ (uint32_t)y * 0x85ebca77U;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13) * 0x297a2d39U;
    return (float)(int)(bits >> 8) * (1.0F / (1 << 24));
}

/* Smooth noise from -0.5 to 0.5, for positive x and y. */
PORTABLE float tiles_noise(float x, float y)
{
    int column = (int)x, row = (int)y;
    float right = smoothstep(x - (float)column), down = smoothstep(y - (float)row);
    return lerp(lerp(tiles_random(column, row), tiles_random(column + 1, row), right),
                lerp(tiles_random(column, row + 1), tiles_random(column + 1, row + 1), right),
                down) -
           0.5F;
}

PORTABLE void tiles_cell(const struct tiles_pass *pass, int x, int y)
{
    float u = ((float)x + 0.5F) * pass->per_pixel + pass->left;
    float v = ((float)y + 0.5F) * pass->per_pixel + 0.5F;
    int column = (int)u, row = (int)v;
    float choice = tiles_random(column, row), offset = 64 * tiles_random(row, column + 977);

    /* Each tile is laid a little out of true, and has rounded corners. */
    const float half_side = 0.462F, corner = 0.07F;
    float from_x = u - (float)column - 0.5F + 0.016F * (tiles_random(column + 313, row) - 0.5F);
    float from_y = v - (float)row - 0.5F + 0.016F * (tiles_random(column, row + 571) - 0.5F);
    float out_x = MAX(fabsf(from_x) - (half_side - corner), 0.0F);
    float out_y = MAX(fabsf(from_y) - (half_side - corner), 0.0F);
    float inside = corner - sqrtf(out_x * out_x + out_y * out_y);

    float mottling =
        0.045F * tiles_noise(3 * u + offset, 3 * v) + 0.025F * tiles_noise(9 * u, 7 * v + offset);
    float place = 0.68F - 0.13F * choice * choice * choice + 0.035F * (offset / 64 - 0.5F) +
                  0.05F * tiles_noise(0.17F * u, 0.17F * v) + mottling;
    float grout_place = 0.8F, shade = 1;
    if (pass->per_column > 0) {
        grout_place = 1.3F * pass->per_column * u - 0.15F;
        place = 1.3F * pass->per_column * ((float)column + 0.5F) - 0.15F + 0.3F * (choice - 0.5F) +
                0.25F * tiles_noise(0.17F * (float)column, 0.17F * (float)row);
        shade = MIN(0.85F + 0.15F * offset / 64 + 4 * mottling, 1.0F);
    }
    struct light tile = light_of_colour(colormap_at(pass->colormap, (int)(place * COLORMAP_SIZE)));
    tile = light_scaled(tile, shade * (0.78F + 0.22F * smoothstep(inside / corner)));
    struct light grout =
        light_of_colour(colormap_at(pass->colormap, (int)(grout_place * COLORMAP_SIZE)));
    grout = pass->grout ? light_of_colour(pass->grout)
                        : light_scaled(grout, pass->per_column > 0 ? 0.4F : 0.74F);

    float softness = MAX(0.035F, 1.5F * pass->per_pixel);
    struct light light = light_lerp(grout, tile, smoothstep(0.5F + inside / softness));
    pass->pixels[y * pass->width + x] = colour_of_light(light, x, y);
}
