/* One tier's kernels, gathered for cpu.c to choose from. */
#include "gpu/cpu/tier.h"

const struct tier_kernels TIERED(kernels) = {
    .ripple = TIERED(ripple),
    .life_step = TIERED(life_step),
    .life_count = TIERED(life_count),
    .glow = TIERED(glow),
    .escape = TIERED(escape),
};
