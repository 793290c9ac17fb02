/* A circle on its lattice, with lines of text. */
#pragma once

#include "gpu/kernels/layers.h"

struct poster_pass {
    struct poster poster;
    const uint8_t *atlas;
    const uint32_t *colormap;
};

PORTABLE float saturate_unit(float value)
{
    return clamp_float(value, 0, 1);
}

PORTABLE uint32_t paint_over(uint32_t under, uint32_t colour, float opacity)
{
    return blend(under, colour, (uint32_t)(int)(opacity * WEIGHT_ONE));
}

/* The colour for a squared distance from the middle, as a share of the squared radius. */
PORTABLE uint32_t circle_colour(const struct poster_pass *pass, float out, float noise)
{
    out = MIN(out, 1.0F);
    return colormap_at(pass->colormap,
                       (int)(out * (0.35F + 0.5F * out) * COLORMAP_SIZE + 32 * noise));
}

/* How much the rules of the disc hide at a place. */
PORTABLE float rule_cover(const struct poster *poster, float across, float down)
{
    float spacing = poster->rule_spacing, cover = 0;
    UNROLL
    for (int i = 0; i < 3; i++) {
        float per_spacing = 1 / spacing;
        float from_column = fabsf(across - spacing * (float)round_half_up(across * per_spacing));
        float from_row = fabsf(down - spacing * (float)round_half_up(down * per_spacing));
        float line = saturate_unit(0.0012F * poster->reach + 0.6F - MIN(from_column, from_row));
        cover = MAX(cover, line * poster->rule_opacities[i]);
        spacing *= 10;
    }
    return cover;
}

PORTABLE uint32_t paint_dot(const struct poster_pass *pass, float across, float down, float fade,
                            uint32_t under)
{
    const struct poster *poster = &pass->poster;
    float per_spacing = 1 / poster->spacing;
    float column = (float)round_half_up(across * per_spacing),
          row = (float)round_half_up(down * per_spacing);
    float dx = across - column * poster->spacing, dy = down - row * poster->spacing;
    /* These are whole numbers below 2^24, so the comparison is exact. */
    float out = column * column + row * row, limit = (float)(poster->lit * poster->lit);
    bool lit = out <= limit;
    float size = MIN(0.36F * poster->spacing, 0.02F * poster->reach + 0.16F * poster->spacing);
    float cover =
        saturate_unit(size * select_float(lit, 1, 0.38F) + 0.5F - sqrtf(dx * dx + dy * dy));
    uint32_t colour = circle_colour(pass, out * (1 / MAX(limit, 1.0F)), 0);
    return paint_over(under, colour,
                      cover * poster->dots * select_float(lit, 1, 0.3F * MIN(3 * fade, 1.0F)));
}

/* Beyond the poster's `reach`, this is the background. */
PORTABLE uint32_t poster_circle(const struct poster_pass *pass, int x, int y)
{
    const struct poster *poster = &pass->poster;
    float across = fabsf((float)x + 0.5F - poster->x), down = fabsf((float)y + 0.5F - poster->y);
    float distance = sqrtf(across * across + down * down), beyond = distance - poster->radius;
    float out = distance * (1 / poster->radius), noise = ordered_noise(x, y);
    float fade = saturate_unit((poster->reach - distance) * (1 / (poster->reach - poster->radius)));

    /* The halo is outside the circle, and the disc within it. */
    float halo = 0.3F * fade * fade * fade * (1 - 0.6F * poster->dots);
    float disc = (1 - poster->dots) * (1 - rule_cover(poster, across, down));
    uint32_t colour =
        paint_over(poster->background, circle_colour(pass, out * out, noise),
                   select_float(beyond < 0, disc, halo) + noise * (0.99F / WEIGHT_ONE));
    float rim = saturate_unit(0.003F * poster->reach + 0.6F - fabsf(beyond));
    colour = paint_dot(pass, across, down, fade, paint_over(colour, poster->ink, rim));
    return paint_over(poster->background, colour, poster->opacity);
}

PORTABLE bool line_crosses(const struct sprite_line *line, int y)
{
    return y >= line->top && y < line->top + line->height;
}

/* Paints a pixel that is within the sprite. */
PORTABLE uint32_t paint_sprite(const struct poster_pass *pass, const struct sprite *sprite, int x,
                               int row, uint32_t under)
{
    float coverage =
        pass->atlas[sprite->offset + (uint32_t)(row * sprite->width + x - sprite->left)];
    return paint_over(under, sprite->colour, coverage * (1.001F / 255) * pass->poster.opacity);
}

PORTABLE uint32_t poster_pixel(const struct poster_pass *pass, int x, int y)
{
    const struct poster *poster = &pass->poster;
    uint32_t colour = poster_circle(pass, x, y);
    for (int i = 0; i < poster->line_count; i++) {
        const struct sprite_line *line = &poster->lines[i];
        for (int j = 0; line_crosses(line, y) && j < line->count; j++) {
            const struct sprite *sprite = &poster->sprites[line->first + j];
            if (x >= sprite->left && x < sprite->left + sprite->width)
                colour = paint_sprite(pass, sprite, x, y - line->top, colour);
        }
    }
    return colour;
}
