/* Powers of complex numbers. */
#pragma once

#include "gpu/kernels/escape/real.h"

/* Square and multiply, from the exponent's highest bit down. */
PORTABLE struct number raise_whole(struct number z, int exponent)
{
    int size = exponent < 0 ? -exponent : exponent;
    struct number w = size == 0 ? number_at(1, 0) : z;
    UNROLL
    for (int bit = 5; bit >= 0; bit--) {
        if (size >> bit < 2)
            continue;
        w = multiply(w, w);
        if (size >> bit & 1)
            w = multiply(w, z);
    }
    return exponent >= 0 ? w : number_at(w.re / norm_of(w), -w.im / norm_of(w));
}

/* The principal branch. Adding zero turns -0 into +0, which keeps the cut's side fixed. */
PORTABLE struct number raise_real(struct number z, real power)
{
    real size = exp(power / 2 * log(norm_of(z))), angle = power * atan2(z.im + 0, z.re);
    return number_at(size * cos(angle), size * sin(angle));
}
