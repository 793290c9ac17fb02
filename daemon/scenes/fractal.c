/* An endless zoom, made by scaling between key frames, with a morphing Julia set between places.
 * A frame costs the same at any depth; if keys come slowly, the zoom slows to match. Its step
 * counts doublings. On a stream that takes touches, a navigator lets visitors take over. */
#include <math.h>

#include "common/schema/fractal.h"
#include "daemon/film/tour_film.h"
#include "daemon/fractal/zoom/keyframe_queue.h"
#include "daemon/fractal/zoom/navigator.h"
#include "daemon/scenes/scene.h"

#define RESERVE_KEYS 1.2 /* with fewer key frames in hand, the zoom slows down */
#define PACE_SECONDS 0.7 /* the time constant with which it speeds up and slows down */
#define SETTLE_SECONDS \
    0.6 /* that a whole fade takes, if a visitor holds the Julia set during one */

struct fractal_settings {
    struct tour_config tour;
    struct fractal_style style;
    double speed;
    struct length start_span;
    bool touch; /* the stream's key */
};

struct fractal_state {
    const struct fractal_settings *settings;
    struct keyframe_queue *keyframes; /* NULL until adopt(), if the previous one will serve */
    struct navigator *navigator;      /* likewise; and NULL if the stream takes no touches */
    struct explorer_queue *explorer;  /* likewise; and NULL if the tour does not explore */
    bool continues_tour;              /* of the previous state */
    struct colormap *colormap;
    struct fractal_look look;
    struct live_julia julia;
    double fps;

    double step;
    double progress;         /* from the oldest key frame to the next, from 0 to 1 */
    double pace;             /* as a share of the speed */
    double speed;            /* that the latest frame moved at */
    struct zoom_frame shown; /* by that frame */
};

static const struct param params[] = {
    { PARAM_AS("mode", struct fractal_settings, tour.mode, choice), "tour",
      "zooms and Julia sets in turn, only one of the two, or only places that it finds itself",
      CHOICES("tour", "zoom", "julia", "explore") },
    { PARAM_AS("kind", struct fractal_settings, tour.kind, choice), "mandelbrot",
      "the formula of the places that it finds; any but julia", CHOICES(FRACTAL_KINDS) },
    { PARAM_AS("seed", struct fractal_settings, tour.seed, whole), NULL, "which places it finds", 1,
      1e15, .default_help = "a new one at each start" },
    { PARAM_AS("locations", struct fractal_settings, tour.locations, locations),
      .help = "location files of the places to zoom into", .default_help = "ten built-in places" },
    { PARAM_AS("palette", struct fractal_settings, style.palette, palette), "gold", "the colours" },
    FRACTAL_STYLE_FIELDS(struct fractal_settings, style.),
    { PARAM(struct fractal_settings, speed, real), "0.5", "doublings a second", 0, 20 },
    { PARAM(struct fractal_settings, start_span, length), NULL,
      "the height of the view at which each zoom starts", 0, 1e6, .default_help = "the whole set" },
    { 0 },
};

static int fractal_validate(void *values, const json_t *given, struct size size, struct error *err)
{
    static const struct param stream_keys[] = {
        { PARAM(struct fractal_settings, touch, switch), "false" },
        { 0 },
    };
    struct tour_config *tour = &((struct fractal_settings *)values)->tour;
    tour->size = size;
    if (formula_at(tour->kind)->julia)
        return REFUSE(err, "kind", "julia has no minibrots to find; mode = \"julia\" shows it");
    return params_read(stream_keys, given, values, err);
}

static size_t fractal_memory_bytes(const void *values, struct size size)
{
    const struct fractal_settings *settings = values;
    return keyframe_queue_memory_bytes(&settings->tour) + picture_bytes(size.width, size.height) +
           (tour_explores(&settings->tour) ? explorer_memory_bytes() : 0) +
           (settings->touch ? navigator_memory_bytes(&settings->tour) : 0);
}

static double start_log2(const struct fractal_settings *settings)
{
    return settings->start_span.mantissa > 0 ? length_log2(settings->start_span) : INFINITY;
}

static bool is_same_tour(const struct tour_config *a, const struct tour_config *b)
{
    return a->mode == b->mode && a->kind == b->kind && a->seed == b->seed &&
           (a->locations == b->locations || json_equal(a->locations, b->locations));
}

