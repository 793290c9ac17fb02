/* The orbit of 0 under a formula at a whole power, in MPFR, with its derivative by c. The
 * derivative is a real 2 x 2 Jacobian, because folding and conjugating are not
 * complex-differentiable. */
#pragma once

#include <jansson.h>

#include "daemon/fractal/formula.h"
#include "daemon/fractal/magnitude.h"
#include "daemon/fractal/matrix.h"

struct exact_point {
    mpfr_t re, im;
};

struct critical_orbit {
    const struct formula *formula;
    int power;
    uint32_t count; /* of steps so far */
    struct exact_point c, z;
    struct exact_point by_re, by_im; /* the derivatives of z by each part of c */
    struct exact_point raised, spare, slope, slope_spare;
};

/* matrix * 2^exponent */
struct jacobian {
    struct matrix matrix;
    int exponent;
};

void exact_point_init(struct exact_point *point, mpfr_prec_t bits);
void exact_point_finish(struct exact_point *point);

/* Copies `from`, and rounds or extends it to `bits`. The two may be the same point. */
void exact_point_set(struct exact_point *point, const struct exact_point *from, mpfr_prec_t bits);

/* Adds offset * 2^exponent. */
void exact_point_move(struct exact_point *point, struct point offset, int exponent);

/* Returns a new string "RE,IM", with enough decimals for a view 2^span_exponent high. */
json_t *exact_point_describe(const struct exact_point *point, int span_exponent);

/* `power` is at least 2. */
void critical_orbit_init(struct critical_orbit *orbit, const struct formula *formula, int power);
void critical_orbit_finish(struct critical_orbit *orbit);

/* Goes back to z = 0, with the precision of `c` for z. */
void critical_orbit_start(struct critical_orbit *orbit, const struct exact_point *c,
                          mpfr_prec_t derivative_bits);
void critical_orbit_step(struct critical_orbit *orbit);

struct jacobian critical_orbit_jacobian(const struct critical_orbit *orbit);

/* Sets `step` to what Newton's method subtracts from c in order to bring z to 0. Returns false if
 * the Jacobian is singular. */
bool critical_orbit_newton_step(struct critical_orbit *orbit, struct exact_point *step);
