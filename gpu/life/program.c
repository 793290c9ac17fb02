#include "gpu/life/program.h"

#include "gpu/life/board.h"

struct life_program *life_program_create(struct queue *queue, struct size size,
                                         const struct life_rule *rule, bool torus,
                                         double cell_updates)
{
    if (!life_rule_is_map(rule))
        return NULL;
    struct life_grid grid = life_grid_for(size, rule, torus);
    return queue->ops->life_compiler->start(queue, rule, &grid, cell_updates);
}

void life_program_destroy(struct life_program *program)
{
    if (program)
        program->compiler->release(program);
}

void life_set_program(struct life *life, const struct life_program *program)
{
    life->program = program;
    life_restart_step(life);
}
