#include "daemon/scenes/life/unbounded.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/scenes/life/look.h"

#define STEPPING_SHARE 0.7 /* of a frame's time; painting the window needs the rest */
#define STEPPING_SECONDS_MAX 0.1
#define TOUCH_ZOOM_OUT 0.25 /* times the size at which the pattern fits */

struct unbounded_state {
    struct tally tally;
    const struct life_settings *settings;
    struct window_frame frame;
    struct colormap *colormap;
    struct buffer *glow_memory;      /* only if there is a glow */
    struct interaction *interaction; /* only if the stream takes touches */
    struct window_view *view;

    struct order order;
    bool is_film;
    bool is_ordered; /* the order is not ours until it is done */
    double generation;
    struct extent extent;

    struct follow_limits limits;
    struct follow_camera camera; /* stands still unless it follows */
    double owed_generations;     /* that have yet to be ordered */
    double undrawn_seconds;      /* by which the trail has yet to fade */
};

static struct window_frame frame_for(const struct life_settings *settings, struct size size)
{
    return (struct window_frame){ size.width, size.height,
                                  settings->config.rule.counts.neighbourhood == LIFE_HEXAGONAL };
}

static size_t unbounded_memory_bytes(const void *values, struct size size)
{
    const struct life_settings *settings = values;
    struct window_frame frame = frame_for(settings, size);
    return runner_memory_bytes(&settings->config) + life_window_texels(frame) +
           window_view_memory_bytes(frame) + (settings->glow > 0 ? life_glow_bytes(size) : 0) +
           pattern_memory_bytes(&settings->config.pattern);
}

/* The camera */

static struct life_camera camera_of(const struct unbounded_state *state)
{
    const struct interaction *interaction = state->interaction;
    return life_camera_within_precision(
        interaction && interaction->camera.away ? interaction->camera.now : state->camera.now);
}

/* `view` counts from the corner of this. */
static struct extent starting_extent(const struct unbounded_state *state)
{
    const struct board_config *config = &state->settings->config;
    if (config->pattern.loaded)
        return runner_first_extent(state->order.runner);
    return (struct extent){ 0, -GOLLY_ROW_OFFSET, config->board.width,
                            config->board.height - GOLLY_ROW_OFFSET, true };
}

/* Moves a centre so that the cells start at whole pixels. */
static double aligned(double centre, double cell_pixels, int frame_pixels)
{
    double first = floor(centre - frame_pixels / 2.0 / cell_pixels);
    double cut_pixels = round((centre - first) * cell_pixels - frame_pixels / 2.0);
    return first + (cut_pixels + frame_pixels / 2.0) / cell_pixels;
}

/* The camera that the keys give, apart from `follow`. */
static struct life_camera fixed_camera(const struct unbounded_state *state)
{
    const struct life_settings *settings = state->settings;
    struct extent start = starting_extent(state);
    struct size frame = { state->frame.width, state->frame.height };
    struct follow_limits limits = { state->frame, life_usual_cell(frame), 1 };
    struct life_camera camera = follow_fit(&limits, start);
    double cell = (settings->cell > 0 ? settings->cell : camera.cell_pixels) * settings->zoom;
    camera.cell_pixels =
        cell < 1 ? MAX(cell, WINDOW_CELL_PIXELS_MIN) : MIN(floor(cell), CELL_PIXELS_MAX);
    if (settings->has_view) {
        camera.x = start.left + settings->view.x + 0.5;
        camera.y = start.top + settings->view.y + 0.5;
    }
    camera.x = aligned(camera.x, camera.cell_pixels, state->frame.width);
    camera.y = aligned(camera.y, camera.cell_pixels, state->frame.height);
    return camera;
}

static void start_camera(struct unbounded_state *state)
{
    const struct life_settings *settings = state->settings;
    bool fits = settings->follow && !settings->has_view && state->extent.has_cells;
    follow_camera_start(&state->camera,
                        fits ? follow_fit(&state->limits, state->extent) : fixed_camera(state),
                        settings->has_view);
}

/* Visitors have the view to themselves while they play. */
static void move_camera(struct unbounded_state *state, const struct moment *moment)
{
    if (state->settings->follow && !moment->touches.playing)
        follow_camera_step(&state->camera, &state->limits, state->extent, moment->elapsed);
    struct interaction *interaction = state->interaction;
    if (!interaction || moment->elapsed == 0)
        return;
    struct follow_limits widest = { state->frame, 1, TOUCH_ZOOM_OUT };
    interaction->limits.home = life_camera_within_precision(state->camera.now);
    interaction->limits.unbounded_cell_min =
        MIN(follow_fit(&widest, state->extent).cell_pixels, TOUCH_ZOOM_OUT);
    interaction_step(interaction, &moment->touches, moment->elapsed);
}

