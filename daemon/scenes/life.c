/* A Life board that advances at its own speed, and whose dead cells leave a fading trail. */
#include "daemon/scenes/life.h"

#include <stdlib.h>

#include "common/clock.h"
#include "daemon/life/board_state.h"
#include "daemon/life/reseeder.h"
#include "daemon/scenes/life/look.h"
#include "daemon/scenes/life/unbounded.h"

struct life_state {
    const struct life_settings *settings;
    struct colormap *colormap;
    struct buffer *glow_memory;      /* only if there is a glow */
    struct buffer *reseeder_memory;  /* only if the board is reseeded */
    struct interaction *interaction; /* only if the stream takes touches */
    struct reservation interaction_memory;
    struct life_program *program; /* only if the rule is worth compiling */

    /* create() leaves each of these NULL if adopt() can take it from the previous state. */
    struct life *life;
    struct life_view *view;

    bool keeps_cells; /* of the previous state */
    struct reseeder reseeder;
    double owed_generations;
    double undrawn_seconds; /* by which the trail has yet to fade */
    bool is_film;
};

static const struct scene *life_variant(const void *values)
{
    const struct life_settings *settings = values;
    return is_unbounded(&settings->config) ? &unbounded_life_scene : &life_scene;
}

static size_t life_scene_memory_bytes(const void *values, struct size size)
{
    const struct life_settings *settings = values;
    const struct board_config *config = &settings->config;
    if (is_unbounded(config))
        return unbounded_life_scene.memory_bytes(values, size);
    struct size board = config->board;
    return life_memory_bytes(board.width, board.height, config->rule.counts) +
           (settings->reseed ? life_changes_bytes() : 0) +
           (settings->glow > 0 ? life_glow_bytes(size) : 0) +
           life_view_memory_bytes(&settings->framing, board) + board_parsed_bytes(config);
}

/* Fills a band at a time, so that frames on the same GPU never wait long. */
static bool fill_board(struct queue *queue, const struct board_config *config, struct life *life)
{
    int height = config->board.height, band = life_band_rows(life);
    for (int top = 0; top < height; top += band)
        if (board_fill(queue, config, life, top, MIN(band, height - top)) < 0)
            return false;
    return true;
}

static bool frames_alike(const struct life_framing *a, const struct life_framing *b)
{
    return a->width == b->width && a->height == b->height && a->cell_pixels == b->cell_pixels &&
           a->centre_x == b->centre_x && a->centre_y == b->centre_y && a->torus == b->torus &&
           a->hexagonal == b->hexagonal;
}

/* Creates the objects that the previous state cannot supply. Returns false if memory runs out. */
static bool create_objects(struct life_state *state, const struct life_state *previous,
                           struct queue *queue)
{
    const struct life_settings *settings = state->settings;
    const struct board_config *config = &settings->config;
    state->keeps_cells = previous && board_starts_alike(&previous->settings->config, config);
    bool keeps_board =
        state->keeps_cells &&
        life_rules_share_memory(&config->rule.counts, &previous->settings->config.rule.counts);
    if (!keeps_board) {
        state->life = life_create(queue, config->board.width, config->board.height);
        if (!state->life || !board_apply_rule(config, state->life) ||
            (!state->keeps_cells && !fill_board(queue, config, state->life)))
            return false;
    }

    state->program = board_program(queue, config, settings->speed);
    if (!keeps_board)
        life_set_program(state->life, state->program);

    struct life *life = keeps_board ? previous->life : state->life;
    bool keeps_view = keeps_board && !state->interaction == !previous->interaction &&
                      frames_alike(&previous->settings->framing, &settings->framing);
    if (!keeps_view) {
        state->view = life_view_create(queue, life, &settings->framing);
        if (!state->view || (state->interaction && !life_view_allow_camera(queue, state->view)))
            return false;
    }
    struct size frame = { settings->framing.width, settings->framing.height };
    if (settings->glow > 0) {
        state->glow_memory = buffer_create(queue, life_glow_bytes(frame));
        if (!state->glow_memory)
            return false;
    }
    if (settings->reseed)
        state->reseeder_memory = buffer_create(queue, life_changes_bytes());
    return !settings->reseed || state->reseeder_memory;
}

