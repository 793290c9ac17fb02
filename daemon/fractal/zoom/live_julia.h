/* The Julia set of a tour's interludes, drawn afresh for each frame. Its constant c runs along the
 * edge of the Mandelbrot set's main cardioid, where the sets are most intricate. A visitor may move
 * c along that edge and a little way across it, and may zoom about the middle. */
#pragma once

#include "daemon/fractal/zoom/inertia.h"
#include "daemon/fractal/zoom/zoom_frame.h"

#define JULIA_SPAN 2.3        /* of the frame's shorter side */
#define JULIA_LAP_STEPS 150.0 /* after which c is back where it was */

/* How far a visitor has taken the set from where the tour has it. All zeros if not at all. */
struct julia_offset {
    double angle, reach; /* c is m/2 - m^2/4, and these add to the argument and modulus of m */
    double doublings;
};

struct live_julia {
    struct texture *texture;
    struct size size; /* of the stream's frames */
    double scale;     /* of its resolution, beside the frame's */
};

void julia_offset_move(struct julia_offset *offset, struct motion motion);

/* Takes away `share` of the offset, from 0 to 1. */
void julia_offset_reduce(struct julia_offset *offset, double share);

/* `step` counts the tour's doublings. */
struct point julia_constant(double step, struct julia_offset offset);

/* Returns false if memory runs out. Finish it in either case. */
bool live_julia_init(struct live_julia *julia, struct queue *queue, struct size size);
void live_julia_finish(struct live_julia *julia);

/* Fills in the constant, the viewpoint and the sharpness of the set that would be drawn. */
void live_julia_describe(const struct live_julia *julia, double step, struct julia_offset offset,
                         struct zoom_frame *shown);

/* Draws the set into its texture, at whatever resolution there is time for. */
void live_julia_draw(struct live_julia *julia, struct queue *queue, const struct fractal_look *look,
                     const struct colormap *colormap, double step, struct julia_offset offset,
                     double fps);
