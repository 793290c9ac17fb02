/* Deep views in double precision. */
#include "gpu/cpu/isa/deep_lanes.h"

uint32_t ISA_NAME(deep_double)(const struct escape_pass *pass, uint32_t first, uint32_t count,
                               struct orbit *survivors)
{
    return run_deep_orbits(pass, first, count, survivors);
}
