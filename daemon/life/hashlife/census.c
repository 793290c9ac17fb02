#include "daemon/life/hashlife/census.h"

#include <stdlib.h>

#include "common/clock.h"

enum { NODES_PER_CALL = 1024 };

/* Bounds */

void big_bounds_init(struct big_bounds *bounds)
{
    mpz_inits(bounds->x, bounds->y, bounds->width, bounds->height, NULL);
}

void big_bounds_finish(struct big_bounds *bounds)
{
    mpz_clears(bounds->x, bounds->y, bounds->width, bounds->height, NULL);
}

/* A side of a square, as the two quadrants that lie along it and the two opposite. */
struct side {
    enum quadrant near[2], far[2];
};

static const struct side west = { { NW, SW }, { NE, SE } }, east = { { NE, SE }, { NW, SW } },
                         north = { { NW, NE }, { SW, SE } }, south = { { SW, SE }, { NW, NE } };

static node_id *ids_in(const struct bytes *set, size_t *count)
{
    *count = set->size / sizeof(node_id);
    return (node_id *)(void *)set->data;
}

static int compare_ids(const void *a, const void *b)
{
    node_id first = *(const node_id *)a, second = *(const node_id *)b;
    return (first > second) - (first < second);
}

/* Adds to `parts` two quadrants of each different node in `set`, which is sorted. */
static int collect_parts(const struct store *store, const struct bytes *set,
                         const enum quadrant quadrants[2], struct bytes *parts)
{
    size_t count;
    const node_id *ids = ids_in(set, &count);
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 2 && (i == 0 || ids[i] != ids[i - 1]); k++) {
            node_id part = store_node(store, ids[i])->quadrants[quadrants[k]];
            if (part != EMPTY_NODE && bytes_append(parts, &part, sizeof part) < 0)
                return -ENOMEM;
        }
    }
    return 0;
}

/* The empty rows or columns along one side of some leaves that lie on top of each other. */
static unsigned leaves_margin(const struct store *store, const struct bytes *set,
                              const struct side *side)
{
    size_t count;
    const node_id *ids = ids_in(set, &count);
    unsigned columns = 0, rows = 0;
    for (size_t i = 0; i < count; i++) {
        for (int y = 0; y < LEAF_SIDE; y++) {
            columns |= store_leaf(store, ids[i])->rows[y];
            rows |= (unsigned)(store_leaf(store, ids[i])->rows[y] != 0) << y;
        }
    }
    unsigned used = side == &west || side == &east ? columns : rows;
    return (unsigned)(side == &west || side == &north ? __builtin_ctz(used)
                                                      : __builtin_clz(used << LEAF_SIDE));
}

/* The distance from one side of the root to the nearest live cell, of which there is one. */
static int measure_margin(const struct universe *universe, const struct side *side, mpz_t margin)
{
    const struct store *store = &universe->store;
    struct bytes set = { 0 }, parts = { 0 };
    int r = bytes_append(&set, &store->roots[0], sizeof(node_id));
    mpz_set_ui(margin, 0);
    for (int level = universe->level; r == 0 && level > LEAF_LEVEL; level--) {
        size_t count;
        node_id *ids = ids_in(&set, &count);
        qsort(ids, count, sizeof *ids, compare_ids);
        parts.size = 0;
        r = collect_parts(store, &set, side->near, &parts);
        if (r == 0 && parts.size == 0) {
            mpz_setbit(margin, (mp_bitcnt_t)level - 1);
            r = collect_parts(store, &set, side->far, &parts);
        }
        SWAP(set, parts);
    }
    if (r == 0)
        mpz_add_ui(margin, margin, leaves_margin(store, &set, side));
    bytes_finish(&set);
    bytes_finish(&parts);
    return r;
}

static int measure_axis(const struct universe *universe, const struct side *before,
                        const struct side *after, mpz_t start, mpz_t length)
{
    if (universe_root(universe) == EMPTY_NODE) {
        mpz_set_ui(start, 0);
        mpz_set_ui(length, 0);
        return 0;
    }
    if (measure_margin(universe, before, start) < 0 || measure_margin(universe, after, length) < 0)
        return -ENOMEM;
    mpz_t half;
    mpz_init(half);
    mpz_setbit(half, (mp_bitcnt_t)universe->level - 1);
    mpz_sub(start, start, half);
    mpz_sub(length, half, length);
    mpz_sub(length, length, start);
    mpz_clear(half);
    return 0;
}

int universe_bounds(const struct universe *universe, struct big_bounds *bounds)
{
    int r = measure_axis(universe, &west, &east, bounds->x, bounds->width);
    return r < 0 ? r : measure_axis(universe, &north, &south, bounds->y, bounds->height);
}

/* Population */

/* A node of this level has at most 4^level cells. */
static mp_size_t limbs_at(int level)
{
    return 2 * level / GMP_NUMB_BITS + 1;
}

static const mp_limb_t *population_of(const struct census *census, const struct store *store,
                                      node_id id)
{
    const size_t *starts = (const void *)census->starts.data;
    return (const void *)(census->limbs.data + starts[marked_rank(store, id) - 1]);
}

static int count_node(struct census *census, const struct store *store, node_id id)
{
    bool is_leaf = bit_at(store->leaf_bits, id);
    int level = is_leaf ? LEAF_LEVEL : store_node(store, id)->level;
    size_t start = census->limbs.size;
    mp_limb_t *sum = (void *)bytes_extend(&census->limbs, (size_t)limbs_at(level) * sizeof *sum);
    if (!sum || bytes_append(&census->starts, &start, sizeof start) < 0)
        return -ENOMEM;
    mpn_zero(sum, limbs_at(level));
    if (is_leaf)
        *sum = leaf_population(store_leaf(store, id));
    for (int i = NW; !is_leaf && i <= SE; i++) {
        node_id part = store_node(store, id)->quadrants[i];
        if (part != EMPTY_NODE)
            mpn_add(sum, sum, limbs_at(level), population_of(census, store, part),
                    limbs_at(level - 1));
    }
    return 0;
}

/* The root comes after all its parts, so it is the last. */
static int count_some(struct census *census, const struct universe *universe, mpz_t population)
{
    const struct store *store = &universe->store;
    for (int i = 0; i < NODES_PER_CALL; i++) {
        census->next = next_marked(store, census->next + 1);
        if (count_node(census, store, census->next) < 0)
            return -ENOMEM;
        if (census->next == universe_root(universe)) {
            mpz_import(population, (size_t)limbs_at(universe->level), -1, sizeof(mp_limb_t), 0, 0,
                       population_of(census, store, census->next));
            return SLICE_DONE;
        }
    }
    return SLICE_GOES_ON;
}

int census_advance(struct census *census, struct universe *universe, mpz_t population,
                   int64_t deadline_ns)
{
    if (census->phase == CENSUS_STARTS) {
        marker_start(&census->marker, 1, false);
        mpz_set_ui(population, 0);
        census->phase = CENSUS_MARKS;
    }
    int r = SLICE_GOES_ON;
    do {
        if (census->phase == CENSUS_COUNTS)
            r = universe_root(universe) == EMPTY_NODE ? SLICE_DONE
                                                      : count_some(census, universe, population);
        else if (marker_advance(&census->marker, &universe->store))
            census->phase = CENSUS_COUNTS;
    } while (r == SLICE_GOES_ON && monotonic_ns() < deadline_ns);
    return r;
}

void census_finish(struct census *census)
{
    bytes_finish(&census->starts);
    bytes_finish(&census->limbs);
}
