/* On the GPU, a compiled rule is a kernel of template.cu with the rule's network written into it.
 */
#pragma once

#include "gpu/cuda/jit.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "gpu/life/program.h"

enum { NO_TILING = -1 };

/* One of the template's kernels. */
struct life_entry {
    char name[32];
    int depth, threads;
    int tiling; /* a row of life.cu's table, or NO_TILING for strips */
};

struct life_entry life_entry_for(const struct cuda_backend *cuda, const struct life_grid *grid,
                                 const struct life_rule *rule);

struct cuda_program {
    struct life_program base; /* first */
    struct life_rule rule;
    struct life_entry entry;
    struct jit_kernel kernel;
    int users;
    uint64_t last_use; /* 0 if it has never held a rule */
};

static inline const struct cuda_program *cuda_program(const struct life_program *program)
{
    return (const struct cuda_program *)program;
}

#ifdef __cplusplus
}
#endif
