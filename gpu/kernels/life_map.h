/* One generation of a rule that is given as a map of 3 x 3 blocks, by looking up each cell. */
#pragma once

#include "gpu/kernels/life.h"
#include "gpu/life/life_rule.h"

/* The grid has a cell for each word of the step's rows. */
struct life_map_pass {
    struct life_step_pass step;
    uint32_t map[LIFE_BLOCKS / 32]; /* as in struct life_rule */
};

/* The 32 cells of a word in bits 1 to 32, between the cell to their left and the one to their
 * right. In a row's last word, the cell on the right comes straight after the last cell. */
PORTABLE uint64_t life_word_and_sides(const struct life_grid *grid, const uint32_t *board, int word,
                                      int y)
{
    if (!grid->torus && (y < 0 || y >= grid->height))
        return 0;
    const uint32_t *row = board + (size_t)wrap(y, grid->height) * (size_t)grid->words;
    int left = 32 * word - 1, right = MIN(32 * word + 32, grid->width);
    int west = left < 0 ? grid->width - 1 : left, east = right < grid->width ? right : 0;
    uint64_t cells = (uint64_t)row[word] << 1;
    if (grid->torus || west == left)
        cells |= row[west / 32] >> west % 32 & 1;
    if (grid->torus || east == right)
        cells |= (uint64_t)(row[east / 32] >> east % 32 & 1) << (right - left);
    return cells;
}

PORTABLE void life_map_cell(const struct life_map_pass *pass, int word, int row)
{
    const struct life_grid *grid = &pass->step.grid;
    int y = pass->step.top + row;
    uint64_t above = life_word_and_sides(grid, pass->step.from, word, y - 1),
             own = life_word_and_sides(grid, pass->step.from, word, y),
             below = life_word_and_sides(grid, pass->step.from, word, y + 1);

    /* Each column that comes into the block moves the others one place to the left. */
    uint32_t next = 0, block = 0;
    for (int x = 0; x < 34; x++) {
        uint64_t column = (above >> x & 1) << 6 | (own >> x & 1) << 3 | (below >> x & 1);
        block = (block << 1 & 0666) | (uint32_t)column;
        next = next >> 1 | pass->map[block / 32] >> block % 32 << 31;
    }
    pass->step.to[(size_t)y * (size_t)grid->words + (size_t)word] =
        next & column_mask(word, 0, grid->width);
}
