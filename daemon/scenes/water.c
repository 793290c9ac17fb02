/* Water that obeys the wave equation, under the sun. Its step is the time simulated, in seconds. */
#include <stdlib.h>

#include "daemon/scenes/scene.h"
#include "daemon/water/caustics.h"
#include "daemon/water/colours.h"
#include "daemon/water/floor.h"

#define CELLS_MAX 16e6
#define USUAL_HEIGHT 0.6 /* of a crest, in a tank whose contrast is 1 */

enum edges { EDGES_ABSORB, EDGES_REFLECT };

struct water_settings {
    struct palette palette;
    uint32_t background;
    const struct tank *tank;
    struct sources sources;
    struct image walls;
    struct floor floor;
    double wavelength, rain, breeze, speed, light;
    int edges;
    int64_t seed;
};

struct water_state {
    const struct water_settings *settings;
    struct size size;
    struct simulation simulation;
    struct surface surface;
    struct caustics caustics;
    struct colormap *colormap;
    struct buffer *rows, *floor, *walls;
    struct water_pass pass; /* all of it that stays the same from frame to frame */
};

static const struct param params[] = {
    { PARAM(struct water_settings, tank, tank), "pool", "the preset" },
    { PARAM(struct water_settings, palette, palette), "ocean", "the colours" },
    { PARAM(struct water_settings, background, colour), NULL,
      "the colour of calm water, or of the tiles' grout", .default_help = "from the palette" },
    PALETTE_PLACEMENT_PARAMS(struct water_settings),
    LIGHT_PARAM(struct water_settings),
    { PARAM(struct water_settings, sources, sources), NULL,
      "where steady waves start, as fractions of the frame", 0, 1, .default_help = "the tank's" },
    { PARAM(struct water_settings, wavelength, real), "0.055",
      "the length of the sources' waves, as a fraction of the frame's height", 0.01, 0.5 },
    { PARAM(struct water_settings, rain, real), NULL, "drops a second", 0, 50,
      .default_help = "1 in the pool, else 0" },
    { PARAM(struct water_settings, breeze, real), NULL, "the height of the swell", 0, 1,
      .default_help = "0.4 in the pool, else 0" },
    { PARAM(struct water_settings, walls, walls), NULL, "a PNG whose shapes stand in the water",
      .default_help = "none" },
    { PARAM(struct water_settings, floor, floor), NULL, "what lies under the water",
      .default_help = "tiles in the pool, else plain" },
    { PARAM(struct water_settings, edges, choice), "absorb", "what the frame's edges do to waves",
      CHOICES("absorb", "reflect") },
    { PARAM(struct water_settings, speed, real), "1", "how fast time passes", 0, 4 },
    { PARAM(struct water_settings, seed, whole), "1", "which rain", 0, 1e15 },
    { 0 },
};

static int water_validate(void *values, const json_t *given, struct size size, struct error *err)
{
    struct water_settings *settings = values;
    bool is_pool = settings->tank->is_pool;
    if (!params_has(given, "light"))
        settings->light = default_light(&settings->palette);
    if (!params_has(given, "rain"))
        settings->rain = is_pool ? 1 : 0;
    if (!params_has(given, "breeze"))
        settings->breeze = is_pool ? 0.4 : 0;
    if (!params_has(given, "floor"))
        settings->floor.kind = is_pool ? FLOOR_TILES : FLOOR_PLAIN;

    struct wave_layout layout = wave_layout_for(size, settings->wavelength);
    if (layout.aspect > ASPECT_MAX)
        return REFUSE(err, "width", "water is at most %d times as wide as it is high; narrow it",
                      ASPECT_MAX);
    if ((double)wave_layout_cells(&layout) > CELLS_MAX)
        return REFUSE(err, "wavelength",
                      "%g needs a grid of over %g million cells in so wide a frame; lengthen it",
                      settings->wavelength, CELLS_MAX / 1e6);
    return 0;
}

static size_t water_memory_bytes(const void *values, struct size size)
{
    const struct water_settings *settings = values;
    struct wave_layout layout = wave_layout_for(size, settings->wavelength);
    size_t bytes = wave_grid_memory_bytes(&layout) + surface_memory_bytes(&layout) +
                   surface_rows_bytes(&layout, size.width) + settings->walls.pixels.size +
                   caustics_memory_bytes(&layout, size) +
                   floor_memory_bytes(&settings->floor, size);
    if (walls_exist(settings->tank, &settings->walls))
        bytes += 2 * picture_bytes(size.width, size.height) +
                 3 * wave_layout_cells(&layout) * sizeof(float);
    return bytes;
}

/* Short waves are lower, so that they are no steeper. */
static double relief_of(const struct water_settings *settings)
{
    return USUAL_RELIEF *
           (settings->tank->is_pool ? 1 : MIN(settings->wavelength / USUAL_WAVELENGTH, 1));
}

/* A ripple tank is just deep enough for the crests of its waves to come to a focus. */
static double deflection_of(const struct water_settings *settings)
{
    return settings->tank->is_pool ? DEFLECTION_MAX
                                   : MIN(0.8 * settings->wavelength, DEFLECTION_MAX);
}