static int fractal_create(void *context, const void *values, const struct scene_env *env,
                          struct error *err)
{
    struct fractal_state *state = context;
    const struct fractal_state *previous = env->previous;
    const struct fractal_settings *settings = values;
    bool continues = previous && is_same_tour(&previous->settings->tour, &settings->tour) &&
                     start_log2(previous->settings) == start_log2(settings);
    *state = (struct fractal_state){
        .settings = settings,
        .colormap = colormap_create(env->queue),
        .look = fractal_style_look(&settings->style),
        .continues_tour = continues,
    };
    if (!state->colormap || !live_julia_init(&state->julia, env->queue, env->size))
        return FAIL_MEMORY(err);
    palette_load(env->queue, &settings->style.palette, state->colormap);
    struct tour_config tour = settings->tour;
    if (tour_explores(&tour)) {
        state->explorer = continues ? NULL : tour_start_explorer(&tour);
        tour.explorer = continues ? previous->explorer : state->explorer;
        if (!tour.explorer)
            return FAIL_MEMORY(err);
    }
    if (settings->touch && !(continues && previous->settings->touch)) {
        state->navigator = navigator_create(env->backend, env->queue, &tour);
        if (!state->navigator)
            return FAIL_MEMORY(err);
        navigator_configure(state->navigator, &settings->style, env->size);
    }
    if (continues && size_equal(previous->settings->tour.size, env->size))
        return 0;

    state->keyframes = keyframe_queue_create(env->backend, env->queue, &tour, start_log2(settings));
    if (!state->keyframes)
        return FAIL_MEMORY(err);
    if (!continues)
        keyframe_queue_configure(state->keyframes, &settings->style, settings->speed);
    return 0;
}

static void fractal_destroy(void *context)
{
    struct fractal_state *state = context;
    navigator_destroy(state->navigator);
    keyframe_queue_destroy(state->keyframes);
    explorer_queue_destroy(state->explorer);
    live_julia_finish(&state->julia);
    colormap_destroy(state->colormap);
}

static void fractal_adopt(void *context, void *previous_context)
{
    struct fractal_state *state = context, *previous = previous_context;
    state->step = previous->step;
    if (!state->continues_tour)
        return;
    SWAP(state->explorer, previous->explorer);
    if (state->keyframes) {
        keyframe_queue_continue(state->keyframes, previous->keyframes);
    } else {
        SWAP(state->keyframes, previous->keyframes);
        SWAP(state->julia, previous->julia);
        state->progress = previous->progress;
        state->pace = previous->pace;
        state->speed = previous->speed;
    }
    const struct fractal_settings *settings = state->settings;
    keyframe_queue_configure(state->keyframes, &settings->style, settings->speed);
    if (settings->touch && !state->navigator) {
        SWAP(state->navigator, previous->navigator);
        navigator_configure(state->navigator, &settings->style, settings->tour.size);
    }
}

static struct tour_picture tour_picture(const struct fractal_state *state)
{
    struct tour_picture picture;
    double progress = state->progress;
    for (int i = 0; i < 2; i++) {
        int index = progress > 0 ? i : 0;
        const struct texture *key = keyframe_queue_key(state->keyframes, index);
        picture.viewpoints[i] = keyframe_queue_viewpoint(state->keyframes, index);
        picture.layers[i] =
            key ? (struct layer){ key, exp2((progress + 1 - i) / KEYS_PER_DOUBLING), progress }
                : (struct layer){ state->julia.texture, 1, progress };
    }
    return picture;
}

/* Returns true if a key frame that is in view may have been replaced. */
static bool collect_keys(struct fractal_state *state)
{
    return !(state->navigator && navigator_is_borrowing(state->navigator)) &&
           keyframe_queue_collect(state->keyframes);
}

static void advance_tour(struct fractal_state *state, const struct moment *moment)
{
    double reserve = keyframe_queue_ready(state->keyframes) - 1 - state->progress;
    const struct viewpoint *viewpoint = keyframe_queue_viewpoint(state->keyframes, 0);
    double wanted = MIN(reserve / RESERVE_KEYS, viewpoint ? viewpoint->pace : 1);
    state->pace += (wanted - state->pace) * -expm1(-moment->elapsed / PACE_SECONDS);
    double keys_a_second = KEYS_PER_DOUBLING * state->pace * state->settings->speed;
    double stride = MIN(keys_a_second * moment->elapsed, reserve / 2);
    state->step += stride / KEYS_PER_DOUBLING;
    state->progress += stride;
    if (moment->elapsed > 0)
        state->speed = stride / KEYS_PER_DOUBLING / moment->elapsed;
    while (state->progress >= 1) {
        keyframe_queue_drop(state->keyframes);
        state->progress--;
    }
}

/* Completes or undoes a fade between a zoom and the Julia set, so that only the Julia set is left.
 */
static void settle_on_julia(struct fractal_state *state, double elapsed)
{
    bool is_ahead = state->progress > 0 && keyframe_queue_key(state->keyframes, 0);
    state->progress = MAX(state->progress + (is_ahead ? elapsed : -elapsed) / SETTLE_SECONDS, 0);
    if (state->progress >= 1) {
        keyframe_queue_drop(state->keyframes);
        state->progress = 0;
    }
}

