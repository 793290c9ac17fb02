/* What the kernels share that take a Life board's cells one by one, in any number of states. */
#pragma once

#include "gpu/kernels/life.h"

/* VECTORISE marks a short loop whose rounds are independent. SHARED_STORE is for a place to which
 * several threads may write the same value. */
#ifdef __CUDACC__
#define VECTORISE UNROLL
#define SHARED_STORE(pointer, value) (*(pointer) = (value))
#else
#ifdef ISA /* only the CPU's kernels are compiled with this pragma on */
#define VECTORISE _Pragma("omp simd")
#else
#define VECTORISE
#endif
#define SHARED_STORE(pointer, value) __atomic_store_n(pointer, value, __ATOMIC_RELAXED)
#endif

PORTABLE uint32_t *life_plane_word(const struct life_planes *board, int plane, size_t index)
{
    return plane == 0 ? &board->alive[index] : age_digit(board, plane - 1, index);
}

/* The state of one cell of a word. */
PORTABLE uint32_t life_state_at(const struct life_planes *board, size_t index, int bit)
{
    uint32_t age = 0;
    for (int digit = 0; digit < board->digits; digit++)
        age |= (*age_digit(board, digit, index) >> bit & 1) << digit;
    return age ? age + 1 : board->alive[index] >> bit & 1;
}
