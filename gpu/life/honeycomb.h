/* Where the cells of a hexagonal board fall in a frame, for views, cameras and fingers. Each row
 * lies half a cell to the left of the one above, so the board is a parallelogram. */
#pragma once

#include "gpu/life/life.h"

/* A place on the board, in cells. The middle of cell (0, 0) is at (0.5, 0.5). */
struct board_point {
    double x, y;
};

/* The place that a camera sees so many pixels to the right of the frame's middle and below it. */
struct board_point honeycomb_point_at(const struct life_camera *camera, double right, double down);

/* The cell whose hexagon holds a place. */
void honeycomb_cell_at(struct board_point point, int *x, int *y);

/* How many cells' widths the picture of a board takes each way. A torus is shown as a rectangle,
 * with what leans out of one side coming in at the other. */
struct board_point honeycomb_extent(struct size board, bool torus);

/* The smallest board that covers a frame. */
struct size honeycomb_filling(struct size frame, double cell_pixels, bool torus);

/* Moves a camera as little as it takes to look at a board with dead edges. */
struct life_camera honeycomb_limit_camera(struct life_camera camera, struct size frame,
                                          struct size board);

/* As life_framing_camera(). */
struct life_camera honeycomb_framing_camera(const struct life_framing *framing, struct size board);
