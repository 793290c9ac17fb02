/* Lets a visitor take over a tour. The first touch holds the tour still, and from then on gestures
 * move the view of a zoom, or the constant of a Julia set. When the visitor has gone, the picture
 * glides back to where the tour was held, and dissolves into it.
 *
 * The manager creates and destroys a navigator. The other functions are for the frame thread. */
#pragma once

#include "daemon/fractal/zoom/live_julia.h"
#include "daemon/fractal/zoom/tour_picture.h"
#include "daemon/fractal/zoom/zoom_frame.h"
#include "daemon/scenes/scene.h"

enum held { HELD_NOTHING, HELD_ZOOM, HELD_JULIA };

struct navigator;

size_t navigator_memory_bytes(const struct tour_config *config);

/* Returns NULL if memory runs out. */
struct navigator *navigator_create(struct backend *backend, struct queue *queue,
                                   const struct tour_config *config);

/* Joins a thread. Accepts NULL. */
void navigator_destroy(struct navigator *navigator);

/* Call this before the first step, and after any change. The visitor's view stays. */
void navigator_configure(struct navigator *navigator, const struct fractal_style *style,
                         struct size frame);

void navigator_step(struct navigator *navigator, const struct moment *moment,
                    const struct tour_picture *tour);

/* Starts the way back at once. Fingers that are down do nothing more. */
void navigator_dismiss(struct navigator *navigator);

/* For a paused stream. Returns true if the picture has changed. */
bool navigator_refresh(struct navigator *navigator);

enum held navigator_held(const struct navigator *navigator);
struct julia_offset navigator_julia_offset(const struct navigator *navigator);

/* Fills in the viewpoint and the sharpness. Returns false unless most of the picture is a visitor's
 * view of a zoom. */
bool navigator_describe(const struct navigator *navigator, struct zoom_frame *shown);

/* Whether the tour's key frames must stay as they are, because they are being reprojected. */
bool navigator_is_borrowing(const struct navigator *navigator);

/* Whether any of the tour's own picture can be seen. */
bool navigator_shows_tour(const struct navigator *navigator);

/* Draws the frame, unless it is just the tour's picture. Returns true if it has. */
bool navigator_draw(struct navigator *navigator, const struct tour_picture *tour,
                    const struct frame *frame);
