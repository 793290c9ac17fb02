/* The floor under the water: tiles, the owner's picture, or plain. */
#pragma once

#include "daemon/render/image.h"
#include "gpu/kernels/water.h"

struct floor {
    enum { FLOOR_PLAIN, FLOOR_TILES, FLOOR_PICTURE } kind;
    struct image picture;
};

extern const struct param_type floor_type; /* struct floor: "plain", "tiles" or a PNG */

size_t floor_memory_bytes(const struct floor *floor, struct size frame);

struct tile_colours {
    const struct colormap *palette;
    bool is_gradient; /* the tiles run through the whole palette, not just its middle shades */
    uint32_t grout;   /* or 0, for a shade of the palette */
};

/* Paints the floor into a new buffer, which the caller destroys, and describes it in `image`. Tiles
 * take their colours from `tiles`. A plain floor needs neither, and leaves both as zeros. Returns
 * false if memory runs out. */
bool floor_paint(const struct floor *floor, struct queue *queue, const struct tile_colours *tiles,
                 struct size frame, struct buffer **buffer, struct floor_image *image);
