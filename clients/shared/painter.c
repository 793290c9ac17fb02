/* The source is taken as already turned, in "lines" that run the way the screen's rows do. A row of
 * the screen is a blend of two lines, each stretched to its width. */
#include "clients/shared/painter.h"

#include <stdlib.h>
#include <string.h>

/* Lines that are turned together. Each cache line of the frame is then read about once. */
enum { BAND = 32, WEIGHT_ONE = 256 };

typedef uint32_t quad __attribute__((vector_size(16), aligned(4), may_alias));

struct tap {
    int near, far;
    uint32_t weight; /* of the far one */
};

struct painter {
    int rotate;
    struct size screen, turned;
    struct placement placement;
    struct rectangle visible;
    int first, length; /* the part of each line that shows */
    struct tap *taps;  /* into that part, for each visible column */
    uint32_t *band, *stretched[2];

    /* For one frame. */
    const uint32_t *origin;  /* pixel `first` of line 0 */
    ptrdiff_t along, across; /* from pixel to pixel, and from line to line */
    int band_number, stretched_lines[2];
};

static struct tap tap_at(int pixel, int pixels, int source_pixels)
{
    int64_t place = ((2 * (int64_t)pixel + 1) * source_pixels - pixels) * (WEIGHT_ONE / 2) / pixels;
    int at = (int)CLAMP(place, 0, (source_pixels - 1) * WEIGHT_ONE);
    return (struct tap){ at / WEIGHT_ONE, DIVIDE_UP(at, WEIGHT_ONE), (uint32_t)at % WEIGHT_ONE };
}

static struct rectangle within(struct rectangle area, struct size screen)
{
    int left = CLAMP(area.x, 0, screen.width), right = CLAMP(area.x + area.width, 0, screen.width);
    int top = CLAMP(area.y, 0, screen.height),
        bottom = CLAMP(area.y + area.height, 0, screen.height);
    return left < right ? (struct rectangle){ left, top, right - left, bottom - top }
                        : (struct rectangle){ 0, 0, 1, 0 };
}

struct painter *painter_create(const struct look *look, struct size frame, struct size screen)
{
    struct painter *painter = malloc(sizeof *painter);
    if (!painter)
        return NULL;
    struct placement placement = look_place(look, frame, screen);
    struct rectangle source = placement.source, area = placement.area,
                     visible = within(area, screen);
    struct size turned = look->rotate % 2 ? (struct size){ source.height, source.width }
                                          : (struct size){ source.width, source.height };
    int first = tap_at(visible.x - area.x, area.width, turned.width).near;
    int length =
        tap_at(visible.x + visible.width - 1 - area.x, area.width, turned.width).far + 1 - first;
    size_t width = (size_t)visible.width;
    *painter = (struct painter){
        look->rotate,
        screen,
        turned,
        placement,
        visible,
        first,
        length,
        .taps = calloc(width, sizeof(struct tap)),
        .band = calloc((size_t)length * BAND, sizeof(uint32_t)),
        .stretched = { calloc(width, sizeof(uint32_t)), calloc(width, sizeof(uint32_t)) },
    };
    if (!painter->taps || !painter->band || !painter->stretched[0] || !painter->stretched[1]) {
        painter_destroy(painter);
        return NULL;
    }
    for (int x = 0; x < visible.width; x++) {
        struct tap tap = tap_at(visible.x + x - area.x, area.width, turned.width);
        painter->taps[x] = (struct tap){ tap.near - first, tap.far - first, tap.weight };
    }
    return painter;
}

void painter_destroy(struct painter *painter)
{
    if (!painter)
        return;
    free(painter->taps);
    free(painter->band);
    free(painter->stretched[0]);
    free(painter->stretched[1]);
    free(painter);
}

static quad interleave_low(quad a, quad b)
{
    return (quad){ a[0], b[0], a[1], b[1] };
}

static quad interleave_high(quad a, quad b)
{
    return (quad){ a[2], b[2], a[3], b[3] };
}

static void transpose(const uint32_t *from, ptrdiff_t from_step, uint32_t *to, ptrdiff_t to_step)
{
    quad a = *(const quad *)from, b = *(const quad *)(from + from_step);
    quad c = *(const quad *)(from + 2 * from_step), d = *(const quad *)(from + 3 * from_step);
    *(quad *)to = interleave_low(interleave_low(a, c), interleave_low(b, d));
    *(quad *)(to + to_step) = interleave_high(interleave_low(a, c), interleave_low(b, d));
    *(quad *)(to + 2 * to_step) = interleave_low(interleave_high(a, c), interleave_high(b, d));
    *(quad *)(to + 3 * to_step) = interleave_high(interleave_high(a, c), interleave_high(b, d));
}

