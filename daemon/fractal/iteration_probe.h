/* Computes a coarse grid over a view, to choose its iteration limit and the count at which its
 * colours start. Only the centre and the span matter, so a view looks the same at any size. */
#pragma once

#include "daemon/fractal/reference_orbit.h"

enum { ITERATION_PROBE_SIDE = 48 };

struct iteration_probe {
    struct queue *queue;
    struct reference_orbit *reference;
    struct fractal grid;
    struct escape *escape;
    uint32_t ceiling; /* the caller may lower this before the first slice */
    bool auto_iterations;
    uint32_t counts[ITERATION_PROBE_SIDE * ITERATION_PROBE_SIDE];

    /* The results, which are valid once `done` is true. */
    bool done;
    uint32_t iterations;
    uint32_t lowest_count;
};

double fractal_span_log2(const struct fractal *fractal);

/* The most iterations that a probe of this view will try or choose. */
uint32_t iteration_probe_ceiling(const struct fractal *fractal);

/* A fractal that already has an iteration limit keeps it. `reference` is borrowed, and is NULL
 * unless the view is deep. */
void iteration_probe_init(struct iteration_probe *probe, struct queue *queue,
                          const struct fractal *fractal, struct reference_orbit *reference);
void iteration_probe_finish(struct iteration_probe *probe);

/* Does one slice. Returns false if memory has run out. */
bool iteration_probe_advance(struct iteration_probe *probe);
