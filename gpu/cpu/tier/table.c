/* One tier's kernels, gathered for cpu.c to choose from. */
#include "gpu/cpu/tier.h"

const struct tier_kernels TIERED(kernels) = {
    .ripple = TIERED(ripple),
    .life_step = TIERED(life_step),
    .life_count = TIERED(life_count),
    .glow = TIERED(glow),
    .layers = TIERED(layers),
    .julia = TIERED(julia),
    .poster = TIERED(poster),
    .escape = {
        [PRECISION_DOUBLE] = TIERED(escape_double),
        [PRECISION_SINGLE] = TIERED(escape_single),
        [PRECISION_DEEP] = TIERED(escape_deep),
    },
    .leaps = TIERED(leaps),
};
