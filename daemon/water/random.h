/* Short sequences of random numbers, each of which depends only on a seed and an index. */
#pragma once

#include "gpu/kernels/soup.h"

static inline uint64_t random_start(uint64_t seed, uint64_t index)
{
    return soup_mix(soup_mix(seed) + index);
}

/* From 0 up to 1. */
static inline double random_share(uint64_t *state)
{
    *state += UINT64_C(0x9e3779b97f4a7c15);
    return (double)(soup_mix(*state) >> 11) * 0x1p-53;
}
