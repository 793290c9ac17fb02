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

/* Paints the floor into a new buffer, which the caller destroys, and describes it in `image`. Tiles
 * take their colours from `palette`. A plain floor needs neither, and leaves both as zeros. Returns
 * false if memory runs out. */
bool floor_paint(const struct floor *floor, struct queue *queue, const struct colormap *palette,
                 struct size frame, struct buffer **buffer, struct floor_image *image);
