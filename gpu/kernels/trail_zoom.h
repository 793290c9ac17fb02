/* Life through a camera that moves, so that texels have any size and lie anywhere on the pixels. */
#pragma once

#include "gpu/kernels/trail.h"

/* Carries trails over to a layout that shows other cells, or other blocks of them. The grid has a
 * cell for each new texel. One that was out of view starts as `update` makes it from nothing. */
struct trail_move_pass {
    struct trail_update_pass update;
    struct trail_layout from;
    float texels_per_cell; /* in `from` */
};

/* The old texel that holds the middle of a new one, along one axis. It may be past the last. */
PORTABLE int texel_before_move(const struct trail_move_pass *pass, const struct trail_axis *from,
                               const struct trail_axis *to, int texel)
{
    const struct trail_layout *layout = &pass->update.layout;
    int middle = (cells_before(layout, texel) + cells_before(layout, texel + 1)) / 2;
    int offset = view_offset(from, board_place(to, MIN(middle, to->board_cells - 1)));
    return (int)(((float)offset + 0.5F) * pass->texels_per_cell);
}

PORTABLE void trail_move_cell(const struct trail_move_pass *pass, int column, int row)
{
    const struct trail_layout *from = &pass->from, *to = &pass->update.layout;
    int old_column = texel_before_move(pass, &from->x, &to->x, column);
    int old_row = texel_before_move(pass, &from->y, &to->y, row);
    struct trail_texel *texel = texel_at(to, column, row);
    if (old_column < from->x.texels && old_row < from->y.texels) {
        *texel = *texel_at(from, old_column, old_row);
        return;
    }
    texel->level = texel->shown = texel->heat = 0;
    trail_update_cell(&pass->update, column, row);
}

struct zoom_axis {
    int from, to; /* the pixels between the margins */
    int first;    /* the texel in which pixel `from` starts */
    float origin; /* the pixel at which that texel starts */
    int period;   /* how far to go back from a texel that is past the last */
};

/* Paints texels of a pixel or more. Each pixel is the average of the area that it covers. Colours
 * are squared meanwhile, which is close to linear light, so that the lines between cells look
 * equally dark wherever they fall on the pixels. */
struct trail_zoom_pass {
    struct trail_pass trail; /* the origins, `pitch` and `lit` of its layout are not used */
    struct zoom_axis x, y;
    float pitch, lit, texels_per_pixel;
};

enum { COVER_ONE = 128 };

/* The two texels under a pixel along one axis, and how much of the pixel each one lights. */
struct cover {
    int near, far;
    int near_share, far_share; /* out of COVER_ONE */
};

PORTABLE int zoom_texel(const struct zoom_axis *axis, int texels, int offset)
{
    int texel = axis->first + offset;
    texel -= texel < texels ? 0 : axis->period;
    return MIN(texel, texels - 1);
}

PORTABLE struct cover cover_at(const struct trail_zoom_pass *pass, const struct zoom_axis *axis,
                               int texels, int pixel)
{
    float place = MAX((float)pixel - axis->origin, 0.0F);
    int offset = (int)(place * pass->texels_per_pixel);
    float into = place - (float)offset * pass->pitch;
    int near = round_half_up((pass->lit - into) * COVER_ONE);
    int far = round_half_up((into + 1 - pass->pitch) * COVER_ONE);
    int whole = pixel >= axis->from && pixel < axis->to ? COVER_ONE : 0;
    near = CLAMP(near, 0, whole);
    struct cover cover = { zoom_texel(axis, texels, offset), zoom_texel(axis, texels, offset + 1),
                           near, CLAMP(far, 0, whole - near) };
    return cover;
}

PORTABLE int squared_channel(uint32_t colour, int channel)
{
    int level = (int)(colour >> 8 * channel & 255);
    return level * level;
}

/* What neither texel lights shows `unlit`. The result is COVER_ONE times as large. */
PORTABLE int covered(int near, int near_share, int far, int far_share, int unlit)
{
    return unlit * COVER_ONE + (near - unlit) * near_share + (far - unlit) * far_share;
}

PORTABLE int blend_across(const struct cover *across, uint32_t near, uint32_t far, uint32_t unlit,
                          int channel)
{
    return covered(squared_channel(near, channel), across->near_share,
                   squared_channel(far, channel), across->far_share,
                   squared_channel(unlit, channel));
}

/* Blends two results of blend_across(), and returns the channel in its place in a pixel. */
PORTABLE uint32_t blend_down(const struct cover *down, int near, int far, uint32_t unlit,
                             int channel)
{
    int sum = covered(near, down->near_share, far, down->far_share,
                      squared_channel(unlit, channel) * COVER_ONE);
    return (uint32_t)round_half_up(sqrtf((float)sum) * (1.0F / COVER_ONE)) << 8 * channel;
}

PORTABLE uint32_t trail_zoom_pixel(const struct trail_zoom_pass *pass, int x, int y)
{
    const struct trail_pass *trail = &pass->trail;
    struct cover across = cover_at(pass, &pass->x, trail->layout.x.texels, x);
    struct cover down = cover_at(pass, &pass->y, trail->layout.y.texels, y);
    uint32_t upper_left = texel_colour(trail, across.near, down.near);
    uint32_t upper_right = texel_colour(trail, across.far, down.near);
    uint32_t lower_left = texel_colour(trail, across.near, down.far);
    uint32_t lower_right = texel_colour(trail, across.far, down.far);
    uint32_t unlit = trail->colormap[0], colour = OPAQUE_BLACK;
    UNROLL
    for (int channel = 0; channel < 3; channel++)
        colour |= blend_down(&down, blend_across(&across, upper_left, upper_right, unlit, channel),
                             blend_across(&across, lower_left, lower_right, unlit, channel), unlit,
                             channel);
    return colour;
}
