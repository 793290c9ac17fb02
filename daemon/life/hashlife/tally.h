/* A universe's generation and population, for a caption. */
#pragma once

#include "daemon/life/hashlife/universe.h"

/* Starts as zeros. A number that is too large is kept as the largest. */
struct tally {
    bool counts_cells; /* if not, the population stays 0 */
    uint128_t generation, population;

    uint64_t version; /* of the cells that were counted */
    int64_t due_ns;   /* of the next count */
};

/* Brings both numbers up to date, for a universe that is not busy. If `may_wait`, it leaves both as
 * they are for a while after a slow count. It also does if memory runs out. */
void tally_update(struct tally *tally, struct universe *universe, uint64_t version, bool may_wait);
