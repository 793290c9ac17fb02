/* What a back end provides in order to compile rules. life.h has the daemon's side. */
#pragma once

#include "gpu/life/life.h"
#include "gpu/life/network.h"

enum { PROGRAM_COMPILING = 0, PROGRAM_FAILED = -1 };

/* Each back end embeds this. A life_step pass that names a program does exactly `depth` generations
 * in each round. */
struct life_program {
    const struct life_compiler *compiler;
    int depth; /* atomic; or one of the two values above */
};

struct life_compiler {
    /* Returns NULL if the back end has nothing to gain, or no memory. It reads only the grid's
     * size, `torus` and `conway`. */
    struct life_program *(*start)(struct queue *queue, const struct life_rule *rule,
                                  const struct life_grid *grid, double cell_updates);
    void (*release)(struct life_program *program);
};

extern const struct life_compiler cpu_life_compiler, cuda_life_compiler;

/* Acquire: a thread that sees a depth also sees the finished program. */
static inline int life_program_depth(const struct life_program *program)
{
    return program ? __atomic_load_n(&program->depth, __ATOMIC_ACQUIRE) : PROGRAM_FAILED;
}
