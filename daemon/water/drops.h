/* Drops that have lately fallen on the water.
 *
 * Short ripples outrun long ones on real water, so a drop makes a train of rings that are closest
 * at the outside. The wave equation has no such dispersion. A drop imitates it, as a source that
 * rings for a few cycles at a falling pitch. */
#pragma once

#include "daemon/water/wave_grid.h"

enum { DROPS_MAX = 72 };

struct drop {
    struct place place;
    double size;     /* scales the rings' spacing; 1 is a typical raindrop */
    double strength; /* about the rings' height, a wavelength from the middle */
    double age;      /* in seconds */
};

/* Starts as zeros. */
struct drops {
    int count;
    struct drop drops[DROPS_MAX];
};

/* Does nothing if there are DROPS_MAX already, since a drop that was cut short would add volume. */
void drops_add(struct drops *drops, struct drop drop);

/* Ages the drops by one step of the grid, and appends their sources for that step. */
void drops_step(struct drops *drops, const struct wave_layout *layout,
                struct wave_sources *sources);

/* A point source whose waves would have this height a wavelength from it, if it were steady. */
struct wave_source point_source(const struct wave_layout *layout, struct place place, double radius,
                                double height);
