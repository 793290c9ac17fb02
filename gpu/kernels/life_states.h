/* Shows each state of a rule in a colour of its own. The colormap has LIFE_STATE_SHADES entries for
 * each state, from the background to that colour. */
#pragma once

#include "gpu/kernels/life_cells.h"
#include "gpu/kernels/trail.h"
#include "gpu/life/life.h"

/* Takes the place of trail_update. The grid has a cell for each texel. */
struct life_states_pass {
    struct trail_update_pass update;
};

/* Some cells of a block, of which one that is not empty stands for all. */
struct state_sample {
    int occupied;
    uint32_t state;
};

/* Adds some columns of the board, in some rows of the view. State 1 is preferred, because it is the
 * moving part of many rules. */
PORTABLE void sample_states(const struct trail_update_pass *pass, int left, int right, int top,
                            int bottom, struct state_sample *sample)
{
    for (int word = left / 32; 32 * word < right; word++) {
        uint32_t mask = column_mask(word, left, right);
        for (int row = top; row < bottom; row++) {
            size_t index =
                (size_t)board_place(&pass->layout.y, row) * (size_t)pass->words + (size_t)word;
            uint32_t alive = pass->board.alive[index] & mask;
            uint32_t others = dying_cells(&pass->board, index) & mask;
            sample->occupied += COUNT_BITS(alive | others);
            if (alive)
                sample->state = 1;
            else if (others && !sample->state)
                sample->state = life_state_at(&pass->board, index, COUNT_TRAILING_ZEROS(others));
        }
    }
}

PORTABLE uint32_t block_entry(const struct trail_update_pass *pass, int column, int row)
{
    const struct trail_layout *layout = &pass->layout;
    int first = cells_before(layout, column), top = cells_before(layout, row);
    int width = MIN(cells_before(layout, column + 1), layout->x.board_cells) - first;
    int bottom = MIN(cells_before(layout, row + 1), layout->y.board_cells);
    int left = board_place(&layout->x, first), wrapped = left + width - layout->x.board_cells;
    struct state_sample sample = { 0, 0 };
    sample_states(pass, left, left + width - MAX(wrapped, 0), top, bottom, &sample);
    sample_states(pass, 0, wrapped, top, bottom, &sample);
    float density = (float)sample.occupied / (float)(width * (bottom - top));
    return sample.state * LIFE_STATE_SHADES +
           (uint32_t)(sqrtf(density) * (float)(LIFE_STATE_SHADES - 1));
}

PORTABLE void life_states_cell(const struct life_states_pass *pass, int column, int row)
{
    const struct trail_update_pass *update = &pass->update;
    const struct trail_layout *layout = &update->layout;
    uint32_t entry;
    if (layout->span == SPAN_ONE) {
        int x = board_place(&layout->x, column);
        size_t index =
            (size_t)board_place(&layout->y, row) * (size_t)update->words + (size_t)(x / 32);
        entry = (life_state_at(&update->board, index, x % 32) + 1) * LIFE_STATE_SHADES - 1;
    } else {
        entry = block_entry(update, column, row);
    }
    /* If the view goes back to trails, they start from nothing. */
    struct trail_texel texel = { 0, (uint16_t)(entry * (LEVEL_ONE / COLORMAP_SIZE)), 0 };
    *texel_at(layout, column, row) = texel;
}
