#include "gpu/life/window_view.h"

#include <stdlib.h>

#include "gpu/kernels/hexagons.h"
#include "gpu/kernels/trail_window.h"
#include "gpu/life/board.h"
#include "gpu/life/honeycomb.h"

enum {
    MARGIN_TEXELS = 2 * WINDOW_TILE_SIDE,
    LEVEL_CHANGE_MAX = 8, /* between two frames, for trails to carry on */
};

#define OFFSET_MAX 0x1p24 /* of texels; anything further off is simply out of view */
#define PIXELS_FROM_ORIGIN_MAX 0x1p46

struct window_view {
    struct window_frame frame;
    struct buffer brightness;
    struct life_window window; /* that `brightness` holds */

    struct buffer texels;     /* for two frames, which take turns */
    int turn;                 /* of the last frame */
    struct life_window shown; /* in the last frame */
};

/* How many texels of so many pixels a frame spans. Rows of hexagons are closer, and they lean. */
static struct board_point texels_across(struct window_frame frame, double pitch)
{
    if (!frame.hexagonal)
        return (struct board_point){ frame.width / pitch, frame.height / pitch };
    double rows = frame.height / (pitch * HEXAGON_ROW_PITCH) + 2;
    return (struct board_point){ frame.width / pitch + rows / 2 + 2, rows };
}

/* The texels that lie in the frame. Each is at least a pixel wide. */
static struct life_window visible_texels(const struct life_camera *camera,
                                         struct window_frame frame)
{
    int level = (int)MAX(ceil(-log2(camera->cell_pixels) - 1e-9), 0);
    struct board_point texels = texels_across(frame, MAX(ldexp(camera->cell_pixels, level), 1));
    return (struct life_window){
        .level = level,
        .left = floor(ldexp(camera->x, -level) - texels.x / 2),
        .top = floor(ldexp(camera->y, -level) - texels.y / 2),
        .width = (int)texels.x + 2,
        .height = (int)texels.y + 2,
    };
}

static struct life_window most_visible_texels(struct window_frame frame)
{
    return visible_texels(&(struct life_camera){ .cell_pixels = 1 }, frame);
}

static int widened(int texels)
{
    return ROUND_UP(texels + 2 * MARGIN_TEXELS + WINDOW_TILE_SIDE, WINDOW_TILE_SIDE);
}

struct life_window life_window_for(const struct life_camera *camera, struct window_frame frame)
{
    struct life_window window = visible_texels(camera, frame);
    window.left = floor(window.left / WINDOW_TILE_SIDE) * WINDOW_TILE_SIDE - MARGIN_TEXELS;
    window.top = floor(window.top / WINDOW_TILE_SIDE) * WINDOW_TILE_SIDE - MARGIN_TEXELS;
    window.width = widened(window.width);
    window.height = widened(window.height);
    return window;
}

size_t life_window_texels(struct window_frame frame)
{
    struct life_window most = most_visible_texels(frame);
    return (size_t)widened(most.width) * (size_t)widened(most.height);
}

struct life_camera life_camera_within_precision(struct life_camera camera)
{
    double distance = MAX(MAX(fabs(camera.x), fabs(camera.y)), 1);
    camera.cell_pixels = MIN(camera.cell_pixels, PIXELS_FROM_ORIGIN_MAX / distance);
    return camera;
}

static size_t frame_texels(struct window_frame frame)
{
    struct life_window most = most_visible_texels(frame);
    return (size_t)most.width * (size_t)most.height;
}

size_t window_view_memory_bytes(struct window_frame frame)
{
    return life_window_texels(frame) + 2 * frame_texels(frame) * sizeof(struct trail_texel);
}

struct window_view *window_view_create(struct queue *queue, struct window_frame frame)
{
    struct window_view *view = calloc(1, sizeof *view);
    if (!view)
        return NULL;
    view->frame = frame;
    size_t texel_bytes = window_view_memory_bytes(frame) - life_window_texels(frame);
    if (buffer_init(queue, &view->brightness, life_window_texels(frame), true) &&
        buffer_init(queue, &view->texels, texel_bytes, true))
        return view;
    queue_wait(queue);
    window_view_destroy(view);
    return NULL;
}

