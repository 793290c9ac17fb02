/* Blending a picture with alpha over a rectangle of a frame, in place. */
#pragma once

#include "gpu/kernels/portable.h"

enum {
    STAMP_WEIGHT_ONE = 256,
    STAMP_CELL_PIXELS = 4,
    STAMP_LINE_PIXELS = 32, /* 128 bytes, which a GPU fetches from the host in one request */
};

struct stamp_pass {
    uint32_t *frame; /* aligned to 16 bytes */
    int frame_width;
    struct rectangle place; /* within the frame */
    const uint32_t *pixels; /* of the rectangle, with premultiplied alpha; NULL for opaque black */
    uint32_t weight;        /* a factor on their alpha, out of STAMP_WEIGHT_ONE */
};

/* Red and blue share one multiplication. `cover` is rounded up, so that no channel can overflow. */
PORTABLE uint32_t stamp_blend(uint32_t under, uint32_t over, uint32_t weight)
{
    uint32_t cover = ((over >> 24) * (weight * 257) + 0xffff) >> 16;
    uint32_t rest = STAMP_WEIGHT_ONE - cover;
    uint32_t red_blue = (under & 0xff00ff) * rest + (over & 0xff00ff) * weight + 0x800080;
    uint32_t green = (under & 0xff00) * rest + (over & 0xff00) * weight + 0x8000;
    return OPAQUE_BLACK | ((red_blue & 0xff00ff00) | (green & 0xff0000)) >> 8;
}

/* The frame is usually in host memory, and the bus runs at full speed only for whole, aligned
 * lines, of which each thread moves 16 bytes. A row of cells therefore starts at the line that
 * holds the rectangle's left edge, and is a whole number of lines long. */
struct __attribute__((aligned(16))) stamp_cell_pixels {
    uint32_t at[STAMP_CELL_PIXELS];
};

static inline int stamp_cells_across(int width)
{
    return ROUND_UP(width + STAMP_LINE_PIXELS - 1, STAMP_LINE_PIXELS) / STAMP_CELL_PIXELS;
}

PORTABLE uint32_t stamp_over(const struct stamp_pass *pass, uint32_t under, int column, int row)
{
    uint32_t over = pass->pixels ? pass->pixels[row * pass->place.width + column] : OPAQUE_BLACK;
    return stamp_blend(under, over, pass->weight);
}

PORTABLE void stamp_cell(const struct stamp_pass *pass, int x, int y)
{
    int edge = (pass->place.y + y) * pass->frame_width + pass->place.x;
    int column = x * STAMP_CELL_PIXELS - edge % STAMP_LINE_PIXELS;
    if (column >= 0 && column + STAMP_CELL_PIXELS <= pass->place.width) {
        struct stamp_cell_pixels *whole = (struct stamp_cell_pixels *)&pass->frame[edge + column];
        struct stamp_cell_pixels cell = *whole;
        UNROLL
        for (int i = 0; i < STAMP_CELL_PIXELS; i++)
            cell.at[i] = stamp_over(pass, cell.at[i], column + i, y);
        *whole = cell;
        return;
    }
    for (int i = MAX(column, 0); i < MIN(column + STAMP_CELL_PIXELS, pass->place.width); i++)
        pass->frame[edge + i] = stamp_over(pass, pass->frame[edge + i], i, y);
}
