/* Rings that spread from one or more sources, in time with the wall clock. */
#include <math.h>
#include <string.h>

#include "daemon/scenes/scene.h"
#include "daemon/water/colours.h"
#include "daemon/water/touch_waves.h"

#define TICKS_A_SECOND 60
#define LINES_AT_SCALE_1 432.0 /* so that a frame of any size is about seven rings high */
#define CONTRAST 24.0          /* how much a colour palette lifts the faint outer rings */
#define USUAL_HEIGHT 0.8       /* of one source's rings, if they keep their height */

struct ripple_settings {
    struct palette palette;
    uint32_t background;
    double scale, speed, light;
    struct sources sources;
};

struct ripple_state {
    struct colormap *colormap;
    struct ripple ripple;
    struct lighting lighting;
    struct touch_waves waves;
    struct size size;      /* at which it is drawn */
    struct texture *small; /* where it is drawn, if that is smaller than the frame; or NULL */
    double speed;
    double offset; /* ticks by which pauses and changes of speed have left the wall clock */
    bool started, speed_changed;
};

static const struct param params[] = {
    { PARAM(struct ripple_settings, palette, palette), "ocean", "the colours" },
    { PARAM(struct ripple_settings, background, colour), NULL, "the colour between the rings",
      .default_help = "from the palette" },
    PALETTE_PLACEMENT_PARAMS(struct ripple_settings),
    LIGHT_PARAM(struct ripple_settings),
    { PARAM(struct ripple_settings, scale, real), NULL, "how far apart the rings are", 0.05, 1000,
      .default_help = "the shorter side / 432" },
    { PARAM(struct ripple_settings, speed, real), "1",
      "how fast the rings spread, in units of 60 ticks a second", -100, 100 },
    { PARAM(struct ripple_settings, sources, sources), "[[0.5, 0.5]]",
      "where the rings start, as fractions of the frame", -1, 2 },
    { 0 },
};

static int ripple_validate(void *values, const json_t *given, struct size size,
                           UNUSED struct error *err)
{
    struct ripple_settings *settings = values;
    if (!params_has(given, "scale"))
        settings->scale = MAX(MIN(size.width, size.height) / LINES_AT_SCALE_1, 0.05);
    if (!params_has(given, "light"))
        settings->light = default_light(&settings->palette);
    return 0;
}

/* The light is too much for a small CPU at 1080p and 60 fps. Wide rings are smooth, so they lose
 * little by being drawn at half the size and enlarged. */
static bool is_drawn_small(const struct ripple_settings *settings, const struct scene_env *env)
{
    return !env->is_film && strcmp(backend_name(env->backend), "cpu") == 0 && settings->light > 0 &&
           settings->scale >= 2 && MIN(env->size.width, env->size.height) >= 720;
}

static size_t ripple_memory_bytes(UNUSED const void *settings, struct size size)
{
    return picture_bytes(size.width / 2, size.height / 2);
}

static int ripple_create(void *context, const void *values, const struct scene_env *env,
                         struct error *err)
{
    struct ripple_state *state = context;
    const struct ripple_settings *settings = values;
    state->size = env->size;
    if (is_drawn_small(settings, env)) {
        state->size = (struct size){ env->size.width / 2, env->size.height / 2 };
        state->small = texture_create(env->queue, state->size.width, state->size.height);
        if (!state->small)
            return FAIL_MEMORY(err);
    }
    state->colormap = colormap_create(env->queue);
    if (!state->colormap ||
        (env->touch && !touch_waves_init(&state->waves, env->queue, state->size)))
        return FAIL_MEMORY(err);
    struct height_colours colours = { &settings->palette, settings->background, CONTRAST,
                                      USUAL_HEIGHT / sqrt(MAX(settings->sources.count, 1)),
                                      .is_fast = false };
    state->ripple.keeps_colours = water_is_clear(&settings->palette, settings->background);
    if (settings->light > 0)
        height_colours_load(env->queue, &colours, state->colormap);
    else
        height_colours_load_fine(env->queue, &colours, state->colormap);

    state->lighting = lighting_for(&settings->palette, settings->light, state->size);
    state->ripple.lighting = &state->lighting;
    state->ripple.scale = settings->scale * state->size.height / env->size.height;
    state->ripple.source_count = settings->sources.count;
    memcpy(state->ripple.sources, settings->sources.places, sizeof state->ripple.sources);
    state->speed = settings->speed;
    return 0;
}

static void ripple_destroy(void *context)
{
    struct ripple_state *state = context;
    colormap_destroy(state->colormap);
    texture_destroy(state->small);
    touch_waves_finish(&state->waves);
}

static void ripple_adopt(void *context, void *previous_context)
{
    struct ripple_state *state = context, *previous = previous_context;
    touch_waves_adopt(&state->waves, &previous->waves);
    state->ripple.step = previous->ripple.step;
    state->offset = previous->offset;
    state->started = previous->started;
    state->speed_changed = previous->speed_changed || previous->speed != state->speed;
}

/* After a pause or a change of speed, the wave carries on from where it was. */
static void ripple_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct ripple_state *state = context;
    double rate = TICKS_A_SECOND * state->speed;
    double by_clock = rate / moment->fps * (double)moment->tick;
    if (state->started && (moment->resumed || state->speed_changed))
        state->offset = state->ripple.step + rate * moment->elapsed - by_clock;
    state->started = true;
    state->speed_changed = false;
    state->ripple.step = by_clock + state->offset;
    touch_waves_step(&state->waves, queue, moment->elapsed, &moment->touches);
}

static double ripple_frame(void *context, const struct frame *frame)
{
    struct ripple_state *state = context;
    state->ripple.touched = touch_waves_surface(&state->waves, frame->queue);
    struct frame drawn = state->small ? texture_frame(frame->queue, state->small, state->size.width,
                                                      state->size.height)
                                      : *frame;
    ripple_draw(&state->ripple, state->colormap, &drawn);
    if (state->small)
        layers_draw(&(struct layer){ state->small, 1, 1 }, 1, frame);
    return state->ripple.step;
}

static double ripple_period(const void *values)
{
    const struct ripple_settings *settings = values;
    return 2 * M_PI * RIPPLE_STEPS_A_RADIAN / (TICKS_A_SECOND * fabs(settings->speed));
}

const struct scene ripple_scene = {
    .name = "ripple",
    .settings_bytes = sizeof(struct ripple_settings),
    .state_bytes = sizeof(struct ripple_state),
    .params = params,
    .validate = ripple_validate,
    .memory_bytes = ripple_memory_bytes,
    .touch_memory_bytes = touch_waves_memory_bytes,
    .create = ripple_create,
    .destroy = ripple_destroy,
    .adopt = ripple_adopt,
    .step = ripple_step,
    .draw = ripple_frame,
    .period = ripple_period,
};
