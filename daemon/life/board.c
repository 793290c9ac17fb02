#include "daemon/life/board.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/life/tables/built_in.h"

static int parse_placement(const struct param *param, const char *text, void *field,
                           struct error *err)
{
    return position_type.parse(param, text, field, err);
}

static json_t *format_placement(UNUSED const struct param *param, const void *field)
{
    const struct board_config *config = CONTAINER_OF(field, const struct board_config, at);
    bool is_placed = config->edges != EDGES_UNBOUNDED || config->at.x || config->at.y;
    return config->pattern.loaded && is_placed ? json_sprintf("%d,%d", config->at.x, config->at.y)
                                               : json_null();
}

/* The position `at` of a board_config, which has a value when a pattern has been put there. */
static const struct param_type placement_type = {
    .parse = parse_placement,
    .format = format_placement,
    .info = &placement_type_info,
};

const struct param board_params[] = { BOARD_FIELDS(struct board_config), { 0 } };

static int check_states(const struct pattern *pattern, const struct rule *rule, struct error *err)
{
    enum { HISTORY_STATES = 7 };
    int states = rule->history ? HISTORY_STATES : rule_states(rule->counts);
    if (pattern->top_state < states)
        return 0;
    char text[RULE_TEXT_SIZE];
    rule_format(rule->counts, text);
    return REFUSE(err, "pattern", "it has cells in state %d, and the rule %s has only %d states",
                  pattern->top_state, text, states);
}

/* `own` is the suffix of the pattern's rule. */
static void apply_suffix(struct board_config *config, const json_t *given,
                         const struct topology *own)
{
    config->suffix = topology_is_bounded(&config->rule.suffix) ? config->rule.suffix : *own;
    if (!params_has(given, "board"))
        config->board = config->suffix.board;
    if (!params_has(given, "edges"))
        config->edges = (int)config->suffix.edges;
    /* Golly makes the grid of Larger than Life at least twice as large as the range. */
    int least = 2 * config->rule.counts.larger.range;
    if (least && topology_is_bounded(&config->suffix) && !params_has(given, "board"))
        config->board =
            (struct size){ MAX(config->board.width, least), MAX(config->board.height, least) };

    /* The position that a file gives applies only on a board of the size that the file gives. With
     * none, Golly centres a pattern with another rounding, which matters where there are seams. */
    struct pattern *pattern = &config->pattern;
    bool own_board = topology_is_bounded(own) && size_equal(own->board, config->board);
    if (!pattern->placed || !own->board.width)
        pattern->place_x = -(pattern->size.width / 2);
    if (!pattern->placed || !own->board.height)
        pattern->place_y = -(pattern->size.height / 2);
    pattern->placed = own_board && (pattern->placed || !topology_is_plain(own));
}

/* The marks of a History pattern are left out, so that its rule runs at full speed. Its boundary
 * cells change what happens, and so need a table. */
static int add_boundaries(struct board_config *config, struct error *err)
{
    struct rule *rule = &config->rule;
    if (!config->history || !rule->history || config->pattern.top_state != HISTORY_BOUNDARY)
        return 0;
    int r = history_table_acquire(&rule->counts, &rule->owned, err);
    if (r == 0) {
        rule->counts = rule_table_rule(rule->owned);
        rule->history = false;
    }
    return r;
}

int board_validate_rule(struct board_config *config, const json_t *given, struct error *err)
{
    bool overruled = params_has(given, "rule");
    struct rule own = config->rule;
    const struct rule_table *table = own.owned ? own.owned : config->rule_file;
    if (*config->pattern.rule && rule_parse_with(table, config->pattern.rule, &own, err) < 0) {
        if (!overruled) {
            error_blame(err, "pattern");
            return -EINVAL;
        }
        own = config->rule;
    }
    if (!overruled)
        config->rule = own;
    config->history = own.history;

    apply_suffix(config, given, &own.suffix);
    return check_states(&config->pattern, &own, err) < 0 ? -EINVAL : add_boundaries(config, err);
}

static int usual_place(const struct pattern *pattern, int64_t own, int side, int board_side)
{
    if (!pattern->placed)
        return (board_side - side) / 2;
    return (int)CLAMP(own, -(board_side / 2), board_side - side - board_side / 2) + board_side / 2;
}

static int place_pattern(struct board_config *config, bool at_given, struct error *err)
{
    const struct pattern *pattern = &config->pattern;
    struct size board = config->board, size = pattern->size;
    struct size needed = { config->at.x + size.width, config->at.y + size.height };
    bool fits = needed.width <= board.width && needed.height <= board.height;
    if (MAX(size.width, size.height) > BOARD_SIDE_MAX)
        return REFUSE(err, "pattern",
                      "it needs a board of at least %dx%d, and the limit is %d cells across",
                      size.width, size.height, BOARD_SIDE_MAX);
    if (!fits && at_given && size.width <= board.width && size.height <= board.height)
        return REFUSE(
            err, "pattern",
            "it needs a board of at least %dx%d at %d,%d, and this one is %dx%d; change or "
            "clear at, or enlarge the board",
            needed.width, needed.height, config->at.x, config->at.y, board.width, board.height);
    if (!fits)
        return REFUSE(
            err, "pattern",
            "it needs a board of at least %dx%d, and this one is %dx%d; enlarge the board",
            needed.width, needed.height, board.width, board.height);
    if (!at_given)
        config->at =
            (struct position){ usual_place(pattern, pattern->place_x, size.width, board.width),
                               usual_place(pattern, pattern->place_y, size.height, board.height) };
    return pattern_flatten(&config->pattern, err);
}

