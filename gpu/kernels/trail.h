/* How Life looks. Each cell has a level, which is a place on the colormap. A cell is born at the
 * top and dims as it ages; when it dies, its level drops and then fades out as a trail. A cell that
 * is born again while its trail is still bright does not flash, so blinkers only shimmer. What is
 * shown follows the level with a short lag, which softens each generation into the next. Every step
 * is exactly rounded, so both back ends draw the same pixels.
 *
 * The levels form an image that is magnified into the frame. A texel of that image is one cell, or
 * a block of cells where they are smaller than a pixel. */
#pragma once

#include "gpu/kernels/life.h"

enum {
    LEVEL_ONE = 1 << 16,
    LEVEL_NEWBORN = LEVEL_ONE - 1,
    LEVEL_OLD = LEVEL_ONE * 55 / 100,
    LEVEL_JUST_DEAD = LEVEL_ONE * 38 / 100,
    SPAN_ONE = 1 << 24,
};

struct trail_texel {
    uint16_t level, shown;
    uint16_t heat; /* rises when a newborn cell flares here, and outlasts the trail */
};

struct trail_axis {
    int texels; /* in view */
    int board_cells, first_cell;
    int origin; /* the pixel at which the first texel starts; negative if it is cut */
};

struct trail_layout {
    struct trail_texel *texels;
    struct trail_axis x, y;
    int64_t span;   /* cells from texel to texel, in units of 1 / SPAN_ONE */
    int pitch, lit; /* pixels from texel to texel, and how many of them show the texel */
};

/* Brings each texel up to date with the board. The grid has a cell for each texel. */
struct trail_update_pass {
    struct trail_layout layout;
    struct life_planes board;
    int words; /* in a row of the board */
    uint32_t dying_states;
    bool plain; /* there is no trail: a level depends only on the present state */
    /* The fraction of each difference that is left after this frame, out of LEVEL_ONE. */
    uint32_t fading, ageing, easing, cooling;
    uint32_t flashes_below; /* a cell that is born flashes only if its level is below this */
};

/* Paints the texels into a frame. */
struct trail_pass {
    struct trail_layout layout;
    const uint32_t *colormap;
};

PORTABLE uint32_t approach(uint32_t value, uint32_t goal, uint32_t remaining)
{
    return value > goal ? goal + (value - goal) * remaining / LEVEL_ONE
                        : goal - (goal - value) * remaining / LEVEL_ONE;
}

PORTABLE struct trail_texel *texel_at(const struct trail_layout *layout, int column, int row)
{
    return &layout->texels[(size_t)row * (size_t)layout->x.texels + (size_t)column];
}

PORTABLE int cells_before(const struct trail_layout *layout, int texel)
{
    return (int)((uint64_t)(texel * layout->span) / SPAN_ONE);
}

/* The place on the board of the cell that is `offset` into the view. */
PORTABLE int board_place(const struct trail_axis *axis, int offset)
{
    int place = axis->first_cell + offset;
    return place < axis->board_cells ? place : place - axis->board_cells;
}

/* How far into the view a place on the board is. The result may be past the view's end. */
PORTABLE int view_offset(const struct trail_axis *axis, int place)
{
    int offset = place - axis->first_cell;
    return offset < 0 ? offset + axis->board_cells : offset;
}

PORTABLE uint32_t two_state_level(const struct trail_update_pass *pass, bool alive, uint32_t level)
{
    if (pass->plain)
        return alive ? LEVEL_NEWBORN : 0;
    if (!alive)
        return approach(MIN(level, (uint32_t)LEVEL_JUST_DEAD), 0, pass->fading);
    if (level < pass->flashes_below)
        return LEVEL_NEWBORN;
    return approach(MAX(level, (uint32_t)LEVEL_OLD), LEVEL_OLD, pass->ageing);
}

PORTABLE uint32_t cell_level(const struct trail_update_pass *pass, int column, int row,
                             uint32_t level)
{
    unsigned x = (unsigned)board_place(&pass->layout.x, column);
    size_t index = (size_t)board_place(&pass->layout.y, row) * (size_t)pass->words + x / 32;
    uint32_t age = 0;
    for (int digit = 0; digit < pass->board.digits; digit++)
        age |= (*age_digit(&pass->board, digit, index) >> x % 32 & 1) << digit;
    if (age) {
        uint32_t top = pass->plain ? LEVEL_NEWBORN : LEVEL_OLD;
        return top - top * 3 / 4 * age / (pass->dying_states + 1);
    }

    return two_state_level(pass, pass->board.alive[index] >> x % 32 & 1, level);
}

