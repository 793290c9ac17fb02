/* Deep views on the CPU, an orbit at a time. */
#include "gpu/maths/deep.h"
#include "gpu/cpu/tier.h"

uint32_t TIERED(escape_deep)(const struct escape_pass *pass, uint32_t first, uint32_t count,
                             struct orbit *survivors)
{
    uint32_t survived = 0;
    for (uint32_t index = first; index < first + count; index++)
        survived += deep_settle(pass, index, &survivors[survived]);
    return survived;
}

void TIERED(leaps)(const struct leap_pass *pass, uint32_t first, uint32_t count)
{
    for (uint32_t index = first; index < first + count; index++)
        leap_build(pass, index);
}
