/* The CPU's kernels. Everything in tier/ is compiled once for each tier, with that tier's
 * instruction set and with TIER as its name; its loops are written for the compiler to vectorise.
 */
#pragma once

#include "gpu/ops.h"

enum { ESCAPE_BATCH = 256 }; /* the most orbits in one call of `escape` */

struct tier_kernels {
    void (*ripple)(const struct ripple_pass *pass, int top, int rows);
    void (*life_step)(const struct life_pass *pass, int top, int rows);
    uint64_t (*life_count)(const struct count_pass *pass);
    /* Updates some rows of spots and paints their pixels. */
    void (*glow)(const struct glow_pass *pass, int first_row, int rows);
    /* Returns how many orbits it put in `survivors`. */
    uint32_t (*escape)(const struct escape_pass *pass, uint32_t first, uint32_t count,
                       struct orbit *survivors);
};

extern const struct tier_kernels kernels_baseline, kernels_avx2, kernels_avx512;

#ifdef TIER
#define JOIN_NAMES(name, tier) name##_##tier
#define WITH_TIER(name, tier) JOIN_NAMES(name, tier)
#define TIERED(name) WITH_TIER(name, TIER)

void TIERED(ripple)(const struct ripple_pass *pass, int top, int rows);
void TIERED(life_step)(const struct life_pass *pass, int top, int rows);
uint64_t TIERED(life_count)(const struct count_pass *pass);
void TIERED(glow)(const struct glow_pass *shared, int first_row, int rows);
uint32_t TIERED(escape)(const struct escape_pass *pass, uint32_t first, uint32_t count,
                        struct orbit *survivors);
#endif
