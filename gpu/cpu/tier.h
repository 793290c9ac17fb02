/* The CPU's kernels. Everything in tier/ is compiled once for each tier, with that tier's
 * instruction set and with TIER as its name; its loops are written for the compiler to vectorise.
 */
#pragma once

#include "gpu/ops.h"

enum { ESCAPE_BATCH = 256 }; /* the most orbits in one call of `escape` */

/* Returns how many orbits it put in `survivors`. */
typedef uint32_t escape_kernel(const struct escape_pass *pass, uint32_t first, uint32_t count,
                               struct orbit *survivors);

struct tier_kernels {
    void (*ripple)(const struct ripple_pass *pass, int top, int rows);
    void (*life_step)(const struct life_pass *pass, int top, int rows);
    uint64_t (*life_count)(const struct count_pass *pass);
    /* Updates some rows of spots and paints their pixels. */
    void (*glow)(const struct glow_pass *pass, int first_row, int rows);
    void (*layers)(const struct layers_pass *pass, int top, int rows);
    /* The set is symmetrical, so this also paints the rows as far from the bottom. */
    void (*julia)(const struct julia_pass *pass, int top, int rows);
    void (*poster)(const struct poster_pass *pass, int top, int rows);
    escape_kernel *escape[PRECISION_DEEP + 1];
    void (*leaps)(const struct leap_pass *pass, uint32_t first, uint32_t count);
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
void TIERED(layers)(const struct layers_pass *shared, int top, int rows);
void TIERED(julia)(const struct julia_pass *shared, int top, int rows);
void TIERED(poster)(const struct poster_pass *shared, int top, int rows);
escape_kernel TIERED(escape_double), TIERED(escape_single), TIERED(escape_deep);
void TIERED(leaps)(const struct leap_pass *pass, uint32_t first, uint32_t count);
#endif
