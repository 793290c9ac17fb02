/* Redoes the border cells of a board that has been stepped once with dead edges, so that they see
 * their neighbours across the seams. */
#pragma once

#include "gpu/kernels/life.h"
#include "gpu/kernels/life_edges.h"
#include "gpu/life/life_rule.h"

/* The grid is one row. It has two cells for each of the step's rows, which take that row's first
 * and last words, and then two for each word of a row, which take it in the top and bottom rows. */
struct life_border_pass {
    struct life_decay_pass planes;
    struct life_edges edges;
    int width, height, words; /* as in struct life_grid */
    int top, rows;
    uint32_t map[LIFE_BLOCKS / 32]; /* as in struct life_rule */
};

/* A cell and those above and below it, as the right-hand column of a block. */
PORTABLE uint32_t life_border_column(const struct life_border_pass *pass, int middle_x,
                                     int middle_y)
{
    uint32_t column = 0;
    for (int dy = -1; dy <= 1; dy++) {
        int x = middle_x, y = middle_y + dy;
        column <<= 3;
        if (life_edges_locate(&pass->edges, pass->width, pass->height, &x, &y))
            column |= pass->planes.from.alive[(size_t)y * (size_t)pass->words + (size_t)(x / 32)] >>
                          x % 32 &
                      1;
    }
    return column;
}

/* Steps the cells from `left` up to but not including `right`, which are all in one word. */
PORTABLE_ONCE void life_border_step(const struct life_border_pass *pass, int left, int right, int y)
{
    size_t index = (size_t)y * (size_t)pass->words + (size_t)(left / 32);
    uint32_t cells = pass->planes.to.alive[index] & ~column_mask(left / 32, left, right), block = 0;
    for (int x = left - 2; x < right; x++) {
        block = (block << 1 & 0666) | life_border_column(pass, x + 1, y);
        if (x >= left)
            cells |= (pass->map[block / 32] >> block % 32 & 1) << x % 32;
    }
    pass->planes.to.alive[index] = cells;
    struct life_decay_pass decay = pass->planes;
    decay.first = index;
    life_decay_cell(&decay, 0, 0);
}

PORTABLE void life_border_cell(const struct life_border_pass *pass, int index, UNUSED int row)
{
    int width = pass->width, bottom = pass->height - 1;
    bool second = index % 2;
    if (index / 2 >= pass->rows) {
        int left = 32 * (index / 2 - pass->rows), y = second ? bottom : 0;
        if (y >= pass->top && y < pass->top + pass->rows && !(second && bottom == 0))
            life_border_step(pass, left, MIN(left + 32, width), y);
        return;
    }
    int y = pass->top + index / 2;
    if (y == 0 || y == bottom)
        return;
    if (!second)
        life_border_step(pass, 0, 1, y);
    /* If both ends of the row are in one word, they must be written by one thread. */
    if (second == (width > 32))
        life_border_step(pass, width - 1, width, y);
}
