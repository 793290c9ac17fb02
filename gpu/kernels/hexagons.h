/* Paints the texels of a hexagonal board as a honeycomb. Each row lies half a cell to the left of
 * the one above, which puts a cell's six neighbours round it. Trails and the glow are those of
 * square cells. */
#pragma once

#include "gpu/kernels/glow.h"

/* Where the texels lie on the frame. Rows and columns here may be past the layout's. */
struct honeycomb {
    float top, rows_per_pixel; /* the row at the top of the frame, with row 0 from 0 to 1 */
    float left;                /* likewise the column at the left of the frame, in row 0 */
    bool repeats;              /* the board is a torus */
};

PORTABLE float honeycomb_row_at(const struct honeycomb *honeycomb, float y)
{
    return honeycomb->top + y * honeycomb->rows_per_pixel;
}

PORTABLE float honeycomb_column_at(const struct honeycomb *honeycomb,
                                   const struct trail_zoom_pass *view, int row, float x)
{
    return honeycomb->left + 0.5F * (float)row + x * view->texels_per_pixel;
}

/* The texel that a row or a column shows, or -1 if it is off the board. */
PORTABLE int honeycomb_texel(int place, int texels, bool repeats)
{
    if (place >= 0 && place < texels)
        return place;
    return repeats ? wrap(place, texels) : -1;
}

/* Takes the place of glow_sample. */
struct hexagon_sample_pass {
    struct glow_sample_pass glow;
    struct honeycomb honeycomb;
};

PORTABLE int hexagon_heat_at(const struct hexagon_sample_pass *pass, float x, float y)
{
    const struct honeycomb *honeycomb = &pass->honeycomb;
    const struct trail_layout *layout = &pass->glow.view.trail.layout;
    int row = (int)floorf(honeycomb_row_at(honeycomb, y));
    int column = (int)floorf(honeycomb_column_at(honeycomb, &pass->glow.view, row, x));
    row = honeycomb_texel(row, layout->y.texels, honeycomb->repeats);
    column = honeycomb_texel(column, layout->x.texels, honeycomb->repeats);
    return row < 0 || column < 0 ? 0 : texel_haze(texel_at(layout, column, row));
}

PORTABLE void hexagon_sample_cell(const struct hexagon_sample_pass *pass, int x, int y)
{
    const struct glow_sample_pass *glow = &pass->glow;
    int sum = 0;
    for (int down = 0; down < glow->samples; down++)
        for (int across = 0; across < glow->samples; across++)
            sum += hexagon_heat_at(pass, sampled_pixel(glow, &glow->view.x, x, across),
                                   sampled_pixel(glow, &glow->view.y, y, down));
    set_node(glow, x, y, sum);
}

struct hexagons_pass {
    struct glow_pass glow; /* if there is no glow, its haze has no nodes */
    struct honeycomb honeycomb;
    float flat_reach; /* of every cell, if there is no glow */
};

/* A place off the board has no opacity. */
PORTABLE struct cell_look hexagon_look(const struct hexagons_pass *pass, int column, int row)
{
    const struct trail_pass *trail = &pass->glow.view.trail;
    struct cell_look look = { 0, 0, 0 };
    row = honeycomb_texel(row, trail->layout.y.texels, pass->honeycomb.repeats);
    column = honeycomb_texel(column, trail->layout.x.texels, pass->honeycomb.repeats);
    if (row < 0 || column < 0)
        return look;
    if (pass->glow.haze.nodes)
        return cell_look_of(&pass->glow, column, row);
    look.colour = texel_colour(trail, column, row);
    look.reach = pass->flat_reach;
    look.opacity = WEIGHT_ONE;
    return look;
}

/* How far a pixel lies across from the middle of its column, in texels. It is large in the margin.
 */
PORTABLE float hexagon_across(const struct zoom_axis *axis, int x, float column)
{
    return x >= axis->from && x < axis->to ? fabsf(column - floorf(column) - 0.5F) : OFF_THE_BOARD;
}

/* The rows whose middles are above and below a line of pixels. */
struct hexagon_rows {
    int upper;
    float below_upper, above_lower; /* in rows; they are large in the margin */
};

PORTABLE struct hexagon_rows hexagon_rows_at(const struct hexagons_pass *pass, int y)
{
    float place = honeycomb_row_at(&pass->honeycomb, (float)y + 0.5F) - 0.5F, upper = floorf(place);
    float margin = y >= pass->glow.view.y.from && y < pass->glow.view.y.to ? 0 : OFF_THE_BOARD;
    struct hexagon_rows rows = { (int)upper, place - upper + margin, upper + 1 - place + margin };
    return rows;
}

/* From a cell's middle to the sides of the hexagon that passes through a place, in texels. The
 * cell's own hexagon has 0.5. */
PORTABLE float hexagon_distance(float across, float rows)
{
    return MAX(across, 0.5F * across + 0.75F * rows);
}

/* Paints whichever of the two cells is nearer. */
PORTABLE uint32_t hexagon_over_haze(const struct hexagons_pass *pass, struct cell_look upper,
                                    float to_upper, struct cell_look lower, float to_lower,
                                    uint32_t haze)
{
    bool is_upper = to_upper < to_lower;
    float distance = MIN(to_upper, to_lower);
    return cell_over_haze(&pass->glow, select_index(is_upper, upper.colour, lower.colour),
                          select_float(is_upper, upper.reach, lower.reach),
                          select_float(is_upper, upper.opacity, lower.opacity), distance * distance,
                          haze);
}

PORTABLE uint32_t hexagons_pixel(const struct hexagons_pass *pass, int x, int y)
{
    const struct trail_zoom_pass *view = &pass->glow.view;
    struct hexagon_rows rows = hexagon_rows_at(pass, y);
    float upper = honeycomb_column_at(&pass->honeycomb, view, rows.upper, (float)x + 0.5F);
    float lower = honeycomb_column_at(&pass->honeycomb, view, rows.upper + 1, (float)x + 0.5F);
    return hexagon_over_haze(pass, hexagon_look(pass, (int)floorf(upper), rows.upper),
                             hexagon_distance(hexagon_across(&view->x, x, upper), rows.below_upper),
                             hexagon_look(pass, (int)floorf(lower), rows.upper + 1),
                             hexagon_distance(hexagon_across(&view->x, x, lower), rows.above_lower),
                             pass->glow.haze.nodes ? haze_at(&pass->glow, x, y)
                                                   : view->trail.colormap[0]);
}
