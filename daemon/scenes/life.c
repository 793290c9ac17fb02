/* A Life board that advances at its own speed, and whose dead cells leave a fading trail. */
#include "daemon/scenes/life.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "daemon/life/board_state.h"
#include "daemon/life/interaction.h"
#include "daemon/life/reseeder.h"
#include "daemon/render/figure_colours.h"
#include "daemon/stream/stream_config.h"

enum {
    STREAM_BOARD_SIDE_MAX = 32768,
    CELL_PIXELS_MAX = 1024,
    USUAL_ROWS = 135, /* of cells in a frame, where nothing else decides */
    SAFE_SPEED = 6,   /* generations a second at which a cell can flash only three times */
};

struct life_settings {
    struct board_config config;
    double cell, zoom, speed, trail, glow;
    struct position view;
    bool reseed;
    struct palette palette;
    uint32_t background;

    struct life_framing framing;
};

struct life_state {
    const struct life_settings *settings;
    struct colormap *colormap;
    struct buffer *glow_memory;      /* only if there is a glow */
    struct buffer *reseeder_memory;  /* only if the board is reseeded */
    struct interaction *interaction; /* only if the stream takes touches */
    struct reservation interaction_memory;

    /* create() leaves each of these NULL if adopt() can take it from the previous state. */
    struct life *life;
    struct life_view *view;

    bool keeps_cells; /* of the previous state */
    struct reseeder reseeder;
    double owed_generations;
    double undrawn_seconds; /* by which the trail has yet to fade */
    bool is_film;
};

static const struct param params[] = {
    { PARAM(struct life_settings, cell, real), NULL, "a cell's side in pixels", 0.001,
      CELL_PIXELS_MAX, .default_help = "135 rows to the frame, or as fits the board" },
    { PARAM(struct life_settings, zoom, real), "1", "how many times larger the cells are shown",
      0.001, 1e6 },
    { PARAM(struct life_settings, view, position), NULL, "the cell in the middle of the frame", 0,
      STREAM_BOARD_SIDE_MAX, .default_help = "the middle of the board" },
    { PARAM(struct life_settings, speed, real), "12", "generations a second", 0, 1e7 },
    { PARAM(struct life_settings, reseed, switch), NULL,
      "whether random cells are added where the board has gone quiet",
      .default_help = "true unless there is a pattern" },
    { PARAM(struct life_settings, palette, palette), "aurora", "the colours" },
    { PARAM(struct life_settings, trail, real), "1.5", "seconds that a dead cell glows", 0, 60 },
    { PARAM(struct life_settings, glow, real), NULL,
      "how strongly busy places glow; 0 draws square cells", 0, 1,
      .default_help = "1, or 0 if the palette is gray or there is no trail" },
    { PARAM(struct life_settings, background, colour), NULL, "the colour behind the cells",
      .default_help = "the palette's first" },
    PALETTE_PLACEMENT_PARAMS(struct life_settings),
    { 0 },
};

/* Rounds a cell of a pixel or more down to whole pixels, which keeps it crisp. */
static double crisp(double cell)
{
    return cell < 1 ? MAX(cell, 1.0 / STREAM_BOARD_SIDE_MAX) : floor(cell);
}

/* The largest cell, in pixels, with which so many cells fit in a frame. */
static double fitting_cell(struct size cells, struct size frame)
{
    return crisp(MIN((double)frame.width / MAX(cells.width, 1),
                     (double)frame.height / MAX(cells.height, 1)));
}

static int filling_side(int pixels, double cell)
{
    return (int)MIN(ceil(pixels / cell - 1e-6), STREAM_BOARD_SIDE_MAX);
}

