/* Drawing on a Life board. A stroke is a solid line of live cells, with random ones around it. */
#pragma once

#include "gpu/kernels/soup.h"
#include "gpu/kernels/trail.h"

/* A line this thick has no gaps, and a dot this large is one cell. */
#define STROKE_CORE_RADIUS 0.75F

/* The grid is one row, with a cell for each row of the soup's region. Nothing is drawn outside that
 * region, but the stroke may lie anywhere. */
struct stroke_pass {
    struct fill_random_pass soup;
    int x, y;   /* the upper end */
    int dx, dy; /* from there to the other end */
    float radius;
    /* As the board is shown: from row to row, and how far each is to the left of the one above. */
    float row_pitch, lean;
    struct trail_layout view; /* has a texel for each cell that it shows, or else none at all */
};

/* How far to the right the stroke reaches in the row that is `down` below its upper end. Negating
 * `dx` mirrors the stroke, and so gives the reach to the left. */
PORTABLE float stroke_reach(float dx, float dy, float radius, float down)
{
    float along = dx > 0 ? 1.0F : 0.0F;
    if (dy > 0)
        along = CLAMP((down + radius * dx / sqrtf(dx * dx + dy * dy)) / dy, 0.0F, 1.0F);
    float aside = down - along * dy;
    return along * dx + sqrtf(MAX(radius * radius - aside * aside, 0.0F));
}

struct stroke_span {
    int left, right; /* `right` is the first column past it */
};

/* The cells of row `y` that are in the region, and within `radius` of the stroke's line. */
PORTABLE struct stroke_span stroke_span_in(const struct stroke_pass *pass, float radius, int y)
{
    const struct rectangle *region = &pass->soup.region;
    float dx = (float)pass->dx - pass->lean * (float)pass->dy,
          dy = (float)pass->dy * pass->row_pitch;
    float down = (float)(y - pass->y) * pass->row_pitch, shift = (float)(y - pass->y) * pass->lean;
    struct stroke_span span = { 0, 0 };
    if (down < -radius || down > dy + radius)
        return span;
    int left = pass->x - (int)floorf(stroke_reach(-dx, dy, radius, down) - shift);
    int right = pass->x + (int)floorf(stroke_reach(dx, dy, radius, down) + shift) + 1;
    span.left = CLAMP(left, region->x, region->x + region->width);
    span.right = MAX(MIN(right, region->x + region->width), span.left);
    return span;
}

/* Shows some cells of a word as newborn at once. If they were eased in like any others, the stroke
 * would be dark under the finger. */
PORTABLE void light_cells(const struct trail_layout *view, int word, int y, uint32_t cells)
{
    int row = view_offset(&view->y, y);
    for (int bit = 0; bit < 32 && row < view->y.texels; bit++) {
        int column = view_offset(&view->x, 32 * word + bit);
        if (cells >> bit & 1 && column < view->x.texels) {
            struct trail_texel *texel = texel_at(view, column, row);
            texel->level = texel->shown = LEVEL_NEWBORN;
        }
    }
}

/* The cells of one word that are born. */
PORTABLE uint32_t stroke_word(const struct stroke_pass *pass, struct stroke_span whole,
                              struct stroke_span core, int word, int y)
{
    return (soup_word(&pass->soup, word, y) & column_mask(word, whole.left, whole.right)) |
           column_mask(word, core.left, core.right);
}

PORTABLE void stroke_cell(const struct stroke_pass *pass, int row, UNUSED int unused)
{
    const struct fill_random_pass *soup = &pass->soup;
    int y = soup->region.y + row;
    struct stroke_span whole = stroke_span_in(pass, pass->radius, y);
    struct stroke_span core = stroke_span_in(pass, STROKE_CORE_RADIUS, y);
    for (int word = whole.left / 32; 32 * word < whole.right; word++) {
        uint32_t born = stroke_word(pass, whole, core, word, y);
        size_t index = (size_t)y * (size_t)soup->words + (size_t)word;
        soup->board.alive[index] |= born;
        for (int digit = 0; digit < soup->board.digits; digit++)
            *age_digit(&soup->board, digit, index) &= ~born;
        light_cells(&pass->view, word, y, born);
    }
}
