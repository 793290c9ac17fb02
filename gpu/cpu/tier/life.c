/* One generation of Life on the CPU. It goes down a strip of the board with the last three rows
 * and their horizontal sums at hand, so that each row is summed once. */
#include <string.h>

#include "gpu/cpu/tier.h"

enum { STRIP_WORDS = 512 };

struct summed_row {
    uint32_t cells[1 + STRIP_WORDS + 1]; /* with the word on each side of the strip */
    uint32_t ones[STRIP_WORDS], twos[STRIP_WORDS];
};

/* Any word of a row, from the one before its first to the one after its last. */
static uint32_t word_at(const struct life_grid *grid, const uint32_t *row, int word)
{
    if (grid->torus && (word < 0 || 32 * (word + 1) > grid->width))
        return life_gather(row, grid->width, wrap(32 * word, grid->width));
    return word >= 0 && word < grid->words ? row[word] : 0;
}

static void load_row(const struct life_pass *pass, int y, int first, int count,
                     struct summed_row *row)
{
    const struct life_grid *grid = &pass->grid;
    uint32_t *cells = row->cells + 1;
    bool beyond = y < 0 || y >= grid->height;
    if (beyond && !grid->torus) {
        memset(row->cells, 0, (size_t)(count + 2) * sizeof *cells);
    } else {
        const uint32_t *from =
            pass->from + (size_t)(beyond ? wrap(y, grid->height) : y) * (size_t)grid->words;
        memcpy(cells, from + first, (size_t)count * sizeof *cells);
        cells[-1] = word_at(grid, from, first - 1);
        cells[count - 1] = word_at(grid, from, first + count - 1);
        cells[count] = word_at(grid, from, first + count);
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
        struct bit_sum sum = life_row_sum(cells[i - 1], cells[i], cells[i + 1]);
        row->ones[i] = sum.ones;
        row->twos[i] = sum.twos;
    }
}

PORTABLE struct bit_sum sum_at(const struct summed_row *row, int i)
{
    return (struct bit_sum){ row->ones[i], row->twos[i] };
}

PORTABLE void step_strip(const struct life_pass *pass, bool conway, int top, int rows, int first)
{
    const struct life_grid grid = pass->grid; /* a copy, which no store can alias */
    int count = MIN(STRIP_WORDS, grid.words - first);
    uint32_t last_mask = column_mask(first + count - 1, 0, grid.width);

    struct summed_row window[3];
    struct summed_row *above = &window[0], *own = &window[1], *below = &window[2];
    load_row(pass, top - 1, first, count, above);
    load_row(pass, top, first, count, own);
    for (int y = top; y < top + rows; y++) {
        load_row(pass, y + 1, first, count, below);
        uint32_t *restrict to = pass->to + (size_t)y * (size_t)grid.words + first;
        for (int i = 0; i < count; i++)
            to[i] = life_next(&grid, conway, own->cells[i + 1], sum_at(above, i), sum_at(own, i),
                              sum_at(below, i));
        to[count - 1] &= last_mask;

        struct summed_row *spare = above;
        above = own;
        own = below;
        below = spare;
    }
}

void TIERED(life_step)(const struct life_pass *pass, int top, int rows)
{
    for (int first = 0; first < pass->grid.words; first += STRIP_WORDS) {
        if (pass->grid.conway)
            step_strip(pass, true, top, rows, first);
        else
            step_strip(pass, false, top, rows, first);
    }
}

uint64_t TIERED(count_bits)(const uint32_t *words, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits += (uint64_t)__builtin_popcount(words[i]);
    return bits;
}
