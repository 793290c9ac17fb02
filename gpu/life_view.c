/* Where a board's cells fall in a frame, and how fast their glow changes. */
#include <stdlib.h>

#include "gpu/life.h"

enum { GAP_FROM_PIXELS = 5 }; /* smaller cells have no room for a line between them */

struct life_view {
    struct life *life;
    struct glow_pass pass;
    bool drawn;
};

static struct glow_axis centre_axis(int board_cells, int frame_pixels, int cell_pixels)
{
    int cells = MIN(board_cells, DIVIDE_UP(frame_pixels, cell_pixels));
    return (struct glow_axis){
        .pixels = frame_pixels,
        .cells = cells,
        .first_cell = (board_cells - cells) / 2,
        .origin = (frame_pixels - cells * cell_pixels) / 2,
    };
}

struct life_view *life_view_create(struct life *life, int width, int height, int cell_pixels)
{
    struct life_view *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    view->life = life;

    struct glow_pass *pass = &view->pass;
    pass->words = life->grid.words;
    pass->x = centre_axis(life->grid.width, width, cell_pixels);
    pass->y = centre_axis(life->grid.height, height, cell_pixels);
    pass->pitch = cell_pixels;
    pass->lit = cell_pixels - (cell_pixels < GAP_FROM_PIXELS ? 0 : DIVIDE_UP(cell_pixels, 8));

    size_t cells = (size_t)pass->x.cells * (size_t)pass->y.cells;
    pass->glows = life->lane->ops->allocate(life->lane, cells * sizeof *pass->glows, true);
    if (!pass->glows) {
        free(view);
        return NULL;
    }
    return view;
}

void life_view_destroy(struct life_view *view)
{
    if (!view)
        return;
    struct lane *lane = view->life->lane;
    lane->ops->release(lane, view->pass.glows);
    free(view);
}

/* The share of a difference that is left after `elapsed`, in the fixed point of glow_update(). */
static uint32_t remaining(double elapsed, double time_constant)
{
    return (uint32_t)(GLOW_ONE * exp(-elapsed / time_constant));
}

void life_view_draw(struct life_view *view, double elapsed, double trail, const struct ramp *ramp,
                    const struct frame *frame)
{
    struct glow_pass *pass = &view->pass;
    pass->cells = view->life->cells;
    pass->ramp = ramp->colours;
    pass->pixels = frame_begin(frame);
    pass->plain = trail == 0;
    if (!pass->plain) {
        pass->fading = remaining(elapsed, trail / 3);
        pass->ageing = remaining(elapsed, trail / 2);
        pass->easing = view->drawn ? remaining(elapsed, MIN(trail / 8, 0.08)) : 0;
    }
    view->drawn = true;

    struct lane *lane = view->life->lane;
    lane->ops->glow(lane, pass);
    frame_end(frame);
}
