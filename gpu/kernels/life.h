/* Life on 32 cells at a time. Cell x of a row is bit x % 32 of word x / 32, and the bits past the
 * board's width are zero. Sums are bit-sliced: one word holds the same digit for all 32 cells. */
#pragma once

#include "gpu/kernels/portable.h"

enum { LIFE_TOTALS = 10 }; /* a 3 x 3 block, the cell included, holds 0 to 9 live cells */

/* Rows of this many cells or more are padded, so that the GPU can read them two words at a time. */
enum { LIFE_ALIGN_FROM = 2048, LIFE_ALIGN_WORDS = 2 };

struct life_grid {
    int width, height;
    int words, row_bytes; /* from one row to the next */
    bool torus;
    bool conway;
    /* For each total, the next state of a word of cells is cells * slope + if_dead. The first is
     * -1, 0 or 1, and the second all zeros or all ones. */
    uint32_t slope[LIFE_TOTALS], if_dead[LIFE_TOTALS];
};

struct life_program;

/* Writes some rows of `to` as they are `depth` generations after `from`. If those are all the
 * rows, there may be several rounds, with `from` and `to` swapped after each. */
struct life_step_pass {
    struct life_grid grid;
    uint32_t *from, *to;
    int top, rows;
    int depth, rounds;

    /* With a compiled rule, the pass steps the planes of the cells' ages too. */
    const struct life_program *program;
    uint32_t *from_ages, *to_ages;
    size_t plane_words;
};

PORTABLE void life_swap_planes(struct life_step_pass *pass)
{
    uint32_t *from = pass->to, *from_ages = pass->to_ages;
    pass->to = pass->from;
    pass->from = from;
    pass->to_ages = pass->from_ages;
    pass->from_ages = from_ages;
}

/* Where a pass reads and writes a plane. */
PORTABLE const uint32_t *life_plane_from(const struct life_step_pass *pass, int plane)
{
    return plane == 0 ? pass->from : pass->from_ages + (size_t)(plane - 1) * pass->plane_words;
}

PORTABLE uint32_t *life_plane_to(const struct life_step_pass *pass, int plane)
{
    return plane == 0 ? pass->to : pass->to_ages + (size_t)(plane - 1) * pass->plane_words;
}

struct bit_sum {
    uint32_t ones, twos;
};

PORTABLE struct bit_sum add_bits(uint32_t a, uint32_t b, uint32_t c)
{
    struct bit_sum sum = { a ^ b ^ c, (a & b) | (c & (a ^ b)) };
    return sum;
}

/* Each cell plus the two beside it, given the neighbouring words. */
PORTABLE struct bit_sum life_row_sum(uint32_t west, uint32_t cells, uint32_t east)
{
    return add_bits(cells << 1 | west >> 31, cells, cells >> 1 | east << 31);
}

PORTABLE uint32_t choose_bits(uint32_t condition, uint32_t if_set, uint32_t if_clear)
{
    return (condition & if_set) | (~condition & if_clear);
}

/* The next state of cells whose block holds `total`. */
PORTABLE uint32_t life_outcome(const struct life_grid *grid, uint32_t cells, int total)
{
#ifdef __CUDA_ARCH__ /* the GPU's multipliers would otherwise be idle */
    return cells * grid->slope[total] + grid->if_dead[total];
#else
    return (cells & -(grid->slope[total] & 1)) ^ grid->if_dead[total];
#endif
}

/* The next generation of `cells`, from the sums of its own row and those above and below, in any
 * order. `conway` repeats grid->conway, so that a caller can make it a constant. */
PORTABLE uint32_t life_next(const struct life_grid *grid, bool conway, uint32_t cells,
                            struct bit_sum a, struct bit_sum b, struct bit_sum c)
{
    /* total = low.ones + 2 * pairs, where pairs = low.twos + high.ones + 2 * high.twos */
    struct bit_sum low = add_bits(a.ones, b.ones, c.ones), high = add_bits(a.twos, b.twos, c.twos);
    if (conway) { /* a total of 3, or of 4 with the cell itself */
        uint32_t odd_pairs = low.twos ^ high.ones;
        uint32_t one_or_two_pairs = high.twos ^ (low.twos | high.ones);
        return one_or_two_pairs & ~(low.ones ^ odd_pairs) & (low.ones | cells);
    }

