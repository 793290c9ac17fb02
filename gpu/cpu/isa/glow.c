/* Painting Life with its glow on the CPU. Each row of texels and each row of nodes is spread over
 * the pixels once, for all the rows of pixels that use it. */
#include "gpu/kernels/glow.h"
#include "gpu/cpu/isa/haze_strip.h"
#include "gpu/cpu/isa/isa.h"

/* Some columns of the frame, laid out for vectors. */
struct strip {
    struct haze_strip haze;
    int texels[STRIP_PIXELS];
    float distances_squared[STRIP_PIXELS];

    int texel_row; /* whose cells follow */
    uint32_t colours[STRIP_PIXELS];
    float reaches[STRIP_PIXELS], opacities[STRIP_PIXELS];
};

static void spread_cells(const struct glow_pass *shared, struct strip *restrict strip, int row)
{
    const struct glow_pass pass = *shared;
    strip->texel_row = row;
    int width = strip->haze.width;
    struct cell_look look = { 0 };
    for (int x = 0; x < width; x++) {
        if (x == 0 || strip->texels[x] != strip->texels[x - 1])
            look = cell_look_of(&pass, strip->texels[x], row);
        strip->colours[x] = look.colour;
        strip->reaches[x] = look.reach;
        strip->opacities[x] = look.opacity;
    }
}

static void paint_line(const struct glow_pass *shared, struct strip *strip, int y,
                       uint32_t *restrict line)
{
    const struct glow_pass pass = *shared;
    const struct trail_zoom_pass *view = &pass.view;
    struct cell_place down =
        cell_place_at(view, &view->y, view->trail.layout.y.texels, (float)y + 0.5F);
    if (down.texel != strip->texel_row)
        spread_cells(shared, strip, down.texel);
    float share = haze_strip_reach(shared, &strip->haze, y);

    int left = strip->haze.left, width = strip->haze.width;
#pragma omp simd
    for (int x = 0; x < width; x++) {
        float haze = lerp(strip->haze.above[x], strip->haze.below[x], share);
        line[x] = cell_over_haze(&pass, strip->colours[x], strip->reaches[x], strip->opacities[x],
                                 strip->distances_squared[x] + down.distance_squared,
                                 haze_colour(&pass, haze, left + x, y));
    }
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct glow_pass *pass = call->pass;
    const struct trail_zoom_pass view = pass->view;
    struct strip strip = { 0 };
    for (int left = 0; left < call->width; left += STRIP_PIXELS) {
        haze_strip_start(pass, &strip.haze, left, call->width, top);
        for (int x = 0; x < strip.haze.width; x++) {
            struct cell_place across =
                cell_place_at(&view, &view.x, view.trail.layout.x.texels, (float)(left + x) + 0.5F);
            strip.texels[x] = across.texel;
            strip.distances_squared[x] = across.distance_squared;
        }
        strip.texel_row = -1;
        for (int y = top; y < top + rows; y++)
            paint_line(pass, &strip, y, frame_row(call, y) + left);
    }
}

void TUNED_KERNEL(glow)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}
