#include "clients/ctl/png_rows.h"

#include <stdlib.h>
#include <string.h>

enum filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH, FILTER_COUNT };

enum {
    RGB_BYTES = 3,
    MARGIN_BYTES = 4,  /* of zeros before a row, which the filters take for the pixel on its left */
    SAMPLE_BYTES = 96, /* a filter is chosen by a run of this length in each SAMPLE_PERIOD */
    SAMPLE_PERIOD = 4 * SAMPLE_BYTES,
};

static size_t row_bytes(const struct grid *grid)
{
    size_t width = (size_t)grid->width;
    return grid->type == pixel_grid ? RGB_BYTES * width : (width * grid->type->bits + 7) / 8;
}

size_t png_line_bytes(const struct grid *grid)
{
    return 1 + row_bytes(grid);
}

size_t png_scratch_bytes(const struct grid *grid)
{
    return 2 * (MARGIN_BYTES + row_bytes(grid));
}

static inline uint8_t distance(uint8_t a, uint8_t b)
{
    return (uint8_t)(MAX(a, b) - MIN(a, b));
}

/* The predictor of the PNG standard, worked out in bytes so that a vector holds many. If the two
 * differences have the same sign, the corner is the furthest from left + up - corner. */
static inline uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner)
{
    uint8_t to_left = distance(up, corner), to_up = distance(left, corner);
    uint8_t to_corner = (up < corner) == (left < corner) ? UINT8_MAX : distance(to_left, to_up);
    uint8_t nearer = to_left <= to_up ? left : up;
    return MIN(to_left, to_up) <= to_corner ? nearer : corner;
}

static void apply_filter(enum filter filter, const uint8_t *row, const uint8_t *above, size_t size,
                         uint8_t *restrict out)
{
    const uint8_t *left = row - RGB_BYTES, *corner = above - RGB_BYTES;
    switch (filter) {
    case FILTER_SUB:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - left[i]);
        break;
    case FILTER_UP:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - above[i]);
        break;
    case FILTER_AVERAGE:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - (left[i] + above[i]) / 2);
        break;
    case FILTER_PAETH:
        for (size_t i = 0; i < size; i++)
            out[i] = (uint8_t)(row[i] - paeth(left[i], above[i], corner[i]));
        break;
    default:
        memcpy(out, row, size);
    }
}

/* The standard's advice is to take the filter whose output, as signed bytes, is nearest to zero. */
static enum filter choose_filter(const uint8_t *row, const uint8_t *above, size_t size)
{
    enum filter best = FILTER_NONE;
    size_t least = SIZE_MAX;
    for (enum filter filter = FILTER_NONE; filter < FILTER_COUNT; filter++) {
        size_t cost = 0;
        for (size_t start = 0; start < size && cost < least; start += SAMPLE_PERIOD) {
            uint8_t sample[SAMPLE_BYTES] = { 0 };
            apply_filter(filter, row + start, above + start, MIN(size - start, SAMPLE_BYTES),
                         sample);
            int sum = 0;
            for (size_t i = 0; i < SAMPLE_BYTES; i++)
                sum += abs((sample[i] ^ 0x80) - 0x80);
            cost += (size_t)sum;
        }
        if (cost < least) {
            least = cost;
            best = filter;
        }
    }
    return best;
}

static void pack_rgb(const struct grid *grid, int y, uint8_t *restrict rgb)
{
    const uint8_t *bgra = grid_row(grid, y);
    for (int x = grid->width; x > 0; x--, bgra += 4, rgb += RGB_BYTES) {
        rgb[0] = bgra[2];
        rgb[1] = bgra[1];
        rgb[2] = bgra[0];
    }
}

static void filter_pixels(const struct grid *grid, int first, int count, uint8_t *scratch,
                          uint8_t *lines)
{
    size_t size = row_bytes(grid);
    uint8_t *rows[2] = { scratch + MARGIN_BYTES, scratch + 2 * (size_t)MARGIN_BYTES + size };
    memset(scratch, 0, png_scratch_bytes(grid));
    if (first > 0)
        pack_rgb(grid, first - 1, rows[1]);
    for (int i = 0; i < count; i++, lines += 1 + size) {
        uint8_t *row = rows[i % 2], *above = rows[1 - i % 2];
        pack_rgb(grid, first + i, row);
        enum filter filter = choose_filter(row, above, size);
        lines[0] = (uint8_t)filter;
        apply_filter(filter, row, above, size, lines + 1);
    }
}

/* A PNG has its leftmost cell in the highest bit. */
static void reverse_bits(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)(bytes[i] << 4 | bytes[i] >> 4);
        byte = (uint8_t)((byte & 0x33) << 2 | (byte >> 2 & 0x33));
        bytes[i] = (uint8_t)((byte & 0x55) << 1 | (byte >> 1 & 0x55));
    }
}

void png_filter_rows(const struct grid *grid, int first, int count, uint8_t *scratch,
                     uint8_t *lines)
{
    if (grid->type == pixel_grid) {
        filter_pixels(grid, first, count, scratch, lines);
        return;
    }
    size_t size = row_bytes(grid);
    for (int i = 0; i < count; i++, lines += 1 + size) {
        lines[0] = FILTER_NONE;
        memcpy(lines + 1, grid_row(grid, first + i), size);
        if (grid->type == cell_grid)
            reverse_bits(lines + 1, size);
    }
}
