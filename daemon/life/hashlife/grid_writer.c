/* Writes the cells of a universe as rows of bits. */
#include "daemon/life/hashlife/writers.h"

enum { GRID_SIDE_MAX = 32768, CLEARED_BYTES = 256 * KIB };

static int start(struct writing *writing, struct error *err)
{
    if (writing_check_sides(writing, GRID_SIDE_MAX, "a picture or an array", err) < 0)
        return -EINVAL;
    writing->size = (struct size){ MAX((int)mpz_get_si(writing->bounds.width), 1),
                                   MAX((int)mpz_get_si(writing->bounds.height), 1) };
    writing->stride_bytes = DIVIDE_UP((size_t)writing->size.width, 32) * sizeof(uint32_t);
    return strip_reader_init(&writing->strips, writing->universe, &writing->bounds);
}

/* A leaf's live cells are all within the grid, though the leaf itself need not be. */
static void put_leaf(struct writing *writing, const union leaf *leaf, int64_t x, int64_t y)
{
    for (int row = 0; row < LEAF_SIDE; row++) {
        uint32_t cells = (uint32_t)leaf->rows[row] << (x & 7);
        for (int64_t byte = x >> 3; cells; cells >>= 8, byte++)
            if (cells & 0xff)
                ((uint8_t *)
                     writing->output.data)[(y + row) * (int64_t)writing->stride_bytes + byte] |=
                    (uint8_t)cells;
    }
}

static int advance(struct writing *writing)
{
    size_t missing = writing->stride_bytes * (size_t)writing->size.height - writing->output.size;
    if (missing > 0) {
        size_t bytes = MIN(missing, CLEARED_BYTES);
        char *zeros = bytes_extend(&writing->output, bytes);
        if (!zeros)
            return -ENOMEM;
        memset(zeros, 0, bytes);
        return SLICE_GOES_ON;
    }
    struct strip strip;
    int r = strip_reader_next(&writing->strips, &strip);
    for (size_t i = 0; r > 0 && i < strip.count; i++)
        put_leaf(writing, store_leaf(&writing->universe->store, strip.leaves[i].id),
                 (int64_t)strip.leaves[i].x, strip.y);
    return r > 0 ? SLICE_GOES_ON : r;
}

const struct writer grid_writer = { start, advance };
