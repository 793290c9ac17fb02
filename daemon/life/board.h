/* How a Life board starts, for a stream and for a job alike: its size, rule and first cells. */
#pragma once

#include "daemon/life/pattern.h"

struct board_plan {
    struct pattern pattern; /* with none, the board is a soup */
    struct rule rule;
    int edges; /* enum edges */
    struct size board;
    struct position at;
    double density;
    int64_t seed;
    struct rectangle region;
};

extern const struct param board_params[];

/* Works out the rule and the edges, and the size if a rule gives one. What was given comes before
 * what the pattern says. The size stays 0 x 0 if nothing sets it. */
int board_settle_rule(struct board_plan *plan, const json_t *given, struct error *err);

/* Once the board has a size: places the pattern or the soup on it. */
int board_settle_cells(struct board_plan *plan, const json_t *given, struct error *err);

/* Whether two plans put the same cells on the same board. */
bool board_starts_alike(const struct board_plan *a, const struct board_plan *b);

void board_apply_rule(const struct board_plan *plan, struct life *life);

/* Puts the first cells into some rows of an empty board. Returns 0 or -ENOMEM. */
int board_fill(const struct board_plan *plan, struct life *life, int top, int rows);
