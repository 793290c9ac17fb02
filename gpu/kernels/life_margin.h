/* How near the cells of a Life board have come to its edges. */
#pragma once

#include "gpu/kernels/life.h"

/* The grid is one row, with a cell for each row of the board. */
struct life_margin_pass {
    struct life_planes board;
    int width, height, words;
    bool across, down; /* whether the left and right edges count, and the top and bottom ones */
    int most;          /* a wider margin is given as this */
    int *margins; /* for each row, the fewest dead cells between one of its cells and an edge */
};

PORTABLE uint32_t cells_not_dead(const struct life_margin_pass *pass, int word, int y)
{
    size_t index = (size_t)y * (size_t)pass->words + (size_t)word;
    uint32_t cells = pass->board.alive[index];
    for (int digit = 0; digit < pass->board.digits; digit++)
        cells |= *age_digit(&pass->board, digit, index);
    return cells;
}

PORTABLE void life_margin_cell(const struct life_margin_pass *pass, int y, UNUSED int unused)
{
    int vertical = pass->down ? MIN(y, pass->height - 1 - y) : pass->most;
    int words = (pass->width + 31) / 32, border = pass->most / 32 + 2, margin = pass->most;
    for (int word = 0; word < words; word++) {
        if (word == border && vertical >= pass->most)
            word = MAX(word, words - border);
        uint32_t cells = cells_not_dead(pass, word, y);
        if (!cells)
            continue;
        int first = COUNT_BITS(~cells & (cells - 1)), last = 31;
        while (!(cells >> last))
            last--;
        int horizontal = MIN(32 * word + first, pass->width - 1 - 32 * word - last);
        margin = MIN(margin, pass->across ? MIN(horizontal, vertical) : vertical);
    }
    pass->margins[y] = margin;
}
