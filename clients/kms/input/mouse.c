#include "clients/kms/input/mouse.h"

/* Returns the lit screen so many columns and rows away in the same wall, or NULL. */
static const struct input_target *neighbour(const struct input_targets *targets,
                                            const struct input_target *from, int columns, int rows)
{
    const struct wall *wall = &from->config->transform.wall;
    int column = (from->tile - 1) % wall->columns + columns,
        row = (from->tile - 1) / wall->columns + rows;
    if (column < 0 || column >= wall->columns || row < 0 || row >= wall->rows)
        return NULL;
    for (const struct input_target *to = targets->list; to < targets->list + targets->count; to++)
        if (to->tile == row * wall->columns + column + 1 && to->frame.width &&
            outputs_share_a_wall(to->config, from->config) && !output_refuses_input(to->config))
            return to;
    return NULL;
}

/* Takes the mouse over the edge that `*along` has passed, if there is a screen beyond it. */
static void cross(struct mouse *mouse, const struct input_targets *targets, double *along,
                  bool sideways)
{
    int step = (*along > 1) - (*along < 0);
    const struct input_target *next =
        step ? neighbour(targets, mouse->target, sideways ? step : 0, sideways ? 0 : step) : NULL;
    if (next) {
        mouse->target = next;
        *along -= step;
    }
    *along = CLAMP(*along, 0, 1);
}

void mouse_move_by(struct mouse *mouse, const struct input_targets *targets, double right,
                   double down)
{
    int rotate = mouse->target->config->transform.rotate;
    struct size size = mouse->target->screen;
    struct fraction upright = fraction_rotate(mouse->place, 4 - rotate);
    upright.x += right / (rotate % 2 ? size.height : size.width);
    upright.y += down / (rotate % 2 ? size.width : size.height);
    cross(mouse, targets, &upright.x, true);
    cross(mouse, targets, &upright.y, false);
    mouse->place = fraction_rotate(upright, mouse->target->config->transform.rotate);
}
