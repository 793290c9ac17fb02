/* Where a universe's cells are, and exactly how many. The universe must not be busy. */
#pragma once

#include "common/bytes.h"
#include "daemon/life/hashlife/universe.h"

/* The smallest rectangle that holds the live cells. With none, it is all zeros. */
struct big_bounds {
    mpz_t x, y, width, height;
};

void big_bounds_init(struct big_bounds *bounds);
void big_bounds_finish(struct big_bounds *bounds);

/* This looks only at the nodes along the rectangle's sides. Returns 0 or -ENOMEM. */
int universe_bounds(const struct universe *universe, struct big_bounds *bounds);

/* Counts the live cells, in slices. Starts as zeros. */
struct census {
    enum { CENSUS_STARTS, CENSUS_MARKS, CENSUS_COUNTS } phase;
    struct marker marker;
    node_id next;
    struct bytes starts; /* for each marked node, of its population in `limbs` */
    struct bytes limbs;
};

/* Returns as the functions of universe.h do. Once it is done, the nodes of the universe's tree are
 * marked in its store, and `population` is set. */
int census_advance(struct census *census, struct universe *universe, mpz_t population,
                   int64_t deadline_ns);

void census_finish(struct census *census);
