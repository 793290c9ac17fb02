/* A Life pattern in memory: its size, its rule, and its cells as horizontal runs or as a
 * quadtree. */
#pragma once

#include "common/bytes.h"
#include "daemon/life/rule.h"

enum {
    PATTERN_RUNS_MAX = 1 << 24,
    PATTERN_SIDE_MAX = 1 << 30, /* of a pattern that has runs */
    TREE_LEAF_LEVEL = 3,
    TREE_LEVEL_MAX = 1020,
};

struct run {
    int x, y;
    unsigned length : 24, state : 8;
};

/* A square of 2^level cells a side. Its quadrants, in reading order, are the numbers of earlier
 * nodes, from 1 and with 0 for no cells; at level 1 they are cell states. A leaf has no quadrants,
 * and holds its 8 x 8 cells as bits, row by row. */
struct tree_node {
    uint64_t leaf;
    uint32_t quadrants[4];
    int64_t level;
};

struct pattern {
    bool loaded;                  /* false if no pattern was given */
    struct size size;             /* a side of a tree stops at PATTERN_SIDE_MAX */
    char rule[RULE_WRITTEN_SIZE]; /* as the file names it, or empty */
    int top_state;                /* the highest state of any cell */
    struct bytes runs;            /* of struct run, from the top row down */

    /* A macrocell file of more than 16 x 16 cells gives a tree, and no runs until it is flattened.
     * The root is the last node, and its middle is that of Golly's universe. */
    struct bytes tree;     /* of struct tree_node */
    double flattened_runs; /* at most */

    /* If `placed`, the file gives the top-left cell's position, which counts from the middle of the
     * board as in Golly. */
    bool placed;
    int64_t place_x, place_y;

    struct cached_pattern *cached; /* owns the cells if they are shared; see pattern_cache.h */
};

void pattern_finish(struct pattern *pattern);

bool pattern_equal(const struct pattern *a, const struct pattern *b);

static inline const struct run *pattern_runs(const struct pattern *pattern, size_t *count)
{
    *count = pattern->runs.size / sizeof(struct run);
    return (const struct run *)(const void *)pattern->runs.data;
}

static inline const struct tree_node *pattern_tree(const struct pattern *pattern, size_t *count)
{
    *count = pattern->tree.size / sizeof(struct tree_node);
    return (const struct tree_node *)(const void *)pattern->tree.data;
}

/* Whether the cells are in the tree alone. */
static inline bool pattern_is_tree(const struct pattern *pattern)
{
    return pattern->tree.size > 0 && pattern->runs.size == 0;
}