static void fractal_step(void *context, const struct moment *moment, UNUSED struct queue *queue)
{
    struct fractal_state *state = context;
    state->fps = moment->fps;
    collect_keys(state);
    enum held held = HELD_NOTHING;
    if (state->navigator) {
        struct tour_picture picture = tour_picture(state);
        navigator_step(state->navigator, moment, &picture);
        held = navigator_held(state->navigator);
    }
    if (held == HELD_NOTHING)
        advance_tour(state, moment);
    else
        state->pace = state->speed = 0;
    if (held == HELD_JULIA)
        settle_on_julia(state, moment->elapsed);
}

static struct julia_offset visitor_offset(const struct fractal_state *state)
{
    return state->navigator ? navigator_julia_offset(state->navigator) : (struct julia_offset){ 0 };
}

static double fractal_frame(void *context, const struct frame *frame)
{
    struct fractal_state *state = context;
    struct navigator *navigator = state->navigator;
    struct tour_picture tour = tour_picture(state);
    if ((!tour.viewpoints[0] || !tour.viewpoints[1]) &&
        (!navigator || navigator_shows_tour(navigator)))
        live_julia_draw(&state->julia, frame->queue, &state->look, state->colormap, state->step,
                        visitor_offset(state), state->fps);
    if (!navigator || !navigator_draw(navigator, &tour, frame))
        tour_picture_draw(&tour, frame);
    return state->step;
}

static const struct zoom_frame *fractal_describe_frame(void *context)
{
    struct fractal_state *state = context;
    struct zoom_frame *shown = &state->shown;
    shown->size = state->settings->tour.size;
    shown->style = state->settings->style;
    shown->speed = state->speed;
    shown->is_julia = false;
    if (state->navigator && navigator_describe(state->navigator, shown))
        return shown;

    struct tour_picture tour = tour_picture(state);
    shown->is_julia = !tour_picture_viewpoint(&tour, &shown->viewpoint);
    if (shown->is_julia)
        live_julia_describe(&state->julia, state->step, visitor_offset(state), shown);
    else
        shown->sharpness = tour_picture_sharpness(&tour);
    return shown;
}

static void fractal_read_figures(void *context, UNUSED struct queue *queue, UNUSED unsigned wanted,
                                 struct figures *figures)
{
    figures->span_log2 = fractal_describe_frame(context)->viewpoint.view.span_log2;
}

static void fractal_input(void *context, const struct input *input)
{
    struct fractal_state *state = context;
    if (input->kind != INPUT_NEXT)
        return;
    keyframe_queue_skip(state->keyframes);
    if (state->navigator)
        navigator_dismiss(state->navigator);
}

static bool fractal_needs_redraw(void *context)
{
    struct fractal_state *state = context;
    bool refreshed = state->navigator && navigator_refresh(state->navigator);
    return collect_keys(state) || refreshed;
}

/* Films */

static size_t fractal_film_bytes(const void *values, const struct backend *backend,
                                 UNUSED struct size size)
{
    return tour_film_memory_bytes(&((const struct fractal_settings *)values)->tour, backend);
}

static double fractal_period(const void *values)
{
    const struct fractal_settings *settings = values;
    return settings->tour.mode == TOUR_MODE_JULIA ? JULIA_LAP_STEPS / settings->speed : INFINITY;
}

static int fractal_film_create(void *context, const void *values, const struct scene_env *env,
                               struct error *err)
{
    const struct fractal_settings *settings = values;
    struct tour_film_settings film = { settings->tour, &settings->style, settings->speed,
                                       start_log2(settings) };
    return tour_film_init(context, &film, env, err);
}

static const struct scene fractal_in_films = {
    .name = "fractal",
    .state_bytes = sizeof(struct tour_film),
    .create = fractal_film_create,
    .destroy = tour_film_destroy,
    .step = tour_film_step,
    .catch_up = tour_film_catch_up,
    .draw = tour_film_draw,
    .read_figures = tour_film_read_figures,
};

static int fractal_outdated_pictures(const void *context)
{
    const struct fractal_state *state = context;
    return keyframe_queue_outdated(state->keyframes);
}

const struct scene fractal_scene = {
    .name = "fractal",
    .settings_bytes = sizeof(struct fractal_settings),
    .state_bytes = sizeof(struct fractal_state),
    .params = params,
    .figures = FIGURE_ZOOM,
    .validate = fractal_validate,
    .memory_bytes = fractal_memory_bytes,
    .create = fractal_create,
    .destroy = fractal_destroy,
    .adopt = fractal_adopt,
    .step = fractal_step,
    .draw = fractal_frame,
    .describe_frame = fractal_describe_frame,
    .read_figures = fractal_read_figures,
    .input = fractal_input,
    .needs_redraw = fractal_needs_redraw,
    .outdated_pictures = fractal_outdated_pictures,
    .in_films = &fractal_in_films,
    .film_memory_bytes = fractal_film_bytes,
    .period = fractal_period,
};