static int make_square(struct size *board, const json_t *given, struct error *err)
{
    if (board->width != board->height && params_has(given, "board"))
        return REFUSE(err, "board", "a sphere needs a square board, and this one is %dx%d",
                      board->width, board->height);
    board->width = board->height = MAX(board->width, board->height);
    return 0;
}

/* The work that cannot be cut into slices grows with the width and the range. */
static int check_larger(const struct board_config *config, struct error *err)
{
    enum { WIDTH_TIMES_RANGE_MAX = 1 << 24 };
    int range = config->rule.counts.larger.range;
    struct topology topology = board_topology(config);
    if (range && !topology_is_plain(&topology))
        return REFUSE(err, "edges", "Larger than Life needs a plain torus or dead edges");
    if (range && config->board.width > WIDTH_TIMES_RANGE_MAX / range)
        return REFUSE(err, "board", "at a range of %d, a board is at most %d cells wide", range,
                      WIDTH_TIMES_RANGE_MAX / range);
    return 0;
}

int board_validate_cells(struct board_config *config, const json_t *given, struct error *err)
{
    if (config->edges == EDGES_SPHERE && make_square(&config->board, given, err) < 0)
        return -EINVAL;
    if (check_larger(config, err) < 0)
        return -EINVAL;
    struct size board = config->board;
    struct rectangle *region = &config->region;
    if (!params_has(given, "region"))
        *region = (struct rectangle){ 0, 0, board.width, board.height };
    if (region->x + region->width > board.width || region->y + region->height > board.height)
        return REFUSE(err, "region", "it needs a board of at least %dx%d, and this one is %dx%d",
                      region->x + region->width, region->y + region->height, board.width,
                      board.height);

    if (config->pattern.loaded)
        return place_pattern(config, params_has(given, "at"), err);
    if (params_has(given, "at"))
        return REFUSE(err, "at", "it places a pattern, and there is none; a soup takes region");
    return 0;
}

size_t board_parsed_bytes(const struct board_config *config)
{
    return pattern_memory_bytes(&config->pattern) + rule_table_memory_bytes(config->rule.owned) +
           rule_table_memory_bytes(config->rule_file);
}

bool board_starts_alike(const struct board_config *a, const struct board_config *b)
{
    /* The states of one table mean nothing under another rule. */
    if (a->rule.counts.tree != b->rule.counts.tree)
        return false;
    if (!size_equal(a->board, b->board) || !pattern_equal(&a->pattern, &b->pattern))
        return false;
    if (a->pattern.loaded)
        return a->at.x == b->at.x && a->at.y == b->at.y;
    return a->seed == b->seed && a->density == b->density &&
           memcmp(&a->region, &b->region, sizeof a->region) == 0;
}

struct topology board_topology(const struct board_config *config)
{
    return topology_of((enum edges)config->edges, config->board, &config->suffix);
}

bool board_apply_rule(const struct board_config *config, struct life *life)
{
    struct life_edges seams = board_topology(config).seams;
    if (!life_set_rule(life, config->rule.counts, life_edges_are_torus(&seams)))
        return false;
    life_set_edges(life, &seams);
    return true;
}

struct life_program *board_program(struct queue *queue, const struct board_config *config,
                                   double generations)
{
    struct life_edges seams = board_topology(config).seams;
    return life_program_create(queue, config->board, &config->rule.counts,
                               life_edges_are_torus(&seams),
                               generations * config->board.width * config->board.height);
}

static void fill_soup_rows(struct queue *queue, const struct board_config *config,
                           struct life *life, int top, int bottom)
{
    struct life_soup soup = { (uint64_t)config->seed, config->density, config->region, false };
    soup.region.y = MAX(top, config->region.y);
    soup.region.height = MIN(bottom, config->region.y + config->region.height) - soup.region.y;
    if (soup.region.height > 0)
        life_fill_random(queue, life, &soup);
}

static void set_cells(uint8_t *row, int from, int to)
{
    for (; from < to && from % 8 != 0; from++)
        row[from / 8] |= (uint8_t)(1 << from % 8);
    for (; from < to && to % 8 != 0; to--)
        row[(to - 1) / 8] |= (uint8_t)(1 << (to - 1) % 8);
    memset(row + from / 8, 0xff, (size_t)(to - from) / 8);
}

