/* The labels and the numbers beside the circle of pi. Every label and digit is rendered once, at
 * its final size, and a frame only lists where they go. */
#pragma once

#include "daemon/render/text.h"
#include "gpu/backend.h"

struct circle_count {
    int64_t radius;
    uint128_t count; /* of the lattice points within it */
};

enum { FIGURE_TEXT_SIZE = 56 };

/* Writes the value at the end of `text`, with commas between thousands, and returns its start. */
const char *format_with_commas(uint128_t value, char text[FIGURE_TEXT_SIZE]);

/* Writes the digits of pi that the count proves. A small circle proves none. */
void format_proven_pi(struct circle_count circle, char text[FIGURE_TEXT_SIZE]);

struct box {
    double x, y, width, height;
};

struct pi_figures;

/* Fits the figures of any radius up to `last_radius` into a box, in pixels. Returns NULL if memory
 * runs out. */
struct pi_figures *pi_figures_create(struct queue *queue, struct typesetter *typesetter,
                                     struct box box, int64_t last_radius);
void pi_figures_destroy(struct pi_figures *figures);

const struct buffer *pi_figures_atlas(const struct pi_figures *figures);

/* Fills in the poster's lines and sprites. The counts and the proven digits take the poster's ink,
 * and the labels and the other digits take `soft`. */
void pi_figures_write(const struct pi_figures *figures, struct circle_count circle, uint32_t soft,
                      struct poster *poster);
