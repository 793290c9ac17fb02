/* How Life looks. A cell is born at the top of the ramp and cools as it ages; when it dies it
 * drops to an ember and fades. What is shown follows that heat with a short lag, which softens
 * each generation into the next. All in integers, so both back ends draw the same pixels. */
#pragma once

#include "gpu/maths/portable.h"

enum {
    GLOW_ONE = 1 << 16,
    HEAT_NEWBORN = GLOW_ONE - 1,
    HEAT_OLD = GLOW_ONE * 55 / 100,
    HEAT_EMBER = GLOW_ONE * 38 / 100,
};

struct glow {
    uint16_t heat, shown;
};

struct glow_axis {
    int pixels;     /* across the frame */
    int cells;      /* in view */
    int first_cell; /* on the board */
    int origin;     /* the pixel at which that cell starts; negative if it is cut */
};

/* Updates the glow of every cell in view, then paints the frame. */
struct glow_pass {
    const uint32_t *cells;
    int words; /* in a row of the board */
    struct glow *glows;
    const uint32_t *ramp;
    uint32_t *pixels;
    struct glow_axis x, y;
    int pitch, lit; /* pixels from cell to cell, and how many of them show the cell */
    bool plain;
    uint32_t fading, ageing, easing; /* what is left of each after this frame, of GLOW_ONE */
};

PORTABLE uint32_t approach(uint32_t value, uint32_t goal, uint32_t remaining)
{
    return value > goal ? goal + (value - goal) * remaining / GLOW_ONE
                        : goal - (goal - value) * remaining / GLOW_ONE;
}

PORTABLE struct glow *glow_at(const struct glow_pass *pass, int column, int row)
{
    return &pass->glows[(size_t)row * (size_t)pass->x.cells + (size_t)column];
}

PORTABLE void glow_update(const struct glow_pass *pass, int column, int row)
{
    size_t x = (size_t)pass->x.first_cell + (size_t)column;
    size_t y = (size_t)pass->y.first_cell + (size_t)row;
    bool alive = pass->cells[y * (size_t)pass->words + x / 32] >> x % 32 & 1;

    struct glow *glow = glow_at(pass, column, row);
    uint32_t heat = glow->heat;
    if (pass->plain)
        heat = alive ? HEAT_NEWBORN : 0;
    else if (!alive)
        heat = approach(MIN(heat, (uint32_t)HEAT_EMBER), 0, pass->fading);
    else
        heat = heat < HEAT_OLD ? (uint32_t)HEAT_NEWBORN : approach(heat, HEAT_OLD, pass->ageing);
    glow->heat = (uint16_t)heat;
    glow->shown = (uint16_t)(pass->plain ? heat : approach(glow->shown, heat, pass->easing));
}

PORTABLE uint32_t glow_colour(const struct glow_pass *pass, int column, int row)
{
    return pass->ramp[glow_at(pass, column, row)->shown / (GLOW_ONE / RAMP_SIZE)];
}

/* The cell in view that lights a pixel along one axis, or -1 for a gap or the margin. */
PORTABLE int glow_cell_at(const struct glow_pass *pass, const struct glow_axis *axis, int pixel)
{
    int offset = pixel - axis->origin, cell = offset / pass->pitch;
    return offset >= 0 && cell < axis->cells && offset - cell * pass->pitch < pass->lit ? cell : -1;
}