/* The index of the first run in row `y` or below. */
static size_t first_run_from(const struct run *runs, size_t count, int y)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (runs[middle].y < y)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* If the file's rule has been overridden by one with fewer states, cells in the missing states are
 * dead. */
int board_state_of(const struct board_config *config, int state)
{
    const struct life_tree *tree = config->rule.counts.tree;
    if (config->history && !(tree && tree->counts_only_live && state == HISTORY_BOUNDARY))
        return state % 2;
    return state < rule_states(config->rule.counts) ? state : 0;
}

static int fill_pattern_rows(struct queue *queue, const struct board_config *config,
                             struct life *life, int top, int bottom)
{
    size_t count, row_bytes = life_row_bytes(config->board.width);
    const struct run *runs = pattern_runs(&config->pattern, &count);
    size_t first = first_run_from(runs, count, top - config->at.y);
    size_t end = first_run_from(runs, count, bottom - config->at.y);
    if (first == end)
        return 0;

    int first_y = runs[first].y, rows = runs[end - 1].y - first_y + 1;
    uint8_t *bits = malloc((size_t)rows * row_bytes);
    if (!bits)
        return -ENOMEM;
    for (int plane = 0; plane < life_plane_count(config->rule.counts); plane++) {
        memset(bits, 0, (size_t)rows * row_bytes);
        for (const struct run *run = &runs[first]; run < &runs[end]; run++)
            if (life_plane_holds(plane, board_state_of(config, run->state)))
                set_cells(bits + (size_t)(run->y - first_y) * row_bytes, config->at.x + run->x,
                          config->at.x + run->x + run->length);
        life_write_rows(queue, life, plane, config->at.y + first_y, rows, bits);
    }
    free(bits);
    return 0;
}

int board_fill(struct queue *queue, const struct board_config *config, struct life *life, int top,
               int rows)
{
    if (config->pattern.loaded)
        return fill_pattern_rows(queue, config, life, top, top + rows);
    fill_soup_rows(queue, config, life, top, top + rows);
    return 0;
}

struct result_buffer board_buffer(const struct board_config *config)
{
    struct size board = config->board;
    bool bytes = config->rule.counts.dying_states > 0;
    return (struct result_buffer){
        .type = bytes ? "uint8" : "bits",
        .width = board.width,
        .height = board.height,
        .stride_bytes = bytes ? (size_t)board.width : life_row_bytes(board.width),
    };
}

/* Adds one plane to a row of states. A cell that is set in any plane has at least state 1, and
 * plane n > 0 adds 2^(n - 1) to that. */
static void add_plane(uint8_t *cells, const uint8_t *bits, int width, int plane)
{
    for (int x = 0; x < width; x += 8) {
        for (unsigned eight = bits[x / 8]; eight; eight &= eight - 1) {
            uint8_t *cell = &cells[x + __builtin_ctz(eight)];
            *cell = (uint8_t)(MAX(*cell, 1) + (1 << plane >> 1));
        }
    }
}

int board_read(struct queue *queue, const struct board_config *config, struct life *life, int top,
               int rows, const struct result_buffer *buffer)
{
    uint8_t *cells = (uint8_t *)buffer->data + (size_t)top * buffer->stride_bytes;
    if (!config->rule.counts.dying_states) {
        life_read_rows(queue, life, 0, top, rows, cells);
        return 0;
    }
    size_t row_bytes = life_row_bytes(buffer->width);
    uint8_t *bits = malloc((size_t)rows * row_bytes);
    if (!bits)
        return -ENOMEM;
    for (int plane = 0; plane < life_plane_count(config->rule.counts); plane++) {
        life_read_rows(queue, life, plane, top, rows, bits);
        for (size_t y = 0; y < (size_t)rows; y++)
            add_plane(cells + y * buffer->stride_bytes, bits + y * row_bytes, buffer->width, plane);
    }
    free(bits);
    return 0;
}

/* Returns NULL if the rule has no colours of its own. */
static json_t *report_colours(const struct rule_table *table)
{
    json_t *colours = table && table->has_colours ? json_array() : NULL;
    for (int state = 0; colours && state < table->states; state++)
        json_array_append_new(colours, json_sprintf("#%06x", table->colours[state] & 0xffffff));
    return colours;
}

json_t *board_report(const struct board_config *config, const struct life *life,
                     uint64_t population)
{
    struct topology topology = board_topology(config);
    char rule[RULE_TEXT_SIZE], suffix[TOPOLOGY_TEXT_SIZE];
    rule_format(config->rule.counts, rule);
    topology_format(&topology, suffix);
    return json_pack("{sI sI si si ss si ss ss so*}", "generation",
                     (json_int_t)life_generation(life), "population", (json_int_t)population,
                     "width", config->board.width, "height", config->board.height, "rule", rule,
                     "states", rule_states(config->rule.counts), "edges",
                     edges_name(topology.edges), "topology", suffix, "colours",
                     report_colours(rule_table_of(&config->rule.counts)));
}