static int validate_board(struct life_settings *settings, struct size size, struct error *err)
{
    struct board_config *config = &settings->config;
    if (MAX(config->board.width, config->board.height) > STREAM_BOARD_SIDE_MAX)
        return REFUSE(err, "board", "a stream's board has at most %d cells a side",
                      STREAM_BOARD_SIDE_MAX);
    if (settings->cell > 1 && settings->cell != floor(settings->cell))
        return REFUSE(err, "cell", "%g is neither a whole number of pixels nor a fraction of one",
                      settings->cell);

    if (config->board.width && settings->cell == 0)
        settings->cell = fitting_cell(config->board, size);
    if (settings->cell == 0) {
        double fitting = fitting_cell(config->pattern.size, size);
        int usual = MAX(MIN(size.width, size.height) / USUAL_ROWS, 2);
        settings->cell = fitting < 1 ? 1 / ceil(1 / fitting) : MIN(fitting, usual);
    }
    if (!config->board.width)
        config->board = (struct size){ filling_side(size.width, settings->cell),
                                       filling_side(size.height, settings->cell) };
    return 0;
}

static int validate_framing(struct life_settings *settings, bool view_given, struct size size,
                            struct error *err)
{
    struct size board = settings->config.board;
    struct position view = settings->view;
    if (view.x >= board.width || view.y >= board.height)
        return REFUSE(err, "view", "cell %d,%d is not on the board, which is %dx%d", view.x, view.y,
                      board.width, board.height);
    struct life_framing *framing = &settings->framing;
    framing->width = size.width;
    framing->height = size.height;
    framing->cell_pixels = MIN(crisp(settings->cell * settings->zoom), CELL_PIXELS_MAX);
    framing->centre_x = view_given ? view.x + 0.5 : board.width / 2.0;
    framing->centre_y = view_given ? view.y + 0.5 : board.height / 2.0;
    framing->torus = settings->config.edges == EDGES_TORUS;
    return 0;
}

static int life_validate(void *values, const json_t *given, struct size size, struct error *err)
{
    struct life_settings *settings = values;
    struct board_config *config = &settings->config;
    if (!params_has(given, "reseed"))
        settings->reseed = !config->pattern.loaded;
    if (!params_has(given, "glow"))
        settings->glow = settings->trail > 0 && strcmp(settings->palette.name, "gray") != 0;
    if (board_validate_rule(config, given, err) < 0 || validate_board(settings, size, err) < 0 ||
        board_validate_cells(config, given, err) < 0)
        return -EINVAL;
    return validate_framing(settings, params_has(given, "view"), size, err);
}

/* A position belongs to a pattern, so it goes when the pattern does. */
static int life_complete_changes(json_t *changes)
{
    bool removes_pattern = json_is_null(json_object_get(changes, "pattern"));
    if (!removes_pattern || json_object_get(changes, "at"))
        return 0;
    return json_object_set_new(changes, "at", json_null()) < 0 ? -ENOMEM : 0;
}

