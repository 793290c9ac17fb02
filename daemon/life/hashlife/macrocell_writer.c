/* Writes a universe in Golly's macrocell format, with a line for each different node. */
#include <stdio.h>

#include "daemon/life/hashlife/writers.h"

enum { NODES_PER_CALL = 256, SQUARE_SIDE = LEAF_SIDE / 2, RECENT_BITS = 16 };

/* The file's leaves are the quarters of ours. One that has been forgotten is written again, which
 * does no harm. */
struct tables {
    struct {
        uint64_t cells;
        uint32_t line;
    } recent[1 << RECENT_BITS];
    uint32_t lines[]; /* by the rank of each node that has been written */
};

static struct tables *tables_of(const struct writing *writing)
{
    return (struct tables *)(void *)writing->tables.data;
}

static int start(struct writing *writing, UNUSED struct error *err)
{
    size_t bytes = sizeof(struct tables) + sizeof(uint32_t); /* with the empty node's line, 0 */
    if (!bytes_extend(&writing->tables, bytes))
        return -ENOMEM;
    memset(writing->tables.data, 0, bytes);
    return writing_printf(writing, "[M2] (shimmer)\n#R %s\n#G %Zd\n", writing->rule,
                          writing->universe->generation);
}

static int put_line(struct writing *writing, const char *text, size_t length, uint32_t *line)
{
    *line = ++writing->lines;
    return bytes_append(&writing->output, text, length);
}

static int put_square(struct writing *writing, const union leaf *leaf, int quadrant, uint32_t *line)
{
    uint64_t cells = 0;
    for (int y = 0; y < SQUARE_SIDE; y++) {
        unsigned row = leaf->rows[quadrant / 2 * SQUARE_SIDE + y];
        cells |= (uint64_t)(row >> quadrant % 2 * SQUARE_SIDE & 0xff) << y * SQUARE_SIDE;
    }
    size_t index = cells * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS);
    __typeof__(&tables_of(writing)->recent[0]) recent = &tables_of(writing)->recent[index];
    if (cells == 0 || recent->cells == cells) {
        *line = cells ? recent->line : 0;
        return 0;
    }

    char text[SQUARE_SIDE * (SQUARE_SIDE + 1) + 1], *end = text;
    for (uint64_t rows = cells; rows; rows >>= SQUARE_SIDE) {
        for (unsigned row = rows & 0xff; row; row >>= 1)
            *end++ = row & 1 ? '*' : '.';
        *end++ = '$';
    }
    *end++ = '\n';
    int r = put_line(writing, text, (size_t)(end - text), line);
    recent->cells = cells;
    recent->line = *line;
    return r;
}

static int put_node(struct writing *writing, node_id id)
{
    const struct store *store = &writing->universe->store;
    bool is_leaf = bit_at(store->leaf_bits, id);
    uint32_t parts[4], line;
    for (int i = NW; i <= SE; i++) {
        if (!is_leaf)
            parts[i] =
                tables_of(writing)->lines[marked_rank(store, store_node(store, id)->quadrants[i])];
        else if (put_square(writing, store_leaf(store, id), i, &parts[i]) < 0)
            return -ENOMEM;
    }
    char text[64];
    int length = snprintf(text, sizeof text, "%d %u %u %u %u\n",
                          is_leaf ? LEAF_LEVEL : store_node(store, id)->level, parts[NW], parts[NE],
                          parts[SW], parts[SE]);
    int r = put_line(writing, text, (size_t)length, &line);
    return r < 0 ? r : bytes_append(&writing->tables, &line, sizeof line);
}

/* Every node comes after its quadrants in the store, as the file needs it to. */
static int advance(struct writing *writing)
{
    for (int i = 0; i < NODES_PER_CALL; i++) {
        if (writing->next == universe_root(writing->universe))
            return SLICE_DONE;
        writing->next = next_marked(&writing->universe->store, writing->next + 1);
        if (put_node(writing, writing->next) < 0)
            return -ENOMEM;
    }
    return SLICE_GOES_ON;
}

const struct writer macrocell_writer = { start, advance };
