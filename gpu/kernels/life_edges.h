/* How the edges of a Life board are joined, which gives all of Golly's bounded grids. */
#pragma once

#include "gpu/kernels/portable.h"

enum life_join {
    LIFE_JOIN_NONE,     /* the cells past the edge are dead */
    LIFE_JOIN_STRAIGHT, /* to the opposite edge */
    LIFE_JOIN_TWISTED,  /* to the opposite edge, reversed */
    LIFE_JOIN_ADJACENT, /* top to left and bottom to right, which makes a square board a sphere */
};

struct life_seam {
    enum life_join join;
    /* How far a place moves along the seam as it crosses downwards or to the right. On a twisted
     * seam, it moves so before it is reversed, whichever way it crosses. */
    int shift;
};

/* At most one seam has a shift, and if one is LIFE_JOIN_ADJACENT then both are. */
struct life_edges {
    struct life_seam horizontal; /* the top and bottom edges */
    struct life_seam vertical;   /* the left and right edges */
};

PORTABLE bool life_edges_are_dead(const struct life_edges *edges)
{
    return edges->horizontal.join == LIFE_JOIN_NONE && edges->vertical.join == LIFE_JOIN_NONE;
}

/* A torus with a shift does not count. */
PORTABLE bool life_edges_are_torus(const struct life_edges *edges)
{
    return edges->horizontal.join == LIFE_JOIN_STRAIGHT && edges->horizontal.shift == 0 &&
           edges->vertical.join == LIFE_JOIN_STRAIGHT && edges->vertical.shift == 0;
}

/* Brings the coordinate `across` a seam onto the board, and moves the one `along` it to match. */
PORTABLE bool life_seam_cross(struct life_seam seam, int depth, int length, int *across, int *along)
{
    if (*across >= 0 && *across < depth)
        return true;
    int crossings = (*across < 0 ? *across - depth + 1 : *across) / depth;
    *across -= crossings * depth;
    if (seam.join == LIFE_JOIN_STRAIGHT)
        *along += crossings * seam.shift;
    else if (crossings % 2)
        *along = length - 1 - (*along + seam.shift);
    return seam.join != LIFE_JOIN_NONE;
}

/* Moves a place, on or off the board, to the cell that it stands for. Returns false if it lies past
 * a dead edge. */
PORTABLE bool life_edges_locate(const struct life_edges *edges, int width, int height, int *x,
                                int *y)
{
    bool past_side = *x < 0 || *x >= width, past_end = *y < 0 || *y >= height;
    if (!past_side && !past_end)
        return true;
    if (edges->horizontal.join == LIFE_JOIN_ADJACENT) {
        int column = *x < 0 ? -1 - *x : MIN(*x, 2 * width - 1 - *x);
        int row = *y < 0 ? -1 - *y : MIN(*y, 2 * height - 1 - *y);
        *x = CLAMP(past_side && past_end ? column : row, 0, width - 1);
        *y = CLAMP(past_side && past_end ? row : column, 0, height - 1);
        return true;
    }
    /* Crossing the vertical seam may shift the place past the horizontal one again. */
    return life_seam_cross(edges->horizontal, height, width, y, x) &&
           life_seam_cross(edges->vertical, width, height, x, y) &&
           life_seam_cross(edges->horizontal, height, width, y, x);
}
