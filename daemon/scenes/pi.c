/* A circle that grows on its lattice, while the digits of pi validate. Its step is the radius. */
#include <math.h>

#include "daemon/pi/poster.h"
#include "daemon/render/font.h"
#include "daemon/render/palette.h"
#include "daemon/scenes/scene.h"

/* A round has these three phases. */
#define GROWING_SECONDS 48.0
#define HOLDING_SECONDS 8.0
#define SHRINKING_SECONDS 4.0

#define RESULT_GROWING_SECONDS 6.0 /* for the circle to reach the radius of a job's result */

/* The largest radii that are counted between frames. A result then jumps to the job's own count. */
#define COUNTED_RADIUS_MAX 1e12
#define RESULT_COUNTED_RADIUS_MAX 1e9

struct pi_settings {
    struct palette palette;
    int64_t radius;
    double speed;
};

struct pi_state {
    const struct pi_settings *settings;
    struct size size;
    struct colormap *colormap;
    struct texture *font;
    struct lattice *lattice;

    double seconds;              /* into the round */
    int64_t counting_radius;     /* of the count under way, or 0 */
    struct circle_count counted; /* the latest count to finish */
    struct circle_count result;  /* of the job that is shown; the radius is 0 if there is none */
    double result_growing_seconds;
    bool is_skipped; /* by a film, which then needs no count */
};

static const struct param params[] = {
    { PARAM(struct pi_settings, palette, palette), "gold", "the colours" },
    { PARAM(struct pi_settings, radius, whole), "1e9",
      "the radius at which the circle stops growing", 1, COUNTED_RADIUS_MAX },
    { PARAM(struct pi_settings, speed, real), "1",
      "how many times a minute the circle grows and shrinks", 0, 100 },
    { 0 },
};

static uint128_t whole_field(const json_t *reply, const char *key)
{
    uint128_t value = 0;
    for (const char *digit = json_string_value(json_object_get(reply, key)); digit && *digit;
         digit++)
        value = 10 * value + (unsigned)(*digit - '0');
    return value;
}

static int pi_create(void *context, const void *values, const struct scene_env *env,
                     struct error *err)
{
    struct pi_state *state = context;
    *state = (struct pi_state){
        .settings = values,
        .size = env->size,
        .colormap = colormap_create(env->queue),
        .font = font_create(env->queue),
        .lattice = lattice_create(env->queue, 1),
        .counted = { 1, 5 },
    };
    if (!state->colormap || !state->font || !state->lattice)
        return FAIL_MEMORY(err);
    palette_load(env->queue, &state->settings->palette, state->colormap);

    const struct shown_result *shown = env->shown;
    if (shown) {
        state->result = (struct circle_count){ (int64_t)whole_field(shown->reply, "radius"),
                                               whole_field(shown->reply, "count") };
        state->result_growing_seconds =
            MIN(shown->seconds > 0 ? shown->seconds / 2 : INFINITY, RESULT_GROWING_SECONDS);
    }
    return 0;
}

static void pi_destroy(void *context)
{
    struct pi_state *state = context;
    lattice_destroy(state->lattice);
    texture_destroy(state->font);
    colormap_destroy(state->colormap);
}

static void pi_adopt(void *context, void *previous)
{
    ((struct pi_state *)context)->seconds = ((const struct pi_state *)previous)->seconds;
}

/* How far the circle has grown, from 0 to 1. */
static double growth(const struct pi_state *state)
{
    if (state->result.radius)
        return MIN(state->seconds / state->result_growing_seconds, 1);
    double shrunk = (state->seconds - GROWING_SECONDS - HOLDING_SECONDS) / SHRINKING_SECONDS;
    return shrunk > 0 ? 1 - eased(shrunk) : MIN(state->seconds / GROWING_SECONDS, 1);
}

static double largest_drawn_radius(const struct pi_state *state)
{
    return state->result.radius ? MIN((double)state->result.radius, RESULT_COUNTED_RADIUS_MAX)
                                : (double)state->settings->radius;
}

/* The circle grows slowly while single dots can be seen, and pauses at each whole radius. */
static double drawn_radius(const struct pi_state *state)
{
    double grown = growth(state);
    double radius = pow(largest_drawn_radius(state), 0.3 * grown + 0.7 * pow(grown, 3));
    return floor(radius) + eased(3 * (radius - floor(radius)) - 2);
}

/* How often the dots may be thinned out in this phase without the lattice flickering. */
static double halvings_max(const struct pi_state *state)
{
    if (state->result.radius)
        return floor(state->result_growing_seconds / 2);
    return state->seconds < GROWING_SECONDS + HOLDING_SECONDS ? GROWING_SECONDS / 3 : 1;
}

/* Does one slice of counting. A count that takes more is shown when it is ready, a few frames
 * late. */
static void count(struct queue *queue, struct pi_state *state, int64_t radius)
{
    if (!state->counting_radius && radius != state->counted.radius) {
        state->counting_radius = radius;
        lattice_restart(state->lattice, radius);
    }
    if (state->counting_radius && lattice_advance(queue, state->lattice) == 1) {
        state->counted =
            (struct circle_count){ state->counting_radius, lattice_count(state->lattice) };
        state->counting_radius = 0;
    }
}

static bool pi_is_at_rest(const void *context)
{
    const struct pi_state *state = context;
    return state->result.radius && growth(state) == 1;
}

static void pi_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct pi_state *state = context;
    state->seconds += moment->elapsed * state->settings->speed;
    if (!state->result.radius)
        state->seconds =
            fmod(state->seconds, GROWING_SECONDS + HOLDING_SECONDS + SHRINKING_SECONDS);
    state->is_skipped = moment->is_skipped;
    if (pi_is_at_rest(state))
        state->counted = state->result;
    else if (!moment->is_skipped)
        count(queue, state, (int64_t)drawn_radius(state));
}

static int pi_catch_up(void *context, struct queue *queue, UNUSED struct error *err)
{
    struct pi_state *state = context;
    if (!state->is_skipped)
        count(queue, state, (int64_t)drawn_radius(state));
    return state->counting_radius ? WORK_GOES_ON : WORK_DONE;
}

static double pi_period(const void *values)
{
    const struct pi_settings *settings = values;
    return (GROWING_SECONDS + HOLDING_SECONDS + SHRINKING_SECONDS) / settings->speed;
}

static double pi_frame(void *context, const struct frame *frame)
{
    const struct pi_state *state = context;
    struct poster poster = { 0 };
    pi_poster_write(&poster, state->size, state->counted,
                    state->result.radius ? state->result.radius : state->settings->radius);
    pi_poster_frame_circle(&poster, state->size, drawn_radius(state), largest_drawn_radius(state),
                           halvings_max(state));
    poster_draw(&poster, state->font, state->colormap, frame);
    return (double)state->counted.radius;
}

const struct scene pi_scene = {
    .name = "pi",
    .settings_bytes = sizeof(struct pi_settings),
    .state_bytes = sizeof(struct pi_state),
    .params = params,
    .create = pi_create,
    .destroy = pi_destroy,
    .adopt = pi_adopt,
    .step = pi_step,
    .draw = pi_frame,
    .is_at_rest = pi_is_at_rest,
    .period = pi_period,
    .catch_up = pi_catch_up,
};
