/* How much each tile of a Life board has changed. A tile is judged by a sample of its cells, so the
 * work does not grow with the board. */
#pragma once

#include "gpu/kernels/life.h"

enum { TILE_SAMPLE_ROWS = 32 }; /* of up to 32 cells each */

/* The grid has a cell for each tile. */
struct life_changes_pass {
    struct life_planes board;
    int words; /* in a row of the board */
    struct rectangle region;
    struct size tiles;
    uint32_t *earlier; /* each tile's sample, which this brings up to date */
    float *shares;
};

/* The live cells of row `y` from column `left` on. There are from 1 to 32. */
PORTABLE uint32_t live_run(const struct life_changes_pass *pass, int left, int y, int count)
{
    const uint32_t *row = &pass->board.alive[(size_t)y * (size_t)pass->words];
    uint64_t cells = (uint64_t)row[(left + count - 1) / 32] << 32 | row[left / 32];
    return (uint32_t)(cells >> left % 32) & column_mask(0, 0, count);
}

PORTABLE void life_changes_cell(const struct life_changes_pass *pass, int column, int row)
{
    const struct rectangle *region = &pass->region;
    int left = region->width * column / pass->tiles.width;
    int top = region->height * row / pass->tiles.height;
    int width = region->width * (column + 1) / pass->tiles.width - left;
    int height = region->height * (row + 1) / pass->tiles.height - top;
    int count = MIN(width, 32), rows = MIN(height, (int)TILE_SAMPLE_ROWS), changes = 0;
    int tile = row * pass->tiles.width + column;
    for (int i = 0; i < rows; i++) {
        /* 13 has no factor in common with the number of rows, so this scatters the runs. */
        int indent = (width - count) * (13 * i % TILE_SAMPLE_ROWS) / (TILE_SAMPLE_ROWS - 1);
        uint32_t cells =
            live_run(pass, region->x + left + indent, region->y + top + height * i / rows, count);
        uint32_t *earlier = &pass->earlier[tile * TILE_SAMPLE_ROWS + i];
        changes += COUNT_BITS(cells ^ *earlier);
        *earlier = cells;
    }
    pass->shares[tile] = (float)changes / (float)(count * rows);
}
