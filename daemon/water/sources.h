/* The key `sources` of the ripple and the water: a list of points. */
#pragma once

#include "common/params/types.h"
#include "gpu/backend.h"

struct sources {
    int count;
    double places[RIPPLE_SOURCES_MAX][2]; /* x and y, as fractions of the frame */
};

extern const struct param_type sources_type; /* each number is from `low` to `high` */
