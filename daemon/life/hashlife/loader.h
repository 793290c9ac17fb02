/* Puts a pattern or a soup into an empty universe, in slices. */
#pragma once

#include "daemon/life/board.h"
#include "daemon/life/hashlife/universe.h"

/* Starts as zeros, but for the config. */
struct loader {
    const struct board_config *config;
    size_t done; /* runs, tree nodes or tiles */

    /* For a tree: what each of its nodes has become. */
    uint64_t *made;

    /* For runs: some tiles of the row of tiles that they have reached. */
    struct open_tile *tiles;
    uint32_t *open; /* the indexes of the tiles that have cells */
    uint32_t open_count;
    int64_t row;
};

/* What a loader allocates for itself. */
size_t loader_bytes(const struct board_config *config);

/* Returns as the functions of universe.h do. */
int loader_advance(struct loader *loader, struct universe *universe, int64_t deadline_ns);

void loader_finish(struct loader *loader);
