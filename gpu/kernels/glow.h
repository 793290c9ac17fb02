/* Life with a glow: round cells, over a haze that is brightest where cells have lately been born.
 *
 * The haze is a coarse grid of nodes that lies over the frame. It is made afresh for each frame, by
 * sampling the texels and blurring the samples, so it follows the camera and is the same size for
 * cells of any size. Its colours are the lower half of the colormap, and the cells' are the upper.
 */
#pragma once

#include "gpu/kernels/layers.h"
#include "gpu/kernels/trail_zoom.h"
#include "gpu/life/life.h"

enum { GLOW_BLUR_RADIUS = 7, GLOW_BLUR_TAPS = 2 * GLOW_BLUR_RADIUS + 1 };

/* Node (0, 0) is at the frame's top-left corner. */
struct glow_grid {
    float *nodes;
    int stride;    /* there is a margin of GLOW_BLUR_RADIUS nodes all round */
    float spacing; /* in pixels */
};

/* Where a pixel lies along one axis. */
struct cell_place {
    int texel;
    /* How far the pixel is from the texel's middle, in texels and squared. It is large in the
     * margin of a board that does not fill the frame. */
    float distance_squared;
};

#define OFF_THE_BOARD 4.0F

PORTABLE struct cell_place cell_place_at(const struct trail_zoom_pass *view,
                                         const struct zoom_axis *axis, int texels, float pixel)
{
    float place = MAX(pixel - axis->origin, 0.0F) * view->texels_per_pixel;
    int offset = (int)place;
    float distance = place - (float)offset - 0.5F;
    bool on_board = pixel >= (float)axis->from && pixel < (float)axis->to;
    struct cell_place cell = { zoom_texel(axis, texels, offset),
                               on_board ? distance * distance : OFF_THE_BOARD };
    return cell;
}

/* The grid has a cell for each node, those of the margin included. */
struct glow_sample_pass {
    struct trail_zoom_pass view;
    struct glow_grid grid;
    int samples; /* for a node, each way */
    float gain;
};

/* Beyond the board or the frame, the samples are those of its edge. */
PORTABLE float sampled_pixel(const struct glow_sample_pass *pass, const struct zoom_axis *axis,
                             int node, int sample)
{
    float offset = ((float)sample + 0.5F) / (float)pass->samples - 0.5F;
    float pixel = ((float)(node - GLOW_BLUR_RADIUS) + offset) * pass->grid.spacing;
    return clamp_float(pixel, (float)axis->from, (float)axis->to - 0.5F);
}

PORTABLE int sampled_texel(const struct glow_sample_pass *pass, const struct zoom_axis *axis,
                           int texels, int node, int sample)
{
    return cell_place_at(&pass->view, axis, texels, sampled_pixel(pass, axis, node, sample)).texel;
}

PORTABLE int texel_haze(const struct trail_texel *texel)
{
    return texel->heat + texel->shown / 2;
}

PORTABLE bool node_on_board(const struct glow_sample_pass *pass, const struct zoom_axis *axis,
                            int node)
{
    float pixel = (float)(node - GLOW_BLUR_RADIUS) * pass->grid.spacing;
    return axis->from == 0 || (pixel >= (float)axis->from && pixel <= (float)axis->to);
}

PORTABLE void set_node(const struct glow_sample_pass *pass, int x, int y, int sum)
{
    bool on_board = node_on_board(pass, &pass->view.x, x) && node_on_board(pass, &pass->view.y, y);
    pass->grid.nodes[(y - GLOW_BLUR_RADIUS) * pass->grid.stride + x - GLOW_BLUR_RADIUS] =
        on_board ? (float)sum * pass->gain : 0;
}

PORTABLE void glow_sample_cell(const struct glow_sample_pass *pass, int x, int y)
{
    const struct trail_zoom_pass *view = &pass->view;
    const struct trail_layout *layout = &view->trail.layout;
    int sum = 0;
    for (int down = 0; down < pass->samples; down++) {
        int row = sampled_texel(pass, &view->y, layout->y.texels, y, down);
        for (int across = 0; across < pass->samples; across++) {
            int column = sampled_texel(pass, &view->x, layout->x.texels, x, across);
            sum += texel_haze(texel_at(layout, column, row));
        }
    }
    set_node(pass, x, y, sum);
}

/* Blurs in one direction. The grid has a cell for each node that is written. */
struct glow_blur_pass {
    const float *from;
    float *to;
    int stride, step; /* from row to row, and from tap to tap */
    float kept;       /* 1 to add to what is there, or 0 */
    float weights[GLOW_BLUR_TAPS];
};