static void start_reseeder(struct life_state *state)
{
    reseeder_watch(&state->reseeder, &state->settings->config, state->life, state->reseeder_memory,
                   state->settings->speed);
}

static int create_interaction(struct life_state *state, const struct scene_env *env,
                              const uint32_t colours[COLORMAP_SIZE], struct error *err)
{
    const struct life_settings *settings = state->settings;
    const struct life_framing *framing = &settings->framing;
    struct size board = settings->config.board;
    state->interaction_memory.account = env->account;
    int r = reservation_resize(&state->interaction_memory, life_view_camera_bytes(framing, board),
                               "zooming by touch", err);
    if (r < 0)
        return r;
    struct interaction *interaction = state->interaction = calloc(1, sizeof *interaction);
    if (!interaction)
        return FAIL_MEMORY(err);
    interaction->limits =
        (struct board_camera_limits){ life_framing_camera(framing, board), env->size, board,
                                      framing->torus, .hexagonal = framing->hexagonal };
    life_prepare_dimming(settings, colours, interaction);
    return 0;
}

static int life_scene_create(void *context, const void *values, const struct scene_env *env,
                             struct error *err)
{
    struct life_state *state = context;
    const struct life_settings *settings = values;
    state->settings = settings;
    state->is_film = env->is_film;
    /* Starting half-way keeps rounding from shifting a generation by a frame. */
    state->owed_generations = 0.5;
    uint32_t colours[COLORMAP_SIZE];
    life_choose_colours(settings, colours);
    int r = env->touch ? create_interaction(state, env, colours, err) : 0;
    if (r < 0)
        return r;
    state->colormap = colormap_create(env->queue);
    if (!state->colormap || !create_objects(state, env->previous, env->queue))
        return FAIL(err, -ENOMEM, "out of memory for a board of %dx%d; choose a smaller one",
                    settings->config.board.width, settings->config.board.height);
    colormap_fill(env->queue, state->colormap, colours);
    if (!state->keeps_cells)
        start_reseeder(state);
    return 0;
}

static void life_scene_destroy(void *context)
{
    struct life_state *state = context;
    buffer_destroy(state->reseeder_memory);
    buffer_destroy(state->glow_memory);
    life_view_destroy(state->view);
    life_destroy(state->life);
    life_program_destroy(state->program);
    colormap_destroy(state->colormap);
    free(state->interaction);
    reservation_shrink(&state->interaction_memory, 0);
}

static void life_adopt(void *context, void *previous_context)
{
    struct life_state *state = context, *previous = previous_context;
    if (state->interaction && previous->interaction)
        interaction_adopt(state->interaction, previous->interaction, state->keeps_cells);
    if (!state->keeps_cells)
        return;
    if (state->life) {
        life_swap_cells(state->life, previous->life);
    } else {
        SWAP(state->life, previous->life);
        /* The rules share their memory, so this allocates nothing and cannot fail. */
        board_apply_rule(&state->settings->config, state->life);
        life_set_program(state->life, state->program);
    }
    if (!state->view)
        SWAP(state->view, previous->view);
    state->owed_generations = previous->owed_generations;
    state->reseeder = previous->reseeder;
    start_reseeder(state);
}

/* Does one slice. `reseeder` may be NULL. */
static void advance_board(struct queue *queue, struct life *life, struct reseeder *reseeder,
                          uint64_t goal)
{
    life_advance(queue, life, reseeder ? MIN(goal, reseeder->next_generation) : goal);
    if (reseeder && life_generation(life) == reseeder->next_generation)
        reseeder_step(queue, reseeder);
}

/* Life may use half of each frame's time. A board that is too big for its speed runs slower. */
static void run_generations(struct life_state *state, const struct moment *moment,
                            struct queue *queue)
{
    const struct life_settings *settings = state->settings;
    struct life *life = state->life;
    /* The board is left to the visitors for as long as they play. */
    bool reseeds = settings->reseed && !moment->touches.playing;
    struct reseeder *reseeder = reseeds ? &state->reseeder : NULL;
    int64_t deadline_ns = monotonic_ns() + (int64_t)(MIN(0.5 / moment->fps, 0.1) * NS_PER_S);
    uint64_t start = life_generation(life), goal = start + (uint64_t)state->owed_generations;
    while (life_generation(life) < goal) {
        advance_board(queue, life, reseeder, goal);
        if (monotonic_ns() > deadline_ns)
            break;
    }
    state->owed_generations =
        MIN(state->owed_generations - (double)(life_generation(life) - start), 1);
    if (moment->touches.playing)
        start_reseeder(state);
}

