/* A Life board that advances at its own speed and glows as it goes. */
#include "common/clock.h"
#include "daemon/life/board.h"
#include "daemon/palette.h"
#include "daemon/scenes/scene.h"

enum {
    STREAM_BOARD_SIDE_MAX = 32768,
    USUAL_ROWS = 135,     /* of cells in a frame, where nothing else decides */
    CENSUS_PERIOD = 60,   /* generations: a multiple of every common oscillator's period */
    CENSUSES_SETTLED = 3, /* equal populations in a row that mean nothing more will happen */
};

struct life_settings {
    struct board_plan plan;
    int64_t cell;
    double speed, trail;
    bool reseed;
    const struct palette *palette;
};

struct life_state {
    const struct life_settings *settings;
    struct size size;
    struct life *life;
    struct life_view *view;
    struct ramp *ramp;

    double owed; /* generations */
    uint64_t next_census, population;
    int equal_censuses;
    uint64_t sowings;
};

static const struct param params[] = {
    { PARAM(struct life_settings, cell, whole), NULL, "a cell's side in pixels", 1, 1024 },
    { PARAM(struct life_settings, speed, real), "12", "generations a second", 0, 1e7 },
    { PARAM(struct life_settings, reseed, switch), NULL, "whether a settled board starts afresh" },
    { PARAM(struct life_settings, palette, palette), "aurora", "the colours" },
    { PARAM(struct life_settings, trail, real), "1.5", "seconds that a dead cell glows", 0, 60 },
    { 0 },
};

/* The largest cell, in pixels, with which so many cells fit in a frame. */
static int fitting_cell(struct size cells, struct size frame)
{
    return MAX(MIN(frame.width / MAX(cells.width, 1), frame.height / MAX(cells.height, 1)), 1);
}

static int life_settle(void *values, const json_t *given, struct size size, struct error *err)
{
    struct life_settings *settings = values;
    struct board_plan *plan = &settings->plan;
    int r = board_settle_rule(plan, given, err);
    if (r < 0)
        return r;
    if (MAX(plan->board.width, plan->board.height) > STREAM_BOARD_SIDE_MAX)
        return REFUSE(err, "board", "a stream's board has at most %d cells a side",
                      STREAM_BOARD_SIDE_MAX);

    int cell = (int)settings->cell, usual = MAX(MIN(size.width, size.height) / USUAL_ROWS, 2);
    if (!cell)
        cell = plan->board.width ? fitting_cell(plan->board, size)
                                 : MIN(fitting_cell(plan->pattern.size, size), usual);
    if (!plan->board.width)
        plan->board = (struct size){ DIVIDE_UP(size.width, cell), DIVIDE_UP(size.height, cell) };
    settings->cell = cell;
    if (!params_has(given, "reseed"))
        settings->reseed = !plan->pattern.loaded;
    return board_settle_cells(plan, given, err);
}

static struct life *start_board(const struct board_plan *plan, struct lane *lane)
{
    struct life *life = life_create(lane, plan->board.width, plan->board.height);
    if (life && board_fill(plan, life, 0, plan->board.height) < 0) {
        life_destroy(life);
        return NULL;
    }
    return life;
}

static int life_configure(void *context, const void *values, const struct canvas *canvas,
                          struct error *err)
{
    struct life_state *state = context;
    const struct life_settings *old = state->settings, *settings = values;
    struct size size = canvas->size;
    bool same_board = old && board_starts_alike(&old->plan, &settings->plan);
    bool same_view = same_board && old->cell == settings->cell && size.width == state->size.width &&
                     size.height == state->size.height;

    if (!state->ramp)
        state->ramp = ramp_create(canvas->lane);
    struct life *life = same_board ? state->life : start_board(&settings->plan, canvas->lane);
    struct life_view *view = same_view ? state->view : NULL;
    if (state->ramp && life && !view)
        view = life_view_create(life, size.width, size.height, (int)settings->cell);
    if (!view) {
        life_destroy(same_board ? NULL : life);
        return FAIL(err, -ENOMEM, "out of memory for a board of %dx%d; choose a smaller one",
                    settings->plan.board.width, settings->plan.board.height);
    }

    life_view_destroy(same_view ? NULL : state->view);
    if (!same_board) {
        life_destroy(state->life);
        /* Starting half-way keeps rounding from shifting a generation by a frame. */
        *state = (struct life_state){ .life = life, .ramp = state->ramp, .owed = 0.5 };
    }
    state->settings = settings;
    state->size = size;
    state->view = view;
    state->next_census = ROUND_UP(life_generation(life) + 1, CENSUS_PERIOD);
    board_apply_rule(&settings->plan, life);
    palette_load(settings->palette, state->ramp);
    return 0;
}

static void life_finish(void *context)
{
    struct life_state *state = context;
    life_view_destroy(state->view);
    life_destroy(state->life);
    ramp_destroy(state->ramp);
}

/* Ash, oscillators and gliders all have the same population every CENSUS_PERIOD generations. */
static void take_census(struct life_state *state)
{
    const struct board_plan *plan = &state->settings->plan;
    uint64_t population = life_population(state->life, 0, plan->board.height);
    state->equal_censuses = population == state->population ? state->equal_censuses + 1 : 1;
    state->population = population;
    /* Once a second is enough, however fast the board runs. */
    state->next_census += ROUND_UP((uint64_t)state->settings->speed + 1, CENSUS_PERIOD);

    if (state->equal_censuses >= CENSUSES_SETTLED) {
        uint64_t seed = (uint64_t)plan->seed + ++state->sowings;
        life_sow(state->life, &(struct life_soup){ seed, plan->density, plan->region });
        state->equal_censuses = 0;
    }
}

/* A board too big for its speed runs slower, and leaves half of each frame's time for drawing. */
static void advance(struct life_state *state, const struct moment *moment)
{
    const struct life_settings *settings = state->settings;
    int64_t deadline_ns = monotonic_ns() + (int64_t)(MIN(0.5 / moment->fps, 0.1) * NS_PER_S);
    state->owed += settings->speed * moment->elapsed;
    uint64_t start = life_generation(state->life), goal = start + (uint64_t)state->owed;

    while (life_generation(state->life) < goal) {
        life_advance(state->life, settings->reseed ? MIN(goal, state->next_census) : goal);
        if (settings->reseed && life_generation(state->life) == state->next_census)
            take_census(state);
        if (monotonic_ns() > deadline_ns)
            break;
    }
    state->owed = MIN(state->owed - (double)(life_generation(state->life) - start), 1);
}

static double life_frame(void *context, const struct moment *moment, const struct frame *frame)
{
    struct life_state *state = context;
    if (moment->elapsed > 0)
        advance(state, moment);
    life_view_draw(state->view, moment->elapsed, state->settings->trail, state->ramp, frame);
    return (double)life_generation(state->life);
}

const struct scene life_scene = {
    .name = "life",
    .moves = true,
    .settings_bytes = sizeof(struct life_settings),
    .state_bytes = sizeof(struct life_state),
    .params = params,
    .shared_params = board_params,
    .settle = life_settle,
    .configure = life_configure,
    .finish = life_finish,
    .draw = life_frame,
};
