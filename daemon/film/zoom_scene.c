#include "daemon/film/zoom_scene.h"

#include "daemon/film/zoom_renderer.h"

#define EASE_SECONDS 1.5   /* in which the zoom comes up to speed, and in which it comes to rest */
#define EASE_SHARE_MAX 0.1 /* of the film */

struct zoom_state {
    const struct zoom_settings *settings;
    struct colormap *colormap;
    struct zoom_renderer renderer;
    struct texture *frame;
    double left;
    bool is_skipped;
};

static int zoom_create(void *context, const void *values, const struct scene_env *env,
                       struct error *err)
{
    struct zoom_state *state = context;
    state->settings = values;
    state->colormap = colormap_create(env->queue);
    state->frame = texture_create(env->queue, env->size.width, env->size.height);
    if (!state->colormap || !state->frame ||
        !zoom_renderer_init(&state->renderer, env, state->colormap))
        return FAIL_MEMORY(err);
    palette_load(env->queue, &state->settings->path.request.palette, state->colormap);
    zoom_renderer_set_path(&state->renderer, &state->settings->path);
    return 0;
}

static void zoom_destroy(void *context)
{
    struct zoom_state *state = context;
    zoom_renderer_finish(&state->renderer);
    texture_destroy(state->frame);
    colormap_destroy(state->colormap);
}

/* The share of the way that is covered in the first half of the time. Speed rises evenly until
 * `ease`. */
static double covered(double time, double ease)
{
    return (time < ease ? time * time / (2 * ease) : time - ease / 2) / (1 - ease);
}

static void zoom_step(void *context, const struct moment *moment, UNUSED struct queue *queue)
{
    struct zoom_state *state = context;
    double last = (double)state->settings->frames - 1;
    double time = last > 0 ? (double)moment->tick / last : 1;
    double ease = MIN(EASE_SECONDS * moment->fps / MAX(last, 1), EASE_SHARE_MAX);
    double share_left = time < 0.5 ? 1 - covered(time, ease) : covered(1 - time, ease);
    state->left = share_left * state->settings->path.doublings;
    state->is_skipped = moment->is_skipped;
}

static int zoom_catch_up(void *context, UNUSED struct queue *queue, struct error *err)
{
    struct zoom_state *state = context;
    return state->is_skipped ? WORK_DONE
                             : zoom_renderer_draw(&state->renderer, state->left, state->frame, err);
}

static double zoom_draw(void *context, const struct frame *frame)
{
    const struct zoom_state *state = context;
    layers_draw(&(struct layer){ state->frame, 1, 1 }, 1, frame);
    return state->settings->path.doublings - state->left;
}

static size_t zoom_film_bytes(UNUSED const void *settings, const struct backend *backend,
                              struct size size)
{
    return zoom_renderer_memory_bytes(backend, size) + picture_bytes(size.width, size.height);
}

const struct scene zoom_scene = {
    .name = "zoom",
    .state_bytes = sizeof(struct zoom_state),
    .film_memory_bytes = zoom_film_bytes,
    .create = zoom_create,
    .destroy = zoom_destroy,
    .step = zoom_step,
    .catch_up = zoom_catch_up,
    .draw = zoom_draw,
};
