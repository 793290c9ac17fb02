/* What touches do to a Life scene: fingers draw, a pinch or the wheel moves the camera, and the
 * colours dim while either could make the picture flash. */
#pragma once

#include "daemon/life/board_camera.h"
#include "daemon/life/brush.h"
#include "daemon/life/dimmer.h"
#include "daemon/life/finger_roles.h"

struct interaction {
    struct board_camera_limits limits;
    bool cells_flash;       /* with these keys, random cells flash even if they are left alone */
    bool large_cells_flash; /* a few of them do, which matters only once they fill much of the view
                             */
    struct dimmed_palette palette;

    struct finger_roles roles;
    struct board_camera camera;
    struct brush brush;
    struct dimmer dimmer;
    double recent_ink; /* the share of the frame that was drawn on in about the last second */
};

/* Carries a gesture on across a change of keys. */
void interaction_adopt(struct interaction *interaction, const struct interaction *previous,
                       bool same_cells);

/* Takes a frame's touches. Their strokes then wait in the brush. */
void interaction_step(struct interaction *interaction, const struct touches *touches,
                      double elapsed);

/* Gives the view its camera and the colormap its colours. */
void interaction_show(struct queue *queue, struct interaction *interaction, struct life_view *view,
                      struct colormap *colormap);
