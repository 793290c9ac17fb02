/* The wave equation on a grid, by leapfrog steps with the nine-point Laplacian, which keeps rings
 * round. Lengths are in cells.
 *
 * The equation is (d/dt + s)^2 u = c^2 laplacian(u + v du/dt) + sources. The damping s scales a
 * wave without changing its shape or its impedance, so a border in which s rises reflects very
 * little, and the mean level cannot drift. The viscosity v damps the shortest waves most. */
#pragma once

#include "gpu/kernels/portable.h"

enum { WAVE_SOURCES_MAX = 96 };

/* No height passes this, whatever the sources do. */
#define WAVE_HEIGHT_MAX 4.0F

/* Pushes the water within `radius` of the upright line from x, y - reach to x, y + reach. With no
 * reach, it is a point source. */
struct wave_source {
    float x, y, reach, radius;
    float push; /* the height that it adds at its middle, in this step */
};

/* Runs on the grid without its outermost cells, which stay 0. */
struct wave_step_pass {
    const float *previous, *present;
    float *next;
    const float *courant_squared; /* (c dt / dx)^2 for each cell, at most 0.5 */
    const float *retained;        /* exp(-s dt) for each cell, and 0 in a wall */
    int stride;
    float viscosity; /* v / dt */
    int source_count;
    struct wave_source sources[WAVE_SOURCES_MAX];
};

PORTABLE float wave_laplacian(const float *heights, int at, int stride)
{
    float sides =
        (heights[at - 1] + heights[at + 1]) + (heights[at - stride] + heights[at + stride]);
    float corners = (heights[at - stride - 1] + heights[at - stride + 1]) +
                    (heights[at + stride - 1] + heights[at + stride + 1]);
    return (4 * sides + corners - 20 * heights[at]) * (1.0F / 6);
}

/* The next height of a cell, before its sources and its damping. */
PORTABLE float wave_propagate(const struct wave_step_pass *pass, int at)
{
    float now = wave_laplacian(pass->present, at, pass->stride);
    float before = wave_laplacian(pass->previous, at, pass->stride);
    return 2 * pass->present[at] - pass->retained[at] * pass->previous[at] +
           pass->courant_squared[at] * (now + pass->viscosity * (now - before));
}

PORTABLE bool wave_source_reaches_row(const struct wave_source *source, int y)
{
    return fabsf((float)y - source->y) < source->reach + source->radius;
}

PORTABLE float wave_source_push(const struct wave_source *source, int x, int y)
{
    float dx = (float)x - source->x, dy = MAX(fabsf((float)y - source->y) - source->reach, 0.0F);
    float nearness = MAX(1 - (dx * dx + dy * dy) / (source->radius * source->radius), 0.0F);
    return source->push * nearness * nearness;
}

/* Tiny heights become 0, since a CPU is very slow at denormal numbers. */
PORTABLE float wave_damp(float height, float retained)
{
    height = clamp_float(height * retained, -WAVE_HEIGHT_MAX, WAVE_HEIGHT_MAX);
    return fabsf(height) < 1e-12F ? 0 : height;
}

PORTABLE void wave_step_cell(const struct wave_step_pass *pass, int x, int y)
{
    int at = (y + 1) * pass->stride + x + 1;
    float height = wave_propagate(pass, at);
    for (int i = 0; i < pass->source_count; i++) {
        const struct wave_source *source = &pass->sources[i];
        if (wave_source_reaches_row(source, y + 1) &&
            fabsf((float)(x + 1) - source->x) < source->radius)
            height += wave_source_push(source, x + 1, y + 1);
    }
    pass->next[at] = wave_damp(height, pass->retained[at]);
}

/* Presses a dent into the water, at once. Its rim holds the water that it displaces, so it adds no
 * volume. A dent with no length is round. Otherwise it is a groove along a line, whose ends fade so
 * that grooves laid end to end join into one. Runs on a box of the grid. */
struct wave_dent_pass {
    float *previous, *present;
    const float *retained;
    int stride, left, top;
    float x, y;
    float along_x, along_y; /* the line's direction, as a unit vector */
    float length, radius, depth;
};

PORTABLE void wave_dent_cell(const struct wave_dent_pass *pass, int x, int y)
{
    x += pass->left;
    y += pass->top;
    float dx = ((float)x - pass->x) / pass->radius, dy = ((float)y - pass->y) / pass->radius;
    float along = dx * pass->along_x + dy * pass->along_y;
    float across = dy * pass->along_x - dx * pass->along_y;
    float extent =
        smoothstep(along + 0.5F) - smoothstep(along - pass->length / pass->radius + 0.5F);

    /* The profile is the Laplacian of (1 - r^2)^5, in two dimensions or in one. */
    bool is_round = pass->length == 0;
    float square = MIN(is_round ? dx * dx + dy * dy : across * across, 1.0F), rest = 1 - square;
    float profile = rest * rest * rest * (is_round ? 1 - 5 * square : (1 - 9 * square) * extent);

    int at = y * pass->stride + x;
    float change = pass->retained[at] > 0 ? pass->depth * profile : 0;
    pass->previous[at] -= change;
    pass->present[at] -= change;
}
