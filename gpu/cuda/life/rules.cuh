/* The logic of Life on the GPU, which both stepping kernels use. The card's limit is its rate of
 * three-input logic instructions, called gates here, so the code is written to need few of them.
 *
 * A kernel takes a rule as a template argument: one of the two below, or that of template.cu. */
#pragma once

#include "gpu/cuda/kernel.cuh"
#include "gpu/life/network.h"

/* Bit 4a + 2b + c of TABLE is the output. */
template <int TABLE> DEVICE uint32_t gate(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t out = 0;
#ifdef __CUDA_ARCH__
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(out) : "r"(a), "r"(b), "r"(c), "n"(TABLE));
#else
    (void)a, (void)b, (void)c;
#endif
    return out;
}

enum { PLANES_MAX = 1 + LIFE_AGE_DIGITS_MAX };

/* 32 cells: first the live ones, then each digit of their ages. The compiler drops the planes, and
 * the signals below, that a rule does not read. */
struct cell_word {
    uint32_t planes[PLANES_MAX];
};

/* A word of live cells, the cells to their left and right, and the sum of the three. */
struct row_signals {
    uint32_t left, cells, right;
    bit_sum sum;
};

DEVICE row_signals signals_of(uint32_t left, uint32_t cells, uint32_t right)
{
    bit_sum sum = { gate<GATE_PARITY>(left, cells, right),
                    gate<GATE_MAJORITY>(left, cells, right) };
    return { left, cells, right, sum };
}

DEVICE row_signals signals_between(uint32_t west, uint32_t cells, uint32_t east)
{
    return signals_of(__funnelshift_l(west, cells, 1), cells, __funnelshift_r(cells, east, 1));
}

/* Two rows in turn, and those on either side. A rule's advance() takes these and the two rows'
 * words, and moves the words on by a generation. */
struct row_pair {
    row_signals above, upper, lower, below;
};

/* Any Life-like rule, from the tables in the grid. */
struct life_like_rule {
    DEVICE int planes()
    {
        return 1;
    }

    DEVICE bool reads_only_sums()
    {
        return true;
    }

    DEVICE void advance(const life_grid &grid, const row_pair &rows, cell_word &upper,
                        cell_word &lower)
    {
        bit_sum a = rows.upper.sum, b = rows.lower.sum;
        upper.planes[0] = life_next(&grid, false, rows.upper.cells, rows.above.sum, a, b);
        lower.planes[0] = life_next(&grid, false, rows.lower.cells, rows.below.sum, a, b);
    }
};

/* B3/S23 takes three gates that the pair shares and four for each row: with the sums, 7.5 a word.
 * A SAT solver found the network, and its inner signals have no meaning of their own. */
struct conway_rule : life_like_rule {
    DEVICE void advance(UNUSED const life_grid &grid, const row_pair &rows, cell_word &upper,
                        cell_word &lower)
    {
        bit_sum a = rows.upper.sum, b = rows.lower.sum;
        uint32_t p = gate<0xb2>(a.twos, b.ones, b.twos);
        uint32_t q = gate<0xd4>(a.twos, b.twos, p);
        uint32_t r = gate<0x42>(a.ones, b.ones, p);
        auto next = [=](uint32_t cells, bit_sum outer) {
            uint32_t three_or_four = gate<0x16>(outer.twos, q, gate<0xe4>(outer.ones, p, r));
            return (cells | gate<GATE_PARITY>(a.ones, b.ones, outer.ones)) & three_or_four;
        };
        upper.planes[0] = next(rows.upper.cells, rows.above.sum);
        lower.planes[0] = next(rows.lower.cells, rows.below.sum);
    }
};

/* Calls visit(plane) for each plane of a rule, with numbers that the compiler can see. */
template <typename Rule, typename Visit> DEVICE void visit_planes(Visit visit)
{
#pragma unroll
    for (int plane = 0; plane < PLANES_MAX; plane++)
        if (plane == 0 || plane < Rule::planes())
            visit(plane);
}

/* An address in another row, found by one multiplication and no gate. */
template <typename Word> DEVICE Word *in_row(const life_grid &grid, Word *in_row_0, unsigned y)
{
    return (Word *)((const char *)in_row_0 + (size_t)y * (unsigned)grid.row_bytes);
}

/* Wraps a row number that is less than twice the height. */
DEVICE unsigned wrap_once(const life_grid &grid, unsigned y)
{
    return min(y, y - (unsigned)grid.height);
}
