#include "daemon/life/hashlife/universe.h"

#include <errno.h>
#include <stdlib.h>

#include "common/clock.h"
#include "daemon/life/hashlife/stepper.h"

enum { FIRST_CAPACITY = 1 << 14, ROOT_LEVEL_MIN = LEAF_LEVEL + 1 };

size_t universe_first_bytes(void)
{
    return store_bytes(FIRST_CAPACITY) + sizeof(struct collector);
}

struct universe *universe_create(const struct life_rule *rule, struct store_allowance *allowance)
{
    struct universe *universe = calloc(1, sizeof *universe);
    if (!universe)
        return NULL;
    mpz_init(universe->generation);
    if (!store_resize(&universe->store, FIRST_CAPACITY)) {
        universe_destroy(universe);
        return NULL;
    }
    universe->collector.allowance = allowance;
    universe_clear(universe);
    universe_set_rule(universe, rule);
    return universe;
}

void universe_destroy(struct universe *universe)
{
    if (!universe)
        return;
    store_finish(&universe->store);
    mpz_clear(universe->generation);
    free(universe);
}

void universe_set_root(struct universe *universe, node_id root, int level)
{
    universe->store.roots[0] = root;
    universe->store.root_count = 1;
    universe->level = level;
}

void universe_clear(struct universe *universe)
{
    universe->collector.phase = COLLECTOR_IDLE;
    store_truncate(&universe->store, EMPTY_NODE + 1);
    universe_set_root(universe, EMPTY_NODE, ROOT_LEVEL_MIN);
    mpz_set_ui(universe->generation, 0);
}

void universe_set_rule(struct universe *universe, const struct life_rule *rule)
{
    struct store *store = &universe->store;
    leaf_rule_compile(&universe->rule, rule, leaf_best_isa());
    for (node_id id = EMPTY_NODE + 1; id < store->count; id++)
        if (!bit_at(store->leaf_bits, id))
            store_node(store, id)->result = store_node(store, id)->short_result = UNKNOWN_NODE;
}

int universe_make_room(struct universe *universe, uint32_t nodes, int64_t deadline_ns)
{
    struct store *store = &universe->store;
    for (;;) {
        if (!universe_is_busy(universe) && store->capacity - store->count >= nodes)
            return SLICE_DONE;
        if (!universe_is_busy(universe))
            collector_start(&universe->collector, store, nodes);
        if (collector_advance(&universe->collector, store) < 0)
            return -ENOMEM;
        if (universe_is_busy(universe) && monotonic_ns() >= deadline_ns)
            return SLICE_GOES_ON;
    }
}

/* The same cells in the middle of a node of the next level. */
static node_id pad(struct store *store, node_id id, int level)
{
    const node_id *inner = store_node(store, id)->quadrants;
    return store_join(store,
                      quad_of(store_join(store, quad_of(0, 0, 0, inner[NW]), level),
                              store_join(store, quad_of(0, 0, inner[NE], 0), level),
                              store_join(store, quad_of(0, inner[SW], 0, 0), level),
                              store_join(store, quad_of(inner[SE], 0, 0, 0), level)),
                      level + 1);
}

/* One of the 4 x 4 squares that the root's quadrants consist of. */
static node_id sixteenth(const struct universe *universe, int x, int y)
{
    const struct store *store = &universe->store;
    node_id quadrant = store_node(store, universe_root(universe))->quadrants[y / 2 * 2 + x / 2];
    return store_node(store, quadrant)->quadrants[y % 2 * 2 + x % 2];
}

/* Makes 2 x 2 of those squares the root, if they hold all the cells. */
static bool crop(struct universe *universe, int left, int top)
{
    if (universe->level == ROOT_LEVEL_MIN)
        return false;
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            if ((x < left || x > left + 1 || y < top || y > top + 1) && sixteenth(universe, x, y))
                return false;
    struct quad kept =
        quad_of(sixteenth(universe, left, top), sixteenth(universe, left + 1, top),
                sixteenth(universe, left, top + 1), sixteenth(universe, left + 1, top + 1));
    int level = universe->level - 1;
    universe_set_root(universe, store_join(&universe->store, kept, level), level);
    return true;
}

