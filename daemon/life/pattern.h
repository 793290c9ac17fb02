/* A Life pattern in memory: its size, its rule, and its cells as horizontal runs. */
#pragma once

#include "common/bytes.h"
#include "daemon/life/rule.h"

enum { PATTERN_RUNS_MAX = 1 << 24 };

struct run {
    int x, y;
    unsigned length : 24, state : 8;
};

struct pattern {
    bool loaded; /* false if no pattern was given */
    struct size size;
    char rule[RULE_WRITTEN_SIZE]; /* as the file names it, or empty */
    int top_state;                /* the highest state of any cell */
    struct bytes runs;            /* of struct run, from the top row down */

    /* If `placed`, the file gives the top-left cell's position, which counts from the middle of the
     * board as in Golly. */
    bool placed;
    int64_t place_x, place_y;

    struct cached_pattern *cached; /* owns the runs if they are shared; see pattern_cache.h */
};

void pattern_finish(struct pattern *pattern);

bool pattern_equal(const struct pattern *a, const struct pattern *b);

static inline const struct run *pattern_runs(const struct pattern *pattern, size_t *count)
{
    *count = pattern->runs.size / sizeof(struct run);
    return (const struct run *)(const void *)pattern->runs.data;
}
