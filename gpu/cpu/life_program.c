#include "gpu/cpu/life_program.h"

#include <stdlib.h>

/* Looking up so many cells takes about as long as the search for a network. */
#define WORTHWHILE_UPDATES 5e6

/* A rule that only counts neighbours is faster in the built-in kernel, which keeps to registers. */
static struct life_program *start(UNUSED struct queue *queue, const struct life_rule *rule,
                                  UNUSED const struct life_grid *grid, double cell_updates)
{
    if (!rule->mapped || cell_updates < WORTHWHILE_UPDATES)
        return NULL;
    struct cpu_program *program = malloc(sizeof *program);
    if (!program)
        return NULL;
    program->base = (struct life_program){ &cpu_life_compiler, .depth = 1 };
    program->network = network_for_rule(rule, NETWORK_QUICK);
    return &program->base;
}

static void release(struct life_program *program)
{
    free(CONTAINER_OF(program, struct cpu_program, base));
}

const struct life_compiler cpu_life_compiler = { start, release };