static bool create_simulation(struct water_state *state, struct queue *queue,
                              const struct walls *walls)
{
    const struct water_settings *settings = state->settings;
    const struct tank *tank = settings->tank;
    struct medium medium = {
        .speeds = walls->speeds,
        .reflects = settings->edges == EDGES_REFLECT,
        /* Waves that cannot leave would build up. */
        .damping = MAX(tank->damping, settings->edges == EDGES_REFLECT ? 0.12 : 0),
        .viscosity = tank->is_pool ? POOL_VISCOSITY : 0.004,
    };
    struct wave_makers makers = {
        .wavelength = settings->wavelength,
        .points = settings->sources,
        .rain = settings->rain,
        .seed = (uint64_t)settings->seed,
    };
    if (settings->sources.count == 0)
        tank_add_sources(tank, walls->layout.aspect, &makers);
    return simulation_init(&state->simulation, queue, &walls->layout, &medium, &makers);
}

static bool paint_walls(struct water_state *state, struct queue *queue, const struct walls *walls)
{
    if (!walls->speeds)
        return true;
    struct picture overlay = picture_allocate(state->size.width, state->size.height);
    size_t bytes = picture_bytes(overlay.width, overlay.height);
    state->walls = overlay.pixels ? buffer_create(queue, bytes) : NULL;
    if (state->walls) {
        walls_paint(walls, &state->settings->palette, &overlay);
        buffer_write(queue, state->walls, 0, overlay.pixels, bytes);
        state->pass.walls = buffer_address(state->walls);
    }
    free(overlay.pixels);
    return state->walls != NULL;
}

static bool create_picture(struct water_state *state, struct queue *queue,
                           const struct walls *walls)
{
    const struct water_settings *settings = state->settings;
    const struct palette *palette = &settings->palette;
    const struct light white = { 1, 1, 1 };
    state->colormap = colormap_create(queue);
    state->rows = buffer_create(queue, surface_rows_bytes(&walls->layout, state->size.width));
    if (!state->colormap || !state->rows)
        return false;
    state->pass = (struct water_pass){
        .lighting = lighting_for(palette, settings->light, state->size),
        .colormap = colormap_address(state->colormap),
        .tint = light_scaled(white, 0.85F),
        .refraction = (float)(0.4 * deflection_of(settings) * state->size.height),
        .width = state->size.width,
    };
    if (!water_is_clear(palette, settings->background)) {
        state->pass.tint = light_lerp(white, light_of_colour(palette_colour(palette, 0.66)), 0.38F);
        state->pass.haze = light_scaled(light_of_colour(palette_colour(palette, 0.5)), 0.12F);
    }
    /* The colormap holds the plain palette until the tiles have been painted from it. */
    palette_load(queue, palette, state->colormap);
    struct tile_colours tiles = { state->colormap, !palette_is_built_in(palette),
                                  settings->background };
    if (!floor_paint(&settings->floor, queue, &tiles, state->size, &state->floor,
                     &state->pass.floor))
        return false;
    struct height_colours colours = { palette, settings->background, settings->tank->contrast,
                                      USUAL_HEIGHT / sqrt(settings->tank->contrast),
                                      .is_fast = true };
    height_colours_load(queue, &colours, state->colormap);
    return paint_walls(state, queue, walls) &&
           surface_init(&state->surface, queue, &walls->layout) &&
           caustics_init(&state->caustics, queue, walls, state->size, deflection_of(settings));
}

static int water_create(void *context, const void *values, const struct scene_env *env,
                        struct error *err)
{
    struct water_state *state = context;
    const struct water_settings *settings = state->settings = values;
    state->size = env->size;
    struct wave_layout layout = wave_layout_for(env->size, settings->wavelength);
    struct walls walls;
    bool created = walls_init(&walls, &layout, settings->tank, &settings->walls) &&
                   create_simulation(state, env->queue, &walls) &&
                   create_picture(state, env->queue, &walls);
    walls_finish(&walls);
    return created ? 0 : FAIL_MEMORY(err);
}

static void water_destroy(void *context)
{
    struct water_state *state = context;
    simulation_finish(&state->simulation);
    surface_finish(&state->surface);
    caustics_finish(&state->caustics);
    colormap_destroy(state->colormap);
    buffer_destroy(state->rows);
    buffer_destroy(state->floor);
    buffer_destroy(state->walls);
}

/* Another tank starts calm, so that its pattern is not lost among the last one's waves. */
static void water_adopt(void *context, void *previous_context)
{
    struct water_state *state = context, *previous = previous_context;
    if (state->settings->tank == previous->settings->tank)
        simulation_adopt(&state->simulation, &previous->simulation);
}

static void water_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct water_state *state = context;
    simulation_advance(&state->simulation, queue, state->settings->speed * moment->elapsed);
    simulation_touch(&state->simulation, queue, &moment->touches);
}

static double water_draw(void *context, const struct frame *frame)
{
    struct water_state *state = context;
    const struct water_settings *settings = state->settings;
    struct water_pass pass = state->pass;
    surface_update(&state->surface, frame->queue, &state->simulation, settings->breeze,
                   relief_of(settings));
    if (settings->light > 0)
        pass.caustics =
            caustics_trace(&state->caustics, frame->queue, &state->surface, state->size);
    pass.surface = surface_resample(&state->surface, frame->queue, surface_lattice_of(state->size),
                                    state->rows);
    KERNEL_DRAW(water, &pass, frame);
    return simulation_seconds(&state->simulation);
}

const struct scene water_scene = {
    .name = "water",
    .settings_bytes = sizeof(struct water_settings),
    .state_bytes = sizeof(struct water_state),
    .params = params,
    .validate = water_validate,
    .memory_bytes = water_memory_bytes,
    .create = water_create,
    .destroy = water_destroy,
    .adopt = water_adopt,
    .step = water_step,
    .draw = water_draw,
};
