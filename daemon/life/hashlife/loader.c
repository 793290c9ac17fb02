#include "daemon/life/hashlife/loader.h"

#include <stdlib.h>

#include "common/clock.h"
#include "gpu/kernels/soup.h"

enum { BATCH = 64 }; /* runs or tree nodes between two readings of the clock */

/* Soups */

static uint32_t soup_cells(const struct fill_random_pass *soup, int word, int y)
{
    const struct rectangle *region = &soup->region;
    if (y < region->y || y >= region->y + region->height)
        return 0;
    return soup_word(soup, word, y) & column_mask(word, region->x, region->x + region->width);
}

/* These are the cells that a board would have. */
static int load_soup_tile(struct loader *loader, struct universe *universe)
{
    const struct board_config *config = loader->config;
    const struct fill_random_pass soup = {
        .region = config->region,
        .key = soup_mix((uint64_t)config->seed),
        .density = (uint32_t)lround(config->density * (1 << SOUP_DENSITY_BITS)),
    };
    int left = soup.region.x / TILE_SIDE, top = (soup.region.y - GOLLY_ROW_OFFSET) >> TILE_LEVEL;
    size_t columns = (size_t)soup.region.width / TILE_SIDE + 2;
    int column = left + (int)(loader->done % columns), row = top + (int)(loader->done / columns);
    if (row * TILE_SIDE >= soup.region.y + soup.region.height)
        return SLICE_DONE;

    struct tile tile;
    for (int i = 0; i < TILE_SIDE; i++) {
        int y = row * TILE_SIDE + i + GOLLY_ROW_OFFSET;
        tile.rows[i] =
            soup_cells(&soup, 2 * column, y) | (uint64_t)soup_cells(&soup, 2 * column + 1, y) << 32;
    }
    universe_add_tile(universe, column, row, &tile);
    loader->done++;
    return SLICE_GOES_ON;
}

/* Runs */

/* Columns that are this many tiles apart share a place, and one makes way for the other. */
enum { OPEN_TILES_MAX = BOARD_SIDE_MAX / TILE_SIDE + 2 };

struct open_tile {
    bool is_open;
    int64_t column;
    struct tile tile;
};

static uint32_t open_tiles_for(const struct pattern *pattern)
{
    return (uint32_t)MIN(pattern->size.width / TILE_SIDE + 2, OPEN_TILES_MAX);
}

static int add_open_tile(const struct loader *loader, struct universe *universe,
                         struct open_tile *open)
{
    int r = universe_make_room(universe, UNIVERSE_EDIT_NODES, INT64_MAX);
    if (r == SLICE_DONE)
        universe_add_tile(universe, open->column, loader->row, &open->tile);
    open->tile = (struct tile){ 0 };
    return r;
}

static int close_last_tile(struct loader *loader, struct universe *universe)
{
    struct open_tile *open = &loader->tiles[loader->open[--loader->open_count]];
    open->is_open = false;
    return add_open_tile(loader, universe, open) < 0 ? -ENOMEM : SLICE_GOES_ON;
}

/* The run starts at x, y in the universe. */
static int add_run(struct loader *loader, struct universe *universe, int64_t x, int64_t y,
                   int length)
{
    const struct pattern *pattern = &loader->config->pattern;
    for (int64_t end = x + length; x < end; x = (x | (TILE_SIDE - 1)) + 1) {
        int64_t column = x >> TILE_LEVEL;
        uint32_t index =
            (uint32_t)(column - (pattern->place_x >> TILE_LEVEL)) % open_tiles_for(pattern);
        struct open_tile *open = &loader->tiles[index];
        if (!open->is_open)
            loader->open[loader->open_count++] = index;
        else if (open->column != column && add_open_tile(loader, universe, open) < 0)
            return -ENOMEM;
        open->is_open = true;
        open->column = column;
        open->tile.rows[y & (TILE_SIDE - 1)] |= UINT64_MAX >> (TILE_SIDE - MIN(end - x, TILE_SIDE))
                                                                  << (x & (TILE_SIDE - 1));
    }
    return 0;
}

