/* The presets of the water scene. */
#pragma once

#include "daemon/water/simulation.h"

#define SHALLOW_SPEED 0.6F /* of waves over a shelf or a lens, as a share of WAVE_SPEED */

/* A shape gives the distance of a place from its outline, which is negative inside. The place is
 * measured from the middle of a frame whose width is `aspect`. */
typedef double (*shape_distance)(double x, double y, double aspect);

struct tank {
    const char *name;
    shape_distance walls, shallows; /* either may be NULL */

    bool is_pool; /* deep and tiled, with rain and a breeze; otherwise a ripple tank */
    enum { SOURCE_NONE, SOURCE_PLANE, SOURCE_FOCUS, SOURCE_MOVING } source;
    double burst_period; /* see struct wave_makers */
    double damping;      /* see struct medium */
    double contrast;     /* see height_colours_load() */
};

extern const struct param_type tank_type; /* const struct tank * */

/* Lists the tanks. Returns NULL past the last. */
const struct tank *tank_at(size_t index);

/* Sets the fields of `makers` that describe the tank's own sources. */
void tank_add_sources(const struct tank *tank, double aspect, struct wave_makers *makers);
