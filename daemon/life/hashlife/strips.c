#include "daemon/life/hashlife/strips.h"

/* Half the side of a node, modulo 2^64. */
static uint64_t half_side(int level)
{
    return level > 64 ? 0 : UINT64_C(1) << (level - 1);
}

/* Where the root starts, as seen from `place`. */
static uint64_t root_start(const struct universe *universe, const mpz_t place)
{
    uint64_t magnitude = mpz_get_ui(place);
    return (mpz_sgn(place) < 0 ? magnitude : -magnitude) - half_side(universe->level);
}

static const struct placed_node *nodes_in(const struct strip_reader *reader, size_t *count)
{
    *count = reader->nodes.size / sizeof(struct placed_node);
    return (const void *)reader->nodes.data;
}

int strip_reader_init(struct strip_reader *reader, const struct universe *universe,
                      const struct big_bounds *bounds)
{
    struct placed_node root = { root_start(universe, bounds->x), universe_root(universe) };
    reader->universe = universe;
    reader->level = universe->level;
    reader->strips[reader->level].y = root_start(universe, bounds->y);
    return bytes_append(&reader->nodes, &root, sizeof root);
}

/* Goes down a level, to the upper or the lower half of the present strip. */
static int enter_half(struct strip_reader *reader)
{
    int level = reader->level, half = reader->strips[level].halves_read++;
    size_t end, count;
    nodes_in(reader, &end);
    for (size_t i = reader->strips[level].first; i < end; i++) {
        struct placed_node whole = nodes_in(reader, &count)[i];
        const node_id *quadrants = store_node(&reader->universe->store, whole.id)->quadrants;
        for (int east = 0; east < 2; east++) {
            struct placed_node part = { whole.x + (east ? half_side(level) : 0),
                                        quadrants[2 * half + east] };
            if (part.id != EMPTY_NODE && bytes_append(&reader->nodes, &part, sizeof part) < 0)
                return -ENOMEM;
        }
    }
    reader->level--;
    reader->strips[level - 1].first = end;
    reader->strips[level - 1].y = reader->strips[level].y + (half ? half_side(level) : 0);
    reader->strips[level - 1].halves_read = 0;
    return 0;
}

int strip_reader_next(struct strip_reader *reader, struct strip *strip)
{
    while (reader->level <= reader->universe->level) {
        size_t count, first = reader->strips[reader->level].first;
        const struct placed_node *nodes = nodes_in(reader, &count);
        if (count == first || reader->strips[reader->level].halves_read == 2) {
            reader->nodes.size = first * sizeof *nodes;
            reader->level++;
        } else if (reader->level == LEAF_LEVEL) {
            reader->strips[LEAF_LEVEL].halves_read = 2;
            *strip = (struct strip){ (int64_t)reader->strips[LEAF_LEVEL].y, &nodes[first],
                                     count - first };
            return 1;
        } else if (enter_half(reader) < 0) {
            return -ENOMEM;
        }
    }
    return 0;
}

void strip_reader_finish(struct strip_reader *reader)
{
    bytes_finish(&reader->nodes);
}
