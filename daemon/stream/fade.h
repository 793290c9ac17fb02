/* The fade that follows a change of a stream's colours. The last frame in the old colours is kept,
 * and dissolves into the running scene, so a scene need not know of it. It goes by the clock. */
#pragma once

#include "daemon/base/work_queue.h"
#include "daemon/stream/renderer.h"

struct fade {
    struct texture *from; /* the last frame before the change */
    struct texture *to;   /* where the scene draws meanwhile */
    struct reservation memory;
    struct task destroy; /* for the frame thread to post to the manager when it is done with it */
    int64_t start_ns;
    int outdated_pictures; /* of the scene, at the latest frame */
};

/* Whether a stream has enough frames a second for a fade. A slower one cuts instead. */
bool fade_suits_rate(const struct stream_config *config);

/* Whether a fade can go on from one renderer to the next. It cannot with another scene or size, at
 * few frames a second, or in the palette "gray", whose levels programs read as numbers. */
bool fade_survives(const struct renderer *old, const struct renderer *next);

/* On the manager's thread. Returns NULL unless the stream is running, its colours change, and a
 * fade would survive the change. It also does if memory is short, so that the change is a cut. */
struct fade *fade_create(struct queue *queue, const struct renderer *old,
                         const struct renderer *next, struct account account);

/* The rest is for the frame thread. */

/* Starts from the newest frame in the renderer's ring. */
void fade_start(struct fade *fade, struct queue *queue, const struct renderer *renderer);
bool fade_is_over(const struct fade *fade);

/* Draws `drawn`, the scene's latest picture, over the kept frame. If the scene has only now put the
 * new colours into part of that picture, the fade starts again first. */
void fade_draw(struct fade *fade, const struct renderer *renderer, const struct texture *drawn,
               const struct frame *frame);
