/* Making and merging the BLAs of gpu/kernels/deep_tables.h. This is done on the host, in doubles,
 * so that a table of floats is rounded only once. */
#pragma once

#include "gpu/kernels/escape.h"

/* The entries, row by row, times 2^exponent. The largest is from 1 up to 2 in size. */
struct scaled_matrix {
    double entries[4];
    int exponent;
};

struct scaled_matrix scaled_matrix_of(const double entries[4], int exponent);

/* Returns a b + c. */
struct scaled_matrix scaled_matrix_multiply_add(const struct scaled_matrix *a,
                                                const struct scaled_matrix *b,
                                                const struct scaled_matrix *c);

/* log2 of the least factor by which a matrix lengthens a vector, to within a half. */
double least_gain_log2(const double entries[4]);

/* It is valid while |d| / 2^d_log2 + |dc| / 2^dc_log2 is below 1. */
struct bla {
    struct scaled_matrix a, b;
    double a_log2; /* A only turns, flips and scales, and this is the scale */
    double d_log2, dc_log2;
};

/* One step from a point, with an error of 2^-`bits`. No pixel for which it is valid escapes there.
 */
struct bla bla_of_step(const struct deep_point *point, struct escape_map map, double radius,
                       int bits);

struct bla bla_merge(const struct bla *first, const struct bla *second);

/* These convert to and from what the kernels read. A BLA comes back a little stricter. */
struct bla_scale bla_pack(const struct bla *bla, double matrices[8]);
struct bla bla_unpack(struct bla_scale scale, const double matrices[8]);
