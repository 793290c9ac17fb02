#include "daemon/fractal/zoom/live_julia.h"

#include <math.h>

#include "common/clock.h"
#include "gpu/kernels/julia.h"

#define SCALE_MIN 0.2
#define FRAME_SHARE 0.3 /* of a frame's time, that drawing the set should take */

/* The cardioid's edge has a reach of 1. Further in the set is a plain blob, and further out dust.
 */
#define REACH 1.025
#define REACH_MIN 0.98
#define REACH_MAX 1.15

/* For a drag across the whole frame. */
#define DRAG_ANGLE 0.6
#define DRAG_REACH 0.2

#define DOUBLINGS_MIN (-0.5)
#define DOUBLINGS_MAX 3.0

void julia_offset_move(struct julia_offset *offset, struct motion motion)
{
    offset->angle = remainder(offset->angle - DRAG_ANGLE * motion.right, 2 * M_PI);
    offset->reach =
        CLAMP(offset->reach - DRAG_REACH * motion.down, REACH_MIN - REACH, REACH_MAX - REACH);
    offset->doublings = CLAMP(offset->doublings + motion.doublings, DOUBLINGS_MIN, DOUBLINGS_MAX);
}

void julia_offset_reduce(struct julia_offset *offset, double share)
{
    offset->angle *= 1 - share;
    offset->reach *= 1 - share;
    offset->doublings *= 1 - share;
}

struct point julia_constant(double step, struct julia_offset offset)
{
    double angle =
        M_PI * (0.56 + 0.37 * cos(2 * M_PI * (step / JULIA_LAP_STEPS + 0.1))) + offset.angle;
    double reach = REACH + offset.reach;
    return (struct point){ reach * cos(angle) / 2 - reach * reach * cos(2 * angle) / 4,
                           reach * sin(angle) / 2 - reach * reach * sin(2 * angle) / 4 };
}

bool live_julia_init(struct live_julia *julia, struct queue *queue, struct size size)
{
    *julia = (struct live_julia){ texture_create(queue, size.width, size.height), size, 0.5 };
    return julia->texture != NULL;
}

void live_julia_finish(struct live_julia *julia)
{
    texture_destroy(julia->texture);
}

/* An upright frame shows the set on its side, with the two axes exchanged. */
void live_julia_describe(const struct live_julia *julia, double step, struct julia_offset offset,
                         struct zoom_frame *shown)
{
    bool upright = julia->size.height > julia->size.width;
    double span = upright ? JULIA_SPAN * julia->size.height / julia->size.width : JULIA_SPAN;
    shown->julia_constant = julia_constant(step, offset);
    shown->viewpoint.view = (struct view){
        .span_log2 = log2(span) - offset.doublings,
        .orientation = { .rotate = upright ? -90 : 0, .flip = upright },
    };
    shown->viewpoint.iterations = JULIA_ITERATIONS;
    shown->sharpness = julia->scale;
}

void live_julia_draw(struct live_julia *julia, struct queue *queue, const struct fractal_look *look,
                     const struct colormap *colormap, double step, struct julia_offset offset,
                     double fps)
{
    struct frame frame =
        texture_frame(queue, julia->texture, (int)ceil(julia->size.width * julia->scale),
                      (int)ceil(julia->size.height * julia->scale));
    int64_t start_ns = monotonic_ns();
    julia_draw(julia_constant(step, offset), JULIA_SPAN * exp2(-offset.doublings), look, colormap,
               &frame);
    queue_wait(queue);
    double load = seconds_since(start_ns) * fps / FRAME_SHARE;
    if (load > 1 || load < 0.6)
        julia->scale = CLAMP(julia->scale * (load > 1 ? 0.94 : 1.02), SCALE_MIN, 1);
}