/* The live cells in some columns of the board and some rows of the view. */
PORTABLE int count_block(const struct trail_update_pass *pass, int left, int right, int top,
                         int bottom)
{
    int count = 0;
    for (int word = left / 32; 32 * word < right; word++) {
        const uint32_t *cells = &pass->board.alive[word];
        uint32_t mask = column_mask(word, left, right);
        for (int row = top; row < bottom; row++)
            count += COUNT_BITS(
                cells[(size_t)board_place(&pass->layout.y, row) * (size_t)pass->words] & mask);
    }
    return count;
}

/* A block brightens at once, and fades as a trail. */
PORTABLE uint32_t block_level(const struct trail_update_pass *pass, uint32_t present,
                              uint32_t level)
{
    return approach(MAX(level, present), present, pass->fading);
}

/* A settled board is 3 % alive and a fresh soup 50 %; the square root makes both visible. */
PORTABLE uint32_t density_level(const struct trail_update_pass *pass, int column, int row,
                                uint32_t level)
{
    int first = cells_before(&pass->layout, column), top = cells_before(&pass->layout, row);
    int width = MIN(cells_before(&pass->layout, column + 1), pass->layout.x.board_cells) - first;
    int bottom = MIN(cells_before(&pass->layout, row + 1), pass->layout.y.board_cells);
    int left = board_place(&pass->layout.x, first),
        wrapped = left + width - pass->layout.x.board_cells;
    int count = count_block(pass, left, left + width - MAX(wrapped, 0), top, bottom) +
                count_block(pass, 0, wrapped, top, bottom);

    float density = (float)count / (float)(width * (bottom - top));
    if (pass->plain)
        return (uint32_t)(density * (float)LEVEL_NEWBORN);
    uint32_t present = (uint32_t)(sqrtf(MIN(2 * density, 1)) * (float)LEVEL_NEWBORN);
    return block_level(pass, present, level);
}

PORTABLE void trail_show_level(const struct trail_update_pass *pass, struct trail_texel *texel,
                               uint32_t level)
{
    texel->level = (uint16_t)level;
    texel->shown = (uint16_t)(pass->plain ? level : approach(texel->shown, level, pass->easing));
    int gain = pass->layout.span == SPAN_ONE ? 3 : 1; /* a busy block stays bright for longer */
    int flare = MIN(gain * (texel->shown - LEVEL_OLD), (int)LEVEL_NEWBORN);
    texel->heat = (uint16_t)MAX((int)(texel->heat * pass->cooling / LEVEL_ONE), flare);
}

PORTABLE void trail_update_cell(const struct trail_update_pass *pass, int column, int row)
{
    struct trail_texel *texel = texel_at(&pass->layout, column, row);
    uint32_t level = pass->layout.span == SPAN_ONE ? cell_level(pass, column, row, texel->level)
                                                   : density_level(pass, column, row, texel->level);
    trail_show_level(pass, texel, level);
}

PORTABLE uint32_t texel_colour(const struct trail_pass *pass, int column, int row)
{
    return pass
        ->colormap[texel_at(&pass->layout, column, row)->shown / (LEVEL_ONE / COLORMAP_SIZE)];
}

/* The texel that lights a pixel along one axis, or -1 for a gap or the margin. */
PORTABLE int texel_under(const struct trail_layout *layout, const struct trail_axis *axis,
                         int pixel)
{
    int offset = pixel - axis->origin, texel = offset / layout->pitch;
    bool lit = offset >= 0 && texel < axis->texels && offset - texel * layout->pitch < layout->lit;
    return lit ? texel : -1;
}

PORTABLE uint32_t trail_pixel(const struct trail_pass *pass, int x, int y)
{
    const struct trail_layout *layout = &pass->layout;
    int column = texel_under(layout, &layout->x, x), row = texel_under(layout, &layout->y, y);
    return column < 0 || row < 0 ? pass->colormap[0] : texel_colour(pass, column, row);
}