PORTABLE void glow_blur_cell(const struct glow_blur_pass *pass, int x, int y)
{
    ptrdiff_t node = (ptrdiff_t)y * pass->stride + x;
    float sum = pass->to[node] * pass->kept;
    UNROLL
    for (int tap = 0; tap < GLOW_BLUR_TAPS; tap++)
        sum += pass->from[node + (ptrdiff_t)(tap - GLOW_BLUR_RADIUS) * pass->step] *
               pass->weights[tap];
    pass->to[node] = sum;
}

struct glow_pass {
    struct trail_zoom_pass view;
    struct glow_grid
        haze; /* each node is an entry of the colormap, though perhaps past the haze's */
    float nodes_per_pixel;
    /* A pixel's cover falls by `sharpness` for each unit of squared distance. With 0, as for cells
     * too small to have a shape, a cell covers its whole texel. */
    float sharpness;
};

struct cell_look {
    uint32_t colour;
    float reach;   /* the cover at the texel's middle, before it is limited to 1 */
    float opacity; /* out of WEIGHT_ONE */
};

/* A cell is hotter the younger it is, and the more lately one was born in its place. A dead cell
 * keeps its colour, and shrinks as it fades. */
PORTABLE struct cell_look cell_look_of(const struct glow_pass *pass, int column, int row)
{
    const struct trail_texel *texel = texel_at(&pass->view.trail.layout, column, row);
    float life = MIN((float)texel->shown * (1.0F / LEVEL_OLD), 1.0F);
    float youth = MAX((float)(texel->shown - LEVEL_OLD) * (1.0F / (LEVEL_ONE - LEVEL_OLD)), 0.0F);
    float warmth = 0.45F * youth + (float)texel->heat * (0.75F / LEVEL_ONE) * life;
    float radius = 0.16F + 0.29F * life + 0.04F * youth;
    struct cell_look look = {
        colormap_at(pass->view.trail.colormap,
                    GLOW_HAZE_ENTRIES + (int)(warmth * (COLORMAP_SIZE - GLOW_HAZE_ENTRIES))),
        select_float(pass->sharpness > 0, radius * radius * pass->sharpness + 0.5F, 1),
        WEIGHT_ONE * life * select_float(pass->sharpness > 0, 1, life),
    };
    return look;
}

/* The haze in a row of nodes, at a column of pixels. */
PORTABLE float haze_across(const struct glow_pass *pass, int x, int row)
{
    float place = ((float)x + 0.5F) * pass->nodes_per_pixel;
    int column = (int)place;
    const float *nodes = pass->haze.nodes + (ptrdiff_t)row * pass->haze.stride;
    return lerp(nodes[column], nodes[column + 1], place - (float)column);
}

/* The entry is dithered by about one level of colour, so that the haze shows no bands. */
PORTABLE uint32_t haze_colour(const struct glow_pass *pass, float haze, int x, int y)
{
    int noise = (int)(32 * ordered_noise(x, y));
    int entry = (int)haze;
    entry += MIN(entry, noise);
    entry = MIN(entry, GLOW_HAZE_ENTRIES - 1);
    return pass->view.trail.colormap[entry];
}

PORTABLE uint32_t haze_at(const struct glow_pass *pass, int x, int y)
{
    float place = ((float)y + 0.5F) * pass->nodes_per_pixel;
    int row = (int)place;
    float haze = lerp(haze_across(pass, x, row), haze_across(pass, x, row + 1), place - (float)row);
    return haze_colour(pass, haze, x, y);
}

PORTABLE uint32_t cell_over_haze(const struct glow_pass *pass, uint32_t colour, float reach,
                                 float opacity, float distance_squared, uint32_t haze)
{
    float cover = clamp_float(reach - distance_squared * pass->sharpness, 0, 1);
    cover = select_float(distance_squared < OFF_THE_BOARD, cover, 0);
    return blend(haze, colour, (uint32_t)(int)(cover * opacity));
}

PORTABLE uint32_t glow_pixel(const struct glow_pass *pass, int x, int y)
{
    const struct trail_zoom_pass *view = &pass->view;
    const struct trail_layout *layout = &view->trail.layout;
    struct cell_place across = cell_place_at(view, &view->x, layout->x.texels, (float)x + 0.5F);
    struct cell_place down = cell_place_at(view, &view->y, layout->y.texels, (float)y + 0.5F);
    struct cell_look look = cell_look_of(pass, across.texel, down.texel);
    return cell_over_haze(pass, look.colour, look.reach, look.opacity,
                          across.distance_squared + down.distance_squared, haze_at(pass, x, y));
}
