/* An unbounded universe of two-state cells, held as a quadtree and advanced by HashLife. The root's
 * middle is the corner at which cell 0,0 starts. One thread at a time may use a universe.
 *
 * Work that can take long is cut short at a deadline, and is taken up again by the same call. Such
 * functions return SLICE_DONE, SLICE_GOES_ON or a negative errno. */
#pragma once

#include <gmp.h>

#include "daemon/life/hashlife/collector.h"

enum { SLICE_DONE, SLICE_GOES_ON };

/* Golly counts the rows of the same tree from one higher. Files and replies count as it does. */
enum { GOLLY_ROW_OFFSET = 1 };

enum { TILE_LEVEL = 6, TILE_SIDE = 1 << TILE_LEVEL };

/* A square of cells. Bit x of a row is the cell in column x. */
struct tile {
    uint64_t rows[TILE_SIDE];
};

struct universe {
    struct store store;
    struct collector collector;
    struct leaf_rule rule;
    int level; /* of the root; more than LEAF_LEVEL */
    mpz_t generation;
    double step_progress; /* a rough share of the step that was last cut short */
};

/* What a new universe takes, without asking its allowance. */
size_t universe_first_bytes(void);

/* Returns an empty universe, or NULL if memory runs out. The allowance must outlive it. */
struct universe *universe_create(const struct life_rule *rule, struct store_allowance *allowance);
void universe_destroy(struct universe *universe);

/* Goes back to no cells and generation 0. */
void universe_clear(struct universe *universe);

static inline node_id universe_root(const struct universe *universe)
{
    return universe->store.roots[0];
}

/* Replaces the cells, and lets go of what an unfinished step has kept. */
void universe_set_root(struct universe *universe, node_id root, int level);

/* Whether a call that was cut short has left the nodes in disorder. If so, only the functions that
 * take a deadline may be called. */
static inline bool universe_is_busy(const struct universe *universe)
{
    return collector_is_busy(&universe->collector);
}

/* Ends any disorder, and makes room for so many more nodes. Fails with -ENOMEM. */
int universe_make_room(struct universe *universe, uint32_t nodes, int64_t deadline_ns);

/* Advances by 2^exponent generations. Until that is done, the universe is as it was, and the step
 * may be given up. Fails with -ENOMEM, or with -ERANGE if the tree would be too deep. */
int universe_step(struct universe *universe, int exponent, int64_t deadline_ns);

void universe_set_rule(struct universe *universe, const struct life_rule *rule);

/* The room that each of the functions below needs. */
enum { UNIVERSE_EDIT_NODES = 4 * LEVEL_MAX };

/* Brings the live cells of a tile to life. Its place counts in tiles. */
void universe_add_tile(struct universe *universe, int64_t column, int64_t row,
                       const struct tile *tile);

/* Moves the pattern towards 0,0, until it is no further off than about its own size. */
void universe_recentre(struct universe *universe);
