/* Draws strokes on a Life board, round the seams of a torus. */
#include "gpu/life/stroke.h"

#include <stdlib.h>

#include "gpu/life/board.h"

static struct rectangle overlap(struct rectangle a, struct rectangle b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    return (struct rectangle){ x, y, MIN(a.x + a.width, b.x + b.width) - x,
                               MIN(a.y + a.height, b.y + b.height) - y };
}

/* Draws the part of a stroke that falls on the copy of the board whose corner is at `left`, `top`.
 */
static void draw_part(struct queue *queue, const struct life *life, struct stroke_pass pass,
                      int left, int top)
{
    struct rectangle *region = &pass.soup.region;
    *region =
        overlap(*region, (struct rectangle){ left, top, life->grid.width, life->grid.height });
    if (region->width <= 0)
        return;
    region->x -= left;
    region->y -= top;
    pass.x -= left;
    pass.y -= top;
    KERNEL_RUN(stroke, queue, &pass, region->height, 1);

    /* Starting a sliced generation again would halt a large board for as long as a finger moves.
     * The rows that are already done get the stroke as it is, and so it starts later there. */
    pass.soup.board = life->next;
    KERNEL_RUN(stroke, queue, &pass, MIN(region->height, life->pending_rows - region->y), 1);
}

struct stroke_pass life_stroke_pass(const struct life_stroke *stroke)
{
    bool downwards = stroke->from_y <= stroke->y;
    int dx = stroke->x - stroke->from_x, dy = stroke->y - stroke->from_y;
    double row_pitch = stroke->hexagonal ? HEXAGON_ROW_PITCH : 1;
    int margin = (int)(stroke->radius / row_pitch);
    struct rectangle box = { MIN(stroke->from_x, stroke->x) - margin,
                             MIN(stroke->from_y, stroke->y) - margin, abs(dx) + 2 * margin + 1,
                             abs(dy) + 2 * margin + 1 };
    box = overlap(box, stroke->bounds);
    return (struct stroke_pass){
        .soup = { .region = box,
                  .key = soup_mix(stroke->seed),
                  .density = (uint32_t)lround(stroke->density * (1 << SOUP_DENSITY_BITS)) },
        .x = downwards ? stroke->from_x : stroke->x,
        .y = downwards ? stroke->from_y : stroke->y,
        .dx = downwards ? dx : -dx,
        .dy = abs(dy),
        .radius = MAX((float)stroke->radius, STROKE_CORE_RADIUS),
        .row_pitch = (float)row_pitch,
        .lean = stroke->hexagonal ? 0.5F : 0,
    };
}

void life_draw_stroke(struct queue *queue, struct life *life, struct life_view *view,
                      const struct life_stroke *stroke)
{
    life->unedited_steps = 0;
    struct stroke_pass pass = life_stroke_pass(stroke);
    struct rectangle box = pass.soup.region;
    pass.soup.board = life->now;
    pass.soup.words = life->grid.words;
    if (view && life_view_layout(view)->span == SPAN_ONE)
        pass.view = *life_view_layout(view);
    if (!life->grid.torus) {
        draw_part(queue, life, pass, 0, 0);
        return;
    }
    int width = life->grid.width, height = life->grid.height;
    for (int top = box.y - wrap(box.y, height); top < box.y + box.height; top += height)
        for (int left = box.x - wrap(box.x, width); left < box.x + box.width; left += width)
            draw_part(queue, life, pass, left, top);
}