static void life_step(void *context, const struct moment *moment, struct queue *queue)
{
    struct life_state *state = context;
    const struct life_settings *settings = state->settings;
    state->undrawn_seconds += moment->elapsed;
    state->owed_generations += settings->speed * moment->elapsed;
    if (state->interaction && moment->elapsed > 0)
        interaction_step(state->interaction, &moment->touches, moment->elapsed);
    if (moment->elapsed == 0 || moment->saving || state->is_film)
        return;
    run_generations(state, moment, queue);
    /* Strokes come after the generations, so that this frame shows them as they were drawn. */
    if (state->interaction)
        brush_draw(queue, &state->interaction->brush, state->life, state->view);
}

/* A film drops no generations. */
static int life_catch_up(void *context, struct queue *queue, UNUSED struct error *err)
{
    struct life_state *state = context;
    struct reseeder *reseeder = state->settings->reseed ? &state->reseeder : NULL;
    if (state->owed_generations >= 1) {
        uint64_t start = life_generation(state->life);
        advance_board(queue, state->life, reseeder, start + (uint64_t)state->owed_generations);
        state->owed_generations -= (double)(life_generation(state->life) - start);
        return WORK_GOES_ON;
    }
    return WORK_DONE;
}

static double life_frame(void *context, const struct frame *frame)
{
    struct life_state *state = context;
    if (state->interaction)
        interaction_show(frame->queue, state->interaction, state->view, state->colormap);
    life_view_set_glow(state->view,
                       (struct life_glow){ state->glow_memory, state->settings->glow });
    life_view_show_states(state->view, state->settings->shows_states);
    life_view_draw(state->view, state->undrawn_seconds, state->settings->trail, state->colormap,
                   frame);
    state->undrawn_seconds = 0;
    return (double)life_generation(state->life);
}

static void life_read_figures(void *context, struct queue *queue, unsigned wanted,
                              struct figures *figures)
{
    struct life *life = ((struct life_state *)context)->life;
    if (wanted & FIGURE_GENERATION)
        figures->generation = life_generation(life);
    if (wanted & FIGURE_POPULATION)
        figures->population = life_population(queue, life, 0, life_size(life).height);
}

/* The trail is brought up to date by drawing, even into a frame that takes no pixels. */
static void life_skip(void *context, struct queue *queue)
{
    life_frame(context, &(struct frame){ .queue = queue });
}

static int life_save_state(const void *context, struct queue *queue, json_t *parts, FILE *file)
{
    return board_save(queue, ((const struct life_state *)context)->life, parts, file);
}

static int life_load_state(void *context, struct queue *queue, json_t *parts, FILE *file,
                           struct error *err)
{
    struct life_state *state = context;
    int r = board_load(queue, state->life, parts, file, err);
    start_reseeder(state);
    return r;
}

const struct scene life_scene = {
    .name = "life",
    .settings_bytes = sizeof(struct life_settings),
    .state_bytes = sizeof(struct life_state),
    .params = life_params,
    .shared_params = board_params,
    .figures = FIGURE_GENERATION | FIGURE_POPULATION,
    .validate = life_validate,
    .complete_changes = life_complete_changes,
    .variant = life_variant,
    .memory_bytes = life_scene_memory_bytes,
    .create = life_scene_create,
    .destroy = life_scene_destroy,
    .adopt = life_adopt,
    .step = life_step,
    .draw = life_frame,
    .read_figures = life_read_figures,
    .catch_up = life_catch_up,
    .skip = life_skip,
    .describe_start = life_describe_start,
    .resume_keys = life_resume_keys,
    .save_state = life_save_state,
    .load_state = life_load_state,
};

struct life *life_scene_board(const void *context, const struct board_config **config)
{
    const struct life_state *state = context;
    *config = &state->settings->config;
    return state->life;
}
