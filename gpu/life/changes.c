/* Measures where a Life board is changing. */
#include "gpu/kernels/life_changes.h"
#include "gpu/life/board.h"

enum { SHARES_BYTES = LIFE_TILES_MAX * sizeof(float) };

size_t life_changes_bytes(void)
{
    return SHARES_BYTES + sizeof(uint32_t) * LIFE_TILES_MAX * TILE_SAMPLE_ROWS;
}

void life_measure_changes(struct queue *queue, const struct life *life, struct buffer *memory,
                          struct rectangle region, struct size tiles, float *shares)
{
    struct life_changes_pass pass = {
        .board = life->now,
        .words = life->grid.words,
        .region = region,
        .tiles = tiles,
        .earlier = (uint32_t *)buffer_address(memory) + LIFE_TILES_MAX,
        .shares = buffer_address(memory),
    };
    KERNEL_RUN(life_changes, queue, &pass, tiles.width, tiles.height);
    buffer_read(queue, memory, 0, shares, sizeof *shares * (size_t)(tiles.width * tiles.height));
}
