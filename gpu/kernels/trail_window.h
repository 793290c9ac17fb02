/* The trails of a universe that has no board. The host says what is in each texel of a window onto
 * it, and that window moves and changes its scale from frame to frame. */
#pragma once

#include "gpu/kernels/trail.h"

enum { WINDOW_FRACTION_BITS = 16 };

/* The grid has a cell for each texel of the update's layout, whose board is not used. */
struct trail_window_pass {
    struct trail_update_pass update;

    /* The last frame's texels, and where the middles of the new ones are among them. */
    struct trail_layout from;
    int64_t from_x, from_y, from_step; /* with WINDOW_FRACTION_BITS */

    /* The window has the same scale as the layout. A texel that it lacks stays as it was. */
    const uint8_t *brightness;
    int width, height;
    int x, y; /* of the first texel, in the window */
};

/* The column and the row in the last frame. Either may be outside it. */
PORTABLE int64_t column_before(const struct trail_window_pass *pass, int column)
{
    return (pass->from_x + column * pass->from_step) >> WINDOW_FRACTION_BITS;
}

PORTABLE int64_t row_before(const struct trail_window_pass *pass, int row)
{
    return (pass->from_y + row * pass->from_step) >> WINDOW_FRACTION_BITS;
}

/* `is_cell` repeats whether the span is one cell, so that a caller can make it a constant. */
PORTABLE void window_update_texel(const struct trail_update_pass *update, bool is_cell,
                                  struct trail_texel *texel, uint8_t brightness)
{
    trail_show_level(update, texel,
                     is_cell ? two_state_level(update, brightness != 0, texel->level)
                             : block_level(update, brightness * 0x101U, texel->level));
}

PORTABLE void trail_window_cell(const struct trail_window_pass *pass, int column, int row)
{
    const struct trail_update_pass *update = &pass->update;
    int64_t old_column = column_before(pass, column), old_row = row_before(pass, row);
    bool was_shown = old_column >= 0 && old_column < pass->from.x.texels && old_row >= 0 &&
                     old_row < pass->from.y.texels;
    struct trail_texel texel = { 0, 0, 0 };
    if (was_shown)
        texel = *texel_at(&pass->from, (int)old_column, (int)old_row);

    int x = pass->x + column, y = pass->y + row;
    if (x >= 0 && x < pass->width && y >= 0 && y < pass->height) {
        uint8_t brightness = pass->brightness[(size_t)y * (size_t)pass->width + (size_t)x];
        /* Cells that come into view are old ones, so that a moving camera has no bright border. */
        if (!was_shown && brightness)
            texel.level = texel.shown = (uint16_t)MIN(brightness * 0x101U, (uint32_t)LEVEL_OLD);
        window_update_texel(update, update->layout.span == SPAN_ONE, &texel, brightness);
    }
    *texel_at(&update->layout, column, row) = texel;
}
