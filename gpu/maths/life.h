/* Life on 32 cells at a time. Cell x of a row is bit x % 32 of word x / 32, and the bits past the
 * board's width are zero. Sums are bit-sliced: one word holds the same digit for all 32 cells. */
#pragma once

#include "gpu/maths/portable.h"

enum { LIFE_TOTALS = 10 }; /* a 3 x 3 block, the cell included, holds 0 to 9 live cells */

struct life_grid {
    int width, height;
    int words; /* in a row */
    bool torus;
    bool conway;
    /* The next state for each total, as all zeros or all ones. */
    uint32_t if_dead[LIFE_TOTALS], if_alive[LIFE_TOTALS];
};

/* Writes some rows of `to` as they are `depth` generations after `from`. */
struct life_pass {
    struct life_grid grid;
    const uint32_t *from;
    uint32_t *to;
    int top, rows;
    int depth;
};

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

/* The next generation of `cells`, from the sums of its own row and those above and below.
 * `conway` repeats grid->conway, so that a caller can make it a constant. */
PORTABLE uint32_t life_next(const struct life_grid *grid, bool conway, uint32_t cells,
                            struct bit_sum above, struct bit_sum own, struct bit_sum below)
{
    /* total = low.ones + 2 * pairs, where pairs = low.twos + high.ones + 2 * high.twos */
    struct bit_sum low = add_bits(above.ones, own.ones, below.ones);
    struct bit_sum high = add_bits(above.twos, own.twos, below.twos);
    uint32_t odd_pairs = low.twos ^ high.ones, carry = low.twos & high.ones;
    if (conway) { /* a total of 3, or of 4 with the cell itself */
        uint32_t one_pair = odd_pairs & ~high.twos, two_pairs = ~odd_pairs & (carry ^ high.twos);
        return choose_bits(low.ones, one_pair, cells & two_pairs);
    }

    uint32_t by_pairs[LIFE_TOTALS / 2];
    UNROLL
    for (int total = 0; total < LIFE_TOTALS; total += 2) {
        uint32_t even = choose_bits(cells, grid->if_alive[total], grid->if_dead[total]);
        uint32_t odd = choose_bits(cells, grid->if_alive[total + 1], grid->if_dead[total + 1]);
        by_pairs[total / 2] = choose_bits(low.ones, odd, even);
    }
    uint32_t under_four =
        choose_bits(carry ^ high.twos, choose_bits(odd_pairs, by_pairs[3], by_pairs[2]),
                    choose_bits(odd_pairs, by_pairs[1], by_pairs[0]));
    return choose_bits(carry & high.twos, by_pairs[4], under_four);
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

/* Soups. Users keep their seeds, so what a seed grows must never change. */

enum { SOUP_DENSITY_BITS = 16 };

struct sow_pass {
    uint32_t *cells;
    int words; /* in a row */
    struct rectangle region;
    int first_word, word_count; /* of each row in the region */
    uint64_t key;
    uint32_t density; /* in units of 2^-SOUP_DENSITY_BITS */
};

/* The SplitMix64 finaliser. */
PORTABLE uint64_t soup_mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

/* Takes the density's binary digits from the lowest: OR with a random word moves the chance of a
 * live cell half-way to 1, and AND moves it half-way to 0. */
PORTABLE uint32_t soup_word(const struct sow_pass *pass, int word, int y)
{
    if (pass->density >> SOUP_DENSITY_BITS)
        return ~0U;
    uint64_t counter = ((uint64_t)y << 24 | (uint64_t)word) * SOUP_DENSITY_BITS;
    uint32_t cells = 0;
    for (uint32_t digit = 0; digit < SOUP_DENSITY_BITS; digit++) {
        bool set = pass->density >> digit & 1;
        if (!set && !cells)
            continue;
        uint64_t random =
            soup_mix(pass->key + (counter + digit + 1) * UINT64_C(0x9e3779b97f4a7c15));
        cells = set ? cells | (uint32_t)random : cells & (uint32_t)random;
    }
    return cells;
}

PORTABLE void sow_word(const struct sow_pass *pass, int word, int y)
{
    uint32_t *cells = &pass->cells[(size_t)y * (size_t)pass->words + (size_t)word];
    uint32_t mask = column_mask(word, pass->region.x, pass->region.x + pass->region.width);
    *cells = choose_bits(mask, soup_word(pass, word, y), *cells);
}
