/* Finds a place that is worth a zoom: a minibrot at a span of 1e-100 or less, with detail in view
 * all the way down to it.
 *
 * The explorer descends from the whole set. It mostly steers, by trying a few spots near the set's
 * edge and taking the one that looks best. Now and then it heads for a minibrot instead, which
 * doubles the pattern in view, and leaves again before it gets there. At last it heads for one and
 * stays. Every step lies within the view before it, so a straight zoom shows them all. */
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "daemon/fractal/formula.h"

/* The most iterations that a place asks for. */
enum { EXPLORER_ITERATIONS_MAX = 1 << 19 };

/* The most that explorer_find() holds. */
size_t explorer_memory_bytes(void);

/* Returns a new object with the fields of a fractal request for place number `index` of a journey.
 * They depend only on the formula, the seed and the index. This takes a few seconds, and looks at
 * `cancelled` every few milliseconds. Returns NULL if that is set, or if memory runs out. */
json_t *explorer_find(const struct formula *formula, uint64_t seed, uint64_t index,
                      const atomic_bool *cancelled);

/* How fast the zoom into such a place should go, as a multiple of its speed. Shortly before any
 * deep minibrot, the pattern repeats so many times that it looks like rings, and the zoom hurries.
 */
double explorer_pace(double doublings_left);
