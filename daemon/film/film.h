/* Runs a scene with no clock, and draws any run of a film's frames, a slice at a time.
 *
 * A loop fits a whole number of the scene's periods, if a modest change of speed allows that.
 * Otherwise the film starts a little way into the scene, and its end fades into a second instance,
 * which plays the part that was left out. */
#pragma once

#include "daemon/scenes/scene_instance.h"
#include "daemon/signage/signage.h"

struct film_plan {
    const struct scene *scene;
    const void *settings;
    struct size size;
    double fps;
    int64_t frames;
    const struct stream_config *stream; /* whose signage goes over the scene; or NULL */

    /* These are set by film_plan_loop(). */
    int64_t periods;     /* of the scene's own, that the film lasts; or 0 */
    int64_t fade_frames; /* or 0 */
};

/* Chooses how the film's end joins its start. */
void film_plan_loop(struct film_plan *plan);

/* Apart from the memory of the scene's instances. */
size_t film_memory_bytes(const struct film_plan *plan);

static inline int film_instance_count(const struct film_plan *plan)
{
    return plan->fade_frames ? 2 : 1;
}

/* An instance of the scene, and how far it has come. */
struct film_track {
    struct scene_instance instance;
    struct texture *texture;
    int64_t next;     /* the number of its next frame; the texture may hold the one before */
    bool has_stepped; /* to that frame, but may have yet to catch up */
};

/* Starts as zeros. */
struct film {
    struct film_plan plan;
    struct queue *queue;
    struct compositor compositor;
    struct signage signage;
    struct film_track tracks[2];
    struct texture *faded;
};

/* The film must be finished whether or not this succeeds. */
int film_init(struct film *film, const struct film_plan *plan, struct scene_env env,
              struct error *err);
void film_finish(struct film *film);

/* Does a slice of the work towards a frame, and returns as a scene's catch_up() does. At WORK_DONE
 * it sets `picture`. Frames must be asked for in rising order. */
int film_draw(struct film *film, int64_t frame, const struct texture **picture, struct error *err);

/* How many frames the first instance has passed, of the film's own. */
static inline int64_t film_position(const struct film *film)
{
    return MAX(film->tracks[0].next - film->plan.fade_frames, 0);
}
