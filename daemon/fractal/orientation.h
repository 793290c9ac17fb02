/* How a view is flipped, stretched and turned. */
#pragma once

#include <stdbool.h>

/* As the fields of a fractal request with these names. All zeros for an upright view. */
struct orientation {
    double rotate, stretch, stretch_angle;
    bool flip;
};
