/* The key frames of an endless zoom, rendered ahead by a thread of their own in whatever time the
 * streams leave. A tour alternates between zooms into places and interludes of the Julia set.
 *
 * The manager creates and destroys a queue. The other functions are for the frame thread, and never
 * wait for the rendering thread, which has the lowest priority. */
#pragma once

#include "daemon/fractal/zoom/keyframe_renderer.h"

struct keyframe_queue;

size_t keyframe_queue_memory_bytes(const struct tour_config *config);

/* Returns NULL if memory runs out. The first key frame is the Julia set, so there is a picture at
 * once. Nothing is rendered until the style is set, and each texture is allocated when its size
 * is known. A zoom starts at a span of 2^start_log2, or at the whole set if that is smaller. */
struct keyframe_queue *keyframe_queue_create(struct backend *backend, struct queue *queue,
                                             const struct tour_config *config, double start_log2);

/* Joins the thread. Accepts NULL. */
void keyframe_queue_destroy(struct keyframe_queue *keyframes);

/* Makes a new queue carry on from the place that another, with the same tour, has in view. Call it
 * before setting the style. */
void keyframe_queue_continue(struct keyframe_queue *keyframes, const struct keyframe_queue *from);

/* Key frames are made as finely as can be done at `speed` doublings a second. If the style is a
 * new one, those that are ready are rendered again, and the ones in view stay until they are
 * replaced.
 */
void keyframe_queue_configure(struct keyframe_queue *keyframes, const struct fractal_style *style,
                              double speed);

/* Takes in the key frames that have been finished. Returns true if one of them replaced another.
 * No frame may be using the queue's textures meanwhile. */
bool keyframe_queue_collect(struct keyframe_queue *keyframes);

/* How many of the key frames in view are still to be replaced in new colours. */
int keyframe_queue_outdated(const struct keyframe_queue *keyframes);

/* How many key frames are ready: at least 1. */
int keyframe_queue_ready(const struct keyframe_queue *keyframes);

/* One that is ready, the oldest being 0. NULL stands for the Julia set, which is drawn live. */
const struct texture *keyframe_queue_key(const struct keyframe_queue *keyframes, int index);

/* What a key frame that is ready shows, or NULL for the Julia set. */
const struct viewpoint *keyframe_queue_viewpoint(const struct keyframe_queue *keyframes, int index);

/* Gives up the oldest key frame, which no frame may still be using. */
void keyframe_queue_drop(struct keyframe_queue *keyframes);

/* Cuts short the place or the interlude that is being rendered. */
void keyframe_queue_skip(struct keyframe_queue *keyframes);
