#include "daemon/life/interaction.h"

#include <math.h>

/* The least that can flash too much is a quarter of a ninth of the frame, drawn four times within a
 * second. `recent_ink` passes this on the third time. */
#define INK_MAX 0.05
#define LARGE_CELL_ROWS 48.0 /* or fewer, across the frame's shorter side */

void interaction_adopt(struct interaction *interaction, const struct interaction *previous,
                       bool same_cells)
{
    interaction->roles = previous->roles;
    interaction->camera = previous->camera;
    interaction->dimmer = previous->dimmer;
    interaction->recent_ink = previous->recent_ink;
    if (same_cells)
        interaction->brush = previous->brush;
}

/* Returns the touches with only the fingers that pinch. */
static struct touches find_pinch(const struct finger_roles *roles, const struct touches *touches)
{
    struct touches pinch = *touches;
    pinch.count = 0;
    for (int i = 0; i < touches->count; i++)
        if (roles->fingers[i].role == FINGER_PINCHES)
            pinch.fingers[pinch.count++] = touches->fingers[i];
    return pinch;
}

void interaction_step(struct interaction *interaction, const struct touches *touches,
                      double elapsed)
{
    const struct board_camera_limits *limits = &interaction->limits;
    finger_roles_update(&interaction->roles, touches, limits->frame, elapsed);
    /* Where fingers cannot draw, they all move the view. */
    struct life_camera before = board_camera_position(&interaction->camera, limits);
    bool draws = limits->unbounded_cell_min == 0 || brush_reaches(&before);
    struct touches pinch = draws ? find_pinch(&interaction->roles, touches) : *touches;
    bool moved = board_camera_step(&interaction->camera, limits, &pinch, elapsed);

    struct life_camera camera = board_camera_position(&interaction->camera, limits);
    interaction->recent_ink *= exp(-elapsed);
    draws &= limits->unbounded_cell_min == 0 || brush_reaches(&camera);
    for (int i = 0; draws && i < touches->count; i++)
        if (interaction->roles.fingers[i].role == FINGER_DRAWS)
            interaction->recent_ink +=
                brush_add(&interaction->brush, &touches->fingers[i], &camera, limits);
    /* However wild the scribbling was, the colours return soon after it. */
    interaction->recent_ink = MIN(interaction->recent_ink, 1.5 * INK_MAX);

    double rows = MIN(limits->frame.width, limits->frame.height) / camera.cell_pixels;
    bool enlarged = camera.cell_pixels > limits->home.cell_pixels && rows <= LARGE_CELL_ROWS;
    enum flash_risk risk = RISK_NONE;
    if (moved || interaction->recent_ink > INK_MAX)
        risk = RISK_NOW;
    else if ((touches->playing && interaction->cells_flash) ||
             (enlarged && interaction->large_cells_flash))
        risk = RISK_SOON;
    dimmer_step(&interaction->dimmer, risk, elapsed);
}

void interaction_show(struct queue *queue, struct interaction *interaction, struct life_view *view,
                      struct colormap *colormap)
{
    life_view_set_camera(view, interaction->camera.away ? &interaction->camera.now : NULL);
    dimmed_palette_load(queue, &interaction->palette, &interaction->dimmer, colormap);
}