/* After a quarter turn, lines are the frame's columns, and go four by four as far as they can. */
static void fill_band(const struct painter *painter)
{
    enum { AHEAD = 16 }; /* rows; the processor cannot guess at a stride this long */
    int top = painter->band_number * BAND, lines = MIN(BAND, painter->turned.height - top);
    ptrdiff_t along = painter->along, across = painter->across, length = painter->length;
    const uint32_t *from = painter->origin + top * across;
    ptrdiff_t quick_length = painter->rotate % 2 ? length / 4 * 4 : 0, quick_lines = lines / 4 * 4;
    for (ptrdiff_t x = 0; x < quick_length; x += 4) {
        for (ptrdiff_t row = x + AHEAD; row < MIN(x + AHEAD + 4, length); row++)
            for (ptrdiff_t line = 0; line < lines + 15; line += 16)
                __builtin_prefetch(from + row * along + MIN(line, lines - 1) * across);
        for (ptrdiff_t line = 0; line < quick_lines; line += 4) {
            ptrdiff_t lowest = across > 0 ? line : line + 3;
            transpose(from + x * along + lowest * across, along,
                      painter->band + lowest * length + x, across * length);
        }
    }
    for (ptrdiff_t line = 0; line < lines; line++)
        for (ptrdiff_t x = line < quick_lines ? quick_length : 0; x < length; x++)
            painter->band[line * length + x] = from[x * along + line * across];
}

static const uint32_t *line_at(struct painter *painter, int line)
{
    if (painter->rotate == 0)
        return painter->origin + line * painter->across;
    if (painter->band_number != line / BAND) {
        painter->band_number = line / BAND;
        fill_band(painter);
    }
    return painter->band + (ptrdiff_t)(line % BAND) * painter->length;
}

/* The channels are spread out so that one multiplication serves all four. */
static uint32_t between(uint32_t near, uint32_t far, uint32_t weight)
{
    const uint64_t channels = 0x00ff00ff00ff00ff;
    uint64_t a = (near | (uint64_t)near << 24) & channels,
             b = (far | (uint64_t)far << 24) & channels;
    uint64_t sum = (a * (WEIGHT_ONE - weight) + b * weight + 0x0080008000800080) >> 8 & channels;
    return (uint32_t)(sum | sum >> 24);
}

static const uint32_t *stretched_line(struct painter *painter, int line)
{
    uint32_t *stretched = painter->stretched[line % 2];
    if (painter->stretched_lines[line % 2] == line)
        return stretched;
    painter->stretched_lines[line % 2] = line;
    const uint32_t *from = line_at(painter, line);
    const struct tap *taps = painter->taps;
    for (int x = 0, width = painter->visible.width; x < width; x++)
        stretched[x] = between(from[taps[x].near], from[taps[x].far], taps[x].weight);
    return stretched;
}

static void paint_row(struct painter *painter, int y, uint8_t *restrict to)
{
    const struct rectangle *area = &painter->placement.area;
    size_t bytes = picture_bytes(painter->visible.width, 1);
    struct tap tap = tap_at(y - area->y, area->height, painter->turned.height);
    if (size_equal(painter->turned, (struct size){ area->width, area->height })) {
        memcpy(to, line_at(painter, tap.near), bytes);
        return;
    }
    const uint8_t *near = (const uint8_t *)stretched_line(painter, tap.near);
    const uint8_t *far = (const uint8_t *)stretched_line(painter, tap.far);
    uint16_t weight = (uint16_t)tap.weight, rest = (uint16_t)(WEIGHT_ONE - weight);
    for (size_t i = 0; i < bytes; i++)
        to[i] = (uint8_t)((uint16_t)(near[i] * rest + far[i] * weight + WEIGHT_ONE / 2) >> 8);
}

static void aim(struct painter *painter, const struct shimmer_frame *frame)
{
    struct rectangle source = painter->placement.source;
    ptrdiff_t row = (ptrdiff_t)(frame->stride_bytes / sizeof(uint32_t));
    const ptrdiff_t steps[] = { row, 1, -row, -1 }; /* down, right, up and left */
    int turn = painter->rotate;
    painter->across = steps[turn];
    painter->along = steps[(turn + 1) % 4];
    ptrdiff_t x = source.x + (turn >= 2 ? source.width - 1 : 0);
    ptrdiff_t y = source.y + (turn == 1 || turn == 2 ? source.height - 1 : 0);
    painter->origin = (const uint32_t *)(const void *)frame->pixels + y * row + x +
                      painter->first * painter->along;
    painter->band_number = painter->stretched_lines[0] = painter->stretched_lines[1] = -1;
}

void painter_paint(struct painter *painter, const struct shimmer_frame *frame, void *screen,
                   size_t stride_bytes)
{
    aim(painter, frame);
    struct rectangle visible = painter->visible;
    size_t left = picture_bytes(visible.x, 1), right = picture_bytes(visible.x + visible.width, 1);
    size_t end = picture_bytes(painter->screen.width, 1);
    for (int y = 0; y < painter->screen.height; y++) {
        uint8_t *row = (uint8_t *)screen + (size_t)y * stride_bytes;
        if (y < visible.y || y >= visible.y + visible.height) {
            memset(row, 0, end);
            continue;
        }
        memset(row, 0, left);
        paint_row(painter, y, row + left);
        memset(row + right, 0, end - right);
    }
}
