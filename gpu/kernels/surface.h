/* A smooth surface through the heights of a grid. Its slopes are found on the grid, and then
 * interpolated by quadratic B-splines, so that no cell shows in the light. The rows are stretched
 * first, in a kernel of their own, which leaves each pixel only consecutive loads. */
#pragma once

#include "gpu/kernels/cosine.h"

enum { SWELL_WAVES = 20 };

/* A plane wave: amplitude * cos(2 pi (phase + x * turns_x + y * turns_y)). */
struct swell_wave {
    float turns_x, turns_y, phase, amplitude;
};

/* The heights between two steps of the wave equation, with the swell added. */
struct surface_heights_pass {
    const float *previous, *present;
    float *heights;
    int grid_stride, stride;
    float progress; /* from 0 at `previous` to 1 at `present` */
    bool has_swell;
    struct swell_wave swell[SWELL_WAVES];
};

PORTABLE float surface_simulated(const struct surface_heights_pass *pass, int x, int y)
{
    int at = y * pass->grid_stride + x;
    return lerp(pass->previous[at], pass->present[at], pass->progress);
}

PORTABLE float swell_height(const struct swell_wave *wave, int x, int y)
{
    return wave->amplitude *
           cos_turns((float)x * wave->turns_x + ((float)y * wave->turns_y + wave->phase));
}

PORTABLE void surface_heights_cell(const struct surface_heights_pass *pass, int x, int y)
{
    float height = surface_simulated(pass, x, y);
    for (int i = 0; pass->has_swell && i < SWELL_WAVES; i++)
        height += swell_height(&pass->swell[i], x, y);
    pass->heights[y * pass->stride + x] = height;
}

/* y points down the frame. */
struct __attribute__((aligned(16))) surface_point {
    float height, slope_x, slope_y;
    float bend; /* the most that the slope changes in any direction, over the frame's height */
};

/* Runs on the heights without their outermost cells. */
struct surface_slopes_pass {
    const float *heights;
    struct surface_point *points;
    int stride;
    float slope_scale, bend_scale; /* for a difference of 1 between neighbours */
};

PORTABLE void surface_slopes_cell(const struct surface_slopes_pass *pass, int x, int y)
{
    int stride = pass->stride, at = (y + 1) * stride + x + 1;
    const float *h = pass->heights;
    float xx = h[at - 1] + h[at + 1] - 2 * h[at], yy = h[at - stride] + h[at + stride] - 2 * h[at];
    float xy =
        (h[at - stride - 1] - h[at - stride + 1] - h[at + stride - 1] + h[at + stride + 1]) / 4;
    struct surface_point *point = &pass->points[at];
    point->height = h[at];
    point->slope_x = (h[at + 1] - h[at - 1]) / 2 * pass->slope_scale;
    point->slope_y = (h[at + stride] - h[at - stride]) / 2 * pass->slope_scale;
    point->bend = sqrtf(xx * xx + yy * yy + 2 * xy * xy) * pass->bend_scale;
}

/* Sample i lies at origin + i * step, in cells. */
struct surface_axis {
    float origin, step;
};

/* The three cells from `first` on, and their weights. */
struct spline_taps {
    int first;
    float before, middle, after;
};

PORTABLE struct spline_taps spline_taps_at(struct surface_axis axis, int sample)
{
    float place = (float)sample * axis.step + axis.origin + 0.5F;
    int nearest = (int)place;
    float t = place - (float)nearest;
    struct spline_taps taps = { nearest - 1, (1 - t) * (1 - t) / 2, 0.5F + t * (1 - t), t * t / 2 };
    return taps;
}

PORTABLE float spline_value(struct spline_taps taps, float before, float middle, float after)
{
    return taps.before * before + taps.middle * middle + taps.after * after;
}

/* Every row of the grid, resampled to `width` samples. A row of the grid becomes four rows here:
 * one for each member of a surface_point. */
struct surface_rows {
    float *values;
    int width;
    struct surface_axis x, y;
};

enum { SURFACE_MEMBERS = 4 };

struct surface_stretch_pass {
    const struct surface_point *points;
    int stride;
    struct surface_rows rows;
};

PORTABLE void surface_stretch_cell(const struct surface_stretch_pass *pass, int x, int y)
{
    struct spline_taps taps = spline_taps_at(pass->rows.x, x);
    const struct surface_point *from = &pass->points[y * pass->stride + taps.first];
    struct surface_point a = from[0], b = from[1], c = from[2];
    int width = pass->rows.width;
    float *to = &pass->rows.values[y * SURFACE_MEMBERS * width + x];
    to[0] = spline_value(taps, a.height, b.height, c.height);
    to[width] = spline_value(taps, a.slope_x, b.slope_x, c.slope_x);
    to[2 * width] = spline_value(taps, a.slope_y, b.slope_y, c.slope_y);
    to[3 * width] = spline_value(taps, a.bend, b.bend, c.bend);
}

PORTABLE float surface_member(const struct surface_rows *rows, int member, int x, int y)
{
    struct spline_taps taps = spline_taps_at(rows->y, y);
    int row = SURFACE_MEMBERS * rows->width;
    const float *values = &rows->values[taps.first * row + member * rows->width];
    return spline_value(taps, values[x], values[x + row], values[x + 2 * row]);
}

PORTABLE struct surface_point surface_at(const struct surface_rows *rows, int x, int y)
{
    struct surface_point point = { surface_member(rows, 0, x, y), surface_member(rows, 1, x, y),
                                   surface_member(rows, 2, x, y), surface_member(rows, 3, x, y) };
    return point;
}
