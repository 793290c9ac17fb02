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

PORTABLE void trail_window_cell(const struct trail_window_pass *pass, int column, int row)
{
    const struct trail_update_pass *update = &pass->update;
    int64_t old_column = (pass->from_x + column * pass->from_step) >> WINDOW_FRACTION_BITS;
    int64_t old_row = (pass->from_y + row * pass->from_step) >> WINDOW_FRACTION_BITS;
    bool was_shown = old_column >= 0 && old_column < pass->from.x.texels && old_row >= 0 &&
                     old_row < pass->from.y.texels;
    struct trail_texel texel = { 0, 0, 0 };
    if (was_shown)
        texel = *texel_at(&pass->from, (int)old_column, (int)old_row);

    int x = pass->x + column, y = pass->y + row;
    if (x >= 0 && x < pass->width && y >= 0 && y < pass->height) {
        uint32_t present = pass->brightness[(size_t)y * (size_t)pass->width + (size_t)x] * 0x101U;
        /* Cells that come into view are old ones, so that a moving camera has no bright border. */
        if (!was_shown && present)
            texel.level = texel.shown = (uint16_t)MIN(present, (uint32_t)LEVEL_OLD);
        trail_show_level(update, &texel,
                         update->layout.span == SPAN_ONE
                             ? two_state_level(update, present != 0, texel.level)
                             : block_level(update, present, texel.level));
    }
    *texel_at(&update->layout, column, row) = texel;
}
