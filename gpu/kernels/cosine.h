/* A cosine that is quick on both back ends, and gives the same bits on both. */
#pragma once

#include "gpu/kernels/portable.h"

/* cos(2 pi turns) within 4e-6, for |turns| < 2^22, in operations that every vector unit has. */
PORTABLE float cos_turns(float turns)
{
    const float rounder = 12582912.0F; /* adding 1.5 * 2^23 leaves no bits for a fraction */
    float nearest = (turns + rounder) - rounder;
    /* cos becomes sin of an angle within a quarter turn, where Taylor's series soon converges. */
    float angle = (0.25F - fabsf(turns - nearest)) * (float)(2 * M_PI);
    float square = angle * angle;
    float series = 1.0F / 362880;
    series = series * square - 1.0F / 5040;
    series = series * square + 1.0F / 120;
    series = series * square - 1.0F / 6;
    return angle * (series * square + 1);
}

PORTABLE float sin_turns(float turns)
{
    return cos_turns(turns - 0.25F);
}
