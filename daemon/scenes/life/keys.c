#include "daemon/scenes/life/keys.h"

#include <math.h>
#include <string.h>

#include "daemon/life/board_state.h"
#include "daemon/stream/stream_config.h"
#include "gpu/life/honeycomb.h"

enum {
    STREAM_BOARD_SIDE_MAX = 32768,
    USUAL_ROWS = 135, /* of cells in a frame, where nothing else decides */
};

#define BOARD_SPEED_MAX 1e7

const struct param life_params[] = {
    { PARAM(struct life_settings, cell, real), NULL, "a cell's side in pixels", 0.001,
      CELL_PIXELS_MAX, .default_help = "135 rows to the frame, or as fits the board" },
    { PARAM(struct life_settings, zoom, real), "1", "how many times larger the cells are shown",
      1e-18, 1e18 },
    { PARAM(struct life_settings, view, position), NULL, "the cell in the middle of the frame", 0,
      PATTERN_SIDE_MAX, .default_help = "the middle of the board" },
    { PARAM(struct life_settings, follow, switch), NULL,
      "whether the view glides to keep an unbounded universe's pattern in sight",
      .default_help = "true if edges are unbounded, unless cell, zoom or view is chosen" },
    { PARAM(struct life_settings, speed, real), "12", "generations a second", 0, 1e18 },
    { PARAM(struct life_settings, reseed, switch), NULL,
      "whether random cells are added where the board has gone quiet",
      .default_help = "true unless there is a pattern, or edges are unbounded" },
    { PARAM(struct life_settings, palette, palette), "aurora", "the colours",
      .default_help = "a rule table's own, else aurora" },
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
static double fitting_cell(const struct life_framing *framing, struct size cells)
{
    cells = (struct size){ MAX(cells.width, 1), MAX(cells.height, 1) };
    struct board_point extent = framing->hexagonal
                                    ? honeycomb_extent(cells, framing->torus)
                                    : (struct board_point){ cells.width, cells.height };
    return crisp(MIN(framing->width / extent.x, framing->height / extent.y));
}

int life_usual_cell(struct size frame)
{
    return MAX(MIN(frame.width, frame.height) / USUAL_ROWS, 2);
}

/* Gives each side of the board that has no length the one that fills the frame. */
static void fill_frame(struct size *board, const struct life_framing *framing, double cell)
{
    struct size frame = { framing->width, framing->height };
    struct size filling = { (int)ceil(frame.width / cell - 1e-6),
                            (int)ceil(frame.height / cell - 1e-6) };
    if (framing->hexagonal)
        filling = honeycomb_filling(frame, cell, framing->torus);
    if (!board->width)
        board->width = MIN(filling.width, STREAM_BOARD_SIDE_MAX);
    if (!board->height)
        board->height = MIN(filling.height, STREAM_BOARD_SIDE_MAX);
}

/* The part of the framing that the board's size depends on. */
static void start_framing(struct life_settings *settings, struct size size)
{
    struct life_edges seams = board_topology(&settings->config).seams;
    settings->framing = (struct life_framing){
        .width = size.width,
        .height = size.height,
        .torus = life_edges_are_torus(&seams),
        .hexagonal = settings->config.rule.counts.neighbourhood == LIFE_HEXAGONAL,
    };
}

static int validate_board(struct life_settings *settings, struct size size, struct error *err)
{
    struct board_config *config = &settings->config;
    if (MAX(config->board.width, config->board.height) > STREAM_BOARD_SIDE_MAX)
        return REFUSE(err, "board", "a stream's board has at most %d cells a side",
                      STREAM_BOARD_SIDE_MAX);

    start_framing(settings, size);
    if (config->board.width && config->board.height && settings->cell == 0)
        settings->cell = fitting_cell(&settings->framing, config->board);
    if (settings->cell == 0) {
        struct size cells = { MAX(config->pattern.size.width, config->board.width),
                              MAX(config->pattern.size.height, config->board.height) };
        double fitting = fitting_cell(&settings->framing, cells);
        settings->cell = fitting < 1 ? 1 / ceil(1 / fitting) : MIN(fitting, life_usual_cell(size));
    }
    fill_frame(&config->board, &settings->framing, settings->cell);
    return 0;
}

static int validate_framing(struct life_settings *settings, bool view_given, struct error *err)
{
    struct size board = settings->config.board;
    struct position view = settings->view;
    if (view.x >= board.width || view.y >= board.height)
        return REFUSE(err, "view", "cell %d,%d is not on the board, which is %dx%d", view.x, view.y,
                      board.width, board.height);
    struct life_framing *framing = &settings->framing;
    framing->cell_pixels = MIN(crisp(settings->cell * settings->zoom), CELL_PIXELS_MAX);
    framing->centre_x = view_given ? view.x + 0.5 : board.width / 2.0;
    framing->centre_y = view_given ? view.y + 0.5 : board.height / 2.0;
    return 0;
}

/* A glow is made of the palette's colours, so asking for one counts as asking for the palette. */
static void choose_look(struct life_settings *settings, const json_t *given)
{
    const struct rule_table *table = rule_table_of(&settings->config.rule.counts);
    settings->shows_states = table && table->has_colours && !params_has(given, "palette") &&
                             !(params_has(given, "glow") && settings->glow > 0);
    if (settings->shows_states)
        settings->glow = 0;
}

/* Only a soup has a board, which is the area that it starts in. */
static int validate_unbounded(struct life_settings *settings, const json_t *given, struct size size,
                              struct error *err)
{
    struct board_config *config = &settings->config;
    if (params_has(given, "reseed") && settings->reseed && params_has(given, "edges"))
        return REFUSE(err, "reseed",
                      "it needs a board; turn it off, or choose torus or dead edges");
    settings->reseed = false;
    if (!params_has(given, "follow"))
        settings->follow = !settings->has_view && !params_has(given, "cell") && settings->zoom == 1;
    if (config->pattern.loaded)
        config->board = (struct size){ 0 };
    else if (validate_board(settings, size, err) < 0)
        return -EINVAL;
    return unbounded_validate(config, given, err);
}

static int validate_bounded(struct life_settings *settings, const json_t *given, struct size size,
                            struct error *err)
{
    if (settings->follow)
        return REFUSE(err, "follow", "it is for a universe with no board; choose unbounded edges");
    if (settings->speed > BOARD_SPEED_MAX)
        return REFUSE(err, "speed", "a board's is at most %g; for more, choose unbounded edges",
                      BOARD_SPEED_MAX);
    int r = validate_board(settings, size, err);
    if (r == 0)
        r = board_validate_cells(&settings->config, given, err);
    return r < 0 ? r : validate_framing(settings, settings->has_view, err);
}

static bool is_too_large_for_a_board(const struct pattern *pattern)
{
    return MAX(pattern->size.width, pattern->size.height) > STREAM_BOARD_SIDE_MAX ||
           pattern->flattened_runs > PATTERN_RUNS_MAX;
}

int life_validate(void *values, const json_t *given, struct size size, struct error *err)
{
    struct life_settings *settings = values;
    struct board_config *config = &settings->config;
    if (!params_has(given, "reseed"))
        settings->reseed = !config->pattern.loaded;
    if (!params_has(given, "glow"))
        settings->glow = settings->trail > 0 && strcmp(settings->palette.name, "gray") != 0;
    settings->has_view = params_has(given, "view");
    if (settings->cell > 1 && settings->cell != floor(settings->cell))
        return REFUSE(err, "cell", "%g is neither a whole number of pixels nor a fraction of one",
                      settings->cell);
    if (board_validate_rule(config, given, err) < 0)
        return -EINVAL;
    choose_look(settings, given);
    if (is_too_large_for_a_board(&config->pattern) && unbounded_is_allowed(config, given))
        config->edges = EDGES_UNBOUNDED;
    return is_unbounded(config) ? validate_unbounded(settings, given, size, err)
                                : validate_bounded(settings, given, size, err);
}

/* A position belongs to a pattern, so it goes when the pattern does. */
int life_complete_changes(json_t *changes)
{
    bool removes_pattern = json_is_null(json_object_get(changes, "pattern"));
    if (!removes_pattern || json_object_get(changes, "at"))
        return 0;
    return json_object_set_new(changes, "at", json_null()) < 0 ? -ENOMEM : 0;
}

int life_describe_start(const void *values, json_t *starts)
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

bool life_resume_keys(const struct stream_config *running, const struct stream_config *configured,
                      json_t *changes)
{
    bool copied = copy_if_changed(running->given, configured->given, "cell", changes);
    for (const struct param *param = board_params; copied && param->name; param++)
        copied = copy_if_changed(running->given, configured->given, param->name, changes);
    struct size board = ((const struct life_settings *)running->settings)->config.board;
    if (!copied || !board.width ||
        size_equal(stream_config_size(running), stream_config_size(configured)) ||
        (json_object_size(changes) == 0 &&
         size_equal(board, ((const struct life_settings *)configured->settings)->config.board)))
        return copied;
    /* The frame's size is not resumed, and the board's may have followed from it. */
    return json_object_set_new(changes, "board",
                               json_sprintf("%dx%d", board.width, board.height)) == 0;
}

int life_scene_reset_keys(const struct pattern *pattern, json_t *changes)
{
    struct topology topology;
    struct error unsupported;
    const char *suffix = strchr(pattern->rule, ':');
    bool names_rule = *pattern->rule;
    bool names_board = suffix && topology_parse(suffix + 1, &topology, &unsupported) == 0 &&
                       topology_is_bounded(&topology);
    const struct {
        const char *key;
        bool reset;
    } keys[] = { { "at", !params_has(changes, "at") },
                 { "view", true },
                 { "region", true },
                 { "rule", names_rule },
                 { "rule_file", names_rule && !params_has(changes, "rule_file") },
                 { "board", names_board },
                 { "edges", names_board } };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].reset && json_object_set_new(changes, keys[i].key, json_null()) < 0)
            return -ENOMEM;
    return 0;
}