static size_t life_scene_memory_bytes(const void *values, struct size size)
{
    const struct life_settings *settings = values;
    const struct board_config *config = &settings->config;
    struct size board = config->board;
    return life_memory_bytes(board.width, board.height, config->rule.counts) +
           (settings->reseed ? life_changes_bytes() : 0) +
           (settings->glow > 0 ? life_glow_bytes(size) : 0) +
           life_view_memory_bytes(&settings->framing, board) +
           pattern_memory_bytes(&config->pattern);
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
           a->centre_x == b->centre_x && a->centre_y == b->centre_y && a->torus == b->torus;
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
        config->rule.counts.dying_states == previous->settings->config.rule.counts.dying_states;
    if (!keeps_board) {
        state->life = life_create(queue, config->board.width, config->board.height);
        if (!state->life || !board_apply_rule(config, state->life) ||
            (!state->keeps_cells && !fill_board(queue, config, state->life)))
            return false;
    }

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

/* Whether random cells can turn on and off more than three times a second. A trail smooths that
 * over, unless it is short, or the rule itself takes cells through cycles. */
static bool cells_flash(const struct life_settings *settings)
{
    struct life_rule rule = settings->config.rule.counts;
    return settings->speed > SAFE_SPEED &&
           (settings->trail < 1 || rule.dying_states || life_rule_has_b0(&rule));
}

/* Writes the entries of the colormap, as gpu/backend.h lays them out for a view with a glow. */
static void choose_colours(const struct life_settings *settings, uint32_t entries[COLORMAP_SIZE])
{
    struct figure_colours colours = figure_colours_of(&settings->palette, settings->background);
    for (int i = 0; i < COLORMAP_SIZE; i++) {
        double place = i / (COLORMAP_SIZE - 1.0);
        if (settings->glow == 0)
            entries[i] = figure_colour_over_background(&colours, place);
        else if (i < GLOW_HAZE_ENTRIES)
            entries[i] = figure_haze_colour(&colours, (double)i / GLOW_HAZE_ENTRIES);
        else
            entries[i] = figure_colour(&colours, place);
    }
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
    interaction->limits = (struct board_camera_limits){ life_framing_camera(framing, board),
                                                        env->size, board, framing->torus };
    interaction->cells_flash = cells_flash(settings);
    dimmed_palette_init(&interaction->palette, colours);
    interaction->large_cells_flash =
        settings->speed > SAFE_SPEED && dimmed_palette_is_steep(&interaction->palette);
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
    choose_colours(settings, colours);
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
        /* The number of states is the same, so this allocates nothing and cannot fail. */
        board_apply_rule(&state->settings->config, state->life);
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
    life_view_draw(state->view, state->undrawn_seconds, state->settings->trail, state->colormap,
                   frame);
    state->undrawn_seconds = 0;
    return (double)life_generation(state->life);
}

/* The trail is brought up to date by drawing, even into a frame that takes no pixels. */
static void life_skip(void *context, struct queue *queue)
{
    life_frame(context, &(struct frame){ .queue = queue });
}

static int life_describe_start(const void *values, json_t *starts)
{
    const struct life_settings *settings = values;
    return json_array_append_new(starts, board_describe_start(&settings->config)) < 0 ? -ENOMEM : 0;
}

static bool copy_if_changed(const json_t *now, const json_t *then, const char *key, json_t *changes)
{
    json_t *value = json_object_get(now, key), *earlier = json_object_get(then, key);
    return value == earlier || json_equal(value, earlier) ||
           json_object_set(changes, key, value ? value : json_null()) == 0;
}

static bool life_resume_keys(const struct stream_config *running,
                             const struct stream_config *configured, json_t *changes)
{
    bool copied = copy_if_changed(running->given, configured->given, "cell", changes);
    for (const struct param *param = board_params; copied && param->name; param++)
        copied = copy_if_changed(running->given, configured->given, param->name, changes);
    struct size board = ((const struct life_settings *)running->settings)->config.board;
    if (!copied || size_equal(stream_config_size(running), stream_config_size(configured)) ||
        (json_object_size(changes) == 0 &&
         size_equal(board, ((const struct life_settings *)configured->settings)->config.board)))
        return copied;
    /* The frame's size is not resumed, and the board's may have followed from it. */
    return json_object_set_new(changes, "board",
                               json_sprintf("%dx%d", board.width, board.height)) == 0;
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
    .params = params,
    .shared_params = board_params,
    .validate = life_validate,
    .complete_changes = life_complete_changes,
    .memory_bytes = life_scene_memory_bytes,
    .create = life_scene_create,
    .destroy = life_scene_destroy,
    .adopt = life_adopt,
    .step = life_step,
    .draw = life_frame,
    .catch_up = life_catch_up,
    .skip = life_skip,
    .describe_start = life_describe_start,
    .resume_keys = life_resume_keys,
    .save_state = life_save_state,
    .load_state = life_load_state,
};

int life_scene_reset_keys(const struct pattern *pattern, json_t *changes)
{
    struct rule rule;
    struct error unsupported;
    bool names_rule = *pattern->rule;
    bool names_board =
        names_rule && rule_parse(pattern->rule, &rule, &unsupported) == 0 && rule.board.width;
    const struct {
        const char *key;
        bool reset;
    } keys[] = { { "at", !params_has(changes, "at") },
                 { "view", true },
                 { "region", true },
                 { "rule", names_rule },
                 { "board", names_board },
                 { "edges", names_board } };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].reset && json_object_set_new(changes, keys[i].key, json_null()) < 0)
            return -ENOMEM;
    return 0;
}

struct life *life_scene_board(const void *context, const struct board_config **config)
{
    const struct life_state *state = context;
    *config = &state->settings->config;
    return state->life;
}
