/* A circle that grows on its lattice, while the digits of pi settle. Its step is the radius. */
#include <math.h>

#include "daemon/pi/poster.h"
#include "daemon/scenes/scene.h"

/* A round has these three phases. */
#define GROWING_SECONDS 50.0
#define HOLDING_SECONDS 8.0
#define FADING_SECONDS 2.0 /* the large circle fades out, and then the small one in */

/* The circle grows dot by dot up to this radius, in this share of the time. */
#define DOTTED_RADIUS 36.0
#define DOTTED_SHARE 0.56

/* Dots that move faster than this, in lattice steps a second, would flicker. */
#define DOTS_SPEED_MAX 3.0
#define RULES_SPEED_MAX 0.7 /* likewise for the lines on the disc, in powers of ten a second */

/* With more rounds a minute than this, the dots and the fade would come and go as flashes. */
#define CALM_SPEED_MAX 20

#define RESULT_GROWING_SECONDS 6.0 /* for the circle to reach the radius of a job's result */

/* The largest radii that are counted between frames. A result then jumps to the job's own count. */
#define COUNTED_RADIUS_MAX 1e12
#define RESULT_COUNTED_RADIUS_MAX 1e9

struct pi_settings {
    struct palette palette;
    uint32_t background;
    int64_t radius;
    double speed;
};

struct pi_state {
    const struct pi_settings *settings;
    struct pi_poster *poster;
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
    { PARAM(struct pi_settings, background, colour), NULL, "the colour behind the circle",
      .default_help = "the palette's first" },
    PALETTE_PLACEMENT_PARAMS(struct pi_settings),
    { PARAM(struct pi_settings, radius, whole), "1e9",
      "the radius at which the circle stops growing", 1, COUNTED_RADIUS_MAX },
    { PARAM(struct pi_settings, speed, real), "1", "how many times a minute the circle grows", 0,
      100 },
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
        .lattice = lattice_create(env->queue, 1),
        .counted = { 1, 5 },
    };

    const struct shown_result *shown = env->shown;
    if (shown) {
        state->result = (struct circle_count){ (int64_t)whole_field(shown->reply, "radius"),
                                               whole_field(shown->reply, "count") };
        state->result_growing_seconds =
            MIN(shown->seconds > 0 ? shown->seconds / 2 : INFINITY, RESULT_GROWING_SECONDS);
    }
    const struct pi_settings *settings = state->settings;
    struct figure_colours colours = figure_colours_of(&settings->palette, settings->background);
    state->poster = pi_poster_create(env->queue, env->size, &colours,
                                     shown ? state->result.radius : settings->radius);
    return state->poster && state->lattice ? 0 : FAIL_MEMORY(err);
}

static void pi_destroy(void *context)
{
    struct pi_state *state = context;
    lattice_destroy(state->lattice);
    pi_poster_destroy(state->poster);
}

static void pi_adopt(void *context, void *previous)
{
    ((struct pi_state *)context)->seconds = ((const struct pi_state *)previous)->seconds;
}

static double growing_seconds(const struct pi_state *state)
{
    return state->result.radius ? state->result_growing_seconds : GROWING_SECONDS;
}

static double largest_drawn_radius(const struct pi_state *state)
{
    return state->result.radius ? MIN((double)state->result.radius, RESULT_COUNTED_RADIUS_MAX)
                                : (double)state->settings->radius;
}

/* The radius at a time into the round. It grows slowly while single dots can be seen, and then by
 * powers of ten. */
static double smooth_radius(const struct pi_state *state, double seconds)
{
    if (!state->result.radius && seconds > GROWING_SECONDS + HOLDING_SECONDS + FADING_SECONDS / 2)
        return 1;
    double grown = CLAMP(seconds / growing_seconds(state), 0, 1),
           last = largest_drawn_radius(state);
    if (grown == 1)
        return last;
    double dotted = MIN(last, DOTTED_RADIUS), share = last > dotted ? DOTTED_SHARE : 1;
    double early = MIN(grown / share, 1), late = grown > share ? (grown - share) / (1 - share) : 0;
    return (1 + (dotted - 1) * early * (0.4 + 0.6 * early)) *
           pow(last / dotted, eased(pow(late, 1.4)));
}

/* The circle as it is at present. */
static struct circle_view view_circle(const struct pi_state *state)
{
    double radius = smooth_radius(state, state->seconds), seconds = state->seconds;
    if (state->settings->speed > CALM_SPEED_MAX)
        return (struct circle_view){ .radius = radius, .opacity = 1 };
    double from_restart = fabs(seconds - GROWING_SECONDS - HOLDING_SECONDS - FADING_SECONDS / 2);
    /* The speed is taken over the last half second, so that the dots come back gently. */
    double earlier = smooth_radius(state, seconds - 0.5 * state->settings->speed);
    double speed = 2 * (radius - earlier);
    return (struct circle_view){
        .radius = radius,
        .stillness = 1 - eased(speed / DOTS_SPEED_MAX - 1),
        .ruling = 1 - eased(2 * log10(radius / earlier) / RULES_SPEED_MAX - 1),
        .opacity = state->result.radius ? 1 : eased(from_restart / (FADING_SECONDS / 2)),
    };
}

/* Does one slice of counting. A count that takes more is shown when it is ready, a few frames
 * late. */
static void count(struct queue *queue, struct pi_state *state, int64_t radius)
{
    /* A count that is left over from the last round is dropped. */
    if (state->counting_radius > radius)
        state->counting_radius = 0;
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
    return state->result.radius &&
           state->seconds >= state->result_growing_seconds + 0.5 * state->settings->speed;
}

static void pi_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct pi_state *state = context;
    state->seconds += moment->elapsed * state->settings->speed;
    if (!state->result.radius)
        state->seconds = fmod(state->seconds, GROWING_SECONDS + HOLDING_SECONDS + FADING_SECONDS);
    state->is_skipped = moment->is_skipped;
    if (state->result.radius && state->seconds >= state->result_growing_seconds)
        state->counted = state->result;
    else if (!moment->is_skipped)
        count(queue, state, (int64_t)smooth_radius(state, state->seconds));
}

static int pi_catch_up(void *context, struct queue *queue, UNUSED struct error *err)
{
    struct pi_state *state = context;
    if (!state->is_skipped)
        count(queue, state, (int64_t)smooth_radius(state, state->seconds));
    return state->counting_radius ? WORK_GOES_ON : WORK_DONE;
}

static double pi_period(const void *values)
{
    const struct pi_settings *settings = values;
    return (GROWING_SECONDS + HOLDING_SECONDS + FADING_SECONDS) / settings->speed;
}

static double pi_frame(void *context, const struct frame *frame)
{
    const struct pi_state *state = context;
    pi_poster_draw(state->poster, view_circle(state), state->counted, frame);
    return (double)state->counted.radius;
}

static void pi_read_figures(void *context, UNUSED struct queue *queue, UNUSED unsigned wanted,
                            struct figures *figures)
{
    const struct pi_state *state = context;
    figures->radius = (uint128_t)state->counted.radius;
    figures->points = state->counted.count;
}

const struct scene pi_scene = {
    .name = "pi",
    .settings_bytes = sizeof(struct pi_settings),
    .state_bytes = sizeof(struct pi_state),
    .params = params,
    .figures = FIGURE_CIRCLE,
    .create = pi_create,
    .destroy = pi_destroy,
    .adopt = pi_adopt,
    .step = pi_step,
    .draw = pi_frame,
    .read_figures = pi_read_figures,
    .is_at_rest = pi_is_at_rest,
    .period = pi_period,
    .catch_up = pi_catch_up,
};
