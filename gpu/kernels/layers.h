/* Scaling pictures and blending them. Rows are blended first, then columns, then the layers. */
#pragma once

#include "gpu/kernels/portable.h"

enum { WEIGHT_ONE = 256 };

/* Pixel i of the frame shows the source at origin + i * step. */
struct layer_axis {
    float origin, step;
    int length;
};

struct layer_source {
    const uint32_t *pixels;
    struct layer_axis x, y;
    uint32_t weight; /* against the blend of the layers below */
};

struct layers_pass {
    struct layer_source sources[LAYERS_MAX]; /* bottom first */
    int count;
};

/* The two source pixels between which a pixel of the frame is interpolated. */
struct tap {
    int near, far;
    uint32_t weight; /* of `far`, out of WEIGHT_ONE */
};

PORTABLE struct tap tap_at(struct layer_axis axis, int pixel)
{
    int place = (int)(((float)pixel * axis.step + axis.origin) * WEIGHT_ONE);
    place = CLAMP(place, 0, (axis.length - 1) * WEIGHT_ONE);
    struct tap tap = { place >> 8, (place + WEIGHT_ONE - 1) >> 8, (uint32_t)place % WEIGHT_ONE };
    return tap;
}

/* Red and blue share one multiplication. */
PORTABLE uint32_t blend(uint32_t a, uint32_t b, uint32_t weight)
{
    uint32_t rest = WEIGHT_ONE - weight;
    uint32_t red_blue = ((a & 0xff00ff) * rest + (b & 0xff00ff) * weight + 0x800080) & 0xff00ff00;
    uint32_t green = ((a & 0xff00) * rest + (b & 0xff00) * weight + 0x8000) & 0xff0000;
    return OPAQUE_BLACK | (red_blue | green) >> 8;
}

PORTABLE const uint32_t *layer_row(const struct layer_source *source, int y)
{
    return source->pixels + (size_t)y * (size_t)source->x.length;
}

PORTABLE uint32_t layer_colour(const struct layer_source *source, int x, int y)
{
    struct tap across = tap_at(source->x, x), down = tap_at(source->y, y);
    const uint32_t *upper = layer_row(source, down.near), *lower = layer_row(source, down.far);
    return blend(blend(upper[across.near], lower[across.near], down.weight),
                 blend(upper[across.far], lower[across.far], down.weight), across.weight);
}

PORTABLE uint32_t layers_pixel(const struct layers_pass *pass, int x, int y)
{
    uint32_t colour = layer_colour(&pass->sources[0], x, y);
    UNROLL
    for (int i = 1; i < LAYERS_MAX; i++)
        if (i < pass->count)
            colour = blend(colour, layer_colour(&pass->sources[i], x, y), pass->sources[i].weight);
    return colour;
}

/* Warping: layers whose rows and columns need not run along the frame's. */

struct warp_source {
    struct layer_source layer;
    float x_per_row, y_per_column; /* by which the origins of its axes move */
};

struct warp_pass {
    struct warp_source lower, upper;
};

PORTABLE uint32_t warp_colour(const struct warp_source *source, int x, int y)
{
    struct layer_source layer = source->layer;
    layer.x.origin += (float)y * source->x_per_row;
    layer.y.origin += (float)x * source->y_per_column;
    return layer_colour(&layer, x, y);
}

PORTABLE uint32_t warp_pixel(const struct warp_pass *pass, int x, int y)
{
    return blend(warp_colour(&pass->lower, x, y), warp_colour(&pass->upper, x, y),
                 pass->upper.layer.weight);
}

/* Reprojection: layers that cover only part of the frame. */

/* The pixels from `first` up to `end` of a row or a column. A layer's weight rises from each end by
 * that end's slope for each pixel, in 256ths. */
struct extent {
    int first, end;
    int first_slope, end_slope;
};

struct reproject_source {
    struct layer_source layer;
    struct extent x, y;
};

struct reproject_pass {
    struct reproject_source sources[CROPPED_LAYERS_MAX]; /* the first covers the frame, opaquely */
    int count;
    float dimming;
};

static inline float dimming_for(double peak)
{
    return (float)((1 / peak - 1) / 255);
}

/* Compresses the highlights and keeps the hue. Blue counts for half, since it gives little light.
 */
PORTABLE uint32_t dimmed(uint32_t colour, float dimming)
{
    int red = (int)(colour >> 16 & 255), green = (int)(colour >> 8 & 255);
    int half_blue = (int)(colour >> 1 & 127), level = MAX(red, green);
    level = MAX(level, half_blue);
    return blend(0, colour, (uint32_t)(int)((float)WEIGHT_ONE / (1 + dimming * (float)level)));
}

PORTABLE int extent_weight(struct extent extent, int pixel)
{
    int rising = (pixel + 1 - extent.first) * extent.first_slope;
    int falling = (extent.end - pixel) * extent.end_slope;
    int weight = MIN(rising, falling) >> 8;
    weight = MAX(weight, 0);
    return MIN(weight, WEIGHT_ONE);
}

PORTABLE uint32_t reproject_weight(const struct reproject_source *source, int x, int y)
{
    uint32_t edges = (uint32_t)(extent_weight(source->x, x) * extent_weight(source->y, y));
    return edges * source->layer.weight >> 16;
}

PORTABLE uint32_t reproject_pixel(const struct reproject_pass *pass, int x, int y)
{
    int bottom = 0; /* the highest layer that hides all below it */
    UNROLL
    for (int i = 1; i < CROPPED_LAYERS_MAX; i++)
        if (i < pass->count && reproject_weight(&pass->sources[i], x, y) == WEIGHT_ONE)
            bottom = i;
    uint32_t colour = 0;
    UNROLL
    for (int i = 0; i < CROPPED_LAYERS_MAX; i++) {
        uint32_t weight =
            i >= bottom && i < pass->count ? reproject_weight(&pass->sources[i], x, y) : 0;
        if (weight > 0)
            colour = blend(colour, layer_colour(&pass->sources[i].layer, x, y), weight);
    }
    return dimmed(colour, pass->dimming);
}
