/* Painting a hexagonal board on the CPU. Each row of texels is spread over the pixels once, for all
 * the rows of pixels that use it. */
#include "gpu/kernels/hexagons.h"

#include <limits.h>

#include "gpu/cpu/isa/haze_strip.h"
#include "gpu/cpu/isa/isa.h"

/* The cells of one row in the columns of a strip, laid out for vectors. */
struct spread_row {
    int row;
    uint32_t colours[STRIP_PIXELS];
    float reaches[STRIP_PIXELS], opacities[STRIP_PIXELS], across[STRIP_PIXELS];
};

/* `spreads` holds an even row and an odd one. */
static const struct spread_row *spread_cells(const struct hexagons_pass *shared,
                                             const struct haze_strip *strip,
                                             struct spread_row spreads[2], int row)
{
    struct spread_row *restrict spread = &spreads[row & 1];
    if (spread->row == row)
        return spread;
    spread->row = row;
    const struct hexagons_pass pass = *shared;
    int left = strip->left, width = strip->width, columns[STRIP_PIXELS];
#pragma omp simd
    for (int x = 0; x < width; x++) {
        float column =
            honeycomb_column_at(&pass.honeycomb, &pass.glow.view, row, (float)(left + x) + 0.5F);
        columns[x] = (int)floorf(column);
        spread->across[x] = hexagon_across(&pass.glow.view.x, left + x, column);
    }
    struct cell_look look = { 0 };
    for (int x = 0; x < width; x++) {
        if (x == 0 || columns[x] != columns[x - 1])
            look = hexagon_look(&pass, columns[x], row);
        spread->colours[x] = look.colour;
        spread->reaches[x] = look.reach;
        spread->opacities[x] = look.opacity;
    }
    return spread;
}

static void paint_haze(const struct glow_pass *shared, struct haze_strip *strip, int y,
                       uint32_t *restrict haze)
{
    const struct glow_pass pass = *shared;
    float share = haze_strip_reach(shared, strip, y);
    int left = strip->left, width = strip->width;
#pragma omp simd
    for (int x = 0; x < width; x++)
        haze[x] = haze_colour(&pass, lerp(strip->above[x], strip->below[x], share), left + x, y);
}

static inline struct cell_look look_at(const struct spread_row *spread, int x)
{
    return (struct cell_look){ spread->colours[x], spread->reaches[x], spread->opacities[x] };
}

static void paint_cells(const struct hexagons_pass *shared, const struct haze_strip *strip,
                        struct spread_row spreads[2], int y, const uint32_t *haze,
                        uint32_t *restrict line)
{
    const struct hexagons_pass pass = *shared;
    struct hexagon_rows rows = hexagon_rows_at(&pass, y);
    const struct spread_row *upper = spread_cells(shared, strip, spreads, rows.upper);
    const struct spread_row *lower = spread_cells(shared, strip, spreads, rows.upper + 1);
    int width = strip->width;
#pragma omp simd
    for (int x = 0; x < width; x++)
        line[x] = hexagon_over_haze(
            &pass, look_at(upper, x), hexagon_distance(upper->across[x], rows.below_upper),
            look_at(lower, x), hexagon_distance(lower->across[x], rows.above_lower), haze[x]);
}

static void paint_rows(const struct kernel_call *call, int top, int rows)
{
    const struct hexagons_pass *pass = call->pass;
    struct haze_strip strip = { 0 };
    struct spread_row spreads[2];
    uint32_t haze[STRIP_PIXELS];
    for (int x = 0; x < STRIP_PIXELS; x++)
        haze[x] = pass->glow.view.trail.colormap[0];
    for (int left = 0; left < call->width; left += STRIP_PIXELS) {
        haze_strip_start(&pass->glow, &strip, left, call->width, top);
        spreads[0].row = spreads[1].row = INT_MIN;
        for (int y = top; y < top + rows; y++) {
            if (pass->glow.haze.nodes)
                paint_haze(&pass->glow, &strip, y, haze);
            paint_cells(pass, &strip, spreads, y, haze, frame_row(call, y) + left);
        }
    }
}

void TUNED_KERNEL(hexagons)(const struct kernel_call *call)
{
    parallel_for(call, call->height, PAINT_GRAIN_PIXELS / call->width, paint_rows);
}
