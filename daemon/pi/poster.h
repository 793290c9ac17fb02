/* The picture of pi: a circle on its lattice, and the figures beside it. */
#pragma once

#include "daemon/pi/figures.h"
#include "daemon/render/figure_colours.h"

struct pi_poster;

/* Leaves room for the figures of any radius up to `last_radius`. If no text can be set, the circle
 * has the frame to itself. Returns NULL if memory runs out. */
struct pi_poster *pi_poster_create(struct queue *queue, struct size size,
                                   const struct figure_colours *colours, int64_t last_radius);
void pi_poster_destroy(struct pi_poster *poster);

struct circle_view {
    double radius;    /* in lattice steps; it need not be whole */
    double stillness; /* 1 while the lattice moves slowly enough to show its dots, down to 0 */
    double ruling;    /* likewise, for the lines on the disc */
    double opacity;
};

/* The figures are those of `counted`, and so are the dots that are lit. Each dot is one point of
 * the lattice; when there are too many to show, the circle is a filled disc. */
void pi_poster_draw(const struct pi_poster *poster, struct circle_view view,
                    struct circle_count counted, const struct frame *frame);
