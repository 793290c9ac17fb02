#include "daemon/life/hashlife/stroke.h"

#include <errno.h>
#include <stdlib.h>

#include "gpu/life/stroke.h"

/* Returns whether the stroke has any cells in the tile. */
static bool fill_tile(const struct stroke_pass *pass, int column, int row, struct tile *tile)
{
    const struct rectangle *region = &pass->soup.region;
    uint64_t any = 0;
    *tile = (struct tile){ 0 };
    int top = row * TILE_SIDE, bottom = MIN(top + TILE_SIDE, region->y + region->height);
    for (int y = MAX(top, region->y); y < bottom; y++) {
        struct stroke_span whole = stroke_span_in(pass, pass->radius, y);
        struct stroke_span core = stroke_span_in(pass, STROKE_CORE_RADIUS, y);
        for (int half = 0; half < 2; half++)
            if (column_mask(2 * column + half, whole.left, whole.right))
                any |= tile->rows[y - top] |=
                    (uint64_t)stroke_word(pass, whole, core, 2 * column + half, y) << 32 * half;
    }
    return any;
}

int universe_draw_stroke(struct universe *universe, const struct life_stroke *stroke)
{
    const struct stroke_pass pass = life_stroke_pass(stroke);
    const struct rectangle *box = &pass.soup.region;
    for (int row = box->y >> TILE_LEVEL; row * TILE_SIDE < box->y + box->height; row++) {
        for (int column = box->x >> TILE_LEVEL; column * TILE_SIDE < box->x + box->width;
             column++) {
            struct tile tile;
            if (!fill_tile(&pass, column, row, &tile))
                continue;
            if (universe_make_room(universe, UNIVERSE_EDIT_NODES, INT64_MAX) < 0)
                return -ENOMEM;
            universe_add_tile(universe, column, row, &tile);
        }
    }
    return 0;
}
