/* Reads a universe from the top down, as strips of leaves that lie side by side. It skips empty
 * space at no cost. */
#pragma once

#include "daemon/life/hashlife/census.h"

struct placed_node {
    uint64_t x; /* modulo 2^64, which is enough for the leaves, however large the root is */
    node_id id;
};

/* Places count from the top-left corner of the bounds, so a leaf may start a little before 0. */
struct strip {
    int64_t y;
    const struct placed_node *leaves; /* from left to right */
    size_t count;
};

struct strip_reader {
    const struct universe *universe;
    int level;
    struct bytes nodes; /* the strip that is being read at each level, from the root's down */
    struct {
        size_t first;
        uint64_t y;
        int halves_read;
    } strips[LEVEL_MAX + 2];
};

/* The reader starts as zeros, and must be finished in any case. Returns 0 or -ENOMEM. */
int strip_reader_init(struct strip_reader *reader, const struct universe *universe,
                      const struct big_bounds *bounds);

/* Returns 1 with a strip that lasts until the next call, 0 at the end, or -ENOMEM. */
int strip_reader_next(struct strip_reader *reader, struct strip *strip);

void strip_reader_finish(struct strip_reader *reader);
