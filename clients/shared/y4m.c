#include "clients/shared/y4m.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/film_ring.h"

void y4m_header(char header[Y4M_HEADER_SIZE], int width, int height, double fps)
{
    long frames = lround(fps * 1000), seconds = 1000;
    for (; frames % 10 == 0 && seconds > 1; seconds /= 10)
        frames /= 10;
    snprintf(header, Y4M_HEADER_SIZE,
             "YUV4MPEG2 W%d H%d F%ld:%ld Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", width, height,
             frames, seconds);
}

static size_t chroma_bytes(int width, int height)
{
    return (size_t)DIVIDE_UP(width, 2) * (size_t)DIVIDE_UP(height, 2);
}

size_t y4m_frame_bytes(int width, int height)
{
    return strlen(Y4M_FRAME_MARK) + yuv_frame_bytes((struct size){ width, height });
}

/* The coefficients here and below are BT.601's, times 2^16. */
static uint8_t luma(uint32_t pixel)
{
    uint32_t red = pixel >> 16 & 255, green = pixel >> 8 & 255, blue = pixel & 255;
    return (uint8_t)((16829 * red + 33039 * green + 6416 * blue + (33 << 15)) >> 16);
}

/* One sample of each colour difference, from columns `left` and `right` of two rows. */
static inline void chroma(const uint32_t *upper, const uint32_t *lower, size_t left, size_t right,
                          uint8_t *cb, uint8_t *cr)
{
    const uint32_t four[] = { upper[left], upper[right], lower[left], lower[right] };
    int red = 0, green = 0, blue = 0;
    for (size_t i = 0; i < COUNT_OF(four); i++) {
        red += (int)(four[i] >> 16 & 255);
        green += (int)(four[i] >> 8 & 255);
        blue += (int)(four[i] & 255);
    }
    *cb = (uint8_t)((-9714 * red - 19070 * green + 28784 * blue + (257 << 17)) >> 18);
    *cr = (uint8_t)((28784 * red - 24103 * green - 4681 * blue + (257 << 17)) >> 18);
}

void y4m_encode(const uint32_t *restrict pixels, int width, int height, uint8_t *restrict frame)
{
    size_t columns = (size_t)width, rows = (size_t)height;
    uint8_t *y = mempcpy(frame, Y4M_FRAME_MARK, strlen(Y4M_FRAME_MARK));
    for (size_t i = 0; i < columns * rows; i++)
        y[i] = luma(pixels[i]);

    uint8_t *cb = y + columns * rows, *cr = cb + chroma_bytes(width, height);
    for (size_t row = 0; row < rows; row += 2) {
        const uint32_t *upper = pixels + row * columns;
        const uint32_t *lower = row + 1 < rows ? upper + columns : upper;
        for (size_t x = 0; x < columns / 2; x++)
            chroma(upper, lower, 2 * x, 2 * x + 1, cb++, cr++);
        if (columns % 2 != 0)
            chroma(upper, lower, columns - 1, columns - 1, cb++, cr++);
    }
}