static int load_runs(struct loader *loader, struct universe *universe)
{
    const struct pattern *pattern = &loader->config->pattern;
    if (!loader->tiles) {
        loader->tiles = calloc(open_tiles_for(pattern), sizeof *loader->tiles);
        loader->open = calloc(open_tiles_for(pattern), sizeof *loader->open);
    }
    if (!loader->tiles || !loader->open)
        return -ENOMEM;

    size_t count;
    const struct run *runs = pattern_runs(pattern, &count);
    for (int i = 0; i < BATCH && loader->done < count; i++, loader->done++) {
        const struct run *run = &runs[loader->done];
        int64_t y = pattern->place_y + run->y - GOLLY_ROW_OFFSET;
        if (y >> TILE_LEVEL != loader->row && loader->open_count > 0)
            return close_last_tile(loader, universe);
        loader->row = y >> TILE_LEVEL;
        if (board_state_of(loader->config, run->state) &&
            add_run(loader, universe, pattern->place_x + run->x, y, run->length) < 0)
            return -ENOMEM;
    }
    if (loader->done < count)
        return SLICE_GOES_ON;
    return loader->open_count > 0 ? close_last_tile(loader, universe) : SLICE_DONE;
}

/* Trees. A node of up to 8 x 8 cells becomes bits as in a tree's leaf, and any other a node_id. */

static uint64_t make_node(const struct loader *loader, struct store *store,
                          const struct tree_node *node)
{
    uint64_t parts[4];
    for (int i = NW; i <= SE; i++)
        parts[i] = node->level == 1 ? board_state_of(loader->config, (int)node->quadrants[i]) != 0
                                    : loader->made[node->quadrants[i]];
    if (node->level < LEAF_LEVEL) {
        int half = 1 << (node->level - 1);
        return node->leaf | parts[NW] | parts[NE] << half | parts[SW] << 8 * half |
               parts[SE] << 9 * half;
    }
    if (node->level > LEAF_LEVEL)
        return store_join(
            store,
            quad_of((node_id)parts[NW], (node_id)parts[NE], (node_id)parts[SW], (node_id)parts[SE]),
            (int)node->level);
    union leaf leaf;
    for (size_t y = 0; y < LEAF_SIDE; y++) {
        const uint64_t *west = &parts[y / 8 * 2];
        leaf.rows[y] = (uint16_t)((west[0] >> y % 8 * 8 & 0xff) | west[1] >> y % 8 * 8 << 8);
    }
    return store_add_leaf(store, &leaf);
}

/* How many of a tree's nodes take a place in the store. */
static uint32_t stored_nodes(const struct pattern *pattern)
{
    size_t count;
    const struct tree_node *nodes = pattern_tree(pattern, &count);
    uint32_t stored = 0;
    for (size_t i = 0; i < count; i++)
        stored += nodes[i].level >= LEAF_LEVEL;
    return stored;
}

static int load_tree(struct loader *loader, struct universe *universe)
{
    size_t count;
    const struct tree_node *nodes = pattern_tree(&loader->config->pattern, &count);
    if (!loader->made && !(loader->made = calloc(count + 1, sizeof *loader->made)))
        return -ENOMEM;
    for (int i = 0; i < BATCH && loader->done < count; i++, loader->done++)
        loader->made[loader->done + 1] = make_node(loader, &universe->store, &nodes[loader->done]);
    if (loader->done < count)
        return SLICE_GOES_ON;
    universe_set_root(universe, (node_id)loader->made[count], (int)nodes[count - 1].level);
    return SLICE_DONE;
}

size_t loader_bytes(const struct board_config *config)
{
    size_t count;
    pattern_tree(&config->pattern, &count);
    if (pattern_is_tree(&config->pattern))
        return (count + 1) * sizeof(uint64_t);
    return open_tiles_for(&config->pattern) * (sizeof(struct open_tile) + sizeof(uint32_t));
}

int loader_advance(struct loader *loader, struct universe *universe, int64_t deadline_ns)
{
    const struct pattern *pattern = &loader->config->pattern;
    bool is_tree = pattern_is_tree(pattern);
    do {
        /* A tree has all its room from the start, because a collection would drop its nodes. */
        uint32_t room = !is_tree ? UNIVERSE_EDIT_NODES : loader->made ? 0 : stored_nodes(pattern);
        int r = universe_make_room(universe, room, deadline_ns);
        if (r != SLICE_DONE)
            return r;
        r = is_tree           ? load_tree(loader, universe)
            : pattern->loaded ? load_runs(loader, universe)
                              : load_soup_tile(loader, universe);
        if (r != SLICE_GOES_ON)
            return r;
    } while (monotonic_ns() < deadline_ns);
    return SLICE_GOES_ON;
}

void loader_finish(struct loader *loader)
{
    free(loader->made);
    free(loader->tiles);
    free(loader->open);
    *loader = (struct loader){ 0 };
}
