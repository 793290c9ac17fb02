/* A view of a Life board: where its cells fall in a frame, and how fast their trails fade. */
#include <stdlib.h>

#include "gpu/kernels/trail.h"
#include "gpu/life/board.h"

enum { GAP_FROM_PIXELS = 5 }; /* smaller cells have no room for a line between them */

/* No cell flashes more than three times a second, which is the limit of WCAG 2.3.1. */
#define FLASH_INTERVAL_SECONDS (1 / 3.0)
#define EASING_SECONDS 0.1

struct life_view {
    const struct life *life;
    struct buffer texels;
    struct life_framing framing;
    struct trail_layout layout;
    bool drawn;
};

static struct trail_axis frame_axis(const struct trail_layout *layout, bool torus, int board_cells,
                                    int frame_pixels, double centre)
{
    int64_t board_texels = MAX((((int64_t)board_cells + 1) * SPAN_ONE - 1) / layout->span, 1);
    int texels = (int)MIN(board_texels, DIVIDE_UP(frame_pixels, layout->pitch));
    int cells = MIN(cells_before(layout, texels), board_cells);
    int first = (int)floor(centre - cells / 2.0);
    return (struct trail_axis){
        .texels = texels,
        .board_cells = board_cells,
        .first_cell = torus ? wrap(first, board_cells) : CLAMP(first, 0, board_cells - cells),
        .origin = (frame_pixels - texels * layout->pitch) / 2,
    };
}

/* Returns a view's layout, as yet without memory for its texels. */
static struct trail_layout lay_out(const struct life_framing *framing, struct size board)
{
    int pitch = MAX((int)framing->cell_pixels, 1);
    struct trail_layout layout = {
        .span = llround(SPAN_ONE / MIN(framing->cell_pixels, 1)),
        .pitch = pitch,
        .lit = pitch - (pitch < GAP_FROM_PIXELS ? 0 : DIVIDE_UP(pitch, 8)),
    };
    bool torus = framing->torus;
    layout.x = frame_axis(&layout, torus, board.width, framing->width, framing->centre_x);
    layout.y = frame_axis(&layout, torus, board.height, framing->height, framing->centre_y);
    return layout;
}

size_t life_view_memory_bytes(const struct life_framing *framing, struct size board)
{
    struct trail_layout layout = lay_out(framing, board);
    return (size_t)layout.x.texels * (size_t)layout.y.texels * sizeof *layout.texels;
}

struct life_view *life_view_create(struct queue *queue, struct life *life,
                                   const struct life_framing *framing)
{
    struct life_view *view = malloc(sizeof *view);
    if (!view)
        return NULL;
    struct size board = life_size(life);
    *view =
        (struct life_view){ .life = life, .framing = *framing, .layout = lay_out(framing, board) };
    if (!buffer_init(queue, &view->texels, life_view_memory_bytes(framing, board), true)) {
        free(view);
        return NULL;
    }
    view->layout.texels = buffer_address(&view->texels);
    return view;
}

void life_view_destroy(struct life_view *view)
{
    if (view)
        buffer_finish(&view->texels);
    free(view);
}

struct life_camera life_view_home(const struct life_view *view)
{
    const struct life_framing *framing = &view->framing;
    struct trail_layout layout = lay_out(framing, life_size(view->life));
    double cell = framing->cell_pixels;
    return (struct life_camera){
        layout.x.first_cell + (framing->width / 2.0 - layout.x.origin) / cell,
        layout.y.first_cell + (framing->height / 2.0 - layout.y.origin) / cell,
        cell,
    };
}

/* The fraction of a decaying difference that is left after `elapsed`, out of LEVEL_ONE. */
static uint32_t remaining(double elapsed, double time_constant)
{
    return (uint32_t)(LEVEL_ONE * exp(-elapsed / time_constant));
}

void life_view_draw(struct life_view *view, double elapsed, double trail,
                    const struct colormap *colormap, const struct frame *frame)
{
    const struct life *life = view->life;
    struct trail_update_pass update = {
        .layout = view->layout,
        .board = life->now,
        .words = life->grid.words,
        .dying_states = life->rule.dying_states,
        .plain = trail == 0,
    };
    if (!update.plain) {
        update.fading = remaining(elapsed, trail / 3);
        update.ageing = remaining(elapsed, trail / 2);
    }
    /* A new view shows its cells at once, and as old ones, so that moving it causes no flash. */
    if (!update.plain && view->drawn) {
        update.easing = remaining(elapsed, MIN(trail / 8, EASING_SECONDS));
        update.flashes_below =
            LEVEL_JUST_DEAD * remaining(FLASH_INTERVAL_SECONDS, trail / 3) / LEVEL_ONE + 1;
    }
    view->drawn = true;
    KERNEL_RUN(trail_update, frame->queue, &update, view->layout.x.texels, view->layout.y.texels);

    struct trail_pass paint = { view->layout, colormap_address(colormap) };
    KERNEL_DRAW(trail, &paint, frame);
}
