/* Painting Life through a moving camera on the CPU. Each row of texels is blended across once, for
 * all the rows of pixels that touch it. */
#include "gpu/kernels/trail_zoom.h"
#include "gpu/cpu/isa/isa.h"

enum { STRIP_PIXELS = 512 };

/* The covers of some columns of the frame, laid out for vectors. */
struct strip {
    int left, width;
    int near[STRIP_PIXELS], far[STRIP_PIXELS], near_share[STRIP_PIXELS], far_share[STRIP_PIXELS];
};

struct blended_row {
    int row; /* of texels, or -1 */
    int channels[3][STRIP_PIXELS];
};

static void blend_row(const struct trail_pass *trail, const struct strip *strip, int row,
                      struct blended_row *restrict blended)
{
    if (blended->row == row)
        return;
    blended->row = row;
    uint32_t unlit = trail->colormap[0], near[STRIP_PIXELS], far[STRIP_PIXELS];
    int width = strip->width;
    for (int x = 0; x < width; x++) {
        near[x] = texel_colour(trail, strip->near[x], row);
        far[x] = texel_colour(trail, strip->far[x], row);
    }
    for (int channel = 0; channel < 3; channel++)
        for (int x = 0; x < width; x++) {
            struct cover across = { 0, 0, strip->near_share[x], strip->far_share[x] };
            blended->channels[channel][x] = blend_across(&across, near[x], far[x], unlit, channel);
        }
}

static void paint_line(struct cover down, const struct blended_row *near,
                       const struct blended_row *far, uint32_t unlit, uint32_t *restrict line,
                       int width)
{
    for (int x = 0; x < width; x++) {
        uint32_t colour = OPAQUE_BLACK;
        UNROLL
        for (int channel = 0; channel < 3; channel++)
            colour |= blend_down(&down, near->channels[channel][x], far->channels[channel][x],
                                 unlit, channel);
        line[x] = colour;
    }
}

static void paint_strip(const struct kernel_call *call, const struct strip *strip, int top,
                        int rows)
{
    const struct trail_zoom_pass pass = *(const struct trail_zoom_pass *)call->pass;
    struct blended_row blended[2] = { { .row = -1 }, { .row = -1 } };
    struct blended_row *near = &blended[0], *far = &blended[1];
    struct cover above = { .near = -1 };
    for (int y = top; y < top + rows; y++) {
        struct cover down = cover_at(&pass, &pass.y, pass.trail.layout.y.texels, y);
        uint32_t *line = frame_row(call, y) + strip->left;
        if (memcmp(&down, &above, sizeof down) == 0) {
            memcpy(line, line - call->width, (size_t)strip->width * sizeof *line);
            continue;
        }
        if (far->row == down.near)
            SWAP(near, far);
        blend_row(&pass.trail, strip, down.near, near);
        blend_row(&pass.trail, strip, down.far, far);
        paint_line(down, near, far, pass.trail.colormap[0], line, strip->width);
        above = down;
    }
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct trail_zoom_pass pass = *(const struct trail_zoom_pass *)call->pass;
    struct strip strip;
    for (strip.left = 0; strip.left < call->width; strip.left += STRIP_PIXELS) {
        strip.width = MIN(call->width - strip.left, STRIP_PIXELS);
        for (int x = 0; x < strip.width; x++) {
            struct cover across =
                cover_at(&pass, &pass.x, pass.trail.layout.x.texels, strip.left + x);
            strip.near[x] = across.near;
            strip.far[x] = across.far;
            strip.near_share[x] = across.near_share;
            strip.far_share[x] = across.far_share;
        }
        paint_strip(call, &strip, top, rows);
    }
}

void TUNED_KERNEL(trail_zoom)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}
