/* One generation of Life on the CPU. It goes down a strip of the board with the last three rows
 * and their horizontal sums at hand, so that each row is summed once. */
#include "gpu/kernels/life.h"
#include "gpu/cpu/isa/life_network.h"
#include "gpu/life/life_rule.h"

_Static_assert(LIFE_STATES_MAX <= 1 << LIFE_AGE_DIGITS_MAX, "every age has enough digits");

enum { STRIP_WORDS = 512, GRAIN_WORDS = 64 * 1024, GRAIN_ROWS_MIN = 16 };

struct sums {
    uint32_t ones[STRIP_WORDS], twos[STRIP_WORDS];
} __attribute__((aligned(64)));

PORTABLE struct bit_sum sum_at(const struct sums *sums, int i)
{
    return (struct bit_sum){ sums->ones[i], sums->twos[i] };
}

PORTABLE void put_sum(struct sums *sums, int i, struct bit_sum sum)
{
    sums->ones[i] = sum.ones;
    sums->twos[i] = sum.twos;
}

/* Corrects the sums of a row's end words, which took their neighbours from the adjacent rows. */
PORTABLE void sum_ends(const struct life_grid *grid, const uint32_t *row, int first, int count,
                       struct sums *sums)
{
    int last = (grid->width - 1) / 32, last_bit = (grid->width - 1) % 32;
    uint32_t west = grid->torus ? row[last] << (31 - last_bit) : 0;
    uint64_t end = row[last] | (uint64_t)(grid->torus & row[0]) << 1 << last_bit;
    if (first == 0)
        put_sum(sums, 0, life_row_sum(west, row[0], row[1]));
    if (first + count > last)
        put_sum(sums, last - first,
                life_row_sum(last ? row[last - 1] : west, (uint32_t)end, (uint32_t)(end >> 32)));
}

PORTABLE void sum_row(const struct life_grid *grid, const uint32_t *board, int y, int first,
                      int count, struct sums *restrict sums)
{
    bool beyond = y < 0 || y >= grid->height;
    if (beyond && !grid->torus) {
        for (int i = 0; i < count; i++)
            put_sum(sums, i, (struct bit_sum){ 0, 0 });
        return;
    }
    const uint32_t *row = board + (ptrdiff_t)(beyond ? wrap(y, grid->height) : y) * grid->words;
    const uint32_t *cells = row + first;
#pragma omp simd
    for (int i = 0; i < count; i++)
        put_sum(sums, i, life_row_sum(cells[i - 1], cells[i], cells[i + 1]));
    sum_ends(grid, row, first, count, sums);
}

PORTABLE void step_strip(const struct life_step_pass *pass, bool conway, int top, int rows,
                         int first)
{
    const struct life_grid grid = pass->grid; /* a copy, which no store can alias */
    int count = MIN(STRIP_WORDS, DIVIDE_UP(grid.width, 32) - first);
    uint32_t last_mask = column_mask(first + count - 1, 0, grid.width);

    /* Summing runs a row ahead, so that no vector load waits for a word that was just stored. */
    struct sums window[4];
    for (int i = 0; i < 3; i++)
        sum_row(&grid, pass->from, top - 1 + i, first, count, &window[i]);
    for (int row = 0; row < rows; row++) {
        sum_row(&grid, pass->from, top + row + 2, first, count, &window[(row + 3) & 3]);
        const struct sums *above = &window[row & 3], *own = &window[(row + 1) & 3],
                          *below = &window[(row + 2) & 3];
        ptrdiff_t start = (ptrdiff_t)(top + row) * grid.words + first;
        const uint32_t *cells = pass->from + start;
        uint32_t *to = pass->to + start;
#pragma omp simd
        for (int i = 0; i < count; i++)
            to[i] = life_next(&grid, conway, cells[i], sum_at(above, i), sum_at(own, i),
                              sum_at(below, i));
        to[count - 1] &= last_mask;
    }
}

static void step_rows(const struct kernel_call *call, int first_row, int rows)
{
    const struct life_step_pass *pass = call->pass;
    for (int first = 0; 32 * first < pass->grid.width; first += STRIP_WORDS) {
        if (pass->grid.conway)
            step_strip(pass, true, pass->top + first_row, rows, first);
        else
            step_strip(pass, false, pass->top + first_row, rows, first);
    }
}

void TUNED_KERNEL(life_step)(const struct kernel_call *call)
{
    struct life_step_pass pass = *(const struct life_step_pass *)call->pass;
    struct kernel_call round = *call;
    round.pass = &pass;
    int grain = MAX(GRAIN_WORDS / pass.grid.words, GRAIN_ROWS_MIN);
    for (int i = 0; i < pass.rounds; i++, life_swap_planes(&pass))
        parallel_for(&round, pass.rows, grain, pass.program ? ISA_NAME(network_rows) : step_rows);
}

/* The generic loop, compiled once for each number of digits. With that number a constant, the
 * loops over the digits unroll and the loop over the words can be vectorised. */
static void decay_words(const struct kernel_call *call, int first, int count)
{
    const struct life_decay_pass *shared = call->pass;
    UNROLL
    for (int digits = 1; digits <= LIFE_AGE_DIGITS_MAX; digits++) {
        if (digits != shared->from.digits)
            continue;
        struct life_decay_pass pass = *shared;
        pass.from.digits = digits;
#pragma omp simd
        for (int x = first; x < first + count; x++)
            life_decay_cell(&pass, x, 0);
    }
}

void TUNED_KERNEL(life_decay)(const struct kernel_call *call)
{
    parallel_for(call, call->width, GRAIN_WORDS, decay_words);
}

void TUNED_KERNEL(life_count)(const struct kernel_call *call)
{
    const struct life_count_pass *pass = call->pass;
    uint64_t cells = 0;
    for (size_t i = pass->first; i < pass->first + pass->count; i++)
        cells += (uint64_t)__builtin_popcount(counted_cells(pass, i));
    cpu_add_to_sum(call->queue, cells);
}
