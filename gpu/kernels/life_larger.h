/* Larger than Life, by running sums. The board is cut into tiles, each with a margin as wide as the
 * rule's range, and three kernels run in turn on a batch of them:
 *
 *   larger_rows  counts the live cells in each row, from its start to each word;
 *   larger_sums  adds those counts up, down the columns or along both diagonals;
 *   larger_step  finds each cell's count from a few of the sums, and applies the rule.
 *
 * The cells in a run of a row are the difference of the counts at its two ends. The ends of a
 * neighbourhood's rows lie on two columns for a square, and on four diagonals for a diamond, so
 * those take 4 and 8 sums at any range. A circle is a stack of rectangles. */
#pragma once

#include "gpu/kernels/life_cells.h"

struct larger_word {
    uint32_t cells;
    uint32_t before; /* the live cells to its left in the row */
};

/* The offsets of two sums from the one at a cell's place, whose difference adds to its count. */
struct larger_term {
    uint32_t plus, minus;
};

/* Tiles are numbered in reading order, over the whole board. */
struct larger_batch {
    struct life_decay_pass planes;
    int width, height, words; /* as in struct life_grid */
    bool torus;
    int range;

    int tile_words, tile_rows; /* without the margin */
    int tiles_across, first_tile, tiles;
    int row_words, rows; /* of a tile with its margin */
    int tables;          /* 1 for columns, or 2 for diagonals */

    struct larger_word *counted; /* by tile, row and word */
    uint32_t *sums;              /* by tile, table, row and column; row 0 is above the first */
    /* A tile's mark is set to `mark` if it has a live cell. A stale one costs only time. */
    uint32_t *marks, mark;
};

/* The grid has a row for each tile, with a cell for each of its rows. */
struct larger_rows_pass {
    struct larger_batch batch;
};

/* The grid has a row for each table of each tile, with a cell for each column. */
struct larger_sums_pass {
    struct larger_batch batch;
};

/* The grid has a row for each row of each tile, with a cell for each word; there is no margin. */
struct larger_step_pass {
    struct larger_batch batch;
    const struct larger_term *terms;
    int term_count;
    /* The least count, and how many more will also do. A live cell counts itself. */
    uint32_t birth, birth_spread, survival, survival_spread;
};

PORTABLE int larger_first_word(const struct larger_batch *batch, int tile)
{
    return (batch->first_tile + tile) % batch->tiles_across * batch->tile_words;
}

PORTABLE int larger_top(const struct larger_batch *batch, int tile)
{
    return (batch->first_tile + tile) / batch->tiles_across * batch->tile_rows;
}

/* 32 cells of a row from column `x` on, which may be off the board. */
PORTABLE uint32_t larger_cells(const struct larger_batch *batch, const uint32_t *row, int x)
{
    if (x >= 0 && x + 32 <= batch->width)
        return (uint32_t)(((uint64_t)row[(x + 31) / 32] << 32 | row[x / 32]) >> x % 32);
    uint32_t mask = batch->torus ? ~0U : column_mask(0, -x, batch->width - x);
    return mask ? life_gather(row, batch->width, wrap(x, batch->width)) & mask : 0;
}

PORTABLE struct larger_word *larger_counted(const struct larger_batch *batch, int tile, int row)
{
    return &batch->counted[((size_t)tile * (size_t)batch->rows + (size_t)row) *
                           (size_t)batch->row_words];
}

PORTABLE void larger_rows_cell(const struct larger_rows_pass *pass, int row, int tile)
{
    const struct larger_batch *batch = &pass->batch;
    int left = 32 * larger_first_word(batch, tile) - batch->range;
    int y = larger_top(batch, tile) - batch->range + row;
    bool is_dead = !batch->torus && (y < 0 || y >= batch->height);
    const uint32_t *cells =
        &batch->planes.from.alive[(size_t)wrap(y, batch->height) * (size_t)batch->words];
    struct larger_word *counted = larger_counted(batch, tile, row);
    uint32_t before = 0;
    for (int word = 0; word < batch->row_words; word++) {
        counted[word].cells = is_dead ? 0 : larger_cells(batch, cells, left + 32 * word);
        counted[word].before = before;
        before += (uint32_t)COUNT_BITS(counted[word].cells);
    }
    if (before)
        SHARED_STORE(&batch->marks[tile], batch->mark);
}

/* `table` counts through the whole batch. */
PORTABLE uint32_t *larger_table(const struct larger_batch *batch, int table)
{
    return &batch->sums[(size_t)table * (size_t)(batch->rows + 1) * 32 * (size_t)batch->row_words];
}

/* How far a table's lines move to the right with each row. They wrap round at the sides. */
PORTABLE int larger_slope(const struct larger_batch *batch, int table)
{
    return batch->tables == 1 ? 0 : table % 2 ? 1 : -1;
}

PORTABLE void larger_sums_cell(const struct larger_sums_pass *pass, int x, int table)
{
    const struct larger_batch *batch = &pass->batch;
    int tile = table / batch->tables, columns = 32 * batch->row_words;
    if (batch->marks[tile] != batch->mark)
        return;
    const struct larger_word *__restrict counted = larger_counted(batch, tile, 0);
    uint32_t *__restrict sums = larger_table(batch, table);
    uint32_t sum = 0;
    for (int row = 0; row < batch->rows; row++) {
        x += larger_slope(batch, table);
        x = x < 0 ? columns - 1 : x < columns ? x : 0;
        struct larger_word word = counted[row * batch->row_words + x / 32];
        sum += word.before + (uint32_t)COUNT_BITS(word.cells & ((1U << x % 32) - 1));
        sums[(row + 1) * columns + x] = sum;
    }
}

PORTABLE void larger_step_cell(const struct larger_step_pass *pass, int column, int line)
{
    const struct larger_batch *batch = &pass->batch;
    int tile = line / batch->tile_rows, row = line % batch->tile_rows;
    int word = larger_first_word(batch, tile) + column, y = larger_top(batch, tile) + row;
    if (32 * word >= batch->width || y >= batch->height)
        return;

    uint32_t born = pass->birth == 0 ? ~0U : 0, surviving = 0;
    if (batch->marks[tile] == batch->mark) {
        const uint32_t *sums = larger_table(batch, tile * batch->tables) +
                               32 * (size_t)(row * batch->row_words + column);
        uint32_t counts[32] = { 0 };
        for (int i = 0; i < pass->term_count; i++) {
            const uint32_t *plus = sums + pass->terms[i].plus, *minus = sums + pass->terms[i].minus;
            /* Given one loop here, GCC merges its rounds for two terms, and uses no vectors. */
            VECTORISE
            for (int x = 0; x < 16; x++)
                counts[x] += plus[x] - minus[x];
            VECTORISE
            for (int x = 16; x < 32; x++)
                counts[x] += plus[x] - minus[x];
        }
        born = 0;
        for (int x = 0; x < 32; x++) {
            born |= (uint32_t)(counts[x] - pass->birth <= pass->birth_spread) << x;
            surviving |= (uint32_t)(counts[x] - pass->survival <= pass->survival_spread) << x;
        }
    }
    struct life_decay_pass planes = batch->planes;
    planes.first = (size_t)y * (size_t)batch->words + (size_t)word;
    planes.to.alive[planes.first] = choose_bits(planes.from.alive[planes.first], surviving, born) &
                                    column_mask(word, 0, batch->width);
    life_decay_cell(&planes, 0, 0);
}
