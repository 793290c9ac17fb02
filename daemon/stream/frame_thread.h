/* The thread that publishes one stream's frames on time. It draws with objects that the stream
 * manager has built, and hands them back to be destroyed: it never parses, allocates, frees or
 * waits for another of the daemon's threads. */
#pragma once

#include "daemon/input/touch_queue.h"
#include "daemon/stream/fade.h"
#include "daemon/stream/overlay.h"
#include "daemon/stream/zoom_log.h"

struct frame_thread;

/* The thread draws nothing until it is given a renderer. Overlays and fades that have ended are
 * posted to `manager`. */
int frame_thread_create(struct backend *backend, const char *name, struct work_queue *manager,
                        struct frame_thread **out, struct error *err);

/* Joins the thread, after which it can only be destroyed. */
void frame_thread_stop(struct frame_thread *thread);

/* The caller still owns the renderer. */
void frame_thread_destroy(struct frame_thread *thread);

/* The manager calls these. Each takes effect between two frames, and blocks until it has. */

/* Lets the renderer's scene adopt the running one, and publishes its first frame. The thread has
 * then finished with the previous renderer. An overlay ends if `ends_overlay`, or if the scene or
 * the size changes. Takes ownership of `fade`, which may be NULL. */
void frame_thread_commit(struct frame_thread *thread, struct renderer *renderer, bool ends_overlay,
                         struct fade *fade);

/* Pausing completes a fade. */
void frame_thread_pause(struct frame_thread *thread, bool paused);
void frame_thread_input(struct frame_thread *thread, const struct input *input);

/* Opens or closes the stream at once. A commit of other opening hours ends the override. */
void frame_thread_set_override(struct frame_thread *thread, struct hours_override override);

/* While `saving`, frames go on but the scene leaves its stored state alone. */
void frame_thread_set_saving(struct frame_thread *thread, bool saving);

/* Takes ownership of the overlay. Once that is fully in view, or has ended, `visible` is posted to
 * `queue`. */
void frame_thread_show(struct frame_thread *thread, struct overlay *overlay,
                       struct work_queue *queue, struct task *visible);

/* Publishes a frame by way of `texture`, which keeps a copy, and gives that frame's slot and zoom.
 * During a fade, the copy has the new colours alone, and a fade of the signage is cut short.
 * Returns false if the stream is outside its opening hours. */
bool frame_thread_capture(struct frame_thread *thread, struct texture *texture,
                          struct shimmer_slot *slot, struct zoom_entry *zoom);

/* Any thread may call these. */

/* The event loop fills this queue. After a landing it wakes the thread, whose scene may be at rest.
 */
struct touch_queue *frame_thread_touches(struct frame_thread *thread);
void frame_thread_wake(struct frame_thread *thread);

/* Whether the latest frame had `touches.playing` set. */
bool frame_thread_has_visitor(const struct frame_thread *thread);

/* All zeros once it has ended. */
struct hours_override frame_thread_override(const struct frame_thread *thread);

/* Whether the latest frame may still have some of the colours from before a change. */
bool frame_thread_is_fading(const struct frame_thread *thread);

const struct zoom_log *frame_thread_zoom_log(const struct frame_thread *thread);

/* The median time taken by the latest frames. */
double frame_thread_frame_ms(const struct frame_thread *thread);
const struct queue *frame_thread_queue(const struct frame_thread *thread);
