/* The map of the sunlight on the floor under a frame; gpu/kernels/caustics.h has the method. */
#pragma once

#include "daemon/water/surface.h"
#include "daemon/water/walls.h"
#include "gpu/kernels/water.h"

#define DEFLECTION_MAX 0.15

/* Starts as zeros, and must be finished whether or not caustics_init() succeeds. */
struct caustics {
    struct size map_size, ray_count, sums_size;
    int reach;    /* the most texels that a ray moves */
    double texel; /* a texel's side */
    double deflection;
    struct buffer *rays, *sums, *blurred, *shade, *map;
};

size_t caustics_memory_bytes(const struct wave_layout *grid, struct size frame);

/* `deflection` is how far a slope of 1 moves a ray on the floor, which is a quarter of the water's
 * depth. Returns false if memory runs out. */
bool caustics_init(struct caustics *caustics, struct queue *queue, const struct walls *walls,
                   struct size frame, double deflection);
void caustics_finish(struct caustics *caustics);

/* Starts making the map for the surface as it is now. */
struct floor_image caustics_trace(struct caustics *caustics, struct queue *queue,
                                  const struct surface *surface, struct size frame);
