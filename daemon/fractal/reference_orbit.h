/* The reference orbits for perturbation, computed in MPFR a slice at a time, and only as far as a
 * view needs them. They serve every view of one centre and formula, down to some depth. */
#pragma once

#include "daemon/fractal/fractal_request.h"

struct reference_orbit;

/* `fractal` is a deep view of the request. The orbits are precise enough for views whose samples
 * are at least 2^pitch_log2 apart, and neither grows past `length_max` points. Returns NULL if
 * memory runs out. */
struct reference_orbit *reference_orbit_create(const struct fractal_request *request,
                                               const struct fractal *fractal, double pitch_log2,
                                               uint32_t length_max);
void reference_orbit_destroy(struct reference_orbit *reference);

/* Whether the two would give the very same points. */
bool reference_orbit_equal(const struct reference_orbit *a, const struct reference_orbit *b);

/* Computes one slice, if `view` needs more. Returns the progress, or a negative number if memory
 * has run out. Once that is 1, the view has been given its orbits, which belong to `reference`. */
double reference_orbit_advance(struct reference_orbit *reference, struct fractal *view);

/* The memory that the orbits take so far, with the copy that one computation makes. */
size_t reference_orbit_bytes(const struct reference_orbit *reference);
