#include "daemon/life/board.h"

#include <stdlib.h>
#include <string.h>

const struct param board_params[] = {
    { PARAM(struct board_plan, pattern, pattern), .help = "an RLE file" },
    { PARAM(struct board_plan, rule, rule), "B3/S23", "the rule" },
    { PARAM(struct board_plan, edges, choice), "torus", "what lies past the edges",
      CHOICES("torus", "dead") },
    { PARAM(struct board_plan, board, size), NULL, "the board, in cells", 1, BOARD_SIDE_MAX },
    { PARAM(struct board_plan, at, position), NULL, "where the pattern's top-left cell goes", 0,
      BOARD_SIDE_MAX },
    { PARAM(struct board_plan, density, real), "0.3", "the share of a soup that is alive", 0, 1 },
    { PARAM(struct board_plan, seed, whole), "1", "which soup", 0, 9e18 },
    { PARAM(struct board_plan, region, region), NULL, "the cells that the soup fills", 0,
      BOARD_SIDE_MAX },
    { 0 },
};

int board_settle_rule(struct board_plan *plan, const json_t *given, struct error *err)
{
    bool overruled = params_has(given, "rule");
    struct rule own = plan->rule;
    if (*plan->pattern.rule && rule_parse(plan->pattern.rule, &own, err) < 0) {
        if (!overruled) {
            error_blame(err, "pattern");
            return -EINVAL;
        }
        own = plan->rule;
    }
    if (!overruled)
        plan->rule = own;

    const struct rule *bounded = plan->rule.board.width ? &plan->rule : &own;
    if (!params_has(given, "board"))
        plan->board = bounded->board;
    if (!params_has(given, "edges"))
        plan->edges = (int)bounded->edges;
    return 0;
}

static int place_pattern(struct board_plan *plan, bool centred, struct error *err)
{
    struct size board = plan->board, size = plan->pattern.size;
    struct size needed = { plan->at.x + size.width, plan->at.y + size.height };
    if (needed.width > board.width || needed.height > board.height)
        return REFUSE(err, "pattern", "it needs a board of at least %dx%d%s, and this one is %dx%d",
                      needed.width, needed.height, centred ? "" : " at that position", board.width,
                      board.height);
    if (centred)
        plan->at =
            (struct position){ (board.width - size.width) / 2, (board.height - size.height) / 2 };
    return 0;
}

int board_settle_cells(struct board_plan *plan, const json_t *given, struct error *err)
{
    struct size board = plan->board;
    struct rectangle *region = &plan->region;
    if (!params_has(given, "region"))
        *region = (struct rectangle){ 0, 0, board.width, board.height };
    if (region->x + region->width > board.width || region->y + region->height > board.height)
        return REFUSE(err, "region", "it needs a board of at least %dx%d, and this one is %dx%d",
                      region->x + region->width, region->y + region->height, board.width,
                      board.height);

    if (plan->pattern.loaded)
        return place_pattern(plan, !params_has(given, "at"), err);
    if (params_has(given, "at"))
        return REFUSE(err, "at", "it places a pattern, and there is none; a soup takes region");
    return 0;
}

bool board_starts_alike(const struct board_plan *a, const struct board_plan *b)
{
    if (memcmp(&a->board, &b->board, sizeof a->board) != 0 ||
        !pattern_equal(&a->pattern, &b->pattern))
        return false;
    if (a->pattern.loaded)
        return a->at.x == b->at.x && a->at.y == b->at.y;
    return a->seed == b->seed && a->density == b->density &&
           memcmp(&a->region, &b->region, sizeof a->region) == 0;
}

void board_apply_rule(const struct board_plan *plan, struct life *life)
{
    life_set_rule(life, plan->rule.counts, plan->edges == EDGES_TORUS);
}

static void sow_rows(const struct board_plan *plan, struct life *life, int top, int bottom)
{
    struct life_soup soup = { (uint64_t)plan->seed, plan->density, plan->region };
    soup.region.y = MAX(top, plan->region.y);
    soup.region.height = MIN(bottom, plan->region.y + plan->region.height) - soup.region.y;
    if (soup.region.height > 0)
        life_sow(life, &soup);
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

static int paint_rows(const struct board_plan *plan, struct life *life, int top, int bottom)
{
    size_t count, row_bytes = life_row_bytes(plan->board.width);
    const struct run *runs = pattern_runs(&plan->pattern, &count);
    size_t first = first_run_from(runs, count, top - plan->at.y);
    size_t end = first_run_from(runs, count, bottom - plan->at.y);
    if (first == end)
        return 0;

    int first_y = runs[first].y, rows = runs[end - 1].y - first_y + 1;
    uint8_t *bits = calloc((size_t)rows, row_bytes);
    if (!bits)
        return -ENOMEM;
    for (const struct run *run = &runs[first]; run < &runs[end]; run++)
        set_cells(bits + (size_t)(run->y - first_y) * row_bytes, plan->at.x + run->x,
                  plan->at.x + run->x + run->length);
    life_write_rows(life, plan->at.y + first_y, rows, bits);
    free(bits);
    return 0;
}

int board_fill(const struct board_plan *plan, struct life *life, int top, int rows)
{
    if (plan->pattern.loaded)
        return paint_rows(plan, life, top, top + rows);
    sow_rows(plan, life, top, top + rows);
    return 0;
}
