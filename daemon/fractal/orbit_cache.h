/* Keeps the reference orbit of the last deep job, since the next is often of the same place:
 * another size, palette or span. Only the job queue's thread may use it. */
#pragma once

#include "daemon/fractal/reference_orbit.h"

/* Takes ownership of a new orbit. Returns an equal one that has been computed further, or else that
 * same one. Accepts NULL. */
struct reference_orbit *orbit_cache_exchange(struct reference_orbit *fresh);

/* Takes ownership of an orbit, and keeps it if it is small. Accepts NULL. */
void orbit_cache_keep(struct reference_orbit *used);
