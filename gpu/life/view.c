/* A view of a Life board: where its cells fall in a frame, and how fast their trails fade. */
#include <stdlib.h>

#include "gpu/kernels/life_states.h"
#include "gpu/kernels/trail_zoom.h"
#include "gpu/life/board.h"
#include "gpu/life/honeycomb.h"

/* No cell flashes more than three times a second, which is the limit of WCAG 2.3.1. */
#define FLASH_INTERVAL_SECONDS (1 / 3.0)
#define EASING_SECONDS 0.1

struct life_view {
    const struct life *life;
    struct buffer texels;
    struct life_framing framing;
    struct trail_layout layout; /* of the last frame */
    bool drawn, shows_states;
    struct life_glow glow;

    struct trail_texel *spare; /* where the texels go when the camera next moves them */
    struct life_camera camera;
    bool follows_camera;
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

static int gap_pixels(int pitch)
{
    return pitch < GAP_FROM_PIXELS ? 0 : DIVIDE_UP(pitch, 8);
}

/* Returns a view's layout, as yet without memory for its texels. */
static struct trail_layout lay_out(const struct life_framing *framing, struct size board)
{
    if (framing->hexagonal) {
        struct life_camera camera = honeycomb_framing_camera(framing, board);
        struct trail_zoom_pass pass;
        honeycomb_aim(framing, board, &camera, &pass);
        return pass.trail.layout;
    }
    int pitch = MAX((int)framing->cell_pixels, 1);
    struct trail_layout layout = {
        .span = llround(SPAN_ONE / MIN(framing->cell_pixels, 1)),
        .pitch = pitch,
        .lit = pitch - gap_pixels(pitch),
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

const struct trail_layout *life_view_layout(const struct life_view *view)
{
    return &view->layout;
}

struct life_camera life_framing_camera(const struct life_framing *framing, struct size board)
{
    if (framing->hexagonal)
        return honeycomb_framing_camera(framing, board);
    struct trail_layout layout = lay_out(framing, board);
    double cell = framing->cell_pixels;
    return (struct life_camera){
        layout.x.first_cell + (framing->width / 2.0 - layout.x.origin) / cell,
        layout.y.first_cell + (framing->height / 2.0 - layout.y.origin) / cell,
        cell,
    };
}

/* A texel is at least a pixel wide, and one may be cut at each edge of the frame. */
static int most_texels(int board_cells, int frame_pixels)
{
    return MIN(board_cells, frame_pixels + 2);
}

size_t life_view_camera_bytes(const struct life_framing *framing, struct size board)
{
    struct size most = { most_texels(board.width, framing->width),
                         most_texels(board.height, framing->height) };
    if (framing->hexagonal)
        most = honeycomb_most_texels(framing, board);
    return 2 * sizeof(struct trail_texel) * (size_t)most.width * (size_t)most.height;
}

bool life_view_allow_camera(struct queue *queue, struct life_view *view)
{
    size_t bytes = life_view_camera_bytes(&view->framing, life_size(view->life));
    struct buffer texels;
    if (!buffer_init(queue, &texels, bytes, true))
        return false;
    queue_wait(queue); /* it may still be clearing the old buffer */
    buffer_finish(&view->texels);
    view->texels = texels;
    view->layout.texels = buffer_address(&view->texels);
    view->spare = view->layout.texels + bytes / sizeof *view->spare / 2;
    return true;
}

void life_view_set_camera(struct life_view *view, const struct life_camera *camera)
{
    view->follows_camera = camera != NULL;
    if (camera)
        view->camera = *camera;
}

void life_view_show_states(struct life_view *view, bool shows_states)
{
    view->shows_states = shows_states;
}

void life_view_set_glow(struct life_view *view, struct life_glow glow)
{
    view->glow = glow;
}

/* Changes one axis of the framing's layout to what the camera sees, with `block` cells to a texel.
 * Blocks start at multiples of their size, so that a pan does not change which cells they hold. */
static struct zoom_axis aim_axis(const struct life_view *view, struct trail_axis *axis, int block,
                                 int frame_pixels, double centre)
{
    bool torus = view->framing.torus;
    double cell = view->camera.cell_pixels;
    int cells = axis->board_cells, blocks = MAX(cells / block, 1);
    int margin = (int)lround(MAX(frame_pixels - cells * cell, 0) / 2);
    double left = centre + (margin - frame_pixels / 2.0) / cell;
    int first = (int)floor((torus ? left : MAX(left, 0)) / block);
    struct zoom_axis zoom = {
        .from = margin,
        .to = frame_pixels - margin,
        .origin = (float)(margin + (first * block - left) * cell),
    };

    /* A board that the framing shows whole stays so, and keeps the trails that are out of view. */
    bool whole = block == 1 && axis->texels == cells;
    int needed = (int)(frame_pixels / (block * cell)) + 2;
    axis->texels = whole ? cells : MIN(needed, blocks);
    int start = CLAMP(first, 0, blocks - axis->texels);
    if (torus)
        start = whole ? first - wrap(first, cells) : first;
    axis->first_cell = wrap(start * block, cells);
    zoom.first = first - start;
    zoom.period = torus ? axis->texels : 1;
    return zoom;
}

/* The gap is that of a framing at each whole size, and grows smoothly in between. */
void life_zoom_set_pitch(struct trail_zoom_pass *pass, double pitch)
{
    int smaller = gap_pixels((int)pitch), larger = gap_pixels((int)pitch + 1);
    pass->pitch = (float)pitch;
    pass->lit = (float)(pitch - smaller - (larger - smaller) * (pitch - floor(pitch)));
    pass->texels_per_pixel = (float)(1 / pitch);
}

/* Changes the framing's layout, which is in the pass, to what the camera sees. */
static void aim(const struct life_view *view, struct trail_zoom_pass *pass)
{
    struct trail_layout *layout = &pass->trail.layout;
    const struct life_camera *camera = &view->camera;
    int block = life_camera_block(camera);
    layout->span = (int64_t)block * SPAN_ONE;
    pass->x = aim_axis(view, &layout->x, block, view->framing.width, camera->x);
    pass->y = aim_axis(view, &layout->y, block, view->framing.height, camera->y);
    life_zoom_set_pitch(pass, block * camera->cell_pixels);
}

static struct zoom_axis framed_axis(const struct trail_axis *axis, int pitch, int frame_pixels)
{
    return (struct zoom_axis){
        .from = MAX(axis->origin, 0),
        .to = MIN(axis->origin + axis->texels * pitch, frame_pixels),
        .origin = (float)axis->origin,
        .period = 1,
    };
}

/* Describes the framing's layout, which is in the pass, as aim() does the camera's. */
static void aim_at_framing(const struct life_view *view, struct trail_zoom_pass *pass)
{
    const struct trail_layout *layout = &pass->trail.layout;
    pass->x = framed_axis(&layout->x, layout->pitch, view->framing.width);
    pass->y = framed_axis(&layout->y, layout->pitch, view->framing.height);
    pass->pitch = (float)layout->pitch;
    pass->texels_per_pixel = 1 / pass->pitch;
}

static struct honeycomb aim_at_honeycomb(const struct life_view *view, struct trail_zoom_pass *pass)
{
    struct size board = life_size(view->life);
    struct life_camera home = life_framing_camera(&view->framing, board);
    return honeycomb_aim(&view->framing, board, view->follows_camera ? &view->camera : &home, pass);
}

static bool same_texels(const struct trail_layout *a, const struct trail_layout *b)
{
    return a->span == b->span && a->x.first_cell == b->x.first_cell && a->x.texels == b->x.texels &&
           a->y.first_cell == b->y.first_cell && a->y.texels == b->y.texels;
}

/* Gives the view the layout of `update`, and gives that layout its texels. */
static void change_layout(struct queue *queue, struct life_view *view,
                          struct trail_update_pass *update)
{
    struct trail_layout *layout = &update->layout;
    layout->texels = view->layout.texels;
    if (view->drawn && !update->plain && !same_texels(layout, &view->layout)) {
        SWAP(layout->texels, view->spare);
        struct trail_move_pass move = { *update, view->layout,
                                        (float)((double)SPAN_ONE / (double)view->layout.span) };
        KERNEL_RUN(trail_move, queue, &move, layout->x.texels, layout->y.texels);
    }
    view->layout = *layout;
}

/* The fraction of a decaying difference that is left after `elapsed`, out of LEVEL_ONE. */
static uint32_t remaining(double elapsed, double time_constant)
{
    return (uint32_t)(LEVEL_ONE * exp(-elapsed / time_constant));
}

struct trail_update_pass life_trail_rates(double elapsed, double trail)
{
    if (trail == 0)
        return (struct trail_update_pass){ .plain = true };
    return (struct trail_update_pass){
        .fading = remaining(elapsed, trail / 3),
        .ageing = remaining(elapsed, trail / 2),
        .cooling = remaining(elapsed, 1.5 * trail),
    };
}

void life_trail_soften(struct trail_update_pass *update, double elapsed, double trail)
{
    update->easing = remaining(elapsed, MIN(trail / 8, EASING_SECONDS));
    update->flashes_below =
        LEVEL_JUST_DEAD * remaining(FLASH_INTERVAL_SECONDS, trail / 3) / LEVEL_ONE + 1;
}

void life_view_draw(struct life_view *view, double elapsed, double trail,
                    const struct colormap *colormap, const struct frame *frame)
{
    const struct life *life = view->life;
    struct trail_zoom_pass paint = {
        .trail = { lay_out(&view->framing, life_size(life)), colormap_address(colormap) },
    };
    struct honeycomb honeycomb = { 0 };
    if (view->framing.hexagonal)
        honeycomb = aim_at_honeycomb(view, &paint);
    else if (view->follows_camera)
        aim(view, &paint);
    else
        aim_at_framing(view, &paint);
    struct trail_update_pass update = life_trail_rates(elapsed, view->shows_states ? 0 : trail);
    update.layout = paint.trail.layout;
    update.board = life->now;
    update.words = life->grid.words;
    update.dying_states = life->rule.dying_states;
    change_layout(frame->queue, view, &update);
    /* A new view shows its cells at once, and as old ones, so that moving it causes no flash. */
    if (!update.plain && view->drawn)
        life_trail_soften(&update, elapsed, trail);
    view->drawn = true;
    if (view->shows_states)
        KERNEL_RUN(life_states, frame->queue, &(struct life_states_pass){ update },
                   view->layout.x.texels, view->layout.y.texels);
    else
        KERNEL_RUN(trail_update, frame->queue, &update, view->layout.x.texels,
                   view->layout.y.texels);

    paint.trail.layout = view->layout;
    if (frame->picture.width == 0)
        return;
    if (view->glow.buffer)
        life_glow_draw(&view->glow, &paint, view->framing.hexagonal ? &honeycomb : NULL, frame);
    else if (view->framing.hexagonal)
        honeycomb_draw_flat(&paint, &honeycomb, frame);
    else if (view->follows_camera)
        KERNEL_DRAW(trail_zoom, &paint, frame);
    else
        KERNEL_DRAW(trail, &paint.trail, frame);
}
