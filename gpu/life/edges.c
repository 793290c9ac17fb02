/* Boards whose edges are neither all dead nor those of a plain torus. */
#include "gpu/kernels/life_border.h"
#include "gpu/life/board.h"

void life_set_edges(struct life *life, const struct life_edges *edges)
{
    life->edges = *edges;
    life->has_seams = !life_edges_are_dead(edges) && !life_edges_are_torus(edges);
    life_restart_step(life);
}

void life_step_border(struct queue *queue, const struct life *life,
                      const struct life_step_pass *step)
{
    struct life_border_pass pass = {
        .planes = { life->now, life->next, .last_age = life->rule.dying_states },
        .edges = life->edges,
        .width = life->grid.width,
        .height = life->grid.height,
        .words = life->grid.words,
        .top = step->top,
        .rows = step->rows,
    };
    for (unsigned block = 0; block < LIFE_BLOCKS; block++)
        pass.map[block / 32] |= (uint32_t)life_rule_next(&life->rule, block) << block % 32;
    KERNEL_RUN(life_border, queue, &pass, 2 * (step->rows + DIVIDE_UP(pass.width, 32)), 1);
}