    uint32_t by_pairs[LIFE_TOTALS / 2];
    UNROLL
    for (int total = 0; total < LIFE_TOTALS; total += 2)
        by_pairs[total / 2] = choose_bits(low.ones, life_outcome(grid, cells, total + 1),
                                          life_outcome(grid, cells, total));
    UNROLL
    for (int pairs = 0; pairs < 3; pairs++)
        by_pairs[pairs] = choose_bits(high.twos, by_pairs[pairs + 2], by_pairs[pairs]);
    return choose_bits(low.twos, choose_bits(high.ones, by_pairs[2], by_pairs[1]),
                       choose_bits(high.ones, by_pairs[1], by_pairs[0]));
}

PORTABLE int wrap(int value, int size)
{
    int rest = value % size;
    return rest < 0 ? rest + size : rest;
}

/* The bits of word `word` that stand for columns from `left` up to but not including `right`. */
PORTABLE uint32_t column_mask(int word, int left, int right)
{
    int low = CLAMP(left - 32 * word, 0, 32), high = CLAMP(right - 32 * word, 0, 32);
    return (uint32_t)((UINT64_C(1) << high) - (UINT64_C(1) << low));
}

/* 32 cells of a torus from column `x` on, going round as often as it takes. */
PORTABLE uint32_t life_gather(const uint32_t *row, int width, int x)
{
    uint32_t cells = 0;
    for (int have = 0; have < 32;) {
        int run = MIN(32 - x % 32, width - x);
        cells |= row[x / 32] >> x % 32 << have;
        have += run;
        x = x + run < width ? x + run : 0;
    }
    return cells;
}

/* Under a Generations rule, a cell that does not survive takes some generations to die, and
 * nothing is born there meanwhile. Its age is its state less one, kept a digit to a plane. */
struct life_planes {
    uint32_t *alive, *ages;
    int digits; /* 0 under a two-state rule */
    size_t plane_words;
};

enum { LIFE_AGE_DIGITS_MAX = 8 }; /* enough for LIFE_STATES_MAX states */

PORTABLE uint32_t *age_digit(const struct life_planes *board, int digit, size_t index)
{
    return &board->ages[(size_t)digit * board->plane_words + index];
}

PORTABLE uint32_t dying_cells(const struct life_planes *board, size_t index)
{
    uint32_t dying = 0;
    for (int digit = 0; digit < board->digits; digit++)
        dying |= *age_digit(board, digit, index);
    return dying;
}

/* Completes some words of `to`, whose live cells have been stepped as if none were dying. The grid
 * is one row, with a cell for each word from `first` on. */
struct life_decay_pass {
    struct life_planes from, to;
    size_t first;
    uint32_t last_age;
};

PORTABLE void life_decay_cell(const struct life_decay_pass *pass, int x, UNUSED int y)
{
    size_t index = pass->first + (size_t)x;
    uint32_t dying = dying_cells(&pass->from, index), alive = pass->to.alive[index] & ~dying;
    pass->to.alive[index] = alive;

    uint32_t lasting = 0, carry = dying | (pass->from.alive[index] & ~alive);
    for (int digit = 0; digit < pass->from.digits; digit++)
        lasting |= *age_digit(&pass->from, digit, index) ^ (pass->last_age >> digit & 1 ? ~0U : 0);
    for (int digit = 0; digit < pass->from.digits; digit++) {
        uint32_t bits = *age_digit(&pass->from, digit, index);
        *age_digit(&pass->to, digit, index) = (bits ^ carry) & lasting;
        carry &= bits;
    }
}

/* Adds to the queue's sum the cells that are not dead, in some words of a board. */
struct life_count_pass {
    struct life_planes board;
    size_t first, count;
};

PORTABLE uint32_t counted_cells(const struct life_count_pass *pass, size_t index)
{
    return pass->board.alive[index] | dying_cells(&pass->board, index);
}