/* The state's life */

static void take_results(struct unbounded_state *state)
{
    state->is_ordered = false;
    state->generation = state->order.generation;
    state->extent = state->order.extent;
    state->tally = state->order.tally;
}

/* Aims the camera at the universe as it is, and paints the window for the first frame. */
static void take_first_look(struct unbounded_state *state)
{
    state->order.window = (struct life_window){ 0 };
    order_look(&state->order);
    take_results(state);
    start_camera(state);
    struct life_camera camera = camera_of(state);
    state->order.window = life_window_for(&camera, state->frame);
    order_look(&state->order);
}

static bool create_objects(struct unbounded_state *state, const struct scene_env *env)
{
    const struct life_settings *settings = state->settings;
    state->order.brightness = malloc(life_window_texels(state->frame));
    state->view = window_view_create(env->queue, state->frame);
    state->colormap = colormap_create(env->queue);
    if (settings->glow > 0)
        state->glow_memory = buffer_create(env->queue, life_glow_bytes(env->size));
    if (env->touch)
        state->interaction = calloc(1, sizeof *state->interaction);
    if (!state->order.brightness || !state->view || !state->colormap ||
        (settings->glow > 0 && !state->glow_memory) || (env->touch && !state->interaction))
        return false;

    uint32_t colours[COLORMAP_SIZE];
    life_choose_colours(settings, colours);
    colormap_fill(env->queue, state->colormap, colours);
    if (state->interaction) {
        state->interaction->limits = (struct board_camera_limits){
            .frame = env->size, .board = { INT_MAX, INT_MAX }, .hexagonal = state->frame.hexagonal
        };
        life_prepare_dimming(settings, colours, state->interaction);
    }
    return true;
}

static int unbounded_create(void *context, const void *values, const struct scene_env *env,
                            struct error *err)
{
    struct unbounded_state *state = context;
    const struct unbounded_state *previous = env->previous;
    const struct life_settings *settings = values;
    state->settings = settings;
    state->frame = frame_for(settings, env->size);
    state->is_film = env->is_film;
    double cell = settings->cell > 0 ? settings->cell : life_usual_cell(env->size);
    state->limits =
        (struct follow_limits){ state->frame, MIN(cell * settings->zoom, CELL_PIXELS_MAX),
                                settings->zoom };
    if (!create_objects(state, env))
        return FAIL_MEMORY(err);

    int r = 0;
    state->order.config = &settings->config;
    state->order.tally.counts_cells = env->figures & FIGURE_POPULATION;
    if (previous && board_starts_alike(&previous->settings->config, &settings->config))
        state->order.runner = runner_share(previous->order.runner);
    else
        r = runner_create(&settings->config, !env->is_film, &state->order.runner, err);
    if (r == 0)
        take_first_look(state);
    return r;
}

static void unbounded_destroy(void *context)
{
    struct unbounded_state *state = context;
    runner_release(state->order.runner);
    free(state->order.brightness);
    window_view_destroy(state->view);
    buffer_destroy(state->glow_memory);
    colormap_destroy(state->colormap);
    free(state->interaction);
}

static bool has_same_view(const struct life_settings *a, const struct life_settings *b)
{
    return a->has_view == b->has_view && a->view.x == b->view.x && a->view.y == b->view.y;
}

static void unbounded_adopt(void *context, void *previous_context)
{
    struct unbounded_state *state = context, *previous = previous_context;
    if (state->order.runner != previous->order.runner)
        return;
    state->owed_generations = previous->owed_generations;
    if (state->interaction && previous->interaction)
        interaction_adopt(state->interaction, previous->interaction, true);
    bool keeps_camera =
        state->settings->follow && has_same_view(state->settings, previous->settings);
    if (keeps_camera)
        state->camera = previous->camera;
    if (state->frame.width != previous->frame.width ||
        state->frame.height != previous->frame.height ||
        state->frame.hexagonal != previous->frame.hexagonal)
        return;
    SWAP(state->view, previous->view);
    /* The window that create() has painted is then for the wrong camera. */
    if (keeps_camera || (state->interaction && state->interaction->camera.away)) {
        state->order.is_painted = false;
        state->order.painted_version = 0;
    }
}

/* Frames */

