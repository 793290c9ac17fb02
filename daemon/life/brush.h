/* Turns the movements of fingers into strokes on a Life board. Strokes wait here while the board
 * must not change. */
#pragma once

#include "daemon/life/board_camera.h"

enum { BRUSH_STROKES_MAX = 256 };

/* Starts as zeros. */
struct brush {
    struct life_stroke strokes[BRUSH_STROKES_MAX]; /* not yet drawn, oldest first */
    int count;
    uint64_t landings; /* each one changes the random cells */
};

/* Whether a finger may draw in an unbounded universe. A stroke would otherwise have too many cells,
 * or places that are too far off. */
bool brush_reaches(const struct life_camera *camera);

/* Adds the stroke that a finger has made since the last frame. Returns about what share of the
 * frame it brings to life, which is 0 if the finger has stayed on its cell. */
double brush_add(struct brush *brush, const struct finger *finger, const struct life_camera *camera,
                 const struct board_camera_limits *limits);

/* Draws the strokes that are waiting. A long backlog takes a few calls. */
void brush_draw(struct queue *queue, struct brush *brush, struct life *life,
                struct life_view *view);
