/* The kernels of films: shrinking key frames into a frame, and turning a frame into Y'CbCr. */
#pragma once

#include "gpu/kernels/portable.h"

/* Shrinking */

/* A picture that lies over a frame, middle on middle. */
struct shrink_source {
    const uint32_t *pixels;
    int width, height;
    float xx, xy, yx, yy; /* map an offset in the frame's pixels, y downwards, to one in its own */
    float reach_x, reach_y; /* the filter's radius in its own pixels; 1 or more */
};

/* The grid is a band of the frame's rows, starting at `top`. */
struct shrink_pass {
    struct shrink_source outer; /* covers the frame */
    struct shrink_source inner; /* is blended over it; not read if `opacity` is 0 */
    float opacity;
    float edge_slope; /* of the inner picture's opacity, from its edge (0) to its middle (1) */
    uint32_t *pixels;
    int width, height, top;
};

/* The squares of a colour's levels, which stand in for linear light. */
struct squares {
    float red, green, blue;
};

/* Adds `weight` times the average of the source about an offset from its middle. The filter is a
 * tent. Each pixel under it counts, so that no detail is skipped, and none flickers as it moves. */
PORTABLE struct squares shrink_add(struct squares sum, const struct shrink_source *source, float x,
                                   float y, float weight)
{
    x = clamp_float(x + (float)(source->width - 1) / 2, 0, (float)(source->width - 1));
    y = clamp_float(y + (float)(source->height - 1) / 2, 0, (float)(source->height - 1));
    int left = (int)MAX(x - source->reach_x + 1, 0), top = (int)MAX(y - source->reach_y + 1, 0);
    int right = MIN((int)(x + source->reach_x), source->width - 1);
    int bottom = MIN((int)(y + source->reach_y), source->height - 1);

    float red = 0, green = 0, blue = 0, total = 0;
    for (int row = top; row <= bottom; row++) {
        const uint32_t *pixels = source->pixels + (size_t)row * (size_t)source->width;
        float row_share = source->reach_y - fabsf((float)row - y);
        for (int column = left; column <= right; column++) {
            float share = row_share * (source->reach_x - fabsf((float)column - x));
            int colour = (int)(pixels[column] & 0xffffff);
            int r = colour >> 16, g = colour >> 8 & 255, b = colour & 255;
            red += share * (float)(r * r);
            green += share * (float)(g * g);
            blue += share * (float)(b * b);
            total += share;
        }
    }
    weight /= total;
    sum.red += weight * red;
    sum.green += weight * green;
    sum.blue += weight * blue;
    return sum;
}

PORTABLE uint32_t level_of_square(float square)
{
    return (uint32_t)round_half_up(sqrtf(MAX(square, 0)));
}

PORTABLE void shrink_cell(const struct shrink_pass *pass, int column, int row)
{
    const struct shrink_source *outer = &pass->outer, *inner = &pass->inner;
    row += pass->top;
    float x = (float)(2 * column + 1 - pass->width) / 2,
          y = (float)(2 * row + 1 - pass->height) / 2;
    struct squares sum = { 0, 0, 0 };
    float weight = 0;
    if (pass->opacity > 0) {
        float across = inner->xx * x + inner->xy * y, down = inner->yx * x + inner->yy * y;
        weight = pass->opacity *
                 smoothstep((1 - 2 * fabsf(across) / (float)inner->width) * pass->edge_slope) *
                 smoothstep((1 - 2 * fabsf(down) / (float)inner->height) * pass->edge_slope);
        if (weight > 0)
            sum = shrink_add(sum, inner, across, down, weight);
    }
    if (weight < 1)
        sum = shrink_add(sum, outer, outer->xx * x + outer->xy * y, outer->yx * x + outer->yy * y,
                         1 - weight);
    pass->pixels[(size_t)row * (size_t)pass->width + (size_t)column] =
        OPAQUE_BLACK | level_of_square(sum.red) << 16 | level_of_square(sum.green) << 8 |
        level_of_square(sum.blue);
}

/* Y'CbCr 4:2:0 of limited range, in three planes with no padding */

/* The factors of red, green and blue, times 2^16. */
struct yuv_factors {
    int red, green, blue;
};

/* The kernel's frame is one row, and each of its pixels is four bytes of the planes. Bytes past
 * their end are zero. */
struct yuv_pass {
    const uint32_t *pixels;
    int width, height;
    struct yuv_factors y, cb, cr;
};

PORTABLE int yuv_weigh(struct yuv_factors factors, uint32_t red_blue, uint32_t green)
{
    return factors.red * (int)(red_blue >> 16) + factors.green * (int)(green >> 8) +
           factors.blue * (int)(red_blue & 0xffff);
}

PORTABLE uint32_t yuv_luma(const struct yuv_pass *pass, int index)
{
    uint32_t colour = pass->pixels[index];
    return (uint32_t)(yuv_weigh(pass->y, colour & 0xff00ff, colour & 0xff00) + (33 << 15)) >> 16;
}

/* A sample lies in the middle of four pixels. `row` runs on from the Cb plane into the Cr plane. */
PORTABLE uint32_t yuv_chroma(const struct yuv_pass *pass, int column, int row)
{
    int rows = (pass->height + 1) / 2, x = 2 * column, y = 2 * (row < rows ? row : row - rows);
    if (y >= pass->height)
        return 0;
    const uint32_t *first = pass->pixels + (size_t)y * (size_t)pass->width + x;
    int right = x + 1 < pass->width, below = y + 1 < pass->height ? pass->width : 0;
    uint32_t a = first[0], b = first[right], c = first[below], d = first[below + right];
    uint32_t red_blue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
    uint32_t green = (a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00);
    int sum =
        row < rows ? yuv_weigh(pass->cb, red_blue, green) : yuv_weigh(pass->cr, red_blue, green);
    return (uint32_t)(sum + (257 << 17)) >> 18;
}

PORTABLE uint32_t yuv_pixel(const struct yuv_pass *pass, int word, UNUSED int y)
{
    int first = 4 * word, luma_bytes = pass->width * pass->height;
    if (first + 4 <= luma_bytes)
        return yuv_luma(pass, first) | yuv_luma(pass, first + 1) << 8 |
               yuv_luma(pass, first + 2) << 16 | yuv_luma(pass, first + 3) << 24;

    int columns = (pass->width + 1) / 2, sample = MAX(first - luma_bytes, 0);
    int column = sample % columns, row = sample / columns;
    uint32_t bytes = 0;
    for (int i = 0; i < 4; i++) {
        if (first + i < luma_bytes) {
            bytes |= yuv_luma(pass, first + i) << 8 * i;
            continue;
        }
        bytes |= yuv_chroma(pass, column, row) << 8 * i;
        if (++column == columns) {
            column = 0;
            row++;
        }
    }
    return bytes;
}
