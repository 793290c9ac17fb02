/* What distinguishes one fractal formula from another. To add a formula, add a row to
 * common/schema/formulas.h. */
#pragma once

#include "common/picture.h"

struct formula {
    const char *name;
    double power;   /* the default exponent */
    bool any_power; /* a request may choose another exponent */
    bool fold;      /* takes the absolute value of each part of z before raising it */
    bool conjugate; /* conjugates the power of z */
    bool julia;     /* adds a constant, rather than the pixel's point */

    /* The default view, which shows the whole set. */
    struct point center;
    double span;
};

/* `kind` is an index into FRACTAL_KINDS, as the parameter of that name holds. */
const struct formula *formula_at(int kind);
