#include "daemon/film/film.h"

#include <math.h>

#define FADE_SECONDS 2.0
#define FADE_SHARE_MAX 0.25 /* of the film */
#define SPEED_UP_MAX 1.5    /* for a period to fit into a film that is shorter */

void film_plan_loop(struct film_plan *plan)
{
    double seconds = (double)plan->frames / plan->fps;
    double period = scene_period(plan->scene, plan->settings);
    if (period <= SPEED_UP_MAX * seconds)
        plan->periods = MAX(llround(seconds / period), 1);
    else
        plan->fade_frames = (int64_t)ceil(MIN(FADE_SECONDS, FADE_SHARE_MAX * seconds) * plan->fps);
}

size_t film_memory_bytes(const struct film_plan *plan)
{
    return (plan->fade_frames ? 3 : 1) * picture_bytes(plan->size.width, plan->size.height) +
           compositor_memory_bytes(plan->size, scene_layers_max(plan->scene)) +
           (plan->stream ? signage_memory_bytes(plan->stream) : 0);
}

int film_init(struct film *film, const struct film_plan *plan, struct scene_env env,
              struct error *err)
{
    struct size size = env.size = plan->size;
    env.is_film = true;
    env.figures = plan->stream ? signage_figures(plan->stream) : 0;
    film->plan = *plan;
    film->queue = env.queue;
    int r = compositor_init(&film->compositor, env.queue, size, scene_layers_max(plan->scene), err);
    if (r == 0 && plan->stream)
        r = signage_init(&film->signage, plan->stream, NULL, (struct sign_owner){ env.queue, NULL },
                         err);
    for (int i = 0; r == 0 && i < film_instance_count(plan); i++) {
        struct film_track *track = &film->tracks[i];
        track->texture = texture_create(env.queue, size.width, size.height);
        r = track->texture
                ? scene_instance_init(&track->instance, plan->scene, plan->settings, NULL, env, err)
                : FAIL_MEMORY(err);
    }
    if (r == 0 && plan->fade_frames &&
        !(film->faded = texture_create(env.queue, size.width, size.height)))
        r = FAIL_MEMORY(err);
    return r;
}

void film_finish(struct film *film)
{
    if (film->queue)
        queue_wait(film->queue);
    for (size_t i = 0; i < COUNT_OF(film->tracks); i++) {
        scene_instance_finish(&film->tracks[i].instance);
        texture_destroy(film->tracks[i].texture);
    }
    texture_destroy(film->faded);
    signage_finish(&film->signage);
    compositor_finish(&film->compositor);
}

/* The frames in a second of the scene's own time. */
static double scene_fps(const struct film_plan *plan)
{
    if (!plan->periods)
        return plan->fps;
    return (double)plan->frames /
           ((double)plan->periods * scene_period(plan->scene, plan->settings));
}

static struct frame frame_on(const struct film *film, struct texture *texture)
{
    return texture_frame(film->queue, texture, film->plan.size.width, film->plan.size.height);
}

/* Does a slice of the work that brings frame number `goal` of the scene into the texture. */
static int advance_track(struct film *film, struct film_track *track, int64_t goal,
                         struct error *err)
{
    if (track->next > goal)
        return WORK_DONE;
    bool is_skipped = track->next < goal;
    if (!track->has_stepped) {
        double fps = scene_fps(&film->plan);
        struct moment moment = { track->next, fps, track->next ? 1 / fps : 0,
                                 .is_skipped = is_skipped };
        scene_instance_step(&track->instance, &moment, film->queue);
        track->has_stepped = true;
    }
    int r = scene_instance_catch_up(&track->instance, film->queue, err);
    if (r != WORK_DONE)
        return r;

    struct compositor_layer layers[LAYERS_MAX];
    int count = scene_instance_layers(&track->instance, layers);
    if (is_skipped) {
        compositor_skip(layers, count, film->queue);
        queue_wait(film->queue); /* or a long run of steps would queue up ahead of other jobs */
    } else {
        struct frame frame = frame_on(film, track->texture);
        compositor_draw(&film->compositor, layers, count, &frame);
        signage_draw(&film->signage, layers, count, 0, &frame);
    }
    track->has_stepped = false;
    track->next++;
    return is_skipped ? WORK_GOES_ON : WORK_DONE;
}

int film_draw(struct film *film, int64_t frame, const struct texture **picture, struct error *err)
{
    const struct film_plan *plan = &film->plan;
    int64_t into_fade = frame - (plan->frames - plan->fade_frames);
    int r = advance_track(film, &film->tracks[0], frame + plan->fade_frames, err);
    if (r == WORK_DONE && into_fade >= 0)
        r = advance_track(film, &film->tracks[1], into_fade, err);
    *picture = into_fade >= 0 ? film->faded : film->tracks[0].texture;
    if (r != WORK_DONE || into_fade < 0)
        return r;

    double opacity = eased((double)(into_fade + 1) / (double)(plan->fade_frames + 1));
    const struct layer layers[] = { { film->tracks[0].texture, 1, 1 },
                                    { film->tracks[1].texture, 1, opacity } };
    struct frame faded = frame_on(film, film->faded);
    layers_draw(layers, COUNT_OF(layers), &faded);
    return WORK_DONE;
}