static void fill_order(struct unbounded_state *state, const struct moment *moment)
{
    struct order *order = &state->order;
    struct life_camera camera = camera_of(state);
    order->window = life_window_for(&camera, state->frame);
    order->advances = moment->elapsed > 0 && !moment->saving;
    order->generations = order->advances ? state->owed_generations : 0;
    state->owed_generations -= order->generations;
    order->exponent = ilogb(MAX(state->settings->speed / moment->fps, 1));
    order->seconds = MIN(STEPPING_SHARE / moment->fps, STEPPING_SECONDS_MAX);
    if (order->advances && state->interaction) {
        struct brush *brush = &state->interaction->brush;
        memcpy(order->strokes, brush->strokes, (size_t)brush->count * sizeof *brush->strokes);
        order->stroke_count = brush->count;
        brush->count = 0;
    }
    state->is_ordered = true;
}

static void load_window(struct unbounded_state *state, struct queue *queue)
{
    struct order *order = &state->order;
    if (order->is_painted)
        window_view_load(queue, state->view, &order->painted_window, order->brightness);
    order->is_painted = false;
}

static void unbounded_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct unbounded_state *state = context;
    state->undrawn_seconds += moment->elapsed;
    state->owed_generations += state->settings->speed * moment->elapsed;
    if (state->is_ordered && order_is_done(&state->order))
        take_results(state);
    move_camera(state, moment);
    if (state->is_ordered)
        return;
    load_window(state, queue);
    fill_order(state, moment);
    if (!state->is_film)
        order_post(&state->order);
}

/* A film drops no generations, and each of its frames has its own window. */
static int unbounded_catch_up(void *context, struct queue *queue, UNUSED struct error *err)
{
    struct unbounded_state *state = context;
    if (!state->is_ordered)
        return WORK_DONE;
    if (order_advance(&state->order)) {
        take_results(state);
        load_window(state, queue);
    }
    return WORK_GOES_ON;
}

static double unbounded_draw(void *context, const struct frame *frame)
{
    struct unbounded_state *state = context;
    struct interaction *interaction = state->interaction;
    if (interaction)
        dimmed_palette_load(frame->queue, &interaction->palette, &interaction->dimmer,
                            state->colormap);
    struct life_camera camera = camera_of(state);
    window_view_draw(state->view, &camera,
                     (struct life_glow){ state->glow_memory, state->settings->glow },
                     state->undrawn_seconds, state->settings->trail, state->colormap, frame);
    state->undrawn_seconds = 0;
    return state->generation;
}

static void unbounded_read_figures(void *context, UNUSED struct queue *queue,
                                   UNUSED unsigned wanted, struct figures *figures)
{
    const struct unbounded_state *state = context;
    figures->generation = state->tally.generation;
    figures->population = state->tally.population;
}

static void unbounded_skip(void *context, struct queue *queue)
{
    unbounded_draw(context, &(struct frame){ .queue = queue });
}

static bool unbounded_needs_redraw(void *context)
{
    const struct unbounded_state *state = context;
    return state->is_ordered && order_is_done(&state->order) && state->order.is_painted;
}

/* Saving */

static int unbounded_save_state(const void *context, UNUSED struct queue *queue, json_t *parts,
                                FILE *file)
{
    const struct unbounded_state *state = context;
    return runner_save(state->order.runner, &state->settings->config, parts, file);
}

static int unbounded_load_state(void *context, UNUSED struct queue *queue, json_t *parts,
                                FILE *file, struct error *err)
{
    struct unbounded_state *state = context;
    int r = runner_load(state->order.runner, &state->settings->config, parts, file, err);
    if (r == 0)
        take_first_look(state);
    return r;
}

int unbounded_life_export(const void *context, enum export_format format, bool in_line,
                          struct outcome *outcome)
{
    const struct unbounded_state *state = context;
    return runner_export(state->order.runner, &state->settings->config, format, in_line, outcome);
}

const struct scene unbounded_life_scene = {
    .name = "life",
    .state_bytes = sizeof(struct unbounded_state),
    .memory_bytes = unbounded_memory_bytes,
    .create = unbounded_create,
    .destroy = unbounded_destroy,
    .adopt = unbounded_adopt,
    .step = unbounded_step,
    .draw = unbounded_draw,
    .read_figures = unbounded_read_figures,
    .needs_redraw = unbounded_needs_redraw,
    .catch_up = unbounded_catch_up,
    .skip = unbounded_skip,
    .save_state = unbounded_save_state,
    .load_state = unbounded_load_state,
};
