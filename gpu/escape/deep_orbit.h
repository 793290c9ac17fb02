/* What a deep orbit holds, for the files of this folder. */
#pragma once

#include "common/bytes.h"
#include "gpu/escape/bla.h"

/* The arrays of struct deep_tables, in its order. */
enum deep_array { DEEP_POINTS, DEEP_POINT_SCALES, DEEP_BLA_MATRICES, DEEP_BLA_SCALES, DEEP_ARRAYS };

struct deep_orbit {
    struct escape_map map;
    double radius;
    bool single;
    enum deep_orbit_kind kind;

    uint32_t count;                   /* of points, from point 0 */
    struct bytes arrays[DEEP_ARRAYS]; /* without the tails */
    struct bla pending[BLA_LEVELS]; /* at each level, the BLA that is waiting for its second half */

    /* How the last point moves with the view's centre, and what each step adds to that. */
    struct scaled_matrix jacobian, c_jacobian;
    struct bytes approaches; /* struct approach: each is the nearest to zero so far */
};

size_t deep_array_item_bytes(enum deep_array array, bool single);

/* How many BLAs there are for so many steps, without the tails. */
static inline uint32_t bla_count(uint32_t steps)
{
    return 2 * (steps >> BLA_LEVEL_MIN) - (uint32_t)COUNT_BITS(steps >> BLA_LEVEL_MIN);
}

/* Writes BLA_LEVELS tails, for the orbit as far as point `last`. */
void deep_orbit_tails(const struct deep_orbit *orbit, uint32_t last, void *matrices,
                      struct bla_scale *scales);
