/* The order of a strip's 64 cells in its two words.
 *
 * In plain order, each word takes two shifts to find its neighbours. With the even cells in one
 * word and the odd cells in the other, each takes one. A pass then splits the cells as its first
 * round reads them, leaves them split between rounds, and joins them as its last round writes them.
 */
#pragma once

#include "gpu/cuda/kernel.cuh"
#include "gpu/kernels/life.h"

struct plain_order {
    static constexpr bool SPLIT = false;

    DEVICE uint2 from_memory(uint2 cells)
    {
        return cells;
    }

    /* Stores the left 32 cells, the right 32, both or neither. */
    DEVICE void store(uint32_t *to, uint2 cells, bool left, bool right)
    {
        if (left)
            to[0] = cells.x;
        if (right)
            to[1] = cells.y;
    }
};

/* Exchanges the high half of each field of the first word for the low half of that of the second.
 */
DEVICE uint2 exchange_halves(uint2 words, int half_bits)
{
    uint32_t low = ~0U / ((1U << half_bits) + 1);
    return { choose_bits(low, words.x, words.y << half_bits),
             choose_bits(low, words.x >> half_bits, words.y) };
}

/* Stores to[0] and to[2]. Given C, the compiler would branch round the stores and spill registers.
 */
DEVICE void store_halves(UNUSED uint16_t *to, UNUSED uint32_t first, UNUSED uint32_t second,
                         UNUSED int wanted)
{
#ifdef __CUDA_ARCH__
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %3, 0;"
                 "  @p st.global.u16 [%0], %1; @p st.global.u16 [%0 + 4], %2; }"
                 :
                 : "l"(__cvta_generic_to_global(to)), "r"(first), "r"(second), "r"(wanted));
#endif
}

template <bool FIRST_ROUND, bool LAST_ROUND> struct split_order {
    static constexpr bool SPLIT = true;

    DEVICE uint2 from_memory(uint2 cells)
    {
#pragma unroll
        for (int level = 4; level >= 0 && FIRST_ROUND; level--)
            cells = exchange_halves(cells, 1 << level);
        return cells;
    }

    DEVICE void store(uint32_t *to, uint2 cells, bool left, bool right)
    {
#pragma unroll
        for (int level = 0; level <= 4 && LAST_ROUND; level++)
            cells = exchange_halves(cells, 1 << level);
        if (LAST_ROUND) {
            plain_order::store(to, cells, left, right);
            return;
        }
        /* The left 32 cells are in the low halves of both words, and the right in the high. */
        if (left && right)
            *(uint2 *)to = cells;
        store_halves((uint16_t *)to + right, cells.x >> 16 * right, cells.y >> 16 * right,
                     left != right);
    }
};
