/* Shows a universe that has no board, with the look of a board's view. Its cells stay with the
 * host, which paints a window onto them. What backend.h says of queues and constructors holds. */
#pragma once

#include "gpu/life/life.h"

/* The frames that are drawn, in pixels, and the shape of their cells. */
struct window_frame {
    int width, height;
    bool hexagonal;
};

/* A grid of texels, each a block of 2^level cells a side. */
struct life_window {
    int level;
    double left, top; /* whole numbers of texels, from the corner of cell 0,0 */
    int width, height;
};

/* A window's place and size are multiples of this many texels. */
enum { WINDOW_TILE_LEVEL = 4, WINDOW_TILE_SIDE = 1 << WINDOW_TILE_LEVEL };

#define WINDOW_CELL_PIXELS_MIN 0x1p-1020 /* a double can still take its reciprocal */

/* A window that holds what the camera sees, and a margin for it to move in. */
struct life_window life_window_for(const struct life_camera *camera, struct window_frame frame);

/* The most texels that such a window has. */
size_t life_window_texels(struct window_frame frame);

/* Zooms a camera out, if it is so far from 0,0 that a double could not tell its pixels apart. */
struct life_camera life_camera_within_precision(struct life_camera camera);

struct window_view;

struct window_view *window_view_create(struct queue *queue, struct window_frame frame);
void window_view_destroy(struct window_view *view);
size_t window_view_memory_bytes(struct window_frame frame);

/* Copies the brightness of each texel, which is 0 if it has no live cell. */
void window_view_load(struct queue *queue, struct window_view *view,
                      const struct life_window *window, const uint8_t *brightness);

/* As life_view_draw(). The glow may have no buffer. */
void window_view_draw(struct window_view *view, const struct life_camera *camera,
                      struct life_glow glow, double elapsed, double trail,
                      const struct colormap *colormap, const struct frame *frame);
