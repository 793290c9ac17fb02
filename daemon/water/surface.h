/* The surface of a simulation, as the kernels that draw it need it: over the frame and a margin of
 * WAVE_MARGIN, with a swell added. */
#pragma once

#include "daemon/water/simulation.h"
#include "gpu/kernels/surface.h"

#define USUAL_RELIEF 0.004

/* Starts as zeros, and must be finished whether or not surface_init() succeeds. */
struct surface {
    struct wave_layout layout; /* has the margin as its border */
    struct buffer *heights, *points;
};

size_t surface_memory_bytes(const struct wave_layout *grid);

/* Returns false if memory runs out. */
bool surface_init(struct surface *surface, struct queue *queue, const struct wave_layout *grid);
void surface_finish(struct surface *surface);

/* `breeze`, from 0 to 1, gives the swell's height. `relief` is the true size of a height of 1. */
void surface_update(struct surface *surface, struct queue *queue,
                    const struct simulation *simulation, double breeze, double relief);

/* A square lattice of samples, which must lie within the margin. */
struct surface_lattice {
    struct place first;
    double spacing;
    int width;
};

/* The lattice of a frame's pixels. */
struct surface_lattice surface_lattice_of(struct size frame);

/* Resamples the rows of the surface for a lattice, into a buffer of surface_rows_bytes(). */
struct surface_rows surface_resample(const struct surface *surface, struct queue *queue,
                                     struct surface_lattice lattice, struct buffer *rows);
size_t surface_rows_bytes(const struct wave_layout *grid, int width);
