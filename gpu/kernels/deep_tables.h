/* The tables of a deep view, as the kernels read them: its reference orbits, and their bivariate
 * linear approximations.
 *
 * A bivariate linear approximation (BLA) does many steps at once. While a pixel's distance d from
 * the reference is so small that its square is lost in rounding, those steps take d to A d + B dc,
 * where A and B are real 2 x 2 matrices. */
#pragma once

#include "gpu/kernels/portable.h"

enum {
    DEEP_ZERO_EXPONENT = -(1 << 24), /* the exponent of zero; 64 times this still fits an int */
    BLA_LEVEL_MIN = 2,               /* a BLA of level n covers 2^n steps */
    BLA_LEVELS = 26,
};

/* What goes with a point Z of a reference orbit. Each part of Z is the stored one times 2^shift.
 * The shift is 0 unless the part is very large or small, so most steps can ignore it. */
struct __attribute__((aligned(16))) point_scale {
    int re_shift, im_shift;
    int excess_exponent;
    float excess; /* |Z|^2 - radius^2 is excess * 2^excess_exponent */
};

/* What goes with the eight stored numbers of a BLA. It is valid if the exponents of d and dc are
 * below the limits. */
struct __attribute__((aligned(16))) bla_scale {
    int a_exponent, b_exponent;
    int d_limit, dc_limit;
};

/* One reference orbit's part of the tables. */
struct deep_section {
    uint32_t first, last; /* its points; the BLAs of each level start at `first` */
    uint32_t first_bla;
    /* For each level, a shorter BLA covers the steps that are left at the end. That of the top
     * level covers the whole orbit, which for a minibrot is one period. */
    uint32_t first_tail;
    int top_level;
};

/* The points and matrices are floats or doubles, as the view's precision is. */
struct deep_tables {
    const void *points;
    const struct point_scale *point_scales;
    const void *bla_matrices;
    const struct bla_scale *bla_scales;
    /* Point 0 is zero, and the critical orbit goes on from there. Pixels begin on the orbit of the
     * view's centre, which for a set like Mandelbrot's is the same one. */
    struct deep_section critical, start;
};

/* The place of the BLA of a level that ends after `end` steps. BLAs are stored in the order in
 * which they are completed as the orbit grows, which is the post-order of their binary tree. */
PORTABLE uint32_t bla_index(uint32_t end, int level)
{
    return 2 * (end >> BLA_LEVEL_MIN) -
           (uint32_t)(COUNT_BITS(end) + COUNT_TRAILING_ZEROS(end) - level + 1);
}
