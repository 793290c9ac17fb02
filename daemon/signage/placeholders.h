/* The live figures of a caption. In its text, {name} stands for a figure, and {{ and }} for a
 * brace. Any other brace is shown as it is. */
#pragma once

#include "common/bytes.h"

/* The figures, as bits of a set. */
enum {
    FIGURE_GENERATION = 1 << 0,
    FIGURE_POPULATION = 1 << 1,
    FIGURE_ZOOM = 1 << 2,   /* span_log2 */
    FIGURE_CIRCLE = 1 << 3, /* radius and points */
    FIGURE_CLOCK = 1 << 4,  /* minute; it goes with every scene */
};

/* A plain value, which a frame thread fills in and another thread puts into words. */
struct figures {
    uint128_t generation, population; /* the largest value stands for any that is too large */
    uint128_t radius, points;         /* of a circle, and of the lattice within it */
    double span_log2;                 /* of the height of a fractal's view */
    int64_t minute;                   /* since 1970 */
};

static inline bool figures_equal(const struct figures *a, const struct figures *b)
{
    return a->generation == b->generation && a->population == b->population &&
           a->radius == b->radius && a->points == b->points && a->span_log2 == b->span_log2 &&
           a->minute == b->minute;
}

/* Refuses a placeholder that is unknown, or whose figure is not in the set `offered`. */
int placeholders_check(const char *text, unsigned offered, struct error *err);

/* The rest take a text that has no unknown placeholder. */

/* The set of figures that the text needs. */
unsigned placeholders_figures(const char *text);

/* These append to `out`, which then holds a string, and return 0 or -ENOMEM. */

/* Appends the lines that need no figure outside the set `offered`. */
int placeholders_select_lines(const char *text, unsigned offered, struct bytes *out);

/* Appends the text as it is to be read. */
int placeholders_expand(const char *text, const struct figures *figures, struct bytes *out);
