/* The poster on the CPU, a row at a time. Most of a row is plain background. */
#include "gpu/kernels/poster.h"
#include "gpu/cpu/isa/isa.h"

static void paint_circle(const struct poster_pass *restrict pass, int y, uint32_t *restrict row,
                         int width)
{
    const struct poster *poster = &pass->poster;
    for (int x = 0; x < width; x++)
        row[x] = poster->background;
    float down = (float)y + 0.5F - poster->y;
    float half = sqrtf(MAX(poster->reach * poster->reach - down * down, 0.0F));
    int left = MAX((int)(poster->x - half), 0), right = MIN((int)(poster->x + half) + 1, width);
#pragma omp simd
    for (int x = left; x < right; x++)
        row[x] = poster_circle(pass, x, y);
}

static void paint_text(const struct poster_pass *pass, const struct sprite_line *line, int y,
                       uint32_t *restrict row, int width)
{
    for (int i = line->first; i < line->first + line->count; i++) {
        const struct sprite *sprite = &pass->poster.sprites[i];
        int right = MIN(sprite->left + sprite->width, width);
        for (int x = MAX(sprite->left, 0); x < right; x++)
            row[x] = paint_sprite(pass, sprite, x, y - line->top, row[x]);
    }
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct poster_pass pass = *(const struct poster_pass *)call->pass;
    for (int y = top; y < top + rows; y++) {
        paint_circle(&pass, y, frame_row(call, y), call->width);
        for (int i = 0; i < pass.poster.line_count; i++)
            if (line_crosses(&pass.poster.lines[i], y))
                paint_text(&pass, &pass.poster.lines[i], y, frame_row(call, y), call->width);
    }
}

void TUNED_KERNEL(poster)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}