static void trim(struct universe *universe)
{
    while (crop(universe, 1, 1))
        continue;
}

void universe_recentre(struct universe *universe)
{
    trim(universe);
    for (int place = 0; place < 9; place++)
        if (crop(universe, place % 3, place / 3))
            place = -1;
}

int universe_step(struct universe *universe, int exponent, int64_t deadline_ns)
{
    /* The result is the middle half. The pattern starts within the middle quarter, and so can
     * spread by an eighth, at one cell a generation. */
    int level = MAX(universe->level + 2, exponent + 3);
    if (level > LEVEL_MAX)
        return -ERANGE;
    struct store *store = &universe->store;
    struct stepper stepper = { store, &universe->rule, exponent, deadline_ns, .is_full = true };
    while (stepper.is_full) {
        int r = universe_make_room(universe, stepper_room(level), deadline_ns);
        if (r != SLICE_DONE)
            return r;
        node_id padded = universe_root(universe);
        for (int inner = universe->level; inner < level; inner++)
            padded = pad(store, padded, inner);
        store->root_count = 1;
        node_id result = stepper_run(&stepper, padded, level);
        universe->step_progress = stepper.progress;
        if (result == UNKNOWN_NODE)
            continue;

        universe_set_root(universe, result, level - 1);
        trim(universe);
        mpz_t step;
        mpz_init(step);
        mpz_setbit(step, (mp_bitcnt_t)exponent);
        mpz_add(universe->generation, universe->generation, step);
        mpz_clear(step);
        return SLICE_DONE;
    }
    return SLICE_GOES_ON;
}

/* Adding cells */

/* Adds the square of a tile that starts at x, y to a node of that square's size. */
// NOLINTNEXTLINE(misc-no-recursion): two levels deep
static node_id add_cells(struct store *store, node_id id, int level, const struct tile *tile, int x,
                         int y)
{
    if (level == LEAF_LEVEL) {
        union leaf leaf = *store_leaf(store, id);
        for (int row = 0; row < LEAF_SIDE; row++)
            leaf.rows[row] |= (uint16_t)(tile->rows[y + row] >> x);
        return store_add_leaf(store, &leaf);
    }
    node_id parts[4];
    int half = 1 << (level - 1);
    for (int i = NW; i <= SE; i++)
        parts[i] = add_cells(store, store_node(store, id)->quadrants[i], level - 1, tile,
                             x + i % 2 * half, y + i / 2 * half);
    return store_join(store, quad_of(parts[NW], parts[NE], parts[SW], parts[SE]), level);
}

/* Which half of a node holds a tile. The root's halves meet at 0, which inverts the sign bit. */
static int half_of(int64_t place, int level, bool is_root)
{
    return (int)(place >> MIN(level - 1 - TILE_LEVEL, 63) & 1) ^ is_root;
}

static bool root_holds(const struct universe *universe, int64_t place)
{
    int digits = universe->level - 1 - TILE_LEVEL;
    return digits >= 0 && (place < 0 ? ~place : place) >> MIN(digits, 63) == 0;
}

void universe_add_tile(struct universe *universe, int64_t column, int64_t row,
                       const struct tile *tile)
{
    struct store *store = &universe->store;
    while (!root_holds(universe, column) || !root_holds(universe, row))
        universe_set_root(universe, pad(store, universe_root(universe), universe->level),
                          universe->level + 1);

    int top = universe->level;
    node_id path[LEVEL_MAX + 1], id = universe_root(universe);
    uint8_t turns[LEVEL_MAX + 1];
    for (int level = top; level > TILE_LEVEL; level--) {
        path[level] = id;
        turns[level] =
            (uint8_t)(2 * half_of(row, level, level == top) + half_of(column, level, level == top));
        id = store_node(store, id)->quadrants[turns[level]];
    }
    id = add_cells(store, id, TILE_LEVEL, tile, 0, 0);
    for (int level = TILE_LEVEL + 1; level <= top; level++) {
        struct node node = *store_node(store, path[level]);
        node_id *parts = node.quadrants;
        parts[turns[level]] = id;
        id = store_join(store, quad_of(parts[NW], parts[NE], parts[SW], parts[SE]), level);
    }
    universe_set_root(universe, id, top);
}