void window_view_destroy(struct window_view *view)
{
    if (!view)
        return;
    buffer_finish(&view->brightness);
    buffer_finish(&view->texels);
    free(view);
}

void window_view_load(struct queue *queue, struct window_view *view,
                      const struct life_window *window, const uint8_t *brightness)
{
    view->window = *window;
    buffer_write(queue, &view->brightness, 0, brightness,
                 (size_t)window->width * (size_t)window->height);
}

/* The kernels ask only whether a texel is one cell or more, so the span stops at two. */
static struct trail_layout layout_of(const struct window_view *view)
{
    struct trail_texel *texels = buffer_address(&view->texels);
    return (struct trail_layout){
        .texels = texels + (size_t)view->turn * frame_texels(view->frame),
        .x.texels = view->shown.width,
        .y.texels = view->shown.height,
        .span = view->shown.level == 0 ? SPAN_ONE : 2 * SPAN_ONE,
    };
}

static double limit_offset(double texels)
{
    return CLAMP(texels, -OFFSET_MAX, OFFSET_MAX);
}

/* Where the middle of texel `first` is, among texels that start at `old_first` and are `scale`
 * times as many. */
static int64_t place_before(double first, double old_first, double scale)
{
    return (int64_t)ldexp(limit_offset((first + 0.5) * scale - old_first), WINDOW_FRACTION_BITS);
}

static void update_texels(struct queue *queue, struct window_view *view, struct life_window shown,
                          double elapsed, double trail)
{
    const struct life_window before = view->shown, *window = &view->window;
    int change = shown.level - before.level;
    double scale = ldexp(1, CLAMP(change, -LEVEL_CHANGE_MAX, LEVEL_CHANGE_MAX));
    struct trail_window_pass pass = {
        .update = life_trail_rates(elapsed, trail),
        .from = abs(change) <= LEVEL_CHANGE_MAX ? layout_of(view) : (struct trail_layout){ 0 },
        .from_x = place_before(shown.left, before.left, scale),
        .from_y = place_before(shown.top, before.top, scale),
        .from_step = (int64_t)ldexp(scale, WINDOW_FRACTION_BITS),
        .brightness = buffer_address(&view->brightness),
        .width = window->level == shown.level ? window->width : 0,
        .height = window->height,
        .x = (int)limit_offset(shown.left - window->left),
        .y = (int)limit_offset(shown.top - window->top),
    };
    if (trail > 0)
        life_trail_soften(&pass.update, elapsed, trail);
    view->shown = shown;
    view->turn ^= 1;
    pass.update.layout = layout_of(view);
    KERNEL_RUN(trail_window, queue, &pass, shown.width, shown.height);
}

/* `centre` is in texels from the first. */
static struct zoom_axis axis_of(double centre, double pitch, int pixels)
{
    return (struct zoom_axis){ .to = pixels,
                               .origin = (float)(pixels / 2.0 - centre * pitch),
                               .period = 1 };
}

void window_view_draw(struct window_view *view, const struct life_camera *camera,
                      struct life_glow glow, double elapsed, double trail,
                      const struct colormap *colormap, const struct frame *frame)
{
    struct life_window shown = visible_texels(camera, view->frame);
    update_texels(frame->queue, view, shown, elapsed, trail);
    if (frame->picture.width == 0)
        return;

    double pitch = ldexp(camera->cell_pixels, shown.level);
    struct board_point centre = { ldexp(camera->x, -shown.level) - shown.left,
                                  ldexp(camera->y, -shown.level) - shown.top };
    struct trail_zoom_pass paint = {
        .trail = { layout_of(view), colormap_address(colormap) },
        .x = axis_of(centre.x, pitch, view->frame.width),
        .y = axis_of(centre.y, pitch, view->frame.height),
    };
    life_zoom_set_pitch(&paint, pitch);
    struct honeycomb honeycomb = honeycomb_around(
        centre.x, centre.y, pitch, (struct size){ view->frame.width, view->frame.height });
    if (glow.buffer)
        life_glow_draw(&glow, &paint, view->frame.hexagonal ? &honeycomb : NULL, frame);
    else if (view->frame.hexagonal)
        honeycomb_draw_flat(&paint, &honeycomb, frame);
    else
        KERNEL_DRAW(trail_zoom, &paint, frame);
}
