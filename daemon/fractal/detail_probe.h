/* Judges how a view would look, from a coarse grid of samples. It uses perturbation in the host's
 * doubles, and only operations that IEEE 754 rounds exactly. Its results are therefore the same on
 * every machine, whichever back end will draw the view. Spans go down to about 1e-140. */
#pragma once

#include "daemon/fractal/critical_orbit.h"

enum {
    DETAIL_COLUMNS = 20,
    DETAIL_ROWS = 12,
    DETAIL_SAMPLES = DETAIL_COLUMNS * DETAIL_ROWS,
    DETAIL_ORBIT_MAX = 1 << 14,
};

struct detail_sample {
    struct point offset; /* from the view's middle, in view heights */
    bool escaped;        /* the rest is valid only if it has */
    uint32_t count;
    struct point gradient; /* of the count, for each view height */
    double stretch;        /* how much longer than wide the shapes around it are drawn */
};

/* The first four are shares of the view, from 0 to 1. */
struct detail {
    double shapes;    /* where the colour changes visibly, other than in rings about the middle */
    double noise;     /* where it changes too quickly for pixels to show */
    double inside;    /* where the iteration limit is reached */
    double stretched; /* where shapes are drawn much longer than they are wide */
    uint32_t lowest_count, high_count; /* a fifth of the samples are above the second */
    struct detail_sample samples[DETAIL_SAMPLES];
};

struct detail_probe {
    struct critical_orbit orbit;
    uint32_t last; /* the number of the last point */
    struct point points[DETAIL_ORBIT_MAX + 1];
};

void detail_probe_init(struct detail_probe *probe, const struct formula *formula, int power);
void detail_probe_finish(struct detail_probe *probe);

/* Sets the middle of the views. `period` is 0 unless that is a nucleus. */
void detail_probe_aim(struct detail_probe *probe, const struct exact_point *center,
                      uint32_t period);

/* The transform, as in struct fractal, that undoes any stretching of the shapes at the middle. */
struct matrix detail_probe_unstretch(const struct detail_probe *probe);

/* Measures the view that is 2^span_exponent high. A sample counts as inside the set if it has not
 * escaped after `iterations`. */
void detail_probe_measure(const struct detail_probe *probe, struct matrix transform,
                          int span_exponent, uint32_t iterations, struct detail *detail);
