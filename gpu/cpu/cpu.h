/* The CPU back end's own view of itself. Its work is done by the time each call returns. */
#pragma once

#include "gpu/cpu/team.h"
#include "gpu/cpu/tier.h"

struct cpu_backend {
    struct backend base;
    const struct tier_kernels *kernels;
    int threads;
};

struct cpu_lane {
    struct lane base;
    const struct tier_kernels *kernels;
    struct team *team;
    uint32_t survivors; /* of the last pass of a fractal */
};

static inline struct cpu_lane *cpu_lane(struct lane *lane)
{
    return CONTAINER_OF(lane, struct cpu_lane, base);
}

/* In share.c. */
void cpu_ripple(struct lane *lane, const struct ripple_pass *pass);
void cpu_life_sow(struct lane *lane, const struct sow_pass *pass);
int cpu_life_depth(struct lane *lane, const struct life_grid *grid);
void cpu_life_step(struct lane *lane, const struct life_pass *pass);
void cpu_life_decay(struct lane *lane, const struct decay_pass *pass);
uint64_t cpu_life_count(struct lane *lane, const struct count_pass *pass);
void cpu_glow(struct lane *lane, const struct glow_pass *pass);
void cpu_layers(struct lane *lane, const struct layers_pass *pass);
void cpu_julia(struct lane *lane, const struct julia_pass *pass);
void cpu_poster(struct lane *lane, const struct poster_pass *pass);
void cpu_escape(struct lane *lane, const struct escape_pass *pass);
uint32_t cpu_escape_survivors(struct lane *lane);
void cpu_leaps(struct lane *lane, const struct leap_pass *pass);
void cpu_resolve(struct lane *lane, const struct resolve_pass *pass);
uint128_t cpu_lattice(struct lane *lane, const struct lattice_pass *pass);
